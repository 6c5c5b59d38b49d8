"""Rigs that retry, while the service and everything under it is killed at random."""

import itertools
import random
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import psutil

from tests.support.lab import Campaign, distinct, ok, reals, refused
from tests.support.programs import eventually
from tests.support.server import Server

CLIENTS, STUDIES = 32, 8
PATIENCE_SECONDS = 600


class Rig:
    """Sends each request to any replica, again and again with one key, until it has an answer."""

    def __init__(self, http, urls, study, seed):
        self.http, self.urls, self.study, self.random = http, urls, study, random.Random(seed)
        self.issued, self.results, self.mishaps = [], [], Counter()

    def work(self, stopping):
        while not stopping.is_set():
            (trial,) = self.send("suggest", {})["trials"]
            self.issued.append(trial)
            self.report({"trial": trial["id"]}, trial["parameters"])
            if self.random.random() < 0.3:  # only its key keeps one of these from doubling
                point = {name: self.random.random() for name in "ab"}
                self.report({"parameters": point}, point)

    def report(self, body, point):
        outcomes = {"y": (point["a"] - 0.3) ** 2 + point["b"] + self.random.gauss(0, 0.1)}
        (stored,) = self.send("observe", body | {"outcomes": outcomes})["trials"]
        self.results.append((stored["id"], point, outcomes))

    def send(self, route, body):
        headers, answers = {"Idempotency-Key": uuid.uuid4().hex}, []
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            url = f"{self.random.choice(self.urls)}{self.study.path}/{route}"
            # Hanging up early sends the repeat while the first is still being worked on.
            wait = self.random.uniform(0.001, 0.05) if self.random.random() < 0.05 else 300
            try:
                answer = self.http.post(
                    url, json=body, headers=headers, timeout=httpx.Timeout(60, read=wait)
                )
            except httpx.ReadTimeout:
                self.mishaps["hung up"] += 1
                continue
            except httpx.TransportError:
                self.pause("no connection")
                continue
            if answer.status_code == 503:
                refused(answer, 503, "unavailable")
                self.pause("503")
                continue
            answers.append(ok(answer))
            if self.random.random() > 0.1:
                assert answers == answers[:1] * len(answers), "a repeat got another answer"
                return answers[0]
            self.mishaps["answer dropped"] += 1
        raise TimeoutError(f"no answer to {route} in {PATIENCE_SECONDS} s")

    def pause(self, mishap):
        self.mishaps[mishap] += 1
        time.sleep(self.random.uniform(0.1, 0.9))


def endure(folder, kills, seed, postgres=None):
    """Two replicas on that server, or else one service on SQLite. Returns what happened."""
    chance, stopping, killed = random.Random(seed), threading.Event(), Counter()
    settings = {"database": postgres.create_database()} if postgres else {}
    servers = [Server(folder, **settings) for _ in range(2 if postgres else 1)]

    def service():
        (victim := chance.choice(servers)).kill()
        victim.start()

    def worker():
        with suppress(psutil.NoSuchProcess):
            chance.choice(eventually(chance.choice(servers).workers)).kill()

    def database():
        postgres.kill()
        postgres.start()

    def progress():
        goal = sum(len(rig.results) for rig in rigs) + chance.randint(CLIENTS // 2, CLIENTS)
        eventually(
            lambda: sum(len(r.results) for r in rigs) >= goal or any(w.done() for w in working),
            PATIENCE_SECONDS,
        )

    with ExitStack() as stack:
        for server in servers:
            stack.callback(server.launch().stop)
        urls = [server.wait().url for server in servers]
        studies = [Campaign(servers[0].http, reals("ab"), seed=n) for n in range(STUDIES)]
        http = stack.enter_context(httpx.Client(trust_env=False))
        rigs = [Rig(http, urls, studies[n % STUDIES], chance.random()) for n in range(CLIENTS)]
        pool = stack.enter_context(ThreadPoolExecutor(CLIENTS))
        stack.callback(stopping.set)
        working = [pool.submit(rig.work, stopping) for rig in rigs]
        # Shuffled rounds, so that even a short run kills one of each.
        kinds = [service, worker, database] if postgres else [service, worker]
        order = (kind for _ in itertools.count() for kind in chance.sample(kinds, len(kinds)))
        for kill in itertools.islice(order, kills):
            progress()
            kill()
            killed[f"{kill.__name__} killed"] += 1
        progress()
        stopping.set()
        for finished in working:
            finished.result()
        for study in studies:
            audit(study.trials(), [rig for rig in rigs if rig.study is study])
    return sum((rig.mishaps for rig in rigs), killed) + Counter(
        {"results": sum(len(r.results) for r in rigs), "trials": sum(len(r.issued) for r in rigs)}
    )


def audit(stored, rigs):
    """The database holds what the rigs were told: no more, no less, and each thing once."""
    acknowledged = sorted((r for rig in rigs for r in rig.results), key=lambda result: result[0])
    assert [(t["id"], t["parameters"], t["outcomes"]) for t in stored] == acknowledged
    assert [trial["id"] for trial in stored] == list(range(1, len(stored) + 1))
    issued = [trial for rig in rigs for trial in rig.issued]
    assert len({trial["id"] for trial in issued}) == len(issued)
    assert distinct(trial["parameters"] for trial in issued) == len(issued)
