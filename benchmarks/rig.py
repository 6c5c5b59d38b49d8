"""The limits of a real rig, on generated problems.

python -m benchmarks.rig [safe] [plain] [conditional] [moves] [noise] [speed]
"""

import sys
from collections import defaultdict

import numpy as np

from benchmarks.harness import print_table, service
from benchmarks.hazards import FAMILIES, LIMIT, RUNS, Hazard
from tests.support.lab import MAXIMISE, Campaign, reals

SEEDS = range(100, 106)
LIMITS = [f"peak <= {LIMIT}"]


def report_safety(run, seeds=SEEDS):
    """`run` gives the points of one campaign on a problem."""
    scores = defaultdict(list)
    for family in FAMILIES:
        for seed in seeds:
            problem = Hazard(family, seed)
            scores[family].append(problem.score(run(problem)))
    scores["all"] = [score for each in scores.values() for score in each]
    rows = {}
    for family, each in scores.items():
        runs, broken, peaks, reached = np.array(each).T
        rows[family] = [
            f"{broken.sum():.0f} of {runs.sum():.0f}",
            f"{peaks.max():.0f}",
            f"{reached.mean():.0%} (least {reached.min():.0%})",
        ]
    print_table(["Problem", "Past the limit", "Highest peak", "Share of the safe gain"], rows)


def _guarded(http, problem, **limits):
    outcomes = [*MAXIMISE, {"name": "peak"}]
    study = Campaign(http, reals(problem.names), outcomes, seed=problem.seed, **limits)
    study.tell(problem.first_points, problem.experiment)
    points = []
    while len(points) < RUNS and (answer := study.post("suggest", {})).status_code == 200:
        (trial,) = answer.json()["trials"]
        assert trial["source"] != "fallback"
        study.observe({"trial": trial["id"], "outcomes": problem.experiment(trial["parameters"])})
        points.append(trial["parameters"])
    return points


def safe(http):
    report_safety(lambda problem: _guarded(http, problem, safe={"constraints": LIMITS}))


def plain(http):
    report_safety(lambda problem: _guarded(http, problem, constraints=LIMITS))


if __name__ == "__main__":
    with service(workers=1) as server:
        for part in (safe, plain):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                print(part.__name__)
                part(server.http)
