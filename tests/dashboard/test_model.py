"""What the model has learned, on the page and in the report."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.browser import Tab
from tests.support.lab import choice, real, reals, scattered

SOLVENTS = {"ethanol": "CCO", "</script><b>": "c1ccccc1"}


@pytest.fixture(scope="module")
def study(new):
    parameters = [*reals("ab"), choice("solvent", SOLVENTS, smiles=SOLVENTS)]
    made = new(parameters, constraints=["a + b <= 1.5"], title="</title><b>Rates</b> $style")
    points = [p | {"solvent": s} for p in scattered("ab", 8, high=0.75) for s in SOLVENTS]
    made.tell(points, lambda p: 5 * p["a"] + p["b"] + (p["solvent"] == "ethanol"))
    return made


def test_any_two_settings_are_mapped_and_the_panels_catch_up_after_an_outage(study, tab):
    def surface():
        return panel.locator(".chart[aria-label]").evaluate("chart => chart.data[0]")

    tab.open().lose_answer("/insights")
    panel = tab.open(study).region("Two settings together")
    expect(tab.page.get_by_role("alert").filter(has_text="cannot be reached")).to_have_count(1)
    panel.get_by_label("Predicted y over a and").wait_for()
    expect(tab.page.get_by_text("cannot be reached")).to_have_count(0)

    (best,) = study.recommend()
    tab.enter(panel, {"Across": "b", "Up": "a"})
    panel.get_by_label("Predicted y over b and a").wait_for()
    expect(panel).to_contain_text("Blank areas are against a limit")
    (corner,) = study.predict(best["parameters"] | {"b": 1, "a": 0})
    heights = surface()["z"]
    assert (heights[0][-1], heights[-1][-1]) == (pytest.approx(corner["y"]["mean"]), None)
    tab.enter(panel, {"Up": "solvent"})
    expect(panel.locator(".ytick", has_text=re.compile("."))).to_have_text(list(SOLVENTS))


@pytest.mark.firefox
def test_the_report_needs_no_service(study, browser, tab, tmp_path):
    recommended = tab.open(study).settle().region("Recommended settings")
    settings = recommended.locator(".settings").text_content()
    name, content = tab.download("Download report")
    (tmp_path / name).write_bytes(content)
    tab = Tab(browser, tmp_path.as_uri())  # which may ask for nothing outside of that folder
    tab.page.goto(f"{tab.url}/{name}")
    recommended = tab.settle().region("Recommended settings")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text(study.definition["title"])
    expect(recommended.locator(".settings")).to_have_text(settings)
    expect(tab.region("Does the model predict anything?")).to_contain_text("YesIt foresees")
    expect(tab.page.locator(".chart[aria-label]")).to_have_count(6)
    expect(tab.region("Newest trials").get_by_role("row")).to_have_count(17)
    choices = tab.region("What each choice does")
    for solvent, has_letters in zip(SOLVENTS, (True, False), strict=True):
        bonds, letters = choices.get_by_label(f"Structure of {solvent}").locator("path").all()
        assert (bonds.get_attribute("d")[0], bool(letters.get_attribute("d"))) == ("M", has_letters)
    assert tab.page.locator("b").count() == 0
    tab.close()


def test_noise_is_not_passed_off_as_knowledge(new, tab):
    study, rng = new([real("a"), real("b")]), random.Random(0)
    study.tell(scattered("ab", 20), lambda _: rng.gauss(50, 5))
    tab.open(study)
    expect(tab.region("Does the model predict anything?")).to_contain_text("Not yet")
    expect(tab.region("Are more runs worth it?")).to_contain_text("Too early to tell")
