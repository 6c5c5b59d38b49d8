"""Short ways to work the form that designs a study."""

from playwright.sync_api import expect

from tests.support.lab import ok


class Designer:
    def __init__(self, tab, address="new"):
        self.tab, self.page = tab, tab.page
        self.page.goto(f"{tab.url}/#{address}")
        self.status = self.page.locator(".footer [role=status]")

    def row(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def field(self, row, label):
        return self.row(row).get_by_label(label, exact=True)

    def enter(self, within, values):
        """True ticks a box, and a label in place of a dict's key opens that fold."""
        place = self.row(within) if isinstance(within, str) else within
        for label, value in values.items():
            if isinstance(value, dict):
                place.locator("summary", has_text=label).click()
                self.enter(place, value)
            elif isinstance(value, bool):
                place.get_by_label(label, exact=True).set_checked(value)
            else:
                self.tab.enter(place, {label: value})

    def add(self, button, row, values):
        self.tab.click(button)
        self.enter(row, values)

    def choose(self, label, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.get_by_label(label).set_input_files(file)

    def expect_fault(self, field, words):
        expect(field).to_have_accessible_description(words)
        expect(field).to_have_attribute("aria-invalid", "true")

    def created(self, http):
        """Create the study, and return it as the service has it."""
        self.tab.click("Create the study")
        self.tab.region("Trials").wait_for()
        return ok(http.get(f"/studies/{self.page.evaluate('location.hash').split('=')[1]}"))
