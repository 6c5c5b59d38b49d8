"""Both sides of a timing, behind one face: this service over HTTP, and Optuna in process."""

import re
import tempfile
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import optuna

from tests.support.lab import Campaign
from tests.support.server import Server

warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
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


class Ours:
    """Outcomes named y... are to be minimised, and those named g... kept below 0."""

    def __init__(self, http, parameters, names, **more):
        outcomes = [{"name": n, "goal": "minimize" if n[0] == "y" else None} for n in names]
        limits = [f"{name} <= 0" for name in names if name[0] == "g"]
        self.study = Campaign(http, parameters, outcomes, constraints=limits, **more)

    def having(self, history, experiment):
        self.study.tell(history, experiment)
        return self

    def ask(self, count, context=None):
        self.open = self.study.suggest(count, context=context or {})
        return [trial["parameters"] for trial in self.open]

    def tell(self, results, **more):
        pairs = zip(self.open, results, strict=True)
        self.study.observe([{"trial": t["id"], "outcomes": result, **more} for t, result in pairs])


class AtRandom:
    def __init__(self, parameters, seed):
        self.parameters, self.rng = parameters, np.random.default_rng(seed)

    def ask(self, count, context):
        return [point | context for point in random_points(self.parameters, count, self.rng)]

    def tell(self, results):
        pass


class Optuna:
    """GPSampler with its defaults. The benchmarks' ordinals are whole numbers in a row."""

    def __init__(self, parameters, names, seed=0, **study_options):
        def distribution(p):
            kinds = optuna.distributions
            if p["type"] == "categorical":
                return kinds.CategoricalDistribution(p["values"])
            if p["type"] == "ordinal":
                return kinds.IntDistribution(min(p["values"]), max(p["values"]))
            kind = kinds.IntDistribution if p["type"] == "int" else kinds.FloatDistribution
            return kind(p["low"], p["high"])

        self.space = {parameter["name"]: distribution(parameter) for parameter in parameters}
        self.sampler = optuna.samplers.GPSampler(seed=seed)
        directions = ["minimize" for name in names if name[0] == "y"]
        self.study = optuna.create_study(
            sampler=self.sampler, directions=directions, **study_options
        )

    def having(self, history, experiment):
        self.study.sampler = optuna.samplers.RandomSampler()
        for point in history:
            self.study.enqueue_trial(point)
            self.tell([experiment(point) for point in self.ask(1)])
        self.study.sampler = self.sampler
        return self

    def ask(self, count, context=None):
        if context:
            self.study.sampler = optuna.samplers.PartialFixedSampler(context, self.sampler)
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


def peak_memory(server):
    """Linux only."""

    def megabytes(pid):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024

    worker = max(megabytes(worker.pid) for worker in server.workers())
    return f"peak memory: web process {megabytes(server.process.pid)} MB, worker {worker} MB"
