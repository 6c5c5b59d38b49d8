"""A plate of 96 from 100,000 candidates, with two goals and 200 results, beside Optuna.

python -m benchmarks.plate
"""

import numpy as np

from benchmarks.harness import Ours, peak_memory, random_points, service, timed
from benchmarks.peer import Optuna
from benchmarks.problems import names_of
from benchmarks.wait import MIXED, response


def main():
    experiment = response(goals=2)
    candidates = random_points(MIXED, 100_000, np.random.default_rng(0))
    history = candidates[:200]
    with service() as server:
        created, ours = timed(lambda: Ours(server.http, MIXED, names_of(2), candidates=candidates))
        seconds, _ = timed(ours.having(history, experiment).ask, 96)
        print(f"creating the study: {created:.2f} s; the plate: {seconds:.2f} s")
        print(peak_memory(server), flush=True)
    theirs, _ = timed(Optuna(MIXED, names_of(2)).having(history, experiment).ask, 96)
    print(f"Optuna: {theirs:.1f} s; ours / Optuna: {seconds / theirs:.3f}")


if __name__ == "__main__":
    main()
