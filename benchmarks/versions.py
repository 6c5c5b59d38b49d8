"""This version's times over those of another checkout, taken in turns.

python -m benchmarks.versions CHECKOUT
"""

import sys
from functools import partial

import numpy as np

from benchmarks.harness import Ours, print_table, random_points, service, timed
from benchmarks.loads import goals
from benchmarks.problems import unit_floats
from benchmarks.wait import EXPERIMENT_SECONDS, response, waits
from tests.support.lab import Campaign


def wait(results, http, seed):
    parameters, experiment = unit_floats(6), response(seed=seed)
    history = random_points(parameters, results - 5, np.random.default_rng(seed))
    ours = Ours(http, parameters, ["y0"], seed=seed).having(history, experiment)
    return waits(ours, experiment, 1, 10, EXPERIMENT_SECONDS)


def recommend(http, seed):
    parameters = unit_floats(20)
    study = Campaign(http, parameters, goals(4))
    study.tell(random_points(parameters, 400, np.random.default_rng(seed)), response(goals=4))
    study.suggest()
    return [timed(study.recommend)[0]]


def constrained(http, seed):
    parameters, rng = unit_floats(200), np.random.default_rng(seed)
    names = [parameter["name"] for parameter in parameters]
    limits = [" + ".join(rng.choice(names, 20, replace=False)) + " <= 8" for _ in range(200)]
    study = Campaign(http, parameters, constraints=limits)
    study.run(lambda point: sum((x - 0.6) ** 2 for x in point.values()), 1, count=4)
    return [timed(study.suggest)[0]]


# Each with how many seeds it is run on.
WORK = {
    **{f"The wait at {count:,} results": (partial(wait, count), 6) for count in (50, 200, 1000)},
    "Recommend: 20 floats, 4 goals, 400 results": (recommend, 1),
    "Suggest: 200 parameters, 200 constraints": (constrained, 1),
}


def main(checkout, *words):
    rows = {}
    with service() as this, service(checkout=checkout) as other:
        for name, (work, seeds) in WORK.items():
            if all(word in name for word in words):
                turns = [[work(s.http, seed) for s in (this, other)] for seed in range(seeds)]
                ours, theirs = 1e3 * np.median(turns, axis=(0, 2))
                rows[name] = [f"{ours:,.0f} ms", f"{theirs:,.0f} ms", f"{ours / theirs:.2f}"]
    print_table(["Work", "This version", "The other", "Ratio"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
