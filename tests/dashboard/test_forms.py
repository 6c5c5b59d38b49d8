"""A campaign at the bench, with no code."""

import pytest
from playwright.sync_api import expect

from tests.support.lab import choice, ok, real

OUTCOMES = [{"name": "y", "goal": "maximize"}, {"name": "z"}]


@pytest.mark.firefox
def test_suggest_report_and_correct(new, tab):
    study = new([real("x"), choice("base", "AB"), real("wet", context=True)], OUTCOMES)
    tab.page.add_init_script("delete Crypto.prototype.randomUUID")
    bench = tab.open(study).region("Next experiment")
    assert tab.page.evaluate("crypto.randomUUID") is None
    bench.get_by_text("Hold settings fixed").click()
    tab.enter(bench, {"wet": "0", "How many": "3", "base": "B"})
    tab.click("Get a suggestion")
    expect(bench.get_by_role("article")).to_have_count(3)
    suggested = [trial["parameters"] for trial in study.trials()]
    assert [(point["wet"], point["base"]) for point in suggested] == [(0, "B")] * 3

    tab.click("Enter result of trial 1")
    tab.save("Save result", {"y": "1,5", "x": "0.25", "Note": "cloudy"})
    first = study.get("trials/1")
    assert (first["outcomes"], first["metadata"]) == ({"y": 1.5}, {"note": "cloudy"})
    assert (first["parameters"]["x"], first["suggested"]) == (0.25, suggested[0])
    for number, verdict in [(2, "Failed"), (3, "Abandoned")]:
        tab.click(f"Open trial {number}")
        tab.dialog.get_by_label(verdict).check()
        tab.save("Save result")
        trial = study.get(f"trials/{number}")
        assert (trial["status"], trial["suggested"]) == (verdict.lower(), None)

    tab.click("Add own experiment")
    tab.save("Save result", {"x": "2", "base": "A", "wet": "0.5", "y": "0", "z": "-1e-3"})
    expect(tab.page.get_by_role("status")).to_contain_text('Trial 4 is kept, but "x" is 2')
    assert study.get("trials/4")["outcomes"] == {"y": 0, "z": -0.001}

    tab.click("Open trial 4")
    tab.save("Save correction", {"y": "7", "z": "", "x": "0.2"})
    expect(tab.region("Summary")).to_contain_text("Best y7Trial 4")
    assert study.get("trials/4")["outcomes"] == {"y": 7}
    tab.click("Open trial 4")
    tab.dialog.get_by_text("Origin and history").click()
    expect(tab.dialog.get_by_role("table")).to_contain_text("-0.001")
    tab.dialog.get_by_label("Abandoned").check()
    tab.save("Save correction")
    expect(tab.region("Summary")).to_contain_text("Best y1.5Trial 1")
    assert study.get("trials/4")["outcomes"] == {"y": 7}


def test_a_refusal_is_explained_and_keeps_the_form(new, tab):
    study = new([real("x")], OUTCOMES, stop={"max_trials": 1})
    study.suggest()
    bench = tab.open(study).region("Next experiment")
    for count, words in [("500", "a whole number from 1 to 384"), ("1", "allow more")]:
        tab.enter(bench, {"How many": count})
        tab.click("Get a suggestion")
        expect(bench.get_by_role("alert")).to_contain_text(words)
    expect(tab.region("Summary")).to_contain_text("Budget used1of 1")

    tab.click("Enter result of trial 1")
    alert = tab.dialog.get_by_role("alert")
    for text in ("1,250", "0x10", "1e999", "12 g"):
        tab.enter(tab.dialog, {"y": text})
        tab.click("Save result")
        expect(alert).to_contain_text(f'not "{text}"')
    tab.enter(tab.dialog, {"y": "1", "x": " "})
    tab.click("Save result")
    expect(alert).to_contain_text("x takes a number")
    assert not tab.sent("/observe")

    study.observe({"trial": 1, "outcomes": {"y": 2}})
    tab.enter(tab.dialog, {"y": "3", "x": "0.5"})
    tab.click("Save result")
    expect(alert).to_contain_text("changed this trial meanwhile: y is now 2")
    expect(tab.dialog.get_by_label("y", exact=True)).to_have_value("3")
    tab.expect_refusals(409)


def test_neither_a_double_click_nor_a_lost_answer_writes_twice(new, tab):
    study = new([real("x")])
    button = tab.open(study).page.get_by_role("button", name="Get a suggestion")
    for clicks in (1, 2):  # a double click whose first half has been answered in between
        button.dispatch_event("click", {"detail": clicks})
        expect(tab.region("Trials")).to_contain_text("1–1 of 1")

    tab.lose_answer("/observe")
    tab.click("Add own experiment")
    tab.enter(tab.dialog, {"x": "0.5", "y": "1"})
    tab.click("Save result")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("cannot be reached")
    tab.save("Save result")
    assert [trial["source"] for trial in study.trials()] == ["initial", "user"]
    assert (len(tab.sent("/suggest")), len(tab.sent("/observe"))) == (1, 2)


def test_a_refresh_never_wipes_what_is_being_typed(new, http, tab):
    parameters = [real("x"), real("wet", context=True)]
    study = new([*parameters, choice("base", "AB")])
    study.tell([{"x": 0.1, "wet": 0.1, "base": "A"}], lambda p: 1)
    tab.open(study).settle()
    bench, recommended = tab.region("Next experiment"), tab.region("Recommended settings")
    tab.enter(recommended, {"wet": "0."})
    tab.enter(bench, {"wet": "0.4"})

    study.tell([{"x": 0.9, "wet": 0.9, "base": "B"}], lambda p: 2)
    ok(http.patch(study.path, json={"parameters": [*parameters, choice("base", "BC")]}))
    tab.poll()
    expect(recommended).to_contain_text("wet0.9")
    expect(bench.get_by_label("base", exact=True).locator("option")).to_have_text(["", "B", "C"])
    tab.page.keyboard.type("5")
    expect(bench.get_by_label("wet")).to_have_value("0.45")
    expect(recommended.get_by_label("wet")).to_have_value("0.")

    tab.page.get_by_label("Open trial 1").focus()
    study.suggest(context={"wet": 0})
    expect(tab.region("Trials")).to_contain_text("pending")
    tab.page.keyboard.press("Enter")
    tab.enter(tab.dialog, {"y": "5"})
    ok(study.correct(1, parameters={"x": 0.3125}))
    expect(tab.page.locator("[aria-label=Trials] table")).to_contain_text("0.3125")
    tab.save("Save correction")
    trial = study.get("trials/1")
    assert trial["parameters"] == {"x": 0.3125, "wet": 0.1, "base": "A"}
    assert trial["outcomes"] == {"y": 5}
