"""A small study's observe and suggest while another study is busy.

python -m benchmarks.fairness [words of a row's name ...]

Each ratio is the 95th percentile while the other study is busy, over the median just before. The
target is at most 5.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import numpy as np

from benchmarks.harness import service, timed
from benchmarks.loads import SHAPES, filled, goals, post, request, results
from benchmarks.problems import unit_floats

IDLE_ROUNDS, BUSY_SECONDS, PAUSE_SECONDS = 20, 2, 0.02


def together(send, count):
    def flood():
        with ThreadPoolExecutor(count) as pool:
            for call in [pool.submit(send) for _ in range(count)]:
                call.result()

    return flood


def crowd(http, size):
    study = filled(http, unit_floats(3), 5000, goals(2))
    yield "best", together(request(http, "GET", f"{study.path}/best"), size)
    told = results(unit_floats(3), 100, ["y0", "y1"])
    yield "observe", together(post(study, "observe", told), size)
    slow = filled(http, unit_floats(20), 400, goals(4))

    def hang_up():
        with suppress(httpx.ReadTimeout):
            http.post(f"{slow.path}/recommend", timeout=8)

    yield "recommend and hang up", together(hang_up, size)


# The routes of each shape that keep the service busiest.
LOADS = {
    "results on a front of two goals": ["study", "best", "recommend"],
    "suggested results on a front": ["study"],
    "goals, with 1,000 results": ["observe", "best"],
    "constraints of 20 terms": ["observe", "progress", "queue"],
    "values in each of two categories": ["retire values"],
    "results in one write": ["progress", "export", "rename", "observe", "wrong observe", "predict"],
    "candidates": ["create", "list", "replace"],
    "callers at once": ["best", "observe", "recommend and hang up"],
}


def rounds(study, going):
    """Seconds for each observe and suggest. The trials are abandoned, so the study stays small."""
    seconds = []
    while going(len(seconds)):
        asked, (trial,) = timed(study.suggest)
        told, _ = timed(study.observe, {"trial": trial["id"], "status": "abandoned"})
        seconds.append([told, asked])
        time.sleep(PAUSE_SECONDS)
    return np.array(seconds)


def beside(study, send):
    def keep_busy():
        end = time.monotonic() + BUSY_SECONDS
        while time.monotonic() < end:
            send()

    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_busy)
        seconds = rounds(study, lambda _: not busy.done())
        busy.result()
    return seconds


def main(words):
    print("| The other study | Idle | Observe | Suggest | Longest wait |\n|---|---|---|---|---|")
    with service() as server:
        for name, routes in LOADS.items():
            shape, size = (SHAPES | {"callers at once": (crowd, 10)})[name]
            rows = {route: f"{size:,} {name}: {route}" for route in routes}
            rows = {route: row for route, row in rows.items() if all(w in row for w in words)}
            for route, send in shape(server.http, size) if rows else ():
                if route not in rows:
                    continue
                small = filled(server.http, unit_floats(3), 20)
                idle = np.median(rounds(small, lambda done: done < IDLE_ROUNDS), axis=0)
                busy = beside(small, send)
                cells = [
                    rows[route],
                    "{:.0f} and {:.0f} ms".format(*1e3 * idle),
                    *(f"{ratio:.1f}×" for ratio in np.percentile(busy, 95, axis=0) / idle),
                    f"{busy.max():.2f} s",
                ]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
