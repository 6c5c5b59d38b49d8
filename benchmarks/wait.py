"""The wait from sending a result to holding the next suggestion, beside Optuna's GPSampler.

python -m benchmarks.wait [words of a row's name ...]
"""

import sys
import time

import numpy as np

from benchmarks.harness import Ours, milliseconds, random_points, service, timed
from benchmarks.peer import Optuna
from benchmarks.problems import names_of, unit_floats
from tests.support.lab import choice, whole

EXPERIMENT_SECONDS = 0.2


def response(goals=1, limits=0, seed=0):
    """Smooth outcomes with a few basins each, and a little noise."""
    rng = np.random.default_rng(seed)
    names = names_of(goals, limits)
    centres = rng.random((len(names), 50))

    def experiment(point):
        x = np.array([v if isinstance(v, float) else int(v) / 9 for v in point.values()])
        offsets = x - centres[:, : len(x)]
        values = (offsets**2 - 0.1 * np.cos(9 * offsets)).mean(axis=1) - 0.1 + rng.normal(0, 1e-3)
        return dict(zip(names, values.tolist(), strict=True))

    return experiment


MIXED = [*unit_floats(3), whole("n", 0, 9), choice("p", "01234567"), choice("q", "0369")]
# Name: parameters, results so far, batch size, and the shape of the response.
CASES = {
    "6 floats, 50 results": (unit_floats(6), 50, 1, {}),
    "6 floats, 200 results": (unit_floats(6), 200, 1, {}),
    "6 floats, 1,000 results": (unit_floats(6), 1000, 1, {}),
    "mixed space, 100 results": (MIXED, 100, 1, {}),
    "50 floats, 100 results": (unit_floats(50), 100, 1, {}),
    "two goals, 100 results": (unit_floats(6), 100, 1, {"goals": 2}),
    "three goals, 100 results": (unit_floats(6), 100, 1, {"goals": 3}),
    "two measured limits, 100 results": (unit_floats(6), 100, 1, {"limits": 2}),
    "batch of 8, 100 results": (unit_floats(6), 100, 8, {}),
}


ALGORITHMS = {
    "evolution with MACE, 50 results": {"type": "evolution"},
    "neural Thompson sampling, 50 results": {"surrogate": {"type": "neural"}},
    "GP Thompson sampling, 50 results": {"acquisition": {"type": "thompson"}},
    "trust region, 50 results": {"trust_region": True},
}
CASES |= dict.fromkeys(ALGORITHMS, (unit_floats(6), 50, 1, {}))


def waits(side, experiment, batch, rounds, pause=0.0):
    def round_trip(results):
        side.tell(results)
        return side.ask(batch)

    points, seconds = side.ask(batch), []
    for _ in range(rounds):
        time.sleep(pause)
        elapsed, points = timed(round_trip, [experiment(point) for point in points])
        seconds.append(elapsed)
    return seconds


def main(words):
    print("| Work | Wait | Back to back | Optuna | Wait / Optuna |\n|---|---|---|---|---|")
    with service() as server:
        for name, (parameters, results, batch, shape) in CASES.items():
            if not all(word in name for word in words):
                continue
            paused, hurried, theirs = [], [], []
            for seed in range(5):
                experiment, rounds = response(seed=seed, **shape), 10 if batch == 1 else 3
                history = random_points(parameters, results - 5, np.random.default_rng(seed))
                names = list(experiment(history[0]))
                for seconds, pause in ((paused, EXPERIMENT_SECONDS), (hurried, 0)):
                    ours = Ours(
                        server.http,
                        parameters,
                        names,
                        seed=seed,
                        algorithm=ALGORITHMS.get(name, {}),
                    )
                    seconds += waits(
                        ours.having(history, experiment), experiment, batch, rounds, pause
                    )
                peer = Optuna(parameters, names, seed).having(history, experiment)
                theirs += waits(
                    peer, experiment, batch, rounds if results < 1000 else 2, EXPERIMENT_SECONDS
                )
            cells = map(milliseconds, (paused, hurried, theirs))
            print(
                f"| {name} | {' | '.join(cells)} | {np.median(paused) / np.median(theirs):.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
