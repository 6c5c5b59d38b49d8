"""What gradients, trust regions and descriptors save, and what one wrong reading costs.

python -m benchmarks.extras [gradients] [trust_region] [descriptors] [mistakes]
"""

import sys

import numpy as np
from scipy.stats import gmean
from tqdm import tqdm, trange

from benchmarks.experiments import speed_up
from benchmarks.harness import Ours, service
from benchmarks.problems import Problem, instance, tilted, unit_floats, waves
from tests.support.lab import choice


class WithGradients(Ours):
    def __init__(self, http, problem, **more):
        super().__init__(http, problem.parameters, problem.names, **more)
        self.problem = problem

    def tell(self, results):
        point = self.open[0]["parameters"]
        row, steps = self.problem.rows([point]), 1e-6 * np.eye(len(point))
        slopes = (self.problem.truth(row + steps) - self.problem.truth(row - steps)) / 2e-6
        super().tell(results, gradients={"y0": dict(zip(point, slopes.tolist(), strict=True))})


def curve(http, problem, seed, **more):
    return problem.curve(
        problem.run(Ours(http, problem.parameters, problem.names, seed=seed, **more), seed)
    )


def gradients(http):
    plain, helped = [], []
    for seed in trange(8):
        rng = np.random.default_rng(seed)
        (centre, offsets), bumps = tilted(rng, 6, stretch=6), waves(rng, 6, 1.5)
        problem = Problem(
            unit_floats(6),
            lambda x, z=offsets, bumps=bumps: (z(x) ** 2).sum(axis=1) + 0.3 * bumps(x),
            40,
            hints=[centre],
        )
        plain.append(curve(http, problem, seed))
        helped.append(problem.curve(problem.run(WithGradients(http, problem, seed=seed), seed)))
    print(f"gradients, 6 parameters: {speed_up(helped, plain):.2f} times fewer experiments")


def rastrigin(z):
    return (z**2 + 10 * (1 - np.cos(2 * np.pi * z))).mean(axis=1)


def levy(z):
    w = 1 + z / 2
    ripples = 1 + 10 * np.sin(np.pi * w + 1) ** 2
    return ((w - 1) ** 2 * ripples).sum(axis=1)


def sphere(z):
    return (z**2).mean(axis=1)


def trust_region(http):
    for function in (rastrigin, levy, sphere):
        plain, helped = [], []
        for seed in trange(100, 106):
            centre = np.random.default_rng(seed).uniform(0.1, 0.9, 50)

            def truth(rows, centre=centre, function=function):
                return function(10 * (rows - centre))

            problem = Problem(unit_floats(50), truth, 300, batch=20, hints=[centre])
            plain.append(curve(http, problem, seed))
            helped.append(curve(http, problem, seed, algorithm={"trust_region": True}))
        ends = " and ".join(f"{10 ** np.mean(side, axis=0)[-1]:.3f}" for side in (helped, plain))
        saving = f"{speed_up(helped, plain, 20):.2f} times fewer"
        print(f"trust region, {function.__name__}: {saving}; regret with and without: {ends}")


def descriptors(http):
    curves = {"none": [], "informative": [], "useless": []}
    for seed in trange(20):
        rng = np.random.default_rng(seed)
        traits, names = rng.random((40, 2)), [f"L{index}" for index in range(40)]
        (_, offsets), quirks = tilted(rng, 4), rng.normal(0, 0.03, 40)

        def truth(rows, traits=traits, offsets=offsets, quirks=quirks):
            ligands = rows[:, 2].round().astype(int)
            return quirks[ligands] - np.exp(
                -4 * (offsets(np.hstack([rows[:, :2], traits[ligands]])) ** 2).sum(axis=1)
            )

        tables = {
            "none": None,
            "informative": np.hstack([traits, rng.random((40, 1))]),
            "useless": rng.random((40, 3)),
        }
        for kind, table in tables.items():
            described = (
                None
                if table is None
                else {
                    n: dict(zip("abc", row, strict=True))
                    for n, row in zip(names, table.tolist(), strict=True)
                }
            )
            problem = Problem(
                [*unit_floats(2), choice("ligand", names, descriptors=described)],
                truth,
                50,
                floor=1e-2,
            )
            curves[kind].append(curve(http, problem, seed))
    for kind in ("informative", "useless"):
        print(
            f"{kind} descriptors of 40 ligands: "
            f"{speed_up(curves[kind], curves['none']):.2f} times fewer"
        )


def mistakes(http):
    """One of the first 15 readings is multiplied by a factor. All outcomes have one sign."""
    factors, ratios, recommended = (1, 100, 0.01), {100: [], 0.01: []}, {1: [], 100: [], 0.01: []}
    for family in tqdm(("bowl", "valley", "peaks", "plateau", "mixed", "screen")):
        curves = {factor: [] for factor in factors}
        for seed in range(10):
            problem = instance(family, seed)
            for factor in factors:
                ours = Ours(http, problem.parameters, problem.names, seed=seed)
                wrong = {2 + 3 * (seed % 5): factor}
                points = problem.run(
                    ours, seed, lambda n, o, wrong=wrong: {"y0": o["y0"] * wrong.get(n, 1)}
                )
                curves[factor].append(problem.curve(points))
                advice = ours.study.recommend()[0]["parameters"]
                misled = problem.curve([advice])[0] > curves[factor][-1][-1] + 0.5
                recommended[factor].append(
                    misled
                    and np.allclose(
                        problem.rows([advice, points[min(wrong)]]),
                        problem.rows([advice]),
                        atol=0.05,
                    )
                )
        for factor, found in ratios.items():
            found.append(speed_up(curves[1], curves[factor]) / speed_up(curves[1], curves[1]))
    for factor, found in ratios.items():
        misled = f"{sum(recommended[factor])} of {len(recommended[factor])}"
        print(
            f"a reading times {factor}: {gmean(found):.2f} times the experiments; "
            f"recommended in {misled}"
        )


if __name__ == "__main__":
    with service(workers=1) as server:
        for study in (gradients, trust_region, descriptors, mistakes):
            if study.__name__ in sys.argv[1:] or not sys.argv[1:]:
                study(server.http)
