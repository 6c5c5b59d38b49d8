"""Import and export at growing sizes, and how long another study's results wait meanwhile.

python -m benchmarks.files [fewer rows] [more rows]
"""

import sys
from functools import partial

import numpy as np
import psutil

from benchmarks.harness import beside, peak_memory, print_table, random_points, service
from benchmarks.wait import MIXED
from tests.support.lab import Campaign, real
from tests.support.sheets import as_csv, counts, export, workbook

SIZES = (10_000, 100_000)


def measure(server, size):
    http, process = server.http, psutil.Process(server.process.pid)
    rng = np.random.default_rng(0)
    points = random_points(MIXED, size, rng)
    rows = [[*points[0], "y"], *([*point.values(), rng.random()] for point in points)]
    study, from_workbook, noted, copy = (Campaign(http, MIXED) for _ in range(4))
    neighbour, timings = Campaign(http, [real("x")]), {}

    def step(name, work, *arguments):
        observe = partial(neighbour.tell, [{"x": 0.5}], lambda _: 0)
        before = sum(process.cpu_times()[:2])
        (seconds, result), waits = beside(partial(work, *arguments), [observe], 0.2)
        timings[name] = seconds, sum(process.cpu_times()[:2]) - before, np.max(waits)
        return result

    assert step("import CSV", counts, study, as_csv(rows)) == (size, 0, 0)
    assert step("the same again", counts, study, as_csv(rows)) == (0, 0, size)
    assert step("import xlsx", counts, from_workbook, workbook(rows)) == (size, 0, 0)
    dated = as_csv(
        [[*rows[0], "day"], *([*row, f"2026-01-{n % 28 + 1:02}"] for n, row in enumerate(rows[1:]))]
    )
    assert step("import CSV with notes", counts, noted, dated) == (size, 0, 0)
    later = dated.replace("2026-01-28", "28.01.2026")
    assert step("again, with dates respelt", counts, noted, later) == (0, 0, size)
    exported = step("export", export, study)
    assert step("import the export", counts, copy, exported) == (size, 0, 0)
    return timings


def main(fewer, more):
    with service() as server:
        server.http.timeout = 600
        small, large = measure(server, fewer), measure(server, more)
        table = {}
        for name, (seconds, cpu, wait) in large.items():
            base, base_cpu, _ = small[name]
            table[name] = (
                f"{base:.2f} s",
                f"{seconds:.1f} s",
                f"{seconds / base:.1f}",
                f"{cpu / base_cpu:.1f}",
                f"{wait:.1f} s",
            )
        headings = ["", f"{fewer:,} rows", f"{more:,} rows", "Ratio", "In CPU time"]
        headings.append("Slowest observe meanwhile")
        print_table(headings, table)
        print(peak_memory(server))


if __name__ == "__main__":
    main(*[int(size) for size in sys.argv[1:]] or SIZES)
