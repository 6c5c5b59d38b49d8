"""Passes, fails and bounds at the bench, and what the model says of its answers."""

import re

from playwright.sync_api import expect

from tests.support.lab import choice, real

OUTCOMES = [
    {"name": "y", "goal": "minimize", "low": 0, "high": 100},
    {"name": "solid", "type": "binary"},
]


def test_a_bound_and_a_verdict_are_entered_shown_and_corrected(new, tab):
    def stored():
        trial = study.get("trials/1")
        return trial["outcomes"], trial["censored"]

    study = new([real("x")], OUTCOMES)
    tab.open(study).click("Add own experiment")
    tab.enter(tab.dialog, {"x": "0.5", "y": "<"})
    tab.click("Save result")
    expect(tab.dialog.get_by_role("alert")).to_contain_text('not "<"')
    tab.save("Save result", {"y": "< 0,1", "solid": "Pass"})
    assert stored() == ({"y": 0.1, "solid": 1}, {"y": "below"})
    expect(tab.region("Summary")).to_contain_text("Best y<0.1")
    expect(tab.region("Trials")).to_contain_text("<0.1pass")
    progress = tab.region("Progress")
    expect(progress).to_contain_text("A triangle is only a bound")
    drawn = "c => c.data.flatMap(t => t.marker?.symbol ?? [])"
    assert set(progress.locator(".chart[aria-label]").evaluate(drawn)) == {"triangle-down"}

    tab.click("Open trial 1")
    tab.save("Save correction", {"solid": "Fail"})
    assert stored() == ({"y": 0.1, "solid": 0}, {"y": "below"})
    tab.click("Open trial 1")
    tab.save("Save correction", {"y": "0.1"})
    assert stored() == ({"y": 0.1, "solid": 0}, {})
    tab.click("Open trial 1")
    tab.dialog.get_by_text("Origin and history").click()
    expect(tab.dialog.get_by_role("table")).to_contain_text("<0.1fail")
    tab.save("Save correction", {"y": "684"})
    expect(tab.page.get_by_role("status")).to_contain_text("above its possible limit of 100")


def test_the_model_explains_itself(new, tab):
    study = new([real("x"), choice("base", ["A", "<b>B"])], OUTCOMES, constraints=["solid == 1"])
    points = [{"x": n / 13, "base": ["A", "<b>B"][n % 2]} for n in range(14)]
    study.tell(points, lambda p: {"y": 9 + 20 * p["x"] + 30 * (p["base"] == "A"), "solid": True})
    study.suggest()
    tab.open(study).settle()
    bench = tab.region("Next experiment")
    expect(bench).to_contain_text(re.compile(r"y [\d.]+ ± [\d.]+ \([\d.]+ to [\d.]+\)"))
    expect(bench).to_contain_text("% chance of a pass")
    expect(bench).to_contain_text("% chance of improving")
    choices = tab.region("What each choice does").get_by_role("listitem")
    expect(choices).to_have_text([re.compile(r"^<b>B-1[45]\."), re.compile(r"^A\+1[45]\.")])
    expect(tab.region("Does the model predict anything?")).to_contain_text("YesIt foresees")
    expect(tab.region("Are more runs worth it?")).to_contain_text("may beat the recommendation")
    (warning,) = study.get("insights")["warnings"]
    expect(tab.page.get_by_text(warning)).to_have_count(1)
