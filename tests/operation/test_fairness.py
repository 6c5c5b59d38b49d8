"""One study's work never keeps another's waiting."""

import asyncio
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from app.domain import judging, reporting
from app.domain.trials import Observation
from app.engine.jobs import Recommend
from app.storage.engines import READERS
from app.storage.store import Store
from app.studies import amending, observing, workers
from app.studies.service import Service
from app.studies.workers import LocalWorkers
from tests.support.inline import Inline, inline_service
from tests.support.lab import Campaign, ok, real
from tests.support.programs import eventually
from tests.support.sheets import send

RESULT = {"parameters": {"x": 0}, "outcomes": {"y": 1}}


class Gate:
    """Holds up the calls of a function that `wanted` picks, until the block ends."""

    def __init__(self, function, wanted):
        self.function, self.wanted, self.opened, self.held = function, wanted, threading.Event(), 0

    def __call__(self, *given):
        if self.wanted(*given):
            self.held += 1
            assert self.opened.wait(20), "the gate held up a request that it should not have"
        return self.function(*given)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.opened.set()


def waiting(http, line, count):
    return f'waiting{{line="{line}"}} {count}.0' in http.get("/metrics").text


def test_a_study_leaves_a_worker_to_the_others_and_its_suggests_go_first(tmp_path):
    gate, order = Gate(lambda job: None, lambda job: isinstance(job, Recommend)), []
    compute = Inline(lambda job: order.append(type(job).__name__) or gate(job))
    with (
        inline_service(tmp_path, compute=compute, workers=2) as http,
        ThreadPoolExecutor(4) as pool,
    ):
        busy, small = Campaign(http, [real("x")]), Campaign(http, [real("x")])
        busy.tell([{"x": 0}, {"x": 1}], lambda p: p["x"])
        with gate:
            calls = [pool.submit(busy.recommend) for _ in range(3)]
            eventually(lambda: gate.held and waiting(http, "compute", 3))
            calls.append(pool.submit(busy.suggest))
            eventually(lambda: waiting(http, "compute", 4))
            small.suggest()
            assert gate.held == 1
        assert all(call.result() for call in calls)
    assert order == ["Recommend", "Suggest", "Suggest", "Recommend", "Recommend"]


def test_questions_whose_callers_hung_up_are_dropped(server, new):
    study = new([real("x")])
    study.tell([{"x": 0}, {"x": 1}], lambda p: p["x"])
    requests = [f"GET {study.path}/insights", f"POST {study.path}/recommend"] * 3
    with ExitStack() as frozen:
        for worker in server.workers():
            worker.suspend()
            frozen.callback(lambda worker=worker: worker.is_running() and worker.resume())
        with ExitStack() as callers:
            for request in requests:
                caller = callers.enter_context(socket.create_connection(("127.0.0.1", server.port)))
                caller.sendall(f"{request} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            eventually(lambda: waiting(server.http, "compute", 6))
        eventually(lambda: waiting(server.http, "compute", 0))
    assert study.recommend()


@pytest.mark.parametrize(("seconds", "spared"), [(0.1, True), (600, False)])
def test_a_dropped_job_ends_soon_and_counts_until_then(monkeypatch, seconds, spared):
    async def drop(local):
        await local.start()
        service, before = Service(None, local, 2), set(local._pids)
        dropped = asyncio.create_task(service.run("busy", seconds))
        await asyncio.sleep(0.05)
        dropped.cancel()
        await service.run("busy", 0)
        assert (local._idle.qsize(), local._pids == before) == (2, spared)
        assert all(map(psutil.pid_exists, local._pids))
        await local.stop()

    monkeypatch.setattr(workers, "_begin", os.getpid)
    monkeypatch.setattr(workers, "run_job", time.sleep)
    monkeypatch.setattr(workers, "GRACE_SECONDS", 60 if spared else 0.1)
    asyncio.run(drop(LocalWorkers(2, 60)))


@pytest.mark.parametrize(
    ("module", "step", "request_"),
    [
        (reporting, "recorded", lambda study: study.observe(RESULT)),
        (
            amending,
            "carried",
            lambda s: ok(s.http.patch(s.path, json={"parameters": [real("z", renamed_from="x")]})),
        ),
        (judging, "best", Campaign.best),
    ],
)
def test_slow_requests_of_one_study_leave_the_database_to_the_others(
    tmp_path, database, monkeypatch, module, step, request_
):
    count = 2 * READERS
    with inline_service(tmp_path, database=database) as http, ThreadPoolExecutor(count) as pool:
        busy, small = Campaign(http, [real("x")]), Campaign(http, [real("x")])
        with Gate(getattr(module, step), lambda study, *_: study.name == busy.name) as gate:
            monkeypatch.setattr(module, step, gate)
            calls = [pool.submit(request_, busy) for _ in range(count)]
            eventually(lambda: gate.held and waiting(http, "storage", count))
            small.observe(RESULT)
            assert small.best()[0]["id"] == 1
        for call in calls:
            call.result()


def test_an_import_makes_its_rows_ready_without_the_writer(tmp_path, monkeypatch):
    with inline_service(tmp_path) as http, ThreadPoolExecutor(1) as pool:
        busy, small = Campaign(http, [real("x")]), Campaign(http, [real("x")])
        with Gate(Store.save, lambda _, head, *__: head.name == busy.name) as gate:
            monkeypatch.setattr(Store, "save", lambda *given: gate(*given))
            upload = pool.submit(send, busy, "x,y\n0.5,1\n")
            eventually(lambda: gate.held)
            small.observe(RESULT)
        assert ok(upload.result())["imported"] == len(busy.trials()) == 1


def test_a_write_that_was_overtaken_is_worked_out_again(tmp_path, database, monkeypatch):
    with inline_service(tmp_path, database=database) as http, ThreadPoolExecutor(1) as pool:
        study = Campaign(http, [real("x")])
        with Gate(Store.save, lambda store, *_: store.draft and not gate.held) as gate:
            monkeypatch.setattr(Store, "save", lambda *given: gate(*given))
            late = pool.submit(study.observe, RESULT)
            eventually(lambda: gate.held)
            http.portal.call(_add_trial, http.app_state["service"], study.name)
        assert late.result()["trials"][0]["id"] == 2
        assert [trial["outcomes"] for trial in study.trials()] == [{"y": 5}, {"y": 1}]


async def _add_trial(service, name):
    """As another replica would, which shares no lane with this one."""
    twin = Service(service.database, service.compute, 1)
    await observing.observe(twin, name, Observation(parameters={"x": 1}, outcomes={"y": 5}), None)
