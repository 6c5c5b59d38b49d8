"""A plate of 96 from a long list of labelled candidates, with two goals and 200 results.

python -m benchmarks.plate [shared] [optuna]

`shared` is the wait with at most two temperatures to a plate, over that with no shared setting,
from 88,000 candidates. The target is at most 2. `optuna` sets a plate from 100,000 beside Optuna.
"""

import sys
from functools import partial

import numpy as np

from benchmarks.harness import Ours, peak_memory, random_points, service, timed
from benchmarks.peer import Optuna
from benchmarks.problems import names_of
from benchmarks.wait import MIXED, response
from tests.support.lab import ordinal

PLATES = 5
TEMPERATURES = [40, 55, 70, 85, 100]


def labelled(points):
    listed = [point | {"rxn_id": f"R{number}"} for number, point in enumerate(points)]
    return {"candidates": listed, "candidate_labels": ["rxn_id"]}


def shared():
    """Two studies take turns, and each runs its plates, so that both grow alike."""
    measure = response(goals=2)

    def experiment(point):
        return measure(point | {"temperature": (point["temperature"] - 40) / 60})

    parameters = [*MIXED, ordinal("temperature", TEMPERATURES)]
    points = random_points(parameters, 88_000, np.random.default_rng(0))
    ratios = []
    with service() as server:
        sides = [
            (Ours(server.http, parameters, names_of(2), **labelled(points)), request)
            for request in ({}, {"shared": {"temperature": 2}})
        ]
        for ours, _ in sides:
            ours.having(points[:200], experiment).study.recommend()  # the workers have started
        for plate in range(1, PLATES + 1):
            waits = []
            for ours, request in sides:
                seconds, ours.open = timed(partial(ours.study.suggest, 96, plate="8x12", **request))
                ours.tell([experiment(trial["parameters"]) for trial in ours.open])
                waits.append(seconds)
            ratios.append(waits[1] / waits[0])
            print(f"plate {plate}: {waits[0]:.2f} s, and {waits[1]:.2f} s shared", flush=True)
    print(f"shared / not shared: median {np.median(ratios):.2f}, worst {max(ratios):.2f}")


def optuna():
    experiment = response(goals=2)
    points = random_points(MIXED, 100_000, np.random.default_rng(0))
    history, listed = points[:200], labelled(points)
    with service() as server:
        created, ours = timed(lambda: Ours(server.http, MIXED, names_of(2), **listed))
        seconds, _ = timed(ours.having(history, experiment).ask, 96)
        print(f"creating the study: {created:.2f} s; the plate: {seconds:.2f} s")
        print(peak_memory(server), flush=True)
    theirs, _ = timed(Optuna(MIXED, names_of(2)).having(history, experiment).ask, 96)
    print(f"Optuna: {theirs:.1f} s; ours / Optuna: {seconds / theirs:.3f}")


if __name__ == "__main__":
    for part in (shared, optuna):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
