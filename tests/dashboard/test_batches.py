"""A plate, from its suggestion to its results."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.lab import choice, ok, real, reals
from tests.support.programs import program
from tests.support.sheets import cells

OUTCOMES = [{"name": "y", "goal": "maximize", "unit": "%"}, {"name": "solid", "type": "binary"}]


def open_batch(tab, study):
    tab.page.goto(f"{tab.url}/#study={study.name}&batch=1")


def cell(tab, column, trial):
    return tab.page.get_by_label(f"{column} of trial {trial}", exact=True)


def paste(tab, column, trial, text):
    """Through the real clipboard."""
    cell(tab, column, trial).wait_for()
    source = tab.page.evaluate_handle(
        """(value) => {
            const source = Object.assign(document.createElement("textarea"), { value });
            document.body.append(source);
            source.focus();
            source.select();
            return source;
        }""",
        text,
    )
    tab.page.keyboard.press("Control+c")
    source.evaluate("source => source.remove()")
    cell(tab, column, trial).press("Control+v")


def save(tab):
    tab.click("Save results")
    expect(tab.region("Results")).not_to_contain_text("not saved yet")


@pytest.mark.firefox
def test_a_plate_is_suggested_downloaded_and_filled_in_from_a_spreadsheet(new, tab):
    nickel = real("zinc", active_if="metal == 'Ni'")
    damp = {"name": "damp", "type": "float", "context": True}
    study = new([real("heat"), choice("metal", ["Pd", "Ni"]), nickel, damp], OUTCOMES)
    bench = tab.open(study).region("Next experiment")
    for fold in ("Plate and more", "Share settings"):
        bench.get_by_text(fold).click()
    options = {"Plate": "6 wells, 2 × 3", "Run by": "Ann", "Search": "bolder"}
    tab.enter(bench, options | {"Wait at most (seconds)": "60", "Values of heat, at most": "2"})
    tab.enter(bench, {"damp": "40"})
    tab.click("Get a suggestion")
    bench.get_by_label("Batch 1: sheet and results").click()
    trials = study.trials(worker="Ann")
    assert (len(trials), len({trial["parameters"]["heat"] for trial in trials})) == (6, 2)
    assert None in [trial["parameters"]["zinc"] for trial in trials]
    expect(tab.page.locator(".common")).to_have_text("The same for alldamp40")
    wells = [trial["well"] for trial in trials]
    expect(tab.region("Results").locator("tbody td:nth-child(2)")).to_have_text(wells)

    alert = tab.region("Results").get_by_role("alert")
    paste(tab, "y", 2, "1\n2\n3\n4\n5\n6\n")
    expect(alert).to_have_text("Nothing was pasted: it has 6 rows, and there is room for 5.")
    column = "y (%)\tsolid\n1,250\tPass\nFailed\t\n<0,1\tfail\n45 %\t\nn.d.\t1\n1.200,5\tFALSE\n"
    paste(tab, "y", 1, column)
    expect(alert).to_contain_text('Trial 5: y (%) takes a number such as 1250 or 0.75, not "n.d."')
    tab.click("Save results")
    expect(cell(tab, "y", 5)).to_be_focused()
    cell(tab, "y", 5).fill("")
    tab.enter(tab.page, {"Note of trial 2": "tar"})
    tab.page.get_by_role("link", name=study.name).click()
    tab.page.get_by_label("Batch 1: sheet and results").click()
    save(tab)
    trials = study.trials()
    assert [trial["outcomes"] for trial in trials] == [
        {"y": 1.25, "solid": 1},
        {},
        {"y": 0.1, "solid": 0},
        {"y": 45},
        {"solid": 1},
        {"y": 1200.5, "solid": 0},
    ]
    assert trials[2]["censored"] == {"y": "below"}
    assert (trials[1]["status"], trials[1]["metadata"]) == ("failed", {"note": "tar"})

    tab.region("Plate").get_by_label(f"{wells[3]}, trial 4: 45").press("Enter")
    tab.page.keyboard.press("Enter")
    tab.page.keyboard.type("7")
    tab.page.keyboard.press("Control+Enter")
    tab.page.keyboard.press("Enter")
    expect(tab.region("Plate").get_by_label(f"{wells[4]}, trial 5: 7")).to_have_text("7")
    header, *rows = cells(tab.download("Download for the robot")[1])
    assert [row[header.index("well")] for row in rows] == wells


def test_a_reader_s_numbers_go_to_their_wells_and_overwrite_no_one_unawares(new, tab):
    def stored():
        return {trial["well"]: trial["outcomes"].get("y") for trial in study.trials()}

    study = new(reals("ab"))
    number = {t["well"]: t["id"] for t in study.suggest(6, plate="2x3", shared={"a": 3})}
    open_batch(tab, study)
    paste(tab, "y", 1, "1\t2\t3\n4\t\t6\n")
    save(tab)
    assert stored() == {"A1": 1, "A2": 2, "A3": 3, "B1": 4, "B2": None, "B3": 6}

    paste(tab, "y", 1, "Well\ty\nB02\t5\nA01\t\nB03\t60\n")
    ok(study.correct(number["B3"], outcomes={"y": 66}))
    ok(study.correct(number["A2"], outcomes={"y": 22}))
    tab.poll()
    expect(cell(tab, "y", number["A2"])).to_have_value("22")
    tab.click("Save results")
    expect(tab.region("Results").get_by_role("alert")).to_contain_text("y is now 66")
    assert stored() == {"A1": 1, "A2": 22, "A3": 3, "B1": 4, "B2": 5, "B3": 66}
    save(tab)
    assert stored()["B3"] == 60

    study.suggest(2)
    tab.page.goto(f"{tab.url}/#study={study.name}&batch=2")
    cell(tab, "y", 7).fill("1")
    tab.click("Mark the rest as abandoned")
    save(tab)
    assert [trial["status"] for trial in study.trials(batch=2)] == ["completed", "abandoned"]
    tab.poll()
    expect(tab.page.get_by_text("Mark the rest as abandoned")).to_be_hidden()
    tab.page.keyboard.press("Tab")
    expect(tab.page.get_by_role("link", name="Back to the study")).to_be_focused()
    tab.expect_refusals(409)


def test_a_wide_bench_sheet_prints_whole_on_a4(new, tab, tmp_path):
    if not tab.logs_refusals:
        pytest.skip("only Chromium prints to a file")
    study = new([real(f"reagent{n}", 1000, 9999, step=1) for n in range(30)])
    trials = study.suggest(48, plate="6x8")
    open_batch(tab, study)
    cell(tab, "y", 48).wait_for()
    tab.page.pdf(path=tmp_path / "sheet.pdf", prefer_css_page_size=True)
    command = [program("pdftotext"), "-bbox", tmp_path / "sheet.pdf", "-"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert '<page width="59' in printed
    settings = [value for trial in trials for value in trial["parameters"].values()]
    assert [v for v in settings if printed.count(f">{v:.0f}<") < settings.count(v)] == []


def test_one_click_repeats_a_trial_under_the_next_context(new, tab):
    parameters = [real("x", 0, 10, step=1), real("wet", context=True)]
    listed = [{"x": x, "rxn": f"R{x}"} for x in range(4)]
    study = new(parameters, candidates=listed, candidate_labels=["rxn"])
    (first,) = study.points(context={"wet": 0.2})
    study.observe({"trial": 1, "parameters": {"x": first["x"] + 0.2}, "outcomes": {"y": 1}})
    tab.open(study).click("Repeat trial 1")
    bench = tab.region("Next experiment")
    expect(bench).to_contain_text("1 queued trial will be suggested first")
    tab.enter(bench, {"wet": "0.6"})
    tab.click("Get a suggestion")
    expect(bench.get_by_role("article")).to_contain_text("A repeat of trial 1")
    expect(bench.get_by_role("article")).to_contain_text(f"rxnR{first['x']:.0f}")
    assert study.get("trials/2")["parameters"] == first | {"wet": 0.6}
    tab.expect_refusals(422)
