"""Import and export at growing sizes, and how long another study's results wait meanwhile.

python -m benchmarks.files
"""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.harness import peak_memory, random_points, service, timed
from benchmarks.wait import MIXED
from tests.support.lab import Campaign, real
from tests.support.sheets import as_csv, counts, export, workbook

SIZES = (10_000, 100_000)


def beside(neighbour, work, *arguments):
    """The time that `work` takes, the slowest observe on `neighbour` meanwhile, and its result."""
    with ThreadPoolExecutor(1) as pool:
        running, waits = pool.submit(timed, work, *arguments), []
        while not running.done():
            waits.append(timed(neighbour.tell, [{"x": 0.5}], lambda _: 0)[0])
            time.sleep(0.2)
    seconds, result = running.result()
    return seconds, max(waits, default=0), result


def measure(http, size):
    rng = np.random.default_rng(0)
    points = random_points(MIXED, size, rng)
    rows = [[*points[0], "y"], *([*point.values(), rng.random()] for point in points)]
    study, from_workbook, copy = (Campaign(http, MIXED) for _ in range(3))
    neighbour, timings = Campaign(http, [real("x")]), {}

    def step(name, work, *arguments):
        *timings[name], result = beside(neighbour, work, *arguments)
        return result

    assert step("import CSV", counts, study, as_csv(rows)) == (size, 0, 0)
    assert step("the same again", counts, study, as_csv(rows)) == (0, 0, size)
    assert step("import xlsx", counts, from_workbook, workbook(rows)) == (size, 0, 0)
    exported = step("export", export, study)
    assert step("import the export", counts, copy, exported) == (size, 0, 0)
    return timings


def main():
    with service() as server:
        server.http.timeout = 600
        small, large = (measure(server.http, size) for size in SIZES)
        print(f"| | {SIZES[0]:,} rows | {SIZES[1]:,} rows | Ratio | Slowest observe meanwhile |")
        print("|---|---|---|---|---|")
        for name, (seconds, wait) in large.items():
            base = small[name][0]
            print(
                f"| {name} | {base:.2f} s | {seconds:.1f} s | {seconds / base:.1f} | {wait:.1f} s |"
            )
        print(peak_memory(server))


if __name__ == "__main__":
    main()
