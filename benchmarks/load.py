"""Large studies and many clients.

python -m benchmarks.load [size] [crowd] [start]
"""

import copy
import multiprocessing
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np

from benchmarks.harness import (
    Ours,
    milliseconds,
    peak_memory,
    random_points,
    service,
    timed,
)
from benchmarks.peer import Optuna
from benchmarks.problems import unit_floats
from benchmarks.wait import EXPERIMENT_SECONDS, response, waits

PARAMETERS, NAMES = unit_floats(6), ["y0"]
CLIENTS, ROUNDS = 32, 10


def history(count, seed=0):
    return random_points(PARAMETERS, count, np.random.default_rng(seed))


def ours_with(http, count, seed=0):
    return Ours(http, PARAMETERS, NAMES, seed=seed).having(
        history(count, seed), response(seed=seed)
    )


def size():
    with service() as server:
        base = None
        for count in (1000, 10_000, 100_000):
            ours = ours_with(server.http, count)
            before = ours.study.best()[0]["outcomes"]["y0"]
            seconds = waits(ours, response(), 1, 20, EXPERIMENT_SECONDS)
            base, after = base or np.median(seconds), ours.study.best()[0]["outcomes"]["y0"]
            print(
                f"{count} results: {milliseconds(seconds)} ms, "
                f"{np.median(seconds) / base:.2f} of the first; best {before:.4f} to {after:.4f}"
            )
        print(peak_memory(server))


def loop(side, rounds=ROUNDS):
    experiment = response()
    for _ in range(rounds):
        side.tell([experiment(point) for point in side.ask(1)])


def rounds_a_second(sides, rounds=ROUNDS):
    with ThreadPoolExecutor(len(sides)) as pool:
        seconds, _ = timed(lambda: list(pool.map(lambda side: loop(side, rounds), sides)))
    return len(sides) * rounds / seconds


def optuna_process(storage, barrier):
    sides = [
        Optuna(PARAMETERS, NAMES, seed, storage=storage).having(history(45, seed), response())
        for seed in range(8)
    ]
    loop(sides[0], 1)
    barrier.wait()
    return len(sides) * ROUNDS / timed(lambda: [loop(side) for side in sides])[0]


def crowd():
    with service() as server:
        many = rounds_a_second([ours_with(server.http, 45, seed) for seed in range(CLIENTS)])
        alone = rounds_a_second([ours_with(server.http, 45)], CLIENTS * ROUNDS)
        first = ours_with(server.http, 45)
        together = rounds_a_second([copy.copy(first) for _ in range(CLIENTS)])

        def observes():
            quiet, points = ours_with(server.http, 45), history(200)
            return [
                (time.sleep(0.01), timed(quiet.study.tell, [point], lambda _: {"y0": 1})[0])[1]
                for point in points
            ]

        idle, done = observes(), threading.Event()

        def compute(side):
            while not done.is_set():
                loop(side, 1)

        with ThreadPoolExecutor(4) as pool:
            loops = pool.map(compute, [ours_with(server.http, 1000, seed) for seed in range(4)])
            try:
                busy = observes()
            finally:
                done.set()
            list(loops)  # one that failed would have left the service idle

    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        spawn.Manager() as manager,
        ProcessPoolExecutor(2, spawn) as pool,
    ):
        storage = f"sqlite:///{folder}/optuna.db"
        Optuna(PARAMETERS, NAMES, storage=storage)
        theirs = sum(pool.map(optuna_process, [storage] * 2, [manager.Barrier(2)] * 2))
    print(
        f"32 studies: {many:.0f} rounds a second; "
        f"two Optuna processes: {theirs:.0f}; ratio {many / theirs:.2f}"
    )
    print(
        f"one study: 32 clients {together:.0f} rounds a second; "
        f"one client {alone:.0f}; ratio {together / alone:.2f}"
    )
    print(
        f"observe: idle {milliseconds(idle)} ms, busy {milliseconds(busy)} ms; "
        f"95th percentile over idle median {np.percentile(busy, 95) / np.median(idle):.1f}"
    )


def start():
    with service() as server:
        ours = ours_with(server.http, 50)
        usual, firsts = waits(ours, response(), 1, 10, EXPERIMENT_SECONDS), []
        for _ in range(3):
            server.stop()
            server.start()
            firsts.append(timed(ours.ask, 1)[0])
            ours.tell([response()(ours.open[0]["parameters"])])
    print(
        f"first suggest after a restart: {milliseconds(firsts)} ms; "
        f"usual wait {milliseconds(usual)} ms"
    )


if __name__ == "__main__":
    for measure in (size, crowd, start):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
