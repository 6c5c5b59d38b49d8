"""Seeded guards on what the benchmarks measure. Bounds leave room for other machines."""

import numpy as np

from benchmarks.harness import Ours
from benchmarks.problems import instance

LOG_REGRETS = {
    "bowl": -2.3,
    "batches of 6": -1.6,
    "mixed": -2,
    "screen in fours": -1.2,
    "limited": -1.6,
    "trade-off": -0.9,
    "drift": -1,
}


def test_the_default_converges_and_its_uncertainty_is_honest(http):
    """One campaign's coverage scatters widely, so it is judged over all of them."""
    covered = []
    for family, log_regret in LOG_REGRETS.items():
        ends = []
        for seed in range(3):
            problem = instance(family, seed)
            side = Ours(http, problem.parameters, problem.names, seed=seed)
            ends.append(problem.curve(problem.run(side, seed))[-1])
            covered.append(problem.coverage(side.study, seed))
        assert np.mean(ends) < log_regret, family
    assert 0.84 < np.mean(covered) < 0.99
