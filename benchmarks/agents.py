"""A round of suggest and observe over MCP, and with a named key, beside the Python client's.

python -m benchmarks.agents [--sizes 50 200] [--rounds 30]

Each way runs its own copy of one seeded study, so all do the same computations, in turns.
"""

import argparse
import asyncio
import time
from contextlib import AsyncExitStack
from functools import cache

import numpy as np

import asktell
from benchmarks.harness import Ours, milliseconds, print_table, random_points, service
from tests.support.keys import add_keys, agent, bearer, use
from tests.support.lab import reals

PARAMETERS, KEY = reals("abcdef"), "sesame"
WARM_UP = 3


def experiment(point):
    return {"y0": sum((value - 0.3) ** 2 for value in point.values())}


def through_client(client):
    opened = cache(client.study)

    async def one_round(name):
        study = opened(name)
        (trial,) = study.suggest()
        study.observe(trial, experiment(trial.parameters))

    return one_round


def over_mcp(client):
    async def one_round(name):
        (trial,) = (await use(client, "suggest", study=name))["trials"]
        result = {"trial": trial["id"], "outcomes": experiment(trial["parameters"])}
        await use(client, "observe", study=name, results=[result])

    return one_round


async def compare(server, named_key, sizes, rounds):
    async with AsyncExitStack() as stack:

        def client(key):
            return through_client(stack.enter_context(asktell.Client(server.url, key)))

        async def mcp(mode):
            connecting = agent(server.url, mode, headers=bearer(KEY))
            return over_mcp(await stack.enter_async_context(connecting))

        ways = {
            "Python client": client(KEY),
            "the same with a named key": client(named_key),
            "MCP": await mcp("auto"),
            "MCP, before 2026-07-28": await mcp("legacy"),
        }
        table = {way: [] for way in ways}
        for size in sizes:
            points = random_points(PARAMETERS, size, np.random.default_rng(size))
            names = {
                way: Ours(server.http, PARAMETERS, ["y0"]).having(points, experiment).study.name
                for way in ways
            }
            seconds = {way: [] for way in ways}
            for _ in range(WARM_UP + rounds):
                for way, one_round in ways.items():
                    start = time.perf_counter()
                    await one_round(names[way])
                    seconds[way].append(time.perf_counter() - start)
            plain = np.array(seconds["Python client"][WARM_UP:])
            for way, taken in seconds.items():
                ratio = np.median(taken[WARM_UP:] / plain)
                table[way] += [milliseconds(taken[WARM_UP:]), f"{ratio:.2f}"]
    columns = (f"{size} results: {what}" for size in sizes for what in ("ms (p95)", "ratio"))
    print_table(["A round", *columns], table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 200])
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()
    with service(api_key=KEY) as running:
        running.http.headers.update(bearer(KEY))
        header = add_keys(running.settings["database"], rig=("run", "?*"))["rig"]["Authorization"]
        asyncio.run(compare(running, header.split()[1], options.sizes, options.rounds))
