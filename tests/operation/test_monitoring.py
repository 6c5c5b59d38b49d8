"""Logs, metrics and stopping."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.inline import inline_service
from tests.support.lab import Campaign, ok, real, refused
from tests.support.programs import eventually
from tests.support.server import Server


def samples(http):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in families
        for sample in family.samples
    }


def test_a_request_is_found_in_the_log_by_the_id_in_its_answer(server, http):
    identity = http.post("/studies/two%0Alines/suggest").headers["X-Request-ID"]
    line = eventually(lambda: [x for x in server.log.read_text().splitlines() if identity in x])
    assert "INFO request method=POST path=/studies/two%0Alines/suggest status=404 ms=" in line[0]


@pytest.mark.parametrize(("given", "kept"), [("rig-7.42", True), ("a b", False), ("x" * 65, False)])
def test_a_callers_own_request_id_is_kept_if_it_is_plain(http, given, kept):
    answer = http.get("/health", headers={"X-Request-ID": given})
    assert (answer.headers["X-Request-ID"] == given) == kept


def test_metrics_count_the_work_and_callers_cannot_add_series(tmp_path):
    def visit():
        Campaign(http, [real("x")]).run(lambda p: p["x"], 2)
        word = uuid.uuid4().hex
        for path in (f"/{word}", f"/studies/{word}", f"/static/docs/{word}"):
            refused(http.get(path), 404)
        return samples(http)

    with inline_service(tmp_path) as http:
        samples(http)
        first, second = visit(), visit()
    assert first.keys() == second.keys()
    assert second["asktell_requests_total", "200", "suggest"] == 4
    assert second["asktell_requests_total", "404", "read_study"] == 2
    assert second["asktell_request_seconds_count", "observe"] == 4
    assert second["asktell_job_seconds_count", "Suggest", "done"] >= 4


def test_stopping_finishes_what_it_can_and_refuses_the_rest(tmp_path):
    def listening():
        try:
            return httpx.get(f"{server.url}/health", trust_env=False)
        except httpx.TransportError:
            return False

    server = Server(tmp_path, workers=2, shutdown_seconds=4, log_format="json")
    with server, ThreadPoolExecutor(2) as pool:
        studies, workers = [Campaign(server.http, [real("x")]) for _ in range(2)], server.workers()
        for worker in workers:
            worker.suspend()
        calls = [pool.submit(study.post, "suggest") for study in studies]
        eventually(lambda: samples(server.http)["asktell_requests_waiting", "compute"] == 2)
        server.process.terminate()
        eventually(lambda: not listening())
        workers[0].resume()
        finished, cut = sorted((call.result() for call in calls), key=lambda a: a.status_code)
        server.process.wait(60)
    assert len(ok(finished)["trials"]) == 1
    refused(cut, 503, "unavailable", saying="stopping")
    assert not any(worker.is_running() for worker in workers)
    assert not (tmp_path / "studies.db-wal").exists()
    events = [json.loads(line) for line in server.log.read_text().splitlines()]
    own = [event for event in events if event.get("request_id") == cut.headers["X-Request-ID"]]
    assert [event["message"] for event in own] == ["the service is stopping", "request"]
    assert (own[0]["level"], own[1]["status"]) == ("error", 503)
