import math
import random

import numpy as np
import pytest

from tests.support.lab import distinct, real, reals, refused


@pytest.mark.parametrize(
    "results",
    [
        [0] * 10,
        [3.5],
        [1e308, -1e308, 0, 1, 2, 3],
        [5e-324, 0, 0, 0, 0, 0],
        [1e9 + k * 1e-6 for k in range(6)],
    ],
)
def test_awkward_results_give_a_new_point_and_finite_numbers(new, results):
    study, values = new(reals("ab")), iter(results)
    points = study.run(lambda _: next(values), len(results))
    assert distinct(points + study.points(2)) == len(results) + 2
    for estimate in (
        study.predict({"a": 0.1, "b": 0.9})[0]["y"],
        study.recommend()[0]["predicted"]["y"],
    ):
        assert math.isfinite(estimate["mean"])
        assert 0 <= estimate["std"] < math.inf


def test_without_results_there_is_no_model(new):
    study = new([real("x")])
    refused(study.post("recommend"), 409, "no-model")
    refused(study.post("predict", {"points": [{"x": 0}]}), 409, "no-model")
    refused(study.post("predict", {"points": [{}]}), 422, at="/points/0/x")


@pytest.mark.parametrize(
    ("goal", "optimum"),
    [
        ({"goal": "minimize"}, 0),
        ({"goal": "maximize"}, 2),
        ({"goal": "target", "target": 520}, math.log(5.2)),
    ],
)
def test_each_goal_is_reached(new, goal, optimum):
    study = new([real("x", 0, 2), real("idle")], [{"name": "y", **goal}])
    study.run(lambda p: 100 * math.exp(p["x"]), 12)
    assert study.best()[0]["parameters"]["x"] == pytest.approx(optimum, abs=0.01)
    (point,) = study.recommend()
    assert point["predicted"]["y"]["mean"] == pytest.approx(100 * math.exp(optimum), rel=0.02)
    assert len(study.trials()) == 12


def test_predictions_are_in_the_users_units_over_several_decades(new):
    study = new([real("x")], [{"name": "y", "goal": "minimize"}, {"name": "mass"}])
    study.tell(
        [{"x": x / 14} for x in range(15)], lambda p: {"y": 10 ** (3 * p["x"]), "mass": -p["x"]}
    )
    for x in (0.1, 0.53, 0.9):
        (prediction,) = study.predict({"x": x})
        assert prediction["y"]["mean"] == pytest.approx(10 ** (3 * x), rel=0.05)
        assert prediction["mass"]["mean"] == pytest.approx(-x, abs=0.01)


def test_known_noise_weighs_the_results(new):
    study = new([real("x")])
    precise = [
        {"parameters": {"x": x / 8}, "outcomes": {"y": x}, "noise": {"y": 0.01}} for x in range(9)
    ]
    study.observe([*precise, {"parameters": {"x": 0.5}, "outcomes": {"y": 8}, "noise": {"y": 20}}])
    assert study.predict({"x": 0.5})[0]["y"]["mean"] == pytest.approx(4, abs=0.05)


@pytest.mark.parametrize("replicates", [10, 300])
def test_replicates_are_averaged(new, replicates):
    study, noise = new([real("x")]), random.Random(0)
    study.tell(
        [{"x": x} for x in (0, 0.5, 1)] * replicates, lambda p: 10 * p["x"] + noise.gauss(0, 1)
    )
    estimate, error = study.predict({"x": 0.5})[0]["y"], replicates**-0.5
    assert estimate["mean"] == pytest.approx(5, abs=3 * error)
    assert error / 2 < estimate["std"] < error * 2


def test_the_search_steers_away_from_failures(new):
    study = new(reals("ab"))
    points = study.run(lambda p: None if p["a"] > 0.6 else (p["b"] - 0.5) ** 2 - p["a"], 16)
    # The goal alone leads to a = 1. Once the edge is found, looking beyond it again is fair.
    assert sum(point["a"] > 0.7 for point in points[4:]) <= 2
    assert study.best()[0]["outcomes"]["y"] < -0.55
    assert study.recommend()[0]["parameters"]["a"] <= 0.6


def test_a_study_larger_than_the_model_still_improves(new):
    study, draw = new(reals("abcd")), random.Random(0).random

    def bowl(point):
        return sum((value - 0.3) ** 2 for value in point.values())

    study.tell([{name: draw() for name in "abcd"} for _ in range(3000)], bowl)
    before = study.best()[0]["outcomes"]["y"]
    assert min(map(bowl, study.run(bowl, 5))) < before / 10


@pytest.mark.parametrize("stated", [0, 0.01])
def test_replicates_that_scatter_more_than_their_stated_noise_are_still_averaged(new, stated):
    study, centre = new(reals("ab")), {"a": 0.5, "b": 0.5}
    study.observe(
        [{"parameters": centre, "outcomes": {"y": y}, "noise": {"y": stated}} for y in range(6)]
    )
    estimate = study.predict(centre)[0]["y"]
    assert estimate["mean"] == pytest.approx(2.5, abs=0.25)
    # The standard error of the mean, widened as the manual says.
    assert estimate["std"] == pytest.approx(1.3 * np.std(range(6), ddof=1) / 6**0.5, rel=0.1)
