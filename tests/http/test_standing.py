"""What a page needs beside the loop: conditional reports, obstacles, slices and drawings."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import choice, ok, real, refused, whole
from tests.support.sheets import send, values, workbook

OUTCOMES = [{"name": "y", "goal": "minimize"}, {"name": "z"}]


def test_a_report_applies_only_to_the_values_that_it_expects(new):
    study = new([real("x")], OUTCOMES)
    study.suggest()
    note = {"trial": 1, "expected": {"metadata": {"note": None}}}
    study.observe(note | {"metadata": {"note": "mine"}})
    refused(study.post("observe", note | {"metadata": {"note": "yours"}}), 409, "result-conflict")
    study.observe({"trial": 1, "outcomes": {"y": 1}})
    seen = {"outcomes": {"y": 1, "z": None}, "status": "completed"}
    for _ in range(2):  # a repeat after a lost answer
        ok(study.correct(1, outcomes={"y": 2}, expected=seen))
    refused(study.correct(1, outcomes={"y": 3}, expected=seen), 409, at="/expected/outcomes/y")
    assert len(study.get("trials/1")["history"]) == 1
    own = {"parameters": {"x": 0}, "outcomes": {"y": 1}, "expected": {}}
    refused(study.post("observe", own), 422, saying='needs a "trial"')


RUNS = st.tuples(st.sampled_from([0.2, 0.502, 0.8, 7]), st.sampled_from([None, 1, 3]))


@settings(max_examples=10)
@given(st.lists(RUNS, min_size=1, max_size=8))
def test_every_result_that_is_not_feasible_has_one_true_obstacle(new, runs):
    study = new([real("x")], OUTCOMES, constraints=["z <= 2", "x <= 0.5"])
    study.observe([{"parameters": {"x": x}, "outcomes": {"y": 1, "z": z}} for x, z in runs])
    by_setting = {7: ("range", "x"), 0.8: ("constraint", "x <= 0.5")}
    by_outcome = {None: ("waiting", "z"), 3: ("constraint", "z <= 2")}
    expected = [by_setting.get(x) or by_outcome.get(z) for x, z in runs]
    progress = study.get("progress")
    found = [(n, (o["kind"], o["subject"])) for o in progress["obstacles"] for n in o["ids"]]
    assert sorted(found) == [(n, why) for n, why in enumerate(expected, 1) if why]
    assert progress["feasible"] == [why is None for why in expected]


def test_an_impossible_goal_is_an_obstacle(new):
    study = new([real("x")], [{"name": "y", "goal": "maximize", "low": 0, "high": 100}])
    study.tell([{"x": 0.1}, {"x": 1}], lambda p: 456 * p["x"])
    assert study.get("progress")["obstacles"] == [
        {"kind": "impossible", "subject": "y", "ids": [2]}
    ]


def test_the_progress_says_which_goals_are_only_bounds(new):
    study = new([real("x")], [{"name": "z"}, {"name": "y", "goal": "minimize", "formula": "-z"}])
    study.suggest(3)
    bound = {"outcomes": {"z": 1}, "censored": {"z": "below"}}
    study.observe([{"trial": 1, **bound}, {"trial": 2, "outcomes": {"z": 1}}])
    assert study.get("progress")["censored"] == {"y": ["above", None, None]}


def test_a_context_with_no_range_is_doubted_by_its_past(new):
    study = new([real("x"), {"name": "wet", "type": "float", "context": True}])
    study.tell([{"x": wet / 50, "wet": wet} for wet in (41, 43, 45)], lambda p: p["x"])
    for wet, doubted in [(65, False), (415, True), (4.15, True)]:
        warnings = ok(study.post("suggest", {"context": {"wet": wet}}))["warnings"]
        assert any("far from its values" in each for each in warnings) == doubted


def test_slices_are_predictions_and_molecules_are_drawn(new, http):
    base = choice("base", "AB", smiles={"A": "CCO", "B": "[Na+].[OH-]"})
    zinc = real("zinc", active_if="base == 'A'")
    study = new([whole("n", 1, 3), base, zinc], constraints=["base == 'A' or n <= 2"])
    assert http.get(f"{study.path}/report.html").status_code == 200
    study.run(lambda p: p["n"] + (p["base"] == "A"), 1, count=5)
    point = {"n": 1, "base": "A", "zinc": 0.5}
    (found,) = ok(study.post("slices", {"point": point, "along": [["n", "base"]]}))["slices"]
    assert (found["values"], found["allowed"]) == ([[1, 2, 3], ["A", "B"]], [True] * 5 + [False])
    (alone,) = study.predict({"n": 2, "base": "B"})
    assert found["predictions"][3]["y"]["mean"] == pytest.approx(alone["y"]["mean"])
    for along in (["n", "n"], ["m"]):
        refused(study.post("slices", {"point": point, "along": [along]}), 422, at="/along/0")

    drawn = study.get("structures", parameter="base")["structures"]
    assert [(bool(d["lines"]), bool(d["shapes"])) for d in drawn.values()] == [(1, 1), (0, 1)]
    for query in ({"parameter": "n"}, {"parameter": "base", "value": "C"}):
        refused(http.get(f"{study.path}/structures", params=query), 422)


def test_a_file_is_outlined_and_its_cells_can_be_read_otherwise(new, http):
    study = new([choice("base", "AB")])
    file = workbook([["Screen 4"], ["Base", "Yield"], ["b ", 1], ["KOH", 2]], Old=[["x"]])
    outline = ok(http.post(f"{study.path}/import/outline", content=file))
    assert outline == {"sheets": ["Sheet", "Old", "Results"], "headers": ["Base", "Yield"]}
    columns = {"Yield": "y"}
    for wrong in ('{"base?": {}}', '{"Base": 1}'):
        refused(send(study, file, columns=columns, replace=wrong), 422, at="/query/replace")
    ok(send(study, file, columns=columns, replace=json.dumps({"Base": {"KOH": "A"}})))
    assert values(study) == [{"base": "B", "y": 1}, {"base": "A", "y": 2}]
