"""A trial is shown as it is stored, and nothing that anyone typed is lost unawares."""

import pytest
from playwright.sync_api import expect

from tests.support.lab import choice, ok, real

OUTCOMES = [{"name": "y", "goal": "maximize"}, {"name": "impurity"}]


@pytest.mark.firefox
def test_a_trial_is_saved_before_its_result_and_reopens_as_it_is_stored(new, tab):
    study = new([real("x")])
    study.suggest(2)
    tab.open(study).click("Open trial 1")
    tab.save("Save result", {"x": "0.5", "Note": "started late"})
    tab.click("Add own experiment")
    tab.save("Save result", {"x": "0.25"})
    expect(tab.page.get_by_role("status")).to_contain_text("3 is saved, and waits for its result")
    first, _, own = study.trials(status="pending")
    assert (first["metadata"], own["parameters"]) == ({"note": "started late"}, {"x": 0.25})

    tab.click("Open trial 1")
    tab.enter(tab.dialog, {"y": "4"})
    tab.dialog.get_by_label("Close").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("not saved")
    tab.dialog.get_by_label("Failed").check()
    tab.save("Save result")
    first = study.get("trials/1")
    assert (first["status"], first["outcomes"]) == ("failed", {"y": 4})

    study.observe({"trial": 2, "status": "abandoned"})
    tab.click("Open trial 2")
    expect(tab.dialog.get_by_label("Abandoned")).to_be_checked()
    tab.save("Save result", {"y": "9"})
    assert study.best()[0]["id"] == 2


def test_amounts_are_rounded_for_the_bench_and_stored_whole_unless_typed(new, tab):
    cases = [
        (real("heat", 30, 110), 80.51234567891, "80.5"),
        (real("dose", 0.001, 10, log=True), 0.00123456789, "0.00123"),
        (real("wave", 1550, 1551), 1550.123456789, "1550.123"),
        (real("coil", 0, 100, max_move=0.1), 45.678912345, "45.679"),
        (real("edge", 0, 99.97), 99.96912345678, "99.97"),
        (real("mass", 0, 500), 123.456, "123.456"),
    ]
    study = new([parameter for parameter, *_ in cases])
    point = {parameter["name"]: value for parameter, value, _ in cases}
    study.observe({"parameters": point})
    tab.open(study).click("Open trial 1")
    for parameter, _, shown in cases:
        expect(tab.dialog.get_by_label(parameter["name"])).to_have_value(shown)
    expect(tab.dialog).to_contain_text("with every digitheat80.51234567891")
    tab.save("Save result", {"Note": "weighed", "dose": "0.00123"})
    assert study.get("trials/1")["parameters"] == point | {"dose": 0.00123}


def test_the_second_of_two_corrections_is_told_of_the_first(new, tab):
    study = new([real("x")], OUTCOMES)
    study.tell([{"x": 0.5}], lambda _: {"y": 1, "impurity": 1})
    tab.open(study).click("Open trial 1")
    tab.enter(tab.dialog, {"y": "3"})
    ok(study.correct(1, outcomes={"y": 2}))
    tab.click("Save correction")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("meanwhile: y is now 2")
    assert study.get("trials/1")["outcomes"]["y"] == 2
    ok(study.correct(1, outcomes={"impurity": 5}))
    tab.save("Save correction")
    expect(tab.page.get_by_role("status")).to_contain_text("kept too: impurity is now 5")
    assert study.get("trials/1")["outcomes"] == {"y": 3, "impurity": 5}
    tab.expect_refusals(409)


def test_what_keeps_a_trial_from_counting_is_named_and_only_slips_are_warned_of(new, http, tab):
    parameters = [real("T", 30, 110, step=5), real("humidity", 20, 80, context=True)]
    study = new(parameters, OUTCOMES, constraints=["impurity <= 2"])
    for humidity in (40, 50):
        study.suggest(context={"T": 100, "humidity": humidity})
    study.tell([{"T": 50, "humidity": 40}], lambda _: {"y": 1})
    study.tell([{"T": 55, "humidity": 40}], lambda _: {"y": 1, "impurity": 3})
    tab.open(study).click("Open trial 1")
    tab.save("Save result", {"y": "5", "impurity": "1", "T": "101.3", "humidity": "84"})
    notices = tab.page.get_by_role("status")
    expect(notices).to_have_text("Trial 1 is saved×")
    bench = tab.region("Next experiment")
    tab.enter(bench, {"humidity": "415"})
    tab.click("Get a suggestion")
    expect(notices).to_contain_text('"humidity" is 415, far outside 20 to 80')

    ok(http.patch(study.path, json={"constraints": ["impurity <= 2", "T <= 90"]}))
    tab.poll()
    assert study.trials()[-1]["id"] == 5
    expect(tab.region("Trials").locator("tbody tr:not(:first-child) .badge")).to_have_text(
        [
            "Breaks impurity ≤ 2",
            "Waiting for impurity",
            "Do not run: breaks T ≤ 90",
            "Breaks T ≤ 90",
        ]
    )
    expect(bench.get_by_role("article").last).to_contain_text("Do not run: breaks T ≤ 90")


def test_a_rig_s_limits_are_shown_and_refused_in_plain_words(new, tab):
    feed = real("feed", 0, 10, unit="mL/min", max_move=1, input_noise=0.2)
    outcomes = [OUTCOMES[0], {"name": "peak heat"}]
    study = new([feed], outcomes, safe={"constraints": ["`peak heat` <= 80"]})
    tab.open(study).click("Get a suggestion")
    bench = tab.region("Next experiment")
    expect(bench.get_by_role("alert")).to_contain_text('meets "peak heat ≤ 80" yet. Add an')
    expect(tab.page.locator(".heading .badge")).to_contain_text(
        ["Safety: peak heat ≤ 80", "Largest move: feed 1 mL/min", "production: feed 0.2 mL/min"]
    )
    study.tell([{"feed": 1}], lambda _: {"y": 1, "peak heat": 30})
    study.observe([{"parameters": {"feed": amount}} for amount in (1.5, 2)])
    tab.poll()
    expect(bench).to_contain_text("Run the lowest trial number first")
    expect(tab.region("What each setting does")).to_contain_text("safety limits are not drawn")
    tab.expect_refusals(409)


def test_a_click_opens_the_marker_that_is_seen_and_a_zoom_can_be_undone(new, tab):
    def centre(marker):
        box = marker.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    goals = [{"name": name, "goal": "maximize"} for name in "uv"]
    study = new([real("x")], goals, constraints=["x <= 0.5"])
    runs = {0.9: (9, 1), 0.1: (9, 1), 0.8: (1.06, 9), 0.2: (1, 9), 0.3: (0, 0)}
    study.tell([{"x": x} for x in runs], lambda p: dict(zip("uv", runs[p["x"]], strict=True)))
    progress = tab.open(study).settle().region("Progress")
    front = progress.locator(".scatterlayer .trace").last.locator(".point")
    tab.page.mouse.click(*centre(front.last))
    choices = tab.dialog.get_by_role("button", name="Trial")
    expect(choices).to_have_text(["Trial 2 best", "Trial 1 Breaks x ≤ 0.5"])
    choices.last.click()
    tab.page.get_by_role("dialog", name="Trial 1").get_by_label("Close").click()
    x, y = centre(front.first)
    tab.page.mouse.click(x + 4, y)  # on trial 4, though nearer to the centre of trial 3
    tab.page.get_by_role("dialog", name="Trial 4").get_by_label("Close").click()

    tab.page.mouse.move(x + 50, y + 30)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 200, y + 130, steps=3)
    tab.page.mouse.up()
    back = progress.get_by_role("button", name="Zoom out")
    expect(back).to_be_visible()
    assert centre(front.first)[0] != x
    back.click()
    expect(back).to_be_hidden()
    assert centre(front.first)[0] == pytest.approx(x, abs=1)


def test_long_names_and_held_settings_stay_legible_on_a_phone(new, tab):
    stem = "tetrakis(triphenylphosphine)palladium on carbon, from the supplier's lot "
    lots = [stem + lot for lot in "AB"]
    study = new([real(stem + "1"), real(stem + "2"), choice("catalyst", lots)])
    study.run(lambda p: p[stem + "1"], 1, count=4)
    tab.page.set_viewport_size({"width": 320, "height": 640})
    slices = tab.open(study).settle().region("What each setting does")
    assert {stem + "1", stem + "2", *lots} < set(slices.locator("figcaption, li").all_inner_texts())
    bench = tab.region("Next experiment")
    held = bench.locator("summary", has_text="Hold settings fixed")
    held.click()
    tab.enter(bench, {"catalyst": lots[1]})
    held.click()
    expect(held).to_have_text(f"Hold settings fixed: catalyst {lots[1]}")
    assert tab.fits()
    spills = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.outerHTML)"
    assert tab.page.locator(".bar, .card, .tile, .expected, li").evaluate_all(spills) == []

    if tab.logs_refusals:  # only Chromium can be made to lay out for print
        tab.page.emulate_media(media="print")
        tab.page.set_viewport_size({"width": 700, "height": 1000})  # A4, within its margins
        assert tab.region("Trials").locator(".scroll").evaluate_all(spills) == []
        tab.page.emulate_media(media="screen")
        tab.page.set_viewport_size({"width": 320, "height": 640})
    tab.page.get_by_label("Open batch 1").first.click()
    tab.page.get_by_label("y of trial 1", exact=True).click()
    assert tab.page.locator(".grid, .grid td").evaluate_all(spills) == []
