"""Both sides of a timing, behind one face: this service over HTTP, and Optuna in process."""

import os
import tempfile
import time
from contextlib import contextmanager

# Before NumPy loads. Optuna gets the same single thread as the service's workers.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np
import optuna

from tests.support.lab import Campaign
from tests.support.server import Server

optuna.logging.set_verbosity(optuna.logging.ERROR)


@contextmanager
def service(**settings):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, **{"workers": 2} | settings) as server,
    ):
        yield server


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def random_points(parameters, count, rng):
    def column(parameter):
        if "values" in parameter:
            return [
                parameter["values"][i] for i in rng.integers(len(parameter["values"]), size=count)
            ]
        if parameter["type"] == "int":
            return rng.integers(parameter["low"], parameter["high"] + 1, count).tolist()
        return rng.uniform(parameter["low"], parameter["high"], count).tolist()

    names = [parameter["name"] for parameter in parameters]
    return [
        dict(zip(names, row, strict=True)) for row in zip(*map(column, parameters), strict=True)
    ]


def minimised(goals):
    return [{"name": f"y{index}", "goal": "minimize"} for index in range(goals)]


class Ours:
    """`experiment` gives the outcomes y0, y1, ... to minimise, and limits g0, ... to keep <= 0."""

    def __init__(self, http, parameters, experiment, history, **more):
        names = experiment(history[0])
        limits = [name for name in names if name.startswith("g")]
        outcomes = minimised(len(names) - len(limits)) + [{"name": name} for name in limits]
        self.study = Campaign(
            http, parameters, outcomes, constraints=[f"{g} <= 0" for g in limits], **more
        )
        self.study.tell(history, experiment)

    def ask(self, count):
        self.open = self.study.suggest(count)
        return [trial["parameters"] for trial in self.open]

    def tell(self, results):
        pairs = zip(self.open, results, strict=True)
        self.study.observe(
            [{"trial": trial["id"], "outcomes": outcomes} for trial, outcomes in pairs]
        )


class Optuna:
    def __init__(self, parameters, experiment, history, seed=0, **study_options):
        kinds = optuna.distributions
        self.space = {
            p["name"]: kinds.CategoricalDistribution(p["values"])
            if "values" in p
            else (kinds.IntDistribution if p["type"] == "int" else kinds.FloatDistribution)(
                p["low"], p["high"]
            )
            for p in parameters
        }
        goals = sum(name.startswith("y") for name in experiment(history[0]))
        sampler = optuna.samplers.GPSampler(seed=seed)
        self.study = optuna.create_study(
            sampler=sampler, directions=["minimize"] * goals, **study_options
        )
        self.study.sampler = optuna.samplers.RandomSampler()
        for point in history:
            self.study.enqueue_trial(point)
            self.tell([experiment(point) for point in self.ask(1)])
        self.study.sampler = sampler

    def ask(self, count):
        self.open = [self.study.ask(self.space) for _ in range(count)]
        return [trial.params for trial in self.open]

    def tell(self, results):
        for trial, outcomes in zip(self.open, results, strict=True):
            for name in (name for name in outcomes if name.startswith("g")):
                trial.set_constraint(name, outcomes[name])
            self.study.tell(
                trial, [value for name, value in outcomes.items() if name.startswith("y")]
            )


def milliseconds(seconds):
    return f"{1e3 * np.median(seconds):.1f} ({1e3 * np.percentile(seconds, 95):.0f})"
