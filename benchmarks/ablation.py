"""What each heuristic of the default saves, on generated problems or on a folder of tables.

python -m benchmarks.ablation [--tables FOLDER] [--blocks 2] [--first-seed 0]

Each campaign has about half of the heuristics switched off, by the rows of a Hadamard matrix. So
every campaign informs every heuristic, where one at a time would take several times as many.
"""

import argparse
import logging
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.linalg import hadamard
from tqdm import tqdm

from benchmarks.harness import Ours, print_table
from benchmarks.problems import FAMILIES, instance
from benchmarks.table import tables_in
from tests.support.heuristics import HEURISTICS, without
from tests.support.inline import inline_service

BLOCK = 16
# Curves that are flatter than this against log experiments would turn noise into large savings.
LEAST_SLOPE = 0.2


def savings(http, make, seeds):
    """For each heuristic, the share of experiments that it saves, and the variance of that."""
    rng, curves = np.random.default_rng(seeds.start), []
    columns = [1 + rng.permutation(BLOCK - 1)[: len(HEURISTICS)] for _ in seeds[::BLOCK]]
    design = np.vstack([hadamard(BLOCK)[:, c] * rng.choice([-1, 1], len(c)) for c in columns])
    for seed, signs in zip(seeds, design, strict=True):
        problem = make(seed)
        with without(*np.array(list(HEURISTICS))[signs < 0]):
            options = getattr(problem, "options", {})
            ours = Ours(http, problem.parameters, problem.names, seed=seed, **options)
            curves.append(problem.curve(problem.run(ours, seed))[4:])
    # A curve that lies lower by d is as one with exp(d / slope) times the experiments.
    steps = np.log(5 + np.arange(len(curves[0])))
    slope = max(-np.polyfit(steps, np.mean(curves, axis=0), 1)[0], LEAST_SLOPE)
    gains = -np.mean(curves, axis=1) / slope
    effects = 2 * design.T @ gains / len(gains)
    residuals = gains - gains.mean() - design @ effects / 2
    return effects, 4 * residuals.var(ddof=1 + len(effects)) / len(gains)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables")
    parser.add_argument("--blocks", type=int, default=2, help=f"of {BLOCK} seeds")
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    makers = [partial(instance, family) for family in FAMILIES]
    if options.tables:
        makers = [lambda _, table=table: table for table in tables_in(options.tables).values()]
    seeds = range(options.first_seed, options.first_seed + BLOCK * options.blocks)
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory() as folder, inline_service(Path(folder)) as http:
        effects, variances = zip(
            *(savings(http, make, seeds) for make in tqdm(makers)), strict=True
        )
    error = np.sqrt(np.sum(variances)) / len(variances)
    pairs = zip(HEURISTICS, np.mean(effects, axis=0), strict=True)
    rows = {name: [f"{saved:+.0%} ± {error:.0%}"] for name, saved in pairs}
    print_table(["Heuristic", "Experiments saved"], rows)


if __name__ == "__main__":
    main()
