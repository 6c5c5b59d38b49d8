"""The wait with a binary or a censored outcome, over that with a plain one.

python -m benchmarks.outcomes
"""

import numpy as np

from benchmarks.harness import print_table, random_points, service, timed
from benchmarks.problems import unit_floats
from benchmarks.wait import response
from tests.support.lab import Campaign

# The outcome's options, and how a value is reported, given a limit that a third of them exceed.
KINDS = {
    "plain": ({}, lambda y, _: {"outcomes": {"y": y}}),
    "binary": ({"type": "binary"}, lambda y, limit: {"outcomes": {"y": bool(y > limit)}}),
    "censored": (
        {},
        lambda y, limit: (
            {"outcomes": {"y": min(y, limit)}} | ({"censored": {"y": "above"}} if y > limit else {})
        ),
    ),
}


def waits(http, results, options, report, seed):
    parameters, experiment = unit_floats(6), response(seed=seed)
    points = random_points(parameters, results - 5, np.random.default_rng(seed))
    values = [experiment(point)["y0"] for point in points]
    limit = np.quantile(values, 2 / 3)
    study = Campaign(http, parameters, [{"name": "y", "goal": "minimize", **options}], seed=seed)
    study.observe(
        [{"parameters": p} | report(y, limit) for p, y in zip(points, values, strict=True)]
    )

    def round_trip(trial):
        study.observe({"trial": trial["id"]} | report(experiment(trial["parameters"])["y0"], limit))
        return study.suggest()[0]

    (trial,) = study.suggest()
    for _ in range(10):
        seconds, trial = timed(round_trip, trial)
        yield seconds


def main():
    rows = {}
    with service() as server:
        for results in (50, 200):
            seconds = [
                [list(waits(server.http, results, *kind, seed)) for kind in KINDS.values()]
                for seed in range(5)
            ]
            plain, *others = np.median(seconds, axis=(0, 2))
            rows[str(results)] = [f"{1e3 * plain:.0f} ms", *(f"{s / plain:.2f}×" for s in others)]
    print_table(["Results", *KINDS], rows)


if __name__ == "__main__":
    main()
