"""Passes, fails, bounds and impossible results in files."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.http.test_export import NUMBERS, assert_no_formula, assert_round_trip
from tests.support.lab import choice, ok, real, refused
from tests.support.sheets import as_csv, cells, counts, edited, export, send, workbook

NUMBER = [{"name": "y", "goal": "minimize", "unit": "%"}]
VERDICT = [{"name": "y", "goal": "maximize", "type": "binary"}]


def results(study):
    return [(trial["outcomes"].get("y"), trial["censored"].get("y")) for trial in study.trials()]


def table(column):
    return [["x", "y"], *([n / 64, cell] for n, cell in enumerate(column))]


def as_text(rows):
    return as_csv(rows, "\t")


@pytest.mark.parametrize("saved", [as_text, workbook])
def test_passes_and_fails_as_labs_write_them(new, saved):
    passes = [True, "TRUE", "yes", "Y", " Pass ", "passed", "OK", 1, "1.0", "1,0", "WAHR"]
    fails = [False, "No", "FAIL", "failed", 0, "0,00", "n"]
    study = new([real("x")], VERDICT)
    answer = ok(send(study, saved(table([*passes, "", "#N/A", "pending", *fails]))))
    assert [y for y, _ in results(study)] == [1] * len(passes) + [None] * 3 + [0] * len(fails)
    assert {trial["status"] for trial in study.trials()} == {"completed", "pending"}
    assert len(answer["warnings"]) == 1


def test_a_first_row_of_words_is_no_header(new):
    study = new([choice("x", "ab")], VERDICT)
    assert counts(study, "x,y (yes/no)\na,no\nb,yes\n") == (2, 0, 0)
    assert results(study) == [(0, None), (1, None)]


@pytest.mark.parametrize("cell", ["0.5", "2", "maybe", "<1"])
def test_what_is_no_pass_or_fail_is_refused(new, cell):
    study = new([real("x")], VERDICT)
    file = as_csv(table(["yes", cell]))
    refused(send(study, file), 422, at="/rows/3/y", saying=[cell, "not a pass or a fail"])
    assert study.trials() == []


@pytest.mark.parametrize("saved", [as_text, workbook])
def test_bounds_as_labs_write_them(new, saved):
    below = ["<0.1", "< 0,1", "≤0.1", "<= 1e-1", " <.1 %", "＜0.1", "'<0.1"]
    above = [">99", "≥ 99%", ">=99"]
    study = new([real("x")], NUMBER)
    answer = ok(send(study, saved(table([*below, *above, "<-5", 0.1, "<NA>"]))))
    others = [(-5, "below"), (0.1, None), (None, None)]
    assert results(study) == [(0.1, "below")] * len(below) + [(99, "above")] * len(above) + others
    assert answer["preview"][0]["censored"] == {"y": "below"}


def test_a_bound_shows_the_decimal_mark_too(new):
    study = new([real("x", 0, 9)], NUMBER)
    refused(send(study, "x;y\n1;>1,250\n"), 422, at="/rows/2/y", saying="decimal=")
    ok(send(study, "x;y\n1;>1,250\n2;<0,1\n"))
    assert results(study) == [(1.25, "above"), (0.1, "below")]


@pytest.mark.parametrize(
    ("row", "column"),
    [("<0.5,1,", "x"), ("0.5,1,<0.1", "y noise"), ("0.5,<LOD,", "y"), ("0.5,<>1,", "y")],
)
def test_a_bound_needs_a_number_and_an_outcome(new, row, column):
    file = f"x,y,y noise\n{row}\n"
    refused(send(new([real("x")], NUMBER), file), 422, at=f"/rows/2/{column}", saying='"<')


def test_a_bound_is_another_result_than_its_number(new):
    study = new([real("x")], NUMBER)
    bound, exact = "x,y\n0.5,<0.1\n", "x,y\n0.5,0.1\n"
    assert counts(study, bound) == (1, 0, 0)
    assert counts(study, "x;y\n0,5;≤ 0,10\n") == (0, 0, 1)
    assert counts(study, exact, dry_run=True) == (1, 0, 0)
    changed = edited(export(study), {1: {"y": "0.1"}})
    refused(send(study, changed), 422, at="/rows/2/y", saying="below 0.1")
    ok(study.correct(1, outcomes={"y": 0.07}))
    assert counts(study, bound) == counts(study, "x,y\n0.5,0.07\n") == (0, 0, 1)
    assert counts(study, exact) == counts(study, "x,y\n0.5,<0.07\n") == (1, 0, 0)


def test_a_filled_in_export_completes_its_trials(new):
    study = new([real("x")], [*NUMBER, {"name": "solid", "type": "binary"}])
    study.suggest(2)
    filled = edited(export(study), {1: {"y": "<0.1", "solid": "pass"}, 2: {"solid": "no"}})
    assert counts(study, filled) == (0, 2, 0)
    assert counts(study, filled) == (0, 0, 2)
    assert [trial["outcomes"] for trial in study.trials()] == [{"y": 0.1, "solid": 1}, {"solid": 0}]
    header, first, _ = cells(export(study))
    assert first[header.index("y")] == "<0.1"


def test_an_impossible_result_is_imported_with_a_warning(new):
    study = new([real("x")], [{"name": "y", "goal": "minimize", "low": 0}])
    ok(send(study, "x,y\n0.1,5\n"))
    (warning,) = ok(send(study, "x,y\n0.2,-0.1\n0.3,-999\n"))["warnings"]
    assert warning.startswith('row 3 is kept, but "y" is -999')
    assert study.best()[0]["outcomes"] == {"y": -0.1}


OUTCOMES = [
    {"name": "y", "goal": "minimize"},
    {"name": "z", "low": 0, "high": 100},
    {"name": "solid", "type": "binary"},
    {"name": "ratio", "formula": "y / z"},
]


@st.composite
def reports(draw):
    numbers = draw(st.dictionaries(st.sampled_from("yz"), NUMBERS | st.just(0.1), min_size=1))
    verdict = draw(st.sampled_from([True, False, 1, 0, None]))
    sides = {name: draw(st.sampled_from(["below", "above", None])) for name in numbers}
    return {"outcomes": numbers | {"solid": verdict}, "censored": sides}


@settings(max_examples=25)
@given(st.lists(st.tuples(reports(), st.none() | reports()), min_size=1, max_size=5))
def test_any_results_come_back_whole(new, told):
    study = new([real("x")], OUTCOMES)
    for first, correction in told + told[:1]:
        (trial,) = study.observe({"parameters": {"x": 0.5}} | first)["trials"]
        if correction:
            ok(study.correct(trial["id"], **correction))
    assert_no_formula(export(study))
    assert_round_trip(study, new([real("x")], OUTCOMES))
