"""The service over HTTP as one side of a comparison, and the tools for timing it."""

import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.support.lab import Campaign
from tests.support.server import Server


@contextmanager
def service(checkout=None, **settings):
    """From this checkout or another, on the same installed libraries."""
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, **{"workers": 2} | settings)
        if checkout:
            server.environment["PYTHONPATH"] = str(Path(checkout).resolve())
        with server:
            yield server


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def beside(work, probes, pause):
    """What `timed` gives for `work`, and the seconds that the probes took in rounds meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        running, rounds = pool.submit(timed, work), []
        while not (rounds and running.done()):
            rounds.append([timed(probe)[0] for probe in probes])
            time.sleep(pause)
    return running.result(), rounds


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


def milliseconds(seconds):
    return f"{1e3 * np.median(seconds):.1f} ({1e3 * np.percentile(seconds, 95):.0f})"


def print_table(headings, rows):
    """As Markdown. `rows` has the other cells under each row's first."""
    lines = [headings, ["---"] * len(headings), *([name, *cells] for name, cells in rows.items())]
    print(*(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)


def peak_memory(server):
    """Linux only."""

    def megabytes(pid):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024

    worker = max(megabytes(worker.pid) for worker in server.workers())
    return f"peak memory: web process {megabytes(server.process.pid)} MB, worker {worker} MB"
