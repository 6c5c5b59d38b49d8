"""What earlier studies, a cheaper stand-in and a prior save on generated problems, and their speed.

python -m benchmarks.knowledge [transfer] [fidelity] [prior] [speed]
"""

import itertools
import sys
from collections import defaultdict

import numpy as np
from scipy.stats import gmean

from benchmarks.experiments import speed_up
from benchmarks.harness import Ours, milliseconds, random_points, service, timed
from benchmarks.problems import instance, unit_floats, waves
from benchmarks.wait import response, waits
from tests.support.lab import Campaign, choice

FAMILIES, SEEDS, BUDGET = ("bowl", "peaks", "plateau", "mixed"), range(6), 24
CHEAP = 0.1


def compare(http, variants):
    """Each variant gives a curve, from the problem, its seed, and a generator."""
    curves = defaultdict(list)
    for family, seed in itertools.product(FAMILIES, SEEDS):
        problem = instance(family, seed)
        problem.budget = BUDGET
        for name, variant in ({"without": campaign} | variants).items():
            curves[name, family].append(variant(http, problem, seed))
    for name in variants:
        ratios = [speed_up(curves[name, f], curves["without", f]) for f in FAMILIES]
        print(
            f"{name}: {gmean(ratios):.2f} times fewer; by family {np.round(ratios, 1)}", flush=True
        )


def campaign(http, problem, seed, parameters=None, **more):
    ours = Ours(http, parameters or problem.parameters, problem.names, seed=seed, **more)
    return problem.curve(problem.run(ours, seed))


def relative(problem, rng, related=True):
    """An experiment on a similar system, with a moved optimum, and its own scale and bumps."""
    floats = np.array([parameter["type"] == "float" for parameter in problem.parameters])
    shift, bumps = rng.normal(0, 0.06, len(floats)) * floats, waves(rng, len(floats), 0.8)
    spread, scale = problem.truth(problem.random_rows(256, rng)).std(), 10 ** rng.normal()

    def experiment(point):
        rows = problem.rows([point])
        signal = related * problem.truth(rows + shift) + 0.2 * spread * bumps(rows)
        return {"y0": scale * float(signal[0])}

    return experiment


def transfer(http):
    def learning(results, searched=False, related=True, count=3):
        def variant(http, problem, seed):
            rng, names = np.random.default_rng([seed, 3]), []
            for _ in range(count):
                source = Ours(http, problem.parameters, problem.names, seed=int(rng.integers(1e9)))
                experiment = relative(problem, rng, related)
                if searched:
                    source.study.run(experiment, results // 3, count=3)
                else:
                    source.having(random_points(problem.parameters, results, rng), experiment)
                names.append(source.study.name)
            return campaign(http, problem, seed, learn_from=names)

        return variant

    compare(
        http,
        {
            "three studies of 30 random results": learning(30),
            "three campaigns of 30": learning(30, searched=True),
            "one plate of 96": learning(96, count=1),
            "three unrelated studies": learning(30, related=False),
        },
    )


def fidelity(http):
    def with_stand_in(related):
        def variant(http, problem, seed):
            rng, real = np.random.default_rng([seed, 4]), []
            cheap = relative(problem, rng, related)
            method = choice("method", ["cheap", "real"], fidelity={"target": "real"})
            study = Ours(
                http,
                [*problem.parameters, method],
                problem.names,
                seed=seed,
                cost=f"{CHEAP} + {1 - CHEAP} * (method == 'real')",
            ).study

            def experiment(point):
                return cheap(point) if point["method"] == "cheap" else problem.outcomes(point, rng)

            spent, when = 0, []
            while spent < BUDGET:
                (point,) = study.run(experiment, 1)
                spent += 1 if point["method"] == "real" else CHEAP
                if point["method"] == "real":
                    real.append(point)
                    when.append(spent)
            done = np.searchsorted(when, np.arange(1, BUDGET + 1) + 1e-9)
            return np.append(0, problem.curve(real))[done]

        return variant

    compare(
        http, {"a stand-in": with_stand_in(True), "an unrelated stand-in": with_stand_in(False)}
    )


def prior(http):
    def expecting(guess):
        def variant(http, problem, seed):
            hints, rng = np.array(problem.hints), np.random.default_rng([seed, 5])
            pairs = zip(problem.parameters, hints[problem.truth(hints).argmin()], strict=True)
            parameters = [
                p | {"prior": {"mean": guess(best, rng), "std": 0.15}} if "low" in p else p
                for p, best in pairs
            ]
            return campaign(http, problem, seed, parameters)

        return variant

    compare(
        http,
        {
            "a prior within a fifth of each range": expecting(
                lambda x, r: x + r.uniform(-0.2, 0.2)
            ),
            "a prior at the wrong end": expecting(lambda x, _: 0.9 if x < 0.5 else 0.1),
        },
    )


def speed(http):
    parameters, rng = unit_floats(6), np.random.default_rng(0)

    def study(results, **more):
        history = random_points(parameters, results, rng)
        return Ours(http, parameters, ["y0"], **more).having(history, response(seed=results % 7))

    plain = np.median(waits(study(45), response(), 1, 20))
    print(f"no source: {1e3 * plain:.0f} ms")
    for count, results in ((3, 30), (5, 400), (50, 400)):
        learner = study(45, learn_from=[study(results + k).study.name for k in range(count)])
        first, _ = timed(learner.ask, 1)
        seconds = waits(learner, response(seed=3), 1, 20)
        ratio = f"{np.median(seconds) / plain:.1f} times the plain wait"
        print(f"{count} × {results}: {milliseconds(seconds)} ms, {ratio}; first {first:.1f} s")

    groups = ["O", "N", "F", "Cl", "C#N", "C(=O)O", "OC", "S", "C(F)(F)F", "N(C)C", "Br", "CC"]
    rings = (f"c1c({a})cc({b})c({c})c1C{d}" for a, b, c, d in itertools.product(groups, repeat=4))
    for size in (1000, 19_000):
        smiles = {text: text for text in itertools.islice(rings, size)}
        created, library = timed(Campaign, http, [choice("k", smiles, smiles=smiles)])
        rounds = [timed(library.run, lambda p: len(p["k"]), 1)[0] for _ in range(20)]
        times = f"slowest round {max(rounds):.1f} s, usual {1e3 * np.median(rounds):.0f} ms"
        print(f"{size:,} molecules: created in {created:.2f} s, {times}", flush=True)


if __name__ == "__main__":
    with service(workers=1) as server:
        for part in (transfer, fidelity, prior, speed):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part(server.http)
