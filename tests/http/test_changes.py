"""Changing a running study."""

import time

import pytest

from tests.support.lab import MINIMISE, choice, ok, ordinal, real, refused, switch, whole


def change(study, **fields):
    return study.http.patch(study.path, json=fields)


def test_old_rows_inform_the_model_and_new_points_obey_narrower_bounds(new, http):
    study = new([real("x", 0, 10)])
    study.tell([{"x": x} for x in (0, 2.5, 6, 7.5, 10)], lambda p: p["x"])
    narrow = ok(change(study, parameters=[real("x", 4, 5)]))
    assert study.predict({"x": 4.5})[0]["y"]["mean"] == pytest.approx(4.5, abs=1)
    assert study.best() == []
    trials = study.suggest(3)
    assert all(4 <= t["parameters"]["x"] <= 5 and t["source"] == "model" for t in trials)
    for parameters in (study.definition["parameters"], narrow["parameters"]):
        again = ok(http.post("/studies", json=study.definition | {"parameters": parameters}))
        assert again["parameters"] == narrow["parameters"]


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        (choice, "pqr", "rqs"),
        (ordinal, "pqr", "qrs"),
        (choice, [5, 1, 9], [1, 9, 2]),
        (ordinal, [5, 1, 9], [1, 9, 2]),
    ],
)
def test_a_retired_value_is_kept_but_never_suggested(new, kind, before, after):
    study, retired = new([kind("c", before), real("x")]), before[0]
    study.run(lambda p: p["x"] - 9 * (p["c"] == retired), 6)
    (late,) = study.suggest(context={"c": retired})
    assert ok(change(study, parameters=[kind("c", after), real("x")]))["parameters"][0][
        "values"
    ] == list(after)
    study.observe({"trial": late["id"], "parameters": {"c": retired}, "outcomes": {"y": -9}})
    points = study.run(lambda p: p["x"], 3, count=4)
    assert {point["c"] for point in points} <= set(after)
    assert study.recommend()[0]["parameters"]["c"] in after
    if (kind, retired) != (ordinal, 5):  # between two levels is only off its step
        assert study.best()[0]["parameters"]["c"] in after
    refused(study.post("suggest", {"context": {"c": retired}}), 422)


def test_trials_are_carried_over_to_new_names_and_parameters(new):
    study = new([real("x"), real("gone")], [*MINIMISE, {"name": "old"}], constraints=["x <= 0.9"])
    study.run(lambda p: {"y": p["x"], "old": 1}, 6)
    before, (late,) = study.trials(), study.suggest()
    fields = {
        "parameters": [real("flow", renamed_from="x"), switch("dry") | {"previous_value": False}],
        "outcomes": [{"name": "loss", "goal": "maximize", "renamed_from": "y"}],
    }
    refused(change(study, **fields), 422, at="/constraints/0", saying='"x"')
    for _ in range(2):
        ok(change(study, **fields, constraints=["flow <= 0.9"]))
    for old, kept in zip(before, study.trials(), strict=False):
        x, gone = old["parameters"].values()
        assert kept["parameters"] == {"flow": x, "gone": gone, "dry": False}
        assert kept["outcomes"] == {"loss": x, "old": 1}
    study.observe({"trial": late["id"], "outcomes": {"loss": 0, "old": 2}})
    assert study.best()[0]["outcomes"]["loss"] == max(trial["outcomes"]["y"] for trial in before)
    assert list(study.points()[0]) == ["flow", "dry"]


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"parameters": [real("x", unit="K")]}, "/parameters/0/unit"),
        ({"parameters": [real("t", unit="K", renamed_from="x")]}, "/parameters/0/unit"),
        ({"parameters": [whole("x", 0, 9)]}, "/parameters/0/type"),
        ({"parameters": [choice("x", "ab")]}, "/parameters/0/type"),
        ({"parameters": [real("x"), real("w")]}, "/parameters/1/previous_value"),
        (
            {"parameters": [real("x"), real("w", previous_value="a")]},
            "/parameters/1/previous_value",
        ),
        ({"parameters": [real("w", renamed_from="z")]}, "/parameters/0/renamed_from"),
        ({"parameters": [real("x"), real("w", renamed_from="x")]}, "/parameters/1/renamed_from"),
        ({"outcomes": [{"name": "m"}, MINIMISE[0] | {"formula": "m"}]}, "/outcomes/1/formula"),
        (
            {
                "parameters": [real("y", previous_value=0)],
                "outcomes": [{"name": "x", "goal": "minimize"}],
            },
            "/parameters/0/name",
        ),
        ({"constraints": ["x > 2"]}, "/constraints/0"),
        ({"seed": 3}, "/seed"),
    ],
)
def test_a_change_of_meaning_is_refused_whole(new, fields, pointer):
    study = new([real("x", unit="°C")])
    study.run(lambda _: 1, 1)
    before = study.get(), study.trials()
    refused(change(study, stop={"max_trials": 5}, **fields), 422, at=pointer)
    assert (study.get(), study.trials()) == before


def test_anything_may_change_before_there_are_trials(new):
    study = new([real("x", unit="°C")])
    ok(change(study, parameters=[choice("x", "a", unit="K"), whole("n", 1, 3)]))
    assert study.points() == [{"x": "a", "n": 2}]


def test_candidates_follow_a_change(new, http):
    study = new([real("x")], candidates=[{"x": x / 10} for x in range(10)])
    refused(
        change(study, parameters=[real("x"), real("w")]), 422, at="/parameters/1/previous_value"
    )
    refused(change(study, parameters=[real("x", 2, 3)]), 422, saying="none of the candidates")
    ok(
        change(
            study, parameters=[real("z", 0.75, 1, renamed_from="x"), real("w", previous_value=1)]
        )
    )
    assert sorted(tuple(point.values()) for point in study.points(5)) == [(0.8, 1), (0.9, 1)]
    ok(http.post("/studies", json=study.definition))


def test_a_spent_budget_can_be_raised(new):
    study = new([real("x")], stop={"max_trials": 1})
    study.suggest()
    ok(change(study, stop={}))
    assert len(study.suggest(3)) == 3


def test_pending_trials_expire_if_asked_to_and_a_late_result_still_counts(new):
    study = new([switch("on")])
    study.suggest(2)
    study.observe({"trial": 1, "outcomes": {"y": 1}})
    ok(change(study, expire_after=0.05))
    for expired in (1, 2):
        deadline = time.monotonic() + 60
        while study.trials(status="pending") and time.monotonic() < deadline:
            time.sleep(0.1)
        assert study.get()["counts"].items() >= {"abandoned": expired, "completed": 1}.items()
        assert study.suggest()[0]["expires_at"]
    assert study.observe({"trial": 2, "outcomes": {"y": 0}})["trials"][0]["status"] == "completed"


def test_a_unit_is_remembered_when_it_is_left_out(new):
    study = new([real("x", unit="mL")])
    study.run(lambda _: 1, 1)
    ok(change(study, parameters=[real("x")]))
    refused(change(study, parameters=[real("x", unit="L")]), 422, at="/parameters/0/unit")
