"""Several services on one PostgreSQL database, and a database that goes away."""

import asyncio
import itertools
import multiprocessing
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from app.storage.database import Database
from app.storage.engines import UnusableDatabase
from app.storage.store import Store
from tests.support.inline import inline_service
from tests.support.lab import Campaign, definition, distinct, ok, real, reals, refused
from tests.support.postgres import Postgres


@pytest.fixture(scope="module")
def replicas(postgres, tmp_path_factory):
    folder, url = tmp_path_factory.mktemp("replicas"), postgres.create_database()
    with (
        inline_service(folder, database=url) as first,
        inline_service(folder, database=url.replace("postgresql:", "postgres:")) as second,
    ):
        yield first, second


class RoundRobin:
    def __init__(self, replicas):
        self.replicas = itertools.cycle(replicas)

    def __getattr__(self, method):
        return getattr(next(self.replicas), method)


def together(work, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(work, items))


def open_with_the_others(url, barrier):
    barrier.wait(120)
    Database(url).close()


def test_replicas_may_migrate_at_the_same_moment(postgres):
    context = multiprocessing.get_context("spawn")
    given = postgres.create_database(), context.Barrier(2)
    starting = [context.Process(target=open_with_the_others, args=given) for _ in range(2)]
    for process in starting:
        process.start()
    assert [process.join(120) or process.exitcode for process in starting] == [0, 0]


def test_replicas_in_turn_suggest_what_one_service_would(replicas):
    alone, shared = (Campaign(http, reals("ab")) for http in (replicas[0], RoundRobin(replicas)))
    for study in (alone, shared):
        study.run(lambda p: p["a"], 6)
        ok(study.correct(2, outcomes={"y": -5}))
        ok(study.http.patch(study.path, json={"parameters": reals("ab", high=2)}))
    assert shared.points() + shared.points() == alone.points() + alone.points()
    assert [shared.best()[0]["id"] for _ in replicas] == [2, 2]


def test_a_list_that_one_replica_replaces_is_the_other_ones_too(replicas):
    listed = [{"a": n / 8, "n": n} for n in range(8)]
    study = Campaign(replicas[0], reals("a"), candidates=listed[:4], candidate_labels=["n"])
    study.suggest()
    ok(replicas[1].patch(study.path, json={"candidates": listed[4:]}))
    assert sorted(trial["metadata"]["n"] for trial in study.suggest(8)) == [4, 5, 6, 7]


def test_a_key_sent_to_both_replicas_at_once_acts_once(replicas):
    study = Campaign(RoundRobin(replicas), reals("ab"))
    result = {"parameters": {"a": 0, "b": 0}, "outcomes": {"y": 1}}
    for route, body in [("suggest", None), ("observe", result)]:
        answers = together(lambda call: ok(study.post(*call, key="k")), [(route, body)] * 8)
        assert answers == answers[:1] * 8
    assert distinct(point for (point,) in together(study.points, [1] * 8)) == 8
    assert [trial["id"] for trial in study.trials()] == list(range(1, 11))


def test_a_key_that_changes_no_trial_is_kept_once(replicas, monkeypatch):
    study, add_reply = Campaign(replicas[0], [real("x")]), Store.add_reply
    monkeypatch.setattr(Store, "add_reply", lambda *given: time.sleep(0.2) or add_reply(*given))
    again = {"json": study.definition, "headers": {"Idempotency-Key": "k"}}
    assert together(lambda http: http.post("/studies", **again).status_code, replicas) == [200, 200]


def test_one_name_is_created_once_however_slowly(replicas, monkeypatch):
    add_study = Store.add_study
    monkeypatch.setattr(Store, "add_study", lambda *given: time.sleep(0.2) or add_study(*given))
    study = definition([real("x")])
    answers = together(lambda http: http.post("/studies", json=study).status_code, replicas * 2)
    assert sorted(answers) == [200, 200, 200, 201]


def test_a_study_created_during_a_delete_carries_on_its_ids(replicas, monkeypatch):
    study, deleting = Campaign(replicas[0], [real("x")]), threading.Event()
    study.suggest(3)
    delete_study = Store.delete_study

    def slowly(*given):
        delete_study(*given)
        deleting.set()
        time.sleep(0.3)

    monkeypatch.setattr(Store, "delete_study", slowly)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(replicas[0].delete, f"{study.path}?force=true")
        assert deleting.wait(60)
        ok(replicas[1].post("/studies", json=study.definition), 201)
    assert study.suggest()[0]["id"] == 4


def test_a_read_is_of_one_moment(tmp_path, postgres):
    url = postgres.create_database()
    with inline_service(tmp_path, database=url) as http, closing(Database(url)) as database:
        study = Campaign(http, [real("x")])

        def read(store):
            head = store.head(study.name)
            study.tell([{"x": 0}], lambda _: 1)
            return store.trials(head)

        assert asyncio.run(database.read(read)) == []
        assert len(study.trials()) == 1


def test_a_lost_database_is_noticed_and_found_again_with_every_result(tmp_path):
    with Postgres() as own:
        url = own.create_database()
        # With these, a commit that the service did not make durable stays in memory for 10 s.
        own.execute("ALTER SYSTEM SET synchronous_commit = off")
        own.execute("ALTER SYSTEM SET wal_writer_delay = '10s'")
        own.execute("SELECT pg_reload_conf()")
        with inline_service(tmp_path, database=url) as http:
            study = Campaign(http, [real("x")])
            study.run(lambda p: p["x"], 3)
            before = study.trials()
            own.kill()
            for answer in (study.post("suggest"), http.get("/studies"), http.get("/health")):
                refused(answer, 503, "unavailable", saying="database")
                assert answer.headers["Retry-After"] == "1"
            own.start()
            ok(http.get("/health"))
            assert study.trials() == before
            assert study.suggest()[0]["id"] == 4


def test_a_database_that_cannot_hold_every_name_is_refused(postgres):
    with pytest.raises(UnusableDatabase, match="LATIN1"):
        Database(postgres.create_database("TEMPLATE template0 ENCODING LATIN1"))


@pytest.mark.parametrize("form", ["asktell:sesame@{}", "asktell@{}?password=sesame"])
def test_a_password_is_never_shown(postgres, form):
    with pytest.raises(UnusableDatabase, match="does not exist") as refusal:
        Database("postgresql://" + form.format(f"127.0.0.1:{postgres.port}/absent"))
    assert "sesame" not in str(refusal.value)
