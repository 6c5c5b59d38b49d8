"""How many experiments the default settings need, beside Optuna's GPSampler and random search.

python -m benchmarks.experiments [--seeds 10] [--first-seed 0] [--plot convergence.png]
"""

import argparse
from itertools import product

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import gmean
from tqdm import tqdm

from benchmarks.harness import AtRandom, Ours, service
from benchmarks.peer import Optuna
from benchmarks.problems import FAMILIES, instance

SIDES = ("asktell", "Optuna", "random")


def speed_up(curves, rivals, batch=1):
    """The rival's rounds over ours, to reach what it has at 50, 75 and 100 % of its budget.

    Curves are averaged over seeds. Where we never get there, it is the rival's rounds to where we
    end, over ours. A difference under 0.05 in log10 regret counts as none.
    """
    ours, theirs = (np.minimum.accumulate(np.mean(side, axis=0)) for side in (curves, rivals))

    def rounds(curve, level):
        return np.argmax(curve <= level) // batch + 1

    marks = theirs[[int(share * len(theirs)) - 1 for share in (0.5, 0.75, 1)]]
    levels = np.maximum(marks, theirs[-1] + 0.05)
    return gmean(
        [
            rounds(theirs, max(level, ours[-1]))
            / (rounds(ours, level) if ours[-1] <= level else len(ours) // batch)
            for level in levels
        ]
    )


def plot(curves, path):
    figure = Figure(figsize=(12, 9), layout="constrained")
    for axes, (family, sides) in zip(figure.subplots(4, 4).flat, curves.items(), strict=True):
        for side, runs in sides.items():
            axes.plot(range(1, len(runs[0]) + 1), np.mean(runs, axis=0), label=side)
        axes.set_title(family)
    figure.axes[0].legend()
    figure.supxlabel("experiments")
    figure.supylabel("log10 regret, mean over instances")
    figure.savefig(path, dpi=80)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--plot", default="convergence.png")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    curves = {family: {side: [] for side in SIDES} for family in FAMILIES}
    covered, batches = {family: [] for family in FAMILIES}, {}
    with service(workers=1) as server:
        for family, seed in tqdm(list(product(FAMILIES, seeds))):
            problem = instance(family, seed)
            ours = Ours(server.http, problem.parameters, problem.names, seed=seed)
            sides = (
                ours,
                Optuna(problem.parameters, problem.names, seed),
                AtRandom(problem.parameters, seed),
            )
            for name, side in zip(SIDES, sides, strict=True):
                curves[family][name].append(problem.curve(problem.run(side, seed)))
            covered[family].append(problem.coverage(ours.study, seed))
            batches[family] = problem.batch

    rows = {
        family: [
            *(speed_up(sides["asktell"], sides[rival], batches[family]) for rival in SIDES[1:]),
            np.mean(covered[family]),
        ]
        for family, sides in curves.items()
    }
    figures = np.array(list(rows.values()))
    rows["**all**"] = [*gmean(figures[:, :2]), figures[:, 2].mean()]
    print("| Family | Over Optuna | Over random | Coverage |\n|---|---|---|---|")
    for family, (optuna, random, share) in rows.items():
        print(f"| {family} | {optuna:.2f} | {random:.2f} | {share:.0%} |")
    plot(curves, options.plot)


if __name__ == "__main__":
    main()
