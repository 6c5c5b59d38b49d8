"""The dashboard in a headless browser, watched for errors and for requests that leave."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from tests.support.programs import eventually, program

# Both keep the browser from calling its makers.
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # the service is called by its number
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "toolkit.telemetry.enabled": False,
}
BROWSERS = {
    "chromium": {"args": CHROMIUM_FLAGS},
    # This channel drives a stock Firefox, over WebDriver BiDi.
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": FIREFOX_PREFERENCES},
}
PATIENCE_MILLISECONDS = 60_000

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@contextmanager
def launched(name="chromium"):
    path = program(name)
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        options = {"executable_path": path, "downloads_path": folder, **BROWSERS[name]}
        browser = playwright[name].launch(**options)
        browser.downloads = Path(folder)
        yield browser
        browser.close()


class Tab:
    def __init__(self, browser, url, **options):
        self.url, self.errors, self.requests = url, [], []
        self.downloads = browser.downloads
        self.logs_refusals = browser.browser_type.name == "chromium"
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

    def download(self, button):
        """The file's name and content. Firefox tells Playwright of no download from a blob."""
        self.page.evaluate(
            """() => { HTMLAnchorElement.prototype.click = function () {
                window.savedAs = this.download;
                HTMLElement.prototype.click.call(this);
            } }"""
        )
        before = set(self.downloads.iterdir())
        self.click(button)

        def finished():
            new = set(self.downloads.iterdir()) - before
            done = all(file.suffix not in (".part", ".crdownload") for file in new)
            return done and b"".join(file.read_bytes() for file in new)

        content = eventually(finished)
        return self.page.evaluate("savedAs"), content

    def lose_answer(self, route):
        """The next request to this route arrives, and its answer does not."""
        self.page.evaluate(
            """(route) => {
                const real = fetch;
                window.fetch = async (url, options) => {
                    if (!url.endsWith(route)) return real(url, options);
                    window.fetch = real;
                    await real(url, options);
                    throw new TypeError("lost");
                };
            }""",
            route,
        )

    def fits(self):
        """Whether the page is no wider than the window."""
        return self.page.locator("html").evaluate("page => page.scrollWidth <= page.clientWidth")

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

    def forgive(self, *marks):
        """Chromium logs every failed request as an error, even one that the page explains."""
        found = [
            e for e in self.errors if "Failed to load" in e and any(str(m) in e for m in marks)
        ]
        self.errors[:] = [error for error in self.errors if error not in found]
        return found

    def expect_refusals(self, *marks):
        assert self.forgive(*marks) or not self.logs_refusals

    def close(self):
        self.page.close()
        assert self.errors == []
        own = (f"{self.url}/", "data:", "blob:")
        assert [r.url for r in self.requests if not r.url.startswith(own)] == []
