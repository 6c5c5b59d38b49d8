"""Measured constraints, several goals and formulas."""

import math

import moocore
import numpy as np
import pytest

from tests.support.lab import MINIMISE, definition, distinct, ok, real, reals, refused

TWO = [{"name": "y", "goal": "minimize"}, {"name": "z", "goal": "maximize"}]
LIMITED = [*MINIMISE, {"name": "c"}]


def test_with_nothing_feasible_the_search_looks_for_feasibility(new):
    def experiment(p):
        return {"y": p["a"] + p["b"], "c": math.dist(p.values(), (0.85, 0.8)) - 0.1}

    study = new(reals("ab"), LIMITED, constraints=["c <= 0"])
    study.tell(
        [{"a": a, "b": b} for a, b in [(0, 0), (0.1, 0.5), (0.5, 0.1), (0.3, 0.3), (0.5, 0.5)]],
        experiment,
    )
    nothing = study.get("best")
    assert (nothing["trials"], nothing["closest"]["id"]) == ([], 5)
    study.run(experiment, 8)
    assert study.best()[0]["outcomes"]["c"] <= 0
    study.run(experiment, 10)
    assert study.best()[0]["outcomes"]["y"] == pytest.approx(1.65 - 0.1 * math.sqrt(2), abs=0.01)


def test_an_infeasible_result_is_never_the_best(new):
    study = new([real("x")], LIMITED, constraints=["c <= 0"])
    study.tell([{"x": 0}, {"x": 1}], lambda p: {"y": -10 + 15 * p["x"], "c": 1 - 2 * p["x"]})
    study.tell([{"x": 0.1}], lambda _: {"y": -8.5})
    assert [trial["outcomes"]["y"] for trial in study.best()] == [5]
    assert study.recommend()[0]["predicted"]["c"]["mean"] <= 0


def test_an_equality_is_met_within_its_tolerance(new):
    outcomes = [*MINIMISE, {"name": "pH", "tolerance": 0.05}]
    study = new(reals("ab"), outcomes, constraints=["pH == 7"])
    study.run(
        lambda p: {"y": (p["a"] - 0.2) ** 2 + p["b"] ** 2, "pH": 4 + 3 * p["a"] + 3 * p["b"]}, 20
    )
    (best,) = study.best()
    assert best["outcomes"]["pH"] == pytest.approx(7, abs=0.05)
    assert best["outcomes"]["y"] < 0.33
    assert study.recommend()[0]["predicted"]["pH"]["mean"] == pytest.approx(7, abs=0.05)


@pytest.mark.parametrize(("tolerance", "best"), [(0, 2), (0.1, 2.1)])
def test_tolerance_is_in_the_outcomes_own_units(new, tolerance, best):
    study = new(
        [real("x", 0, 9)],
        [*MINIMISE, {"name": "c", "tolerance": tolerance}],
        constraints=["100 * c <= 200"],
    )
    study.tell([{"x": x} for x in (2, 2.1, 2.2)], lambda p: {"y": -p["x"], "c": p["x"]})
    assert study.best()[0]["outcomes"]["c"] == best


@pytest.mark.parametrize(
    "limit",
    [
        "c >= 0.6",
        "c / (1 + a) >= 0.375",
        "c >= 1.2 - a",
        "c >= 0.6 or c <= -1",
        "ratio >= 0.375",
        "not c < 0.6 and b <= 0.5",
    ],
)
def test_any_expression_over_outcomes_is_modelled(new, limit):
    study = new(
        reals("ab"), [*LIMITED, {"name": "ratio", "formula": "c / (1 + a)"}], constraints=[limit]
    )
    study.run(lambda p: {"y": p["a"] + p["b"], "c": p["a"]}, 14)
    assert study.best()[0]["outcomes"]["y"] == pytest.approx(0.6, abs=0.02)


def test_two_goals_map_their_front(new):
    study = new(reals("abc"), TWO)
    study.run(
        lambda p: {"y": p["a"] + (p["b"] - 0.3) ** 2, "z": math.sqrt(p["a"]) - (p["c"] - 0.6) ** 2},
        8,
        count=4,
    )
    scores = {t["id"]: (t["outcomes"]["y"], -t["outcomes"]["z"]) for t in study.trials()}
    undominated = {
        n
        for n, (y, z) in scores.items()
        if not any(v <= y and w <= z and (v, w) != (y, z) for v, w in scores.values())
    }
    assert {trial["id"] for trial in study.best()} == undominated
    assert moocore.hypervolume([scores[n] for n in undominated], ref=[1, 0]) > 0.9 * 2 / 3

    points = [point["parameters"] for point in study.recommend()]
    assert distinct(points) >= 8
    assert np.ptp([point["a"] for point in points]) > 0.7
    assert np.median([abs(point["b"] - 0.3) for point in points]) < 0.05


@pytest.mark.parametrize("goals", [3, 4, 7])
def test_more_goals_move_towards_their_front(new, goals):
    outcomes = [{"name": f"y{k}", "goal": "minimize"} for k in range(goals)]
    study = new(reals("abc"), outcomes)
    points = study.run(
        lambda p: {
            f"y{k}": (p["a"] - k / goals) ** 2 + (p["b"] - 0.7) ** 2 + (p["c"] - 0.2) ** 2
            for k in range(goals)
        },
        15,
        count=2,
    )
    assert np.median([math.dist((p["b"], p["c"]), (0.7, 0.2)) for p in points[-10:]]) < 0.1
    assert len(study.recommend()) >= 3


def test_each_outcome_uses_the_rows_that_it_has(new):
    study = new([real("x")], TWO)
    study.tell(
        [{"x": x / 8} for x in range(9)],
        lambda p: {"y": p["x"], "z": p["x"] if p["x"] < 0.7 else None},
    )
    (before,) = study.predict({"x": 1})
    assert (before["y"]["mean"], before["y"]["std"]) == pytest.approx((1, 0), abs=0.02)
    assert before["z"]["std"] > 3 * before["y"]["std"]
    assert (len(study.best()), study.suggest()[0]["source"]) == (6, "model")
    study.observe({"trial": 9, "outcomes": {"z": 1}})
    assert study.predict({"x": 1})[0]["z"]["std"] < before["z"]["std"] / 2
    assert len(study.best()) == 7


def test_an_outcome_that_has_no_result_yet_is_left_out(new):
    study = new([real("x")], [*TWO, {"name": "c"}], constraints=["c <= 0"])
    points = study.run(lambda p: (p["x"] - 0.3) ** 2, 10)
    assert min(abs(point["x"] - 0.3) for point in points) < 0.02
    assert list(study.predict({"x": 0})[0]) == ["y"]
    assert [len(ok(study.post(route))["warnings"]) for route in ("suggest", "recommend")] == [2, 2]


def test_formulas_are_computed_and_not_modelled(new):
    outcomes = [
        {"name": "mass"},
        {"name": "rate", "goal": "maximize", "formula": "mass / t"},
        {"name": "cost", "formula": "3 * t"},
    ]
    study = new([real("t", 1, 10)], outcomes, constraints=["cost <= 24"])
    points = study.run(lambda p: {"mass": 100 / (1 + math.exp(8 - 2 * p["t"]))}, 12)
    assert max(point["t"] for point in points) <= 8
    (best,) = study.best()
    t, mass = best["parameters"]["t"], best["outcomes"]["mass"]
    assert best["outcomes"] == {"mass": mass, "rate": mass / t, "cost": 3 * t}
    assert t == pytest.approx(5.11, abs=0.15)
    (prediction,) = study.predict({"t": 2})
    assert prediction["cost"] == {"mean": 6, "std": 0, "interval": [6, 6]}
    for key, value in prediction["mass"].items():
        assert prediction["rate"][key] == pytest.approx(np.divide(value, 2))
    refused(study.post("observe", {"trial": 1, "outcomes": {"cost": 1}}), 422, saying="formula")


def test_a_known_cost_can_be_one_of_the_goals(new):
    study = new(reals("ab"), [*MINIMISE, {"name": "cost", "goal": "minimize", "formula": "a + b"}])
    points = study.run(lambda p: (1 - p["a"]) ** 2, 16)
    assert np.median([point["b"] for point in points[8:]]) < 0.01
    assert len(study.best()) >= 8


def test_a_formula_that_is_undefined_in_places_does_no_harm(new):
    study = new(
        [real("x", -1, 1)],
        [{"name": "m"}, {"name": "y", "goal": "minimize", "formula": "m / sqrt(x)"}],
    )
    study.tell([{"x": 0}, {"x": -1}], lambda _: {"m": 1})
    assert study.get("trials/1")["outcomes"] == {"m": 1}
    assert study.run(lambda p: {"m": 1 + p["x"] ** 2}, 10)[-1]["x"] > 0
    assert "y" not in study.predict({"x": -0.5})[0]


def test_a_formula_may_not_name_another(http):
    outcomes = [*MINIMISE, {"name": "u", "formula": "y"}, {"name": "v", "formula": "u"}]
    refused(
        http.post("/studies", json=definition([real("x")], outcomes)), 422, at="/outcomes/2/formula"
    )
