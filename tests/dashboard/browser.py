"""The dashboard in headless Chromium, watched for errors and for requests that leave."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE_MILLISECONDS = 60_000

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


class Tab:
    def __init__(self, browser, url, **options):
        self.url, self.errors, self.requests = url, [], []
        self.page = browser.new_page(**{"viewport": {"width": 1360, "height": 900}} | options)
        self.page.set_default_timeout(PATIENCE_MILLISECONDS)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("request", lambda request: self.requests.append(request))

    def open(self, study=None):
        self.page.goto(f"{self.url}/" + (f"#study={study.name}" if study else ""))
        return self

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def enter(self, within, values):
        for label, value in values.items():
            field = within.get_by_label(label, exact=True)
            if field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(value)

    def save(self, button, values=None):
        """Fill in the open dialog, and wait until it has been accepted."""
        self.enter(self.dialog, values or {})
        self.click(button)
        expect(self.dialog).to_have_count(0)

    def settle(self):
        """Wait until the model has answered, and its charts are drawn."""
        self.page.locator("[aria-busy=false]").wait_for()
        return self

    def poll(self, times=1):
        """Make the page catch up at once, as it does after a write of its own."""
        for _ in range(times):
            with self.page.expect_response(lambda response: "/progress" in response.url):
                self.page.evaluate("dispatchEvent(new Event('written'))")

    def traces(self, region, index=0):
        chart = self.region(region).locator(".chart[aria-label]").nth(index)
        return chart.evaluate("c => Object.fromEntries(c.data.map(t => [t.name, [t.x, t.y]]))")

    def sent(self, *routes):
        return [request for request in self.requests if request.url.endswith(routes)]

    def expect_refusals(self, *marks):
        """Chromium logs every failed request as an error, even one that the page explains."""
        found = [
            e for e in self.errors if "Failed to load" in e and any(str(m) in e for m in marks)
        ]
        assert found
        self.errors[:] = [error for error in self.errors if error not in found]

    def close(self):
        self.page.close()
        assert self.errors == []
        assert [r.url for r in self.requests if not r.url.startswith(f"{self.url}/")] == []
