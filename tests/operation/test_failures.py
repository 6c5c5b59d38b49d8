"""What callers get when the model, or the service itself, goes wrong."""

import asyncio
import multiprocessing
import os

import numpy as np
import pytest

from app.domain.errors import Unavailable
from app.engine.jobs import Suggest
from app.engine.models.gp import training
from app.storage.store import Store
from app.studies import workers
from app.studies.workers import LocalWorkers, TookTooLong, WorkerLost
from tests.support.inline import Inline, inline_service
from tests.support.lab import Campaign, distinct, ok, real, reals, refused
from tests.support.programs import eventually
from tests.support.server import Server


def broken(*_):
    raise np.linalg.LinAlgError("deliberately not definite")


def test_without_a_model_the_points_are_valid_and_say_so(tmp_path, monkeypatch, caplog):
    with inline_service(tmp_path) as http:
        study = Campaign(http, reals("abcd"), constraints=["a + b + c + d <= 1"])
        earlier = study.run(lambda p: p["b"], 5)
        monkeypatch.setattr(training, "fit", broken)
        answer = ok(study.post("suggest", {"count": 4, "context": {"a": 0.7}}))
        points = [trial["parameters"] for trial in answer["trials"]]
        assert [trial["source"] for trial in answer["trials"]] == ["fallback"] * 4
        assert "fallback" in answer["warnings"][0]
        assert all(point["a"] == 0.7 and sum(point.values()) <= 1 for point in points)
        assert distinct(earlier + points) == 9
        assert "deliberately not definite" in caplog.text
        refused(study.post("recommend"), 409, "no-model")
        monkeypatch.undo()
        assert study.suggest()[0]["source"] == "model"


def test_a_computation_that_takes_too_long_gives_way_to_the_fallback(tmp_path):
    with Server(tmp_path, compute_seconds=3) as server:
        study = Campaign(server.http, reals("ab"))
        study.run(lambda p: p["a"], 5)
        (stuck,) = server.workers()
        stuck.suspend()
        assert ok(study.post("suggest"))["trials"][0]["source"] == "fallback"
        assert stuck not in server.workers()


@pytest.mark.parametrize("failure", [WorkerLost, TookTooLong])
def test_when_no_computation_ends_the_caller_is_told_to_try_again(tmp_path, failure):
    def fail(job):
        raise failure("staged")

    with inline_service(tmp_path, compute=Inline(fail)) as http:
        study = Campaign(http, [real("x")])
        constrained = study.definition | {"name": "other", "constraints": ["x < 0.5"]}
        for answer in (http.post("/studies", json=constrained), study.post("suggest")):
            refused(answer, 503, "unavailable", saying="staged")
            assert answer.headers["Retry-After"] == "1"
        assert (len(ok(http.get("/studies"))["studies"]), study.trials()) == (1, [])


def test_workers_that_cannot_start_are_reported_until_they_can(monkeypatch, caplog):
    async def lose_and_regain(local):
        others = set(multiprocessing.active_children())
        await local.start()
        monkeypatch.setattr(workers, "_begin", os.getpriority)  # it fails without arguments
        (only,) = set(multiprocessing.active_children()) - others
        only.kill()
        waiting = asyncio.create_task(local.run(None))
        await asyncio.to_thread(eventually, lambda: "failed to start" in caplog.text)
        with pytest.raises(Unavailable, match="no compute worker"):
            await local.run(None)
        monkeypatch.setattr(workers, "_begin", os.getpid)
        await waiting
        local.check()
        await local.stop()

    monkeypatch.setattr(workers, "_begin", os.getpid)
    monkeypatch.setattr(workers, "run_job", str)
    asyncio.run(lose_and_regain(LocalWorkers(1, 60)))


def test_a_suggest_does_not_land_on_a_study_that_replaced_its_own(tmp_path):
    def replace_study(job):
        if isinstance(job, Suggest) and "old" in job.snapshot.study.parameters:
            assert http.delete(study.path).status_code == 204
            ok(http.post("/studies", json=study.definition | {"parameters": [real("new")]}), 201)

    with inline_service(tmp_path, compute=Inline(replace_study)) as http:
        study = Campaign(http, [real("old")])
        assert study.points() == [{"new": 0.5}]


def test_a_crash_halfway_is_a_problem_and_changes_nothing(tmp_path, monkeypatch):
    with inline_service(tmp_path) as http:
        study = Campaign(http, [real("x")])
        monkeypatch.setattr(Store, "add_reply", broken)
        answer = study.post("observe", {"parameters": {"x": 0}, "outcomes": {"y": 1}}, key="k")
        problem = refused(answer, 500, "internal-error", saying=answer.headers["X-Request-ID"])
        assert "deliberately" not in str(problem)
        assert (study.trials(), study.best()) == ([], [])
