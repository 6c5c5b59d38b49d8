"""Seven discrete parameters and two goals as results pile up, and who waits for a suggest.

python -m benchmarks.growth [results ...]
"""

import sys
from functools import partial

import numpy as np

from benchmarks.harness import Ours, beside, print_table, random_points, service, timed
from benchmarks.wait import response, waits
from tests.support.lab import choice, ok, ordinal, whole

SIZES = (20, 100, 200, 1000)
SEEDS, ROUNDS, IDLE_CALLS = 4, 5, 20
PARAMETERS = [
    *(whole(name, 0, 9) for name in "abc"),
    *(ordinal(name, [1, 2, 4, 8]) for name in "de"),
    choice("p", "02468"),
    choice("q", "0369"),
]


def measure(http, size, seed):
    """Seconds for each wait, and for health and observe while idle and while a suggest runs."""
    experiment = response(goals=2, seed=seed)
    history = random_points(PARAMETERS, size, np.random.default_rng(seed))
    alone, watched = (
        Ours(http, PARAMETERS, ["y0", "y1"], seed=seed).having(history, experiment)
        for _ in range(2)
    )
    # A result sent again is written like any other, and leaves the study its size.
    again = {"trial": 1, "outcomes": watched.study.get("trials/1")["outcomes"]}
    probes = [lambda: ok(http.get("/health")), partial(watched.study.observe, again)]

    def suggests():
        for _ in range(ROUNDS):
            watched.ask(1)

    idle = [[timed(probe)[0] for probe in probes] for _ in range(IDLE_CALLS)]
    return waits(alone, experiment, 1, ROUNDS), idle, beside(suggests, probes, 0.01)[1]


def main(sizes):
    table, first = {}, None
    with service() as server:
        for size in sizes:
            runs = [measure(server.http, size, seed) for seed in range(SEEDS)]
            wait, idle, busy = map(np.concatenate, zip(*runs, strict=True))
            first = first or np.median(wait)
            slowed = np.percentile(busy, 95, axis=0) / np.median(idle, axis=0)
            table[f"{size:,}"] = [
                f"{1e3 * np.median(wait):.0f} ms ({np.median(wait) / first:.1f}×)",
                f"{wait.max() / np.median(wait):.1f}×",
                *(f"{ratio:.1f}×" for ratio in slowed),
            ]
    print_table(["Results", "Wait", "Slowest / median", "Health", "Observe"], table)
    print("Health and observe: the 95th percentile during a suggest, over the idle median.")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or SIZES)
