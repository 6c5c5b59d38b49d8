"""Each heuristic of the default has an effect that is gone when it is switched off."""

import itertools
import math
import random
from functools import partial

import numpy as np
import pytest

from tests.support.heuristics import HEURISTICS, without
from tests.support.inline import inline_service
from tests.support.lab import MAXIMISE, Campaign, grid, means, real, reals, scattered


def bowl(point):
    return sum((value - 0.4) ** 2 for value in point.values())


def next_points(new, names="abcde", results=10):
    """With the best result before each."""
    for seed in range(8):
        study = new(reals(names), seed=seed)
        study.tell(scattered(names, results, seed), bowl)
        yield study.points()[0], study.best()[0]["parameters"]


def reach_of_the_start(new):
    return max(abs(v - 0.5) for point in new(reals("abcdef")).points(3) for v in point.values())


def promise_of_the_ends(new):
    study = new([real("x")], MAXIMISE)
    study.tell(grid("x", [0.45, 0.48, 0.52, 0.55]), lambda p: 2 + p["x"] * 17 % 1)
    return np.mean(means(study, grid("x", [0, 1])))


def error_on_a_plane(new):
    study, points = new(reals("abcdef")), scattered("abcdef", 50, seed=1)
    study.tell(scattered("abcdef", 12), lambda point: sum(point.values()))
    return np.std(np.subtract(means(study, points), [sum(p.values()) for p in points]))


def relative_error_over_decades(new):
    study, points = new(reals("ab")), scattered("ab", 50, seed=1)
    study.tell(scattered("ab", 20), lambda p: 10 ** (3 * p["a"] * p["b"]))
    truth = [10 ** (3 * p["a"] * p["b"]) for p in points]
    return np.median(np.abs(np.divide(means(study, points), truth) - 1))


def error_beside_a_floor(new):
    study = new([real("x")], MAXIMISE)
    study.tell(grid("x", [k / 10 for k in range(11)]), lambda p: max(0, 100 * (p["x"] - 0.55)))
    return abs(means(study, grid("x", [0.53]))[0])


def error_beside_a_mistake(new):
    study = new(reals("ab"))
    study.tell(scattered("ab", 20), lambda point: 1 + bowl(point))
    study.tell([{"a": 0.4, "b": 0.4}], lambda _: 100)
    return abs(means(study, [{"a": 0.41, "b": 0.4}])[0] - 1)


def regret_under_context(new):
    regrets = []
    for seed in range(8):
        study = new([*reals("abc"), real("day", context=True)], seed=seed)
        study.tell(scattered(["a", "b", "c", "day"], 14, seed), bowl)
        regrets.append(bowl(study.points(context={"day": 0.4})[0]))
    return np.mean(regrets)


def crowding_under_noise(new):
    study, draw = new(reals("ab")), random.Random(0)
    study.tell(scattered("ab", 30), lambda point: bowl(point) + draw.gauss(0, 0.03))
    pairs = itertools.combinations(study.points(8), 2)
    return 1 / np.median([math.dist(p.values(), q.values()) for p, q in pairs])


def sameness_under_noise(new):
    """How sure the model already is of the next point, against the noise."""
    ratios = []
    for seed in range(8):
        study, draw = new(reals("abc"), seed=seed), random.Random(seed)
        near = [{k: 0.3 + v / 5 for k, v in p.items()} for p in scattered("abc", 10, seed + 50)]
        study.tell(scattered("abc", 5, seed) + near, lambda p: bowl(p) + draw.gauss(0, 0.01))  # noqa: B023
        ratios.append(0.01 / study.suggest()[0]["predicted"]["y"]["std"])
    return np.mean(ratios)


def step_from_the_best(new):
    return np.mean([math.dist(point.values(), best.values()) for point, best in next_points(new)])


# What each keeps small, and the bound that is passed without it.
EFFECTS = {
    "central initial design": (reach_of_the_start, 0.35),
    "quadratic prior mean": (promise_of_the_ends, 2.43),
    "hierarchical lengthscale prior": (error_on_a_plane, 0.45),
    "output warping": (relative_error_over_decades, 0.01),
    "censoring at a floor": (error_beside_a_floor, 0.1),
    "outlier filter": (error_beside_a_mistake, 0.01),
    "scaled standard deviation": (regret_under_context, 0.0084),
    "improvement margin": (crowding_under_noise, 10),
    "augmented EI": (sameness_under_noise, 1.3),
    "location prior": (step_from_the_best, 0.265),
}


@pytest.mark.parametrize("name", HEURISTICS)
def test_a_heuristic_has_its_effect(tmp_path, name):
    measure, bound = EFFECTS[name]
    with inline_service(tmp_path) as http:
        new = partial(Campaign, http)
        with without(name):
            ablated = measure(new)
        assert measure(new) < bound < ablated
