"""The limits of a real rig, on generated problems.

python -m benchmarks.rig [safe] [plain] [conditional] [moves] [noise] [speed]
"""

import sys
from collections import defaultdict
from itertools import product

import numpy as np
import optuna
from scipy.stats import gmean

from benchmarks.branches import BUDGET, KINDS, Branching
from benchmarks.experiments import speed_up
from benchmarks.harness import Ours, milliseconds, random_points, service, timed
from benchmarks.hazards import LIMIT, RUNS, report_safety
from benchmarks.problems import instance, unit_floats
from tests.support.lab import MAXIMISE, Campaign, reals

LIMITS = [f"peak <= {LIMIT}"]
SEEDS = range(100, 108)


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


def _by_optuna(problem, sampler):
    """It is asked only for the parameters that are active, as its manual shows."""
    study, points = optuna.create_study(sampler=sampler), []
    for _ in range(BUDGET):
        trial, point = study.ask(), {}
        for p in problem.parameters:
            if not problem.is_active(p["name"], point):
                point[p["name"]] = None
            elif "values" in p:
                point[p["name"]] = trial.suggest_categorical(p["name"], p["values"])
            else:
                point[p["name"]] = trial.suggest_float(p["name"], 0, 1)
        study.tell(trial, problem.experiment(point))
        points.append(point)
    return points


def conditional(http):
    def ours(problem, parameters):
        return Campaign(http, parameters, seed=problem.seed).run(problem.experiment, BUDGET)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sides = {
        "active_if": lambda p: ours(p, p.parameters),
        "all present": lambda p: ours(p, [each | {"active_if": None} for each in p.parameters]),
        "Optuna's TPE": lambda p: _by_optuna(p, optuna.samplers.TPESampler(seed=p.seed)),
        "Optuna's GP": lambda p: _by_optuna(p, optuna.samplers.GPSampler(seed=p.seed)),
    }
    curves = defaultdict(list)
    for side, run in sides.items():
        for problem in (Branching(kind, seed) for kind in KINDS for seed in SEEDS):
            curves[side, problem.kind].append(problem.curve(run(problem)))
        ratios = [speed_up(curves["active_if", kind], curves[side, kind]) for kind in KINDS]
        if side != "active_if":
            print(f"over {side}: {gmean(ratios):.2f}; by kind {np.round(ratios, 2)}", flush=True)


def moves(http):
    """How many times as many experiments a search needs in steps."""
    families, curves = ("bowl", "peaks", "plateau"), defaultdict(list)
    for share in (None, 0.1, 0.04):
        for family, seed in product(families, SEEDS):
            problem = instance(family, seed)
            limited = [parameter | {"max_move": share} for parameter in problem.parameters]
            ours = Ours(http, limited, problem.names, seed=seed)
            curves[share, family].append(problem.curve(problem.run(ours, seed)))
        if share:
            ratios = [speed_up(curves[None, f], curves[share, f]) for f in families]
            print(f"{share:.0%} of each range: {gmean(ratios):.2f}; {np.round(ratios, 2)}")


def noise(http):
    """A plateau of height 1 beside a spike of 1.3, which is worth 0.4 under the noise."""
    for more in ({}, {"input_noise": 0.08}):
        broad = 0
        for seed in SEEDS:
            plateau, spike = np.random.default_rng(seed).permutation([[0.25, 0.3], [0.75, 0.65]])

            def height(point, plateau=plateau, spike=spike):
                x = np.array(list(point.values()))
                near, far = (np.sum((x - centre) ** 2) for centre in (plateau, spike))
                return np.exp(-((near / 0.08) ** 2)) + 1.3 * np.exp(-far / 0.006)

            study = Campaign(http, reals("ab", **more), MAXIMISE, seed=seed)
            study.tell([dict(zip("ab", spike + 0.01, strict=True))], height)
            study.run(height, 35)
            (best,) = study.recommend()
            broad += np.linalg.norm(list(best["parameters"].values()) - plateau) < 0.15
        print(f"{more or 'without'}: the plateau in {broad} of {len(SEEDS)} campaigns")


def speed(http):
    """The wait for each, in turns with a plain study that has the same results."""
    plain, rng = unit_floats(6), np.random.default_rng(0)
    outcomes = [*MAXIMISE, {"name": "peak"}]
    variants = {
        "plain": (plain, {}),
        "safe": (plain, {"safe": {"constraints": LIMITS}}),
        "max_move": ([p | {"max_move": 0.1} for p in plain], {}),
        "input_noise": ([p | {"input_noise": 0.05} for p in plain], {}),
        "active_if": (plain[:3] + [p | {"active_if": "x0 > 0.3"} for p in plain[3:]], {}),
    }

    def experiment(point):
        x = np.array([value or 0 for value in point.values()])
        return {"y": np.sin(3 * x).sum() + rng.normal(0, 0.05), "peak": 20 * x.sum()}

    for size in (50, 1000):
        history, studies, waits = random_points(plain, size, rng), {}, defaultdict(list)
        for name, (parameters, more) in variants.items():
            studies[name] = Campaign(http, parameters, outcomes, **more)
            studies[name].tell(history, experiment)
        for _ in range(12):
            for name, study in studies.items():
                waits[name].append(timed(study.run, experiment, 1)[0])
        for name, seconds in waits.items():
            ratio = np.median(seconds) / np.median(waits["plain"])
            print(f"{size} results, {name}: {milliseconds(seconds)} ms, {ratio:.1f} times plain")
        for seconds in (None, 1.0):
            study = Campaign(http, plain, outcomes)
            study.tell(history, experiment)
            took, _ = timed(lambda s=study, limit=seconds: s.suggest(384, seconds=limit))
            print(f"{size} results, a first batch of 384 with seconds={seconds}: {took:.2f} s")


if __name__ == "__main__":
    with service(workers=1) as server:
        for part in (safe, plain, conditional, moves, noise, speed):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                print(part.__name__)
                part(server.http)
