"""Nothing is lost or doubled, whatever dies. `benchmarks/faults.py` runs the same for longer."""

import sqlite3
from contextlib import closing

import psutil
import pytest

from tests.support.faults import endure
from tests.support.lab import Campaign, ok, real, refused
from tests.support.postgres import Postgres
from tests.support.server import Server


def test_two_replicas_on_postgresql(tmp_path):
    with Postgres() as postgres:
        events = endure(tmp_path, kills=3, seed=1, postgres=postgres)
    assert events.keys() >= {"service killed", "worker killed", "database killed", "answer dropped"}


def test_one_service_on_sqlite(tmp_path):
    events = endure(tmp_path, kills=2, seed=1)
    assert events.keys() >= {"service killed", "worker killed", "answer dropped"}


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="limits another process's files")
def test_a_full_disk_is_a_clear_error_and_leaves_a_sound_database(tmp_path):
    def observe(number):
        result = {"parameters": {"x": 0}, "outcomes": {"y": number}}
        return study.post("observe", result | {"metadata": {"log": "." * 30_000}}, key=f"{number}")

    with Server(tmp_path) as server:
        study, process = Campaign(server.http, [real("x")]), psutil.Process(server.process.pid)
        roomy = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (2**20, roomy[1]))  # writes past this fail part-way
        failed = next(number for number in range(100) if not observe(number).is_success)
        refused(observe(failed), 503, "unavailable", saying=["disk", "full"])
        assert len(study.trials()) == failed > 0

        process.rlimit(psutil.RLIMIT_FSIZE, roomy)
        ok(observe(failed))
        assert [trial["outcomes"]["y"] for trial in study.trials()] == list(range(failed + 1))
        server.kill()
    with closing(sqlite3.connect(tmp_path / "studies.db")) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert file.execute("SELECT count(*) FROM trials").fetchone() == (failed + 1,)
