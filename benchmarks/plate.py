"""A plate of 96 from 100,000 candidates, with two goals and 200 results, beside Optuna.

python -m benchmarks.plate
"""

import psutil

from benchmarks.harness import Optuna, Ours, np, random_points, service, timed
from benchmarks.wait import MIXED, response


def peak_megabytes(process):
    """Linux only."""
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) // 1024


def main():
    experiment = response(goals=2)
    candidates = random_points(MIXED, 100_000, np.random.default_rng(0))
    history = candidates[:200]
    with service() as server:
        created, ours = timed(
            lambda: Ours(server.http, MIXED, experiment, history, candidates=candidates)
        )
        seconds, _ = timed(ours.ask, 96)
        web, worker = psutil.Process(server.process.pid), max(map(peak_megabytes, server.workers()))
        print(f"creating the study: {created:.2f} s; the plate: {seconds:.2f} s")
        print(f"peak memory: web process {peak_megabytes(web)} MB, worker {worker} MB", flush=True)
    theirs, _ = timed(Optuna(MIXED, experiment, history).ask, 96)
    print(f"Optuna: {theirs:.1f} s; ours / Optuna: {seconds / theirs:.3f}")


if __name__ == "__main__":
    main()
