"""Each route by plain HTTP and through the Python client, and suggest under each algorithm.

python -m benchmarks.routes [PostgreSQL URL] [--only routes|algorithms] [--sizes 100 1000 10000]
"""

import argparse
import subprocess
from contextlib import ExitStack, contextmanager

import numpy as np

import asktell
from benchmarks.harness import Ours, print_table, random_points, service, timed
from benchmarks.wait import MIXED, response, waits
from tests.support.postgres import Postgres
from tests.support.server import PROGRAMS

REPEATS, ROUNDS = 5, 10
ALGORITHMS = {
    "bayes": {"type": "bayes"},
    "bayes, neural": {"type": "bayes", "surrogate": {"type": "neural"}},
    "evolution": {"type": "evolution"},
    "sobol": {"type": "sobol"},
}


@contextmanager
def having(server, size, **more):
    points = random_points(MIXED, size, np.random.default_rng(size))
    ours = Ours(server.http, MIXED, ["y0", "g0"], **more).having(points, response(limits=1))
    try:
        yield ours, points
    finally:
        server.http.delete(ours.study.path, params={"force": True}).raise_for_status()


def calls(plain, client, points):
    """Each route both ways. Those that add trials come last, so that a page stays one page."""
    result = response(limits=1)(points[0])
    after = max(sum(plain.get()["counts"].values()) - 1000, 0)
    return {
        "predict, 100 points": (
            lambda: plain.predict(*points[:100]),
            lambda: client.predict(points[:100]),
        ),
        "recommend": (plain.recommend, client.recommend),
        "insights": (lambda: plain.get("insights"), client.insights),
        "best": (plain.best, client.best),
        "the study": (plain.get, client.info),
        "a page of up to 1,000 trials": (
            lambda: plain.get("trials", after=after),
            lambda: client.trials(after=after),
        ),
        "export": (
            lambda: plain.http.get(f"{plain.path}/trials.csv").raise_for_status(),
            client.export_csv,
        ),
        "observe": (
            lambda: plain.tell(points[:1], lambda _: result),
            lambda: client.record(points[0], result),
        ),
        "suggest": (plain.suggest, client.suggest),
    }


def routes(servers, sizes):
    for database, server in servers.items():
        table = {}
        for size in sizes:
            with having(server, size) as (ours, points), asktell.Client(server.url, "") as client:
                ours.ask(1)
                for name, ways in calls(ours.study, client.study(ours.study.name), points).items():
                    seconds = [[timed(way)[0] for way in ways] for _ in range(REPEATS)]
                    plain, through = np.median(seconds, axis=0)
                    cells = [f"{1e3 * plain:.0f} ms", f"{through / plain:.1f}×"]
                    table[name] = [*table.get(name, []), *cells]
        columns = [text for size in sizes for text in (f"{size:,} results", "Client")]
        print_table([database, *columns], table)
    seconds, _ = timed(subprocess.check_output, [PROGRAMS / "asktell", "--help"])
    print(f"asktell --help: {1e3 * seconds:.0f} ms\n")


def algorithms(servers, sizes):
    """The wait from a result to the next suggestion, beside the first of its row."""
    cases = [(database, size) for database in servers for size in sizes[:2]]

    def wait(algorithm, database, size):
        with having(servers[database], size, algorithm=algorithm) as (ours, _):
            return np.median(waits(ours, response(limits=1), 1, ROUNDS))

    table = {}
    for name, algorithm in ALGORITHMS.items():
        seconds = [wait(algorithm, *case) for case in cases]
        table[name] = [f"{1e3 * each:.0f} ms ({each / seconds[0]:.1f}×)" for each in seconds]
    print_table(["Algorithm", *(f"{db}, {size:,} results" for db, size in cases)], table)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", nargs="?", help="or `postgresql`, to start a server for this run")
    parser.add_argument("--only", choices=["routes", "algorithms"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000])
    options = parser.parse_args()
    with ExitStack() as stack:
        servers = {"SQLite": stack.enter_context(service())}
        if (url := options.url) == "postgresql":
            url = stack.enter_context(Postgres()).create_database()
        if url:
            servers["PostgreSQL"] = stack.enter_context(service(database=url))
        for measure in (routes, algorithms):
            if options.only in (None, measure.__name__):
                measure(servers, options.sizes)


if __name__ == "__main__":
    main()
