"""Restarts, crashes and crowds."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests.support.lab import Campaign, distinct, ok, real, reals, switch
from tests.support.server import Server


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A service that these tests may kill."""
    with Server(tmp_path_factory.mktemp("own"), workers=2) as running:
        yield running


def bowl(point):
    return sum((value - 0.3) ** 2 for value in point.values())


def test_acknowledged_results_and_the_sequence_of_points_survive_a_kill(own):
    steady, broken = (Campaign(own.http, [*reals("ab"), switch("on")]) for _ in range(2))
    expected, points = steady.run(bowl, 12), broken.run(bowl, 8)
    busy, acknowledged = Campaign(own.http, [real("x")]), []

    def write():
        with pytest.raises(httpx.TransportError):  # noqa: PT012
            for number in itertools.count():
                ok(
                    busy.post(
                        "observe",
                        {"parameters": {"x": 0.5}, "outcomes": {"y": number}},
                        key=f"k{number}",
                    )
                )
                acknowledged.append(number)

    workers = own.workers()
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while len(acknowledged) < 50 and not writing.done():
            time.sleep(0.01)
        own.kill()
        writing.result()
    _, survivors = psutil.wait_procs(workers, timeout=5)
    assert [worker for worker in survivors if worker.status() != psutil.STATUS_ZOMBIE] == []
    own.start()

    unsure = len(acknowledged)  # it may have been stored, so the rig sends it again
    ok(
        busy.post(
            "observe", {"parameters": {"x": 0.5}, "outcomes": {"y": unsure}}, key=f"k{unsure}"
        )
    )
    assert [trial["outcomes"]["y"] for trial in busy.trials()] == [*acknowledged, unsure]
    assert points + broken.run(bowl, 4) == expected
    assert {type(trial["parameters"]["on"]) for trial in broken.trials()} == {bool}


def test_a_chain_and_a_trust_region_carry_on_after_a_restart(own):
    algorithm = {
        "surrogate": {"type": "neural", "burn_in": 50, "steps": 16},
        "trust_region": {"failures": 1, "min_factor": 0.4},
    }
    steady, broken = (Campaign(own.http, reals("ab"), algorithm=algorithm) for _ in range(2))
    expected, points = steady.run(bowl, 20), broken.run(bowl, 13)
    before = broken.get()["trust_region"]
    own.kill()
    own.start()
    assert broken.get()["trust_region"] == before
    assert before["restarts"] >= 1
    assert points + broken.run(bowl, 7) == expected


def test_dead_workers_are_replaced_and_change_no_suggestion(own):
    steady, broken = (Campaign(own.http, reals("ab")) for _ in range(2))
    expected, points = steady.run(bowl, 8), broken.run(bowl, 6)
    killed = own.workers()
    assert len(killed) == 2
    for worker in killed:
        worker.kill()
    assert points + broken.run(bowl, 2) == expected
    assert len(set(own.workers()) - set(killed)) == 2
    assert "died" in own.log.read_text()


def test_results_land_while_every_worker_is_stuck(own):
    slow, other = (Campaign(own.http, reals("ab")) for _ in range(2))
    slow.suggest()
    workers = own.workers()
    with ThreadPoolExecutor(1) as pool:
        try:
            for worker in workers:
                worker.suspend()
            waiting = pool.submit(slow.suggest)
            other.tell([{"a": 0, "b": 0}], bowl)
            slow.observe({"trial": 1, "outcomes": {"y": 1}})
            ok(own.http.get("/health"))
            assert not waiting.done()
        finally:
            for worker in workers:
                worker.resume()
        assert waiting.result()[0]["id"] == 2


def test_thirty_two_clients_get_no_error_and_lose_nothing(new):
    shared, done = new(reals("abc")), threading.Event()
    studies = [shared] * 24 + [new(reals("abc")) for _ in range(8)]

    ok(shared.post("trials", {"parameters": {"a": 0.25, "b": 0.5, "c": 1}}), 201)

    def poll():
        while not done.wait(0.02):
            shared.best()

    with ThreadPoolExecutor(33) as pool:
        reader = pool.submit(poll)
        try:
            runs = list(pool.map(lambda study: study.run(bowl, 7), studies))
        finally:
            done.set()
        reader.result()
    trials = shared.trials()
    assert [trial["id"] for trial in trials] == list(range(1, 24 * 7 + 1))
    assert distinct(trial["parameters"] for trial in trials) == len(trials)
    assert sorted(t["outcomes"]["y"] for t in trials) == sorted(
        bowl(p) for run in runs[:24] for p in run
    )
    assert [point for run in runs for point in run].count({"a": 0.25, "b": 0.5, "c": 1}) == 1
    assert [study.get()["counts"]["completed"] for study in studies[24:]] == [7] * 8
