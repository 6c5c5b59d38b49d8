"""A study that keeps growing. `benchmarks.growth` has the times."""

import itertools
import random

import pytest

from tests.support.lab import choice, distinct, ordinal, switch, whole

GOALS = [{"name": "y", "goal": "minimize"}, {"name": "z", "goal": "maximize"}]


def experiment(point):
    a, b, c, d, p, q, on = point.values()
    return {"y": (a - 1) ** 2 + b + d / 4 + on, "z": a * c + b - (p == "B") + (q == "X") / 2}


@pytest.mark.parametrize("high", [3, 9], ids=["scored whole", "searched"])
def test_discrete_suggestions_for_two_goals_stay_valid_and_new_up_to_1000_results(new, high):
    parameters = [
        *(whole(name, 0, high) for name in "ab"),
        ordinal("c", [0.5, 1, 2]),
        ordinal("d", [1, 2, 4]),
        choice("p", "ABC"),
        choice("q", "XY"),
        switch("on"),
    ]
    levels = [*[range(high + 1)] * 2, *(p["values"] for p in parameters[2:6]), (False, True)]
    names = [parameter["name"] for parameter in parameters]
    grid = [dict(zip(names, row, strict=True)) for row in itertools.product(*levels)]
    study, tried = new(parameters, GOALS), []
    for size in (20, 100, 200, 1000):
        seen = {tuple(point.values()) for point in tried}
        untried = [point for point in grid if tuple(point.values()) not in seen]
        own = random.Random(size).sample(untried, size - len(tried))
        study.tell(own, experiment)
        suggested = study.run(experiment, 2, count=2)
        tried += own + suggested
        assert all(point in grid for point in suggested)
        assert distinct(tried) == len(tried) == size + 4
    assert [t["source"] for t in study.trials() if t["source"] != "user"] == ["model"] * 16
