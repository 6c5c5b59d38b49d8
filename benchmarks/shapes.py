"""How each route's time and memory grow when its input grows ten times. Linux only.

python -m benchmarks.shapes [words of a shape's name ...]

Time is CPU time, so waiting for the disk or for a core does not count. Memory is the rise of the
resident size during the request. The target for each ratio is at most 15.
"""

import re
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import print_table, service
from benchmarks.loads import chosen

# Less than this is lost in the noise, and counts as this much.
LEAST_SECONDS, LEAST_MEGABYTES = 0.005, 10


def cpu_seconds(pid):
    return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def cost(server, send):
    """Seconds in the web process, seconds in the worker, and megabytes in both."""
    pids = [server.process.pid, server.workers()[0].pid]

    def used():
        return np.array([*map(cpu_seconds, pids), sum(map(peak_megabytes, pids))])

    for pid in pids:
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # resets the peak
    before = used()
    send()
    return np.maximum(used() - before, [LEAST_SECONDS, LEAST_SECONDS, LEAST_MEGABYTES])


def main(words):
    for name, (shape, size) in chosen(words).items():
        # A new service for each, or memory that one shape freed would hide what the next takes.
        with service(workers=1) as server:
            small, large = (
                {route: cost(server, send) for route, send in shape(server.http, count)}
                for count in (size // 10, size)
            )
        table = {}
        for route, (web, worker, memory) in large.items():
            amounts = f"{1e3 * web:,.0f} ms", f"{1e3 * worker:,.0f} ms", f"{memory:,.0f} MB"
            ratios = large[route] / small[route]
            table[route] = [f"{a} ({r:.1f}×)" for a, r in zip(amounts, ratios, strict=True)]
        print_table([f"{size:,} {name}, over {size // 10:,}", "Web", "Worker", "Memory"], table)


if __name__ == "__main__":
    main(sys.argv[1:])
