"""What the page shows, and what looking at it costs."""

import random

import pytest
from playwright.sync_api import expect

from tests.dashboard.browser import Tab
from tests.support.lab import choice, ok, ordinal, real, reals, switch, whole

MODEL = ("/recommend", "/insights", "/slices")
SLICES = "What each setting does"


@pytest.mark.firefox
def test_the_charts_show_the_services_own_answers(new, tab):
    outcomes = [{"name": "peak", "goal": "target", "target": 5, "unit": "nm"}, {"name": "waste"}]
    parameters = [real("x", 0, 10), real("wet", context=True)]
    study = new(parameters, outcomes, constraints=["waste <= 1"])
    runs = [(1, 0.5, 0), (8, 0.1, 0), (5, 0.9, 3), (0, 0.3, 0), (4, 0.6, 0), (10, 0.2, 0)]
    study.observe(
        [
            {"parameters": {"x": x, "wet": wet}, "outcomes": {"peak": x, "waste": waste}}
            for x, wet, waste in runs
        ]
    )
    tab.open(study).settle()
    expect(tab.region("Summary")).to_contain_text("Best peak4 nmTrial 5")
    progress = tab.traces("Progress")
    assert progress["Best so far"] == [[1, 2, 5, 6], [1, 8, 4, 4]]
    assert progress["Does not count"] == [[3], [5]]

    fit = study.get("insights")["outcomes"]["peak"]["fit"]["points"]
    drawn = tab.traces("Does the model predict anything?")["Results"]
    assert drawn == [[p["measured"] for p in fit], [p["mean"] for p in fit]]
    expect(tab.region("Importance").get_by_role("listitem").first).to_contain_text("x")

    recommended = tab.region("Recommended settings")
    expect(recommended.get_by_label("wet")).to_have_value("0.2")
    tab.enter(recommended, {"wet": "0.75"})
    tab.click("Update")
    expect(recommended).to_contain_text("wet0.75")
    (point,) = study.recommend(context={"wet": 0.75})
    along = tab.settle().traces(SLICES)
    assert along["Recommended"][0] == [point["parameters"]["x"]]
    (end,) = study.predict({"x": 10, "wet": 0.75})
    assert abs(along["Upper"][1][-1] - end["peak"]["interval"][1]) < 1e-6

    marker = tab.region("Progress").locator(".scatterlayer .point").last
    marker.scroll_into_view_if_needed()
    marker.click(force=True)
    expect(tab.dialog).to_have_accessible_name("Trial 5")


def test_any_name_stays_text_with_every_kind_of_parameter(new, tab):
    image, link = "<img src=x onerror=alert(1)>", '<a href="/x">%{y} &amp;</a>'
    parameters = [
        real("__proto__", 1, 1000, log=True, unit="<b>K</b>"),
        whole(image, 1, 5),
        choice("constructor", ["__proto__", "<i>a</i>", "2020-01-01"]),
        ordinal("7", ["low", "<br>"]),
        ordinal("length", [0.1, 0.2]),
        switch("then"),
    ]
    outcomes = [
        {"name": link, "goal": "maximize"},
        {"name": "toString", "goal": "minimize"},
        {"name": "$cost$", "goal": "minimize", "formula": "2 * `__proto__`"},
        {"name": "valueOf"},
    ]
    study = new(parameters, outcomes, constraints=["`constructor` != '<i>a</i>'"])
    study.run(lambda p: {link: p[image], "toString": p["length"] * p[image]}, 1, count=6)
    study.suggest(worker=image)
    tab.open(study).settle()

    progress = tab.region("Progress")
    expect(progress.locator(".xtitle")).to_have_text(link)
    assert len(tab.traces("Progress")["Pareto front"][0]) == len(study.best())
    tab.enter(progress, {"Up": "$cost$"})
    expect(progress.locator(".ytitle")).to_have_text("$cost$")
    titles = tab.region(SLICES).locator("figcaption").all_text_contents()
    assert set(titles) == {"__proto__ (<b>K</b>)", image, "constructor", "7", "length", "then"}
    assert "<i>a</i>" in tab.region(SLICES).locator(".xtick").all_text_contents()
    for outcome, words in [("$cost$", "is computed as"), ("valueOf", "has no result yet")]:
        tab.enter(tab.region(SLICES), {"Outcome": outcome})
        expect(tab.settle().region("Importance")).to_contain_text(words)

    tab.click("Enter result of trial 7")
    expect(tab.dialog.get_by_label("valueOf", exact=True)).to_have_value("")
    assert tab.page.locator(":is(main, dialog) :is(img, a:not([href^='#']), b, i)").count() == 0
    entries = {link: "3", "__proto__ (<b>K</b>)": "20", "constructor": "__proto__", "then": "no"}
    tab.save("Save result", entries | {"length": "0.15"})
    trial = study.get("trials/7")
    assert trial["outcomes"] == {link: 3, "$cost$": 40}
    run = {"__proto__": 20, "constructor": "__proto__", "then": False, "length": 0.15}
    assert run.items() <= trial["parameters"].items()


def test_an_open_page_asks_the_model_only_after_a_result_and_changes_no_suggestion(new, tab):
    watched, alone = new(reals("ab")), new(reals("ab"))
    for study in (watched, alone):
        study.run(lambda p: p["a"], 1, count=8)
    tab.open(watched).settle()
    assert len(tab.sent(*MODEL)) == 3
    tab.page.evaluate("() => { performance.now = () => 0 }")  # a rest now lasts until a poll()
    for study in (watched, alone):
        study.tell([{"a": 0.5, "b": 0.5}], lambda p: -1)
    expect(tab.region("Summary")).to_contain_text("Best y-1Trial 9")
    tab.page.locator("[aria-busy=true]").wait_for()
    assert len(tab.sent(*MODEL)) == 3
    tab.poll()
    assert len(tab.settle().sent(*MODEL)) == 6

    assert watched.points() == alone.points()
    tab.poll(3)
    expect(tab.region("Next experiment")).to_contain_text("Trial 10")
    assert len(tab.settle().sent(*MODEL)) == 6


def test_the_page_follows_a_study_through_an_outage_and_its_deletion(new, http, tab):
    study = new(reals("a"), [{"name": "y", "goal": "minimize"}, {"name": "z"}])
    study.run(lambda p: {"z": 1}, 1)
    expect(tab.open(study).region("The model")).to_contain_text("After the first results")
    trouble = tab.page.locator("#trouble")
    tab.page.context.set_offline(True)
    expect(trouble).to_contain_text("cannot be reached")
    study.suggest()
    tab.page.context.set_offline(False)
    expect(tab.region("Trials")).to_contain_text("pending")
    expect(trouble).to_be_hidden()
    http.delete(study.path, params={"force": True})
    expect(trouble).to_contain_text("no study of this name")
    tab.expect_refusals("ERR_INTERNET_DISCONNECTED", 404)


def test_a_queued_point_that_is_no_longer_valid_is_pointed_out(new, http, tab):
    study = new([real("x")])
    ok(study.post("trials", {"parameters": {"x": 1}}), 201)
    ok(http.patch(study.path, json={"parameters": [real("x", 0, 0.5)]}))
    tab.open(study)
    expect(tab.region("Summary")).to_contain_text("Trial 1 is queued, but will not be suggested")


def test_fifty_parameters_fit_a_tablet(new, browser, server):
    study = new(reals([f"a rather long name for setting number {n}" for n in range(50)]))
    study.run(lambda p: sum(p.values()), 1, count=5)
    study.suggest()
    tab = Tab(browser, server.url, viewport={"width": 768, "height": 1024}, has_touch=True)
    slices = tab.open(study).settle().region(SLICES).locator(".chart[aria-label]")
    expect(slices).to_have_count(10)
    tab.click("Show more (40 settings left)")
    expect(slices).to_have_count(20)
    assert tab.fits()
    tab.close()


def test_ten_thousand_trials_are_drawn_from_little_data(new, tab):
    study, rng = new(reals("ab")), random.Random(0)
    points = [{"a": rng.random(), "b": rng.random()} for _ in range(10_000)]
    study.tell(points, lambda p: p["a"] + p["b"])
    ok(study.correct(4321, outcomes={"y": 3}))
    tab.open(study).settle()
    progress, (best,) = tab.traces("Progress"), study.best()
    assert progress["Best so far"][1][-1] == best["outcomes"]["y"]
    assert 4321 in progress["Within limits"][0]
    assert len(progress["Within limits"][0]) < 5000

    trials = tab.region("Trials")
    expect(trials).to_contain_text("1–20 of 10,000")
    tab.click("Next page")
    expect(trials.get_by_role("cell").first).to_have_text("9980")
    tab.enter(trials, {"Show": "best"})
    expect(trials.get_by_role("cell").first).to_have_text(str(best["id"]))
    answers = [request.response() for request in tab.requests if "/trials?" in request.url]
    assert 0 < sum(len(answer.json()["trials"]) for answer in answers) < 100


def test_earlier_studies_and_the_cost_so_far_are_shown(new, tab):
    points = [{"x": k / 7} for k in range(8)]
    source = new([real("x")])
    source.tell(points, lambda point: -point["x"])
    study = new([real("x")], learn_from=[source.name], cost="2", stop={"max_cost": 50})
    study.tell(points, lambda point: point["x"])
    study.suggest()
    tab.open(study).settle()
    expect(tab.region("Earlier studies")).to_contain_text(
        f"{source.name}8-1.00points the opposite way"
    )
    expect(tab.region("Summary")).to_contain_text("Cost so far2of 50")
