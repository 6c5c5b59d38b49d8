"""Xopt's expected improvement in its safety trust region, on the problems of `benchmarks.rig`.

python -m benchmarks.xopt_safety [INSTANCES]    # in an environment of its own, with xopt
"""

import sys
import warnings

import pandas as pd
import torch
from xopt import VOCS
from xopt.generators.bayesian import ExpectedImprovementGenerator

from benchmarks.hazards import LIMIT, RUNS, SEEDS, report_safety


def campaign(problem):
    torch.manual_seed(problem.seed)
    vocs = VOCS(
        variables={name: [0, 1] for name in problem.names},
        objectives={"y": "MAXIMIZE"},
        constraints={"peak": ["LESS_THAN", LIMIT]},
    )
    generator = ExpectedImprovementGenerator(vocs=vocs, turbo_controller="SafetyTurboController")
    points, newest = [], problem.first_points
    for _ in range(RUNS):
        generator.add_data(pd.DataFrame([point | problem.experiment(point) for point in newest]))
        newest = generator.generate(1)
        points += newest
    return points


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    report_safety(campaign, SEEDS[: int(sys.argv[1])] if sys.argv[1:] else SEEDS)
