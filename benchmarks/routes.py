"""Every other route, at the usual size and at ten and a hundred times that.

python -m benchmarks.routes [database URL]
"""

import subprocess
import sys

import numpy as np

from benchmarks.harness import Ours, random_points, service, timed
from benchmarks.wait import MIXED, response
from tests.support.server import PROGRAMS

SIZES = (100, 1000, 10_000)


def calls(study, points):
    return {
        "observe": lambda: study.tell(points[:1], response(limits=1)),
        "predict, 100 points": lambda: study.predict(*points[:100]),
        "recommend": study.recommend,
        "insights": lambda: study.get("insights"),
        "best": study.best,
        "the study": study.get,
        "a page of up to 1,000 trials": lambda: study.get("trials"),
        "export": lambda: study.http.get(f"{study.path}/trials.csv").raise_for_status(),
    }


def main(**settings):
    table = {}
    with service(**settings) as server:
        for size in SIZES:
            points = random_points(MIXED, size, np.random.default_rng(size))
            ours = Ours(server.http, MIXED, ["y0", "g0"]).having(points, response(limits=1))
            ours.ask(1)
            for name, call in calls(ours.study, points).items():
                table.setdefault(name, []).append(np.median([timed(call)[0] for _ in range(5)]))
    print(f"| Results | {' | '.join(f'{size:,}' for size in SIZES)} |\n|---|---|---|---|")
    for name, seconds in table.items():
        print(f"| {name} | {' | '.join(f'{1e3 * each:.0f}' for each in seconds)} |")
    seconds, _ = timed(subprocess.check_output, [PROGRAMS / "asktell", "--help"])
    print(f"asktell --help: {1e3 * seconds:.0f} ms")


if __name__ == "__main__":
    main(**dict(zip(["database"], sys.argv[1:], strict=False)))
