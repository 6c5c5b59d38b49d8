"""Seeded guards on what the benchmarks measure. Bounds leave room for other machines."""

import math
import random

import numpy as np
import pytest

from benchmarks.harness import Ours
from benchmarks.problems import instance
from tests.support.lab import MINIMISE, choice, ok, reals

LOG_REGRETS = {
    "bowl": -2.3,
    "batches of 6": -1.6,
    "mixed": -2,
    "screen in fours": -1.2,
    "limited": -1.6,
    "trade-off": -0.9,
    "drift": -1,
}


def test_the_default_converges_and_its_uncertainty_is_honest(http):
    """One campaign's coverage scatters widely, so it is judged over all of them."""
    covered = []
    for family, log_regret in LOG_REGRETS.items():
        ends = []
        for seed in range(3):
            problem = instance(family, seed)
            side = Ours(http, problem.parameters, problem.names, seed=seed)
            ends.append(problem.curve(problem.run(side, seed))[-1])
            covered.append(problem.coverage(side.study, seed))
        assert np.mean(ends) < log_regret, family
    assert 0.84 < np.mean(covered) < 0.99


@pytest.mark.parametrize("count", [1, 4])
def test_a_spent_basin_is_left_for_a_fair_result_elsewhere(new, count):
    def basins(point):
        wide, deep = (math.dist(point.values(), at) ** 2 for at in ([0.4] * 3, [0.85, 0.8, 0.15]))
        return -max(math.exp(-wide / 0.05), 1.2 * math.exp(-deep / 0.02))

    found = []
    for seed in range(3):
        study = new(reals("abc"), seed=seed)
        study.run(basins, 28)
        study.tell([{"a": 0.85, "b": 0.8, "c": 0.32}], basins)
        study.run(basins, 28 // count, count)
        found.append(study.best()[0]["outcomes"]["y"] < -1.05)
    assert sum(found) >= 2


def response(point):
    return 1 + 4 * math.dist(point.values(), (0.7, 0.25, 0.6)) ** 2


@pytest.mark.parametrize("goal", ["minimize", "maximize"])
@pytest.mark.parametrize("factor", [100, 0.01])
def test_one_reading_wrong_by_a_factor_of_a_hundred_is_left_out(new, goal, factor):
    def truth(point):
        return response(point) if goal == "minimize" else 10 - response(point)

    study = new(reals("abc"), [{"name": "y", "goal": goal}])
    study.run(truth, 5)
    study.run(lambda point: factor * truth(point), 1)
    study.run(truth, 18)
    advice = ok(study.post("recommend"))
    assert response(advice["points"][0]["parameters"]) < 1.01
    assert "trial 6" in advice["warnings"][0]
    assert study.get("insights")["outcomes"]["y"]["doubted"] == [6]

    ok(study.correct(6, outcomes={"y": truth(study.get("trials/6")["parameters"])}))
    assert ok(study.post("suggest"))["warnings"] == []


def test_a_lone_hit_is_believed_and_a_doubted_one_returns_when_repeated(new):
    study, noise = (
        new([choice(name, "pqrs") for name in "abc"], [MINIMISE[0] | {"goal": "maximize"}]),
        random.Random(0),
    )
    hit = {"a": "q", "b": "r", "c": "p"}

    def experiment(point):
        return 80 * (point == hit) + noise.random()

    study.tell([{"a": a, "b": b, "c": c} for a in "pq" for b in "pr" for c in "pqrs"], experiment)
    assert study.recommend()[0]["parameters"] == hit
    study.run(experiment, 12)
    assert study.best()[0]["parameters"] == hit
    study.tell([hit], experiment)
    advice = ok(study.post("recommend"))
    assert (advice["points"][0]["parameters"], advice["warnings"]) == (hit, [])
