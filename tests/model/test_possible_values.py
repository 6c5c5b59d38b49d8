"""Predictions that could be true: ranges, floors, poles, passes and fails, detection limits."""

import itertools
import math
import random

import numpy as np
import pytest

from tests.support.lab import MAXIMISE, grid, means, ok, real, reals, scattered

FOUR_YIELDS = {(5, 5): 99, (2, 7): 98, (8, 3): 97, (3, 2): 5}


@pytest.mark.parametrize("stated", [{}, {"low": 0, "high": 100}])
def test_yields_are_predicted_between_0_and_100(new, stated):
    study = new(reals("ab", 0, 10), [MAXIMISE[0] | stated])
    study.tell([{"a": a, "b": b} for a, b in FOUR_YIELDS], lambda p: FOUR_YIELDS[p["a"], p["b"]])
    estimates = [each["y"] for each in study.predict(*grid("ab", range(11)))]
    estimates += [study.recommend()[0]["predicted"]["y"], study.suggest()[0]["predicted"]["y"]]
    assert all(0 <= each["mean"] <= 100 for each in estimates)
    assert not stated or all(0 <= end <= 100 for each in estimates for end in each["interval"])


def reaction(point):
    return max(0, 90 - ((point["T"] - 80) / 4) ** 2 - (6 * (point["equiv"] - 2)) ** 2)


@pytest.mark.parametrize(
    "formula", ["(100 + 20*equiv) / yield", "equiv / 20 - log(yield)", "equiv / 9 - sqrt(yield)"]
)
def test_a_formula_with_a_pole_root_or_logarithm_is_optimised(new, formula):
    study = new(
        [real("T", 20, 120), real("equiv", 1, 3)],
        [{"name": "yield"}, {"name": "cost", "goal": "minimize", "formula": formula}],
    )
    study.run(lambda point: {"yield": reaction(point)}, 20)
    ((point, predicted),) = [(p["parameters"], p["predicted"]) for p in study.recommend()]
    truth = eval(formula.replace("yield", "y"), vars(math) | point | {"y": reaction(point)})
    assert point["T"] == pytest.approx(80, abs=6)
    assert predicted["cost"]["mean"] == pytest.approx(truth, rel=0.05)


@pytest.mark.parametrize("stated", [{}, {"type": "binary"}])
def test_passes_and_fails_are_predicted_as_honest_probabilities(new, stated):
    def chance(point):
        return 1 / (1 + math.exp((math.dist(point.values(), (0.6, 0.4)) - 0.3) / 0.04))

    study, draw = new(reals("ab"), [MAXIMISE[0] | stated]), random.Random(0)
    study.run(lambda point: int(draw.random() < chance(point)), 30)
    points = scattered("ab", 200)
    estimates = [each["y"] for each in study.predict(*points)]
    assert all(0 <= end <= 1 for each in estimates for end in each["interval"])
    pairs = zip(points, estimates, strict=True)
    assert np.mean([abs(chance(p) - e["mean"]) < 2 * e["std"] + 0.02 for p, e in pairs]) > 0.8
    assert chance(study.recommend()[0]["parameters"]) > 0.9


def test_a_pile_of_zeros_is_a_floor_and_hides_no_noise(new):
    study, draw = new(reals("abc"), MAXIMISE), random.Random(0)
    study.tell(
        scattered("abc", 96),
        lambda p: max(0, 90 - 300 * math.dist(p.values(), [0.7] * 3) ** 2 + draw.gauss(0, 7)),
    )
    assert 3 < study.get("insights")["outcomes"]["y"]["noise"] < 14
    assert min(means(study, scattered("abc", 200, seed=1))) >= 0


@pytest.mark.parametrize("stand_in", [300, 1e6, 1e300])
def test_the_size_of_a_stand_in_value_does_not_matter(new, stand_in):
    def rig(point):
        a, b = point.values()
        return stand_in if a + b > 12 else (a - 3) ** 2 + (b - 6) ** 2 + 1

    study = new(reals("ab", 0, 10))
    starts = [(9, 9), (8, 6), (5, 9), (1, 1), (6, 2), (1, 9)]
    study.tell([{"a": a, "b": b} for a, b in starts], rig)
    study.run(rig, 16)
    (point,) = study.recommend()
    assert rig(point["parameters"]) < 1.5
    assert point["predicted"]["y"]["mean"] == pytest.approx(1, abs=0.7)


def test_results_below_a_detection_limit_are_bounds_and_not_values(new):
    study = new([real("x")], [{"name": "y", "goal": "minimize"}])
    study.observe(
        [
            {"parameters": {"x": x / 20}, "outcomes": {"y": max(x, 6)}}
            | ({"censored": {"y": "below"}} if x < 6 else {})
            for x in range(21)
        ]
    )
    (estimate,) = study.predict({"x": 0.1})[0].values()
    assert estimate["interval"][0] < 2 < estimate["interval"][1] < 6


def test_no_improvement_is_sought_beyond_a_ceiling(new):
    study = new([real("x")], [MAXIMISE[0] | {"high": 100}])
    study.tell(grid("x", [k / 20 for k in range(9)]), lambda p: min(100, 40 + 200 * p["x"]))
    assert study.get("insights")["outcomes"]["y"]["headroom"]["mean"] < 0.5
    assert study.suggest()[0]["predicted"]["y"]["interval"][1] <= 100


def test_a_window_on_an_outcome_is_one_event(new):
    """So it is no likelier than the model's own interval allows, and is the same as an equality."""
    chances = []
    for outcome, constraint in [({}, "0.49 <= c <= 0.51"), ({"tolerance": 0.01}, "c == 0.5")]:
        study = new(reals("ab"), [*MAXIMISE, {"name": "c"} | outcome], constraints=[constraint])
        for a, b in itertools.product((0.1, 0.9), repeat=2):
            study.tell([{"a": a, "b": b}], lambda p: {"y": p["b"], "c": p["a"]})
        (trial,) = ok(study.post("suggest"))["trials"]
        densest = 1.5 / (trial["predicted"]["c"]["std"] * math.sqrt(2 * math.pi))
        chances.append(trial["reason"]["chance_of_improvement"])
        assert chances[-1] < 0.02 * densest * 1.5
    assert chances[0] == pytest.approx(chances[1], rel=0.01)


def test_a_stated_range_is_all_that_holds_a_mean_back(new):
    study = new([real("a")], [{"name": "y", "goal": "maximize", "low": 0, "high": 100}])
    noise = random.Random(0)
    points = [{"a": 0.7 + number / 40} for number in range(13)]
    study.tell(points, lambda point: 90 * point["a"] + noise.gauss(0, 1.5))
    for each in study.predict(*({"a": number / 20} for number in range(21))):
        low, high = each["y"]["interval"]
        assert each["y"]["mean"] == pytest.approx((low + high) / 2, abs=(high - low) / 5)
        assert each["y"]["std"] < (high - low) / 2
