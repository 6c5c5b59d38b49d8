"""Logs, metrics and stopping."""

import json
import os
import re
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.cluster import background
from tests.support.inline import inline_service
from tests.support.lab import Campaign, ok, real, refused
from tests.support.manual import recipe
from tests.support.programs import eventually, program
from tests.support.server import PROGRAMS, Server, answer_from, free_port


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


@pytest.fixture
def full_pipe():
    """The end to write to."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with suppress(BlockingIOError):
        while True:
            os.write(writing, b"\n" * 512)
    os.set_blocking(writing, True)
    yield writing
    os.close(reading)
    os.close(writing)


@pytest.mark.parametrize("command", [("asktell", "serve"), ("uvicorn", "app.main:app")])
def test_a_log_that_nobody_reads_holds_up_nothing(tmp_path, full_pipe, command):
    server = Server(tmp_path, command=[PROGRAMS / command[0], command[1]])
    with ExitStack() as stack:
        stack.callback(server.launch(full_pipe).kill)
        study = Campaign(server.wait().http, [real("x")])
        study.run(lambda p: p["x"], 6)
        assert study.trials()[-1]["source"] == "model"
        server.stop()
    assert not (tmp_path / "studies.db-wal").exists()


FLOOD = """
import logging, sys, warnings
from app import logs
logs.BACKLOG_CHARACTERS = 10_000
logs.never_block()
warnings.warn("a library's warning")
for number in range(20_000):
    logging.warning("line %d of ΔG", number)
sys.stderr.flush()
print("flooded", flush=True)
"""


def test_lines_beyond_the_backlog_are_dropped_and_counted():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-c", FLOOD], **pipes) as process:
        assert process.stdout.readline() == "flooded\n"
        log = process.stderr.read()
    kept = [int(number) for number in re.findall(r"line (\d+) of ΔG", log)]
    dropped = sum(map(int, re.findall(r"(\d+) lines were dropped", log)))
    assert "a library's warning" in log
    assert kept == sorted(kept)
    assert 0 < dropped == 20_000 - len(kept)


def test_the_documented_alert_fires_at_the_first_failure(tmp_path):
    def prometheus(path):
        answer = answer_from(f"http://{address}/api/v1/{path}")
        return answer.json()["data"] if answer and answer.is_success else {}

    address, absent = f"127.0.0.1:{free_port()}", f"tcp://127.0.0.1:{free_port()}"
    server = Server(tmp_path, dask_scheduler=absent, api_key="sesame", read_only_key="barley")
    places = {"127.0.0.1:8000": f"127.0.0.1:{server.port}", "15s": "200ms"}
    for name, word in {"prometheus.yml": "scrape_configs", "alerts.yml": "alert:"}.items():
        (tmp_path / name).write_text(recipe("docs/monitoring.md", word, places))
    (tmp_path / "read-only-key").write_text("barley\n")
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    command = [program("prometheus"), *options, f"--web.listen-address={address}"]
    with background(command, tmp_path), ExitStack() as stack:
        stack.callback(server.launch().stop)
        eventually(lambda: prometheus("query?query=up==1").get("result"))
        assert prometheus("alerts") == {"alerts": []}
        server.http.headers["Authorization"] = "Bearer sesame"
        refused(Campaign(server.http, [real("x")]).post("suggest"), 503)
        (alert,) = eventually(lambda: prometheus("alerts")["alerts"], 30)
    assert (alert["labels"]["alertname"], alert["state"]) == ("SuggestsFail", "firing")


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
    server = Server(tmp_path, workers=2, shutdown_seconds=4, log_format="json")
    with server, ThreadPoolExecutor(2) as pool:
        studies, workers = [Campaign(server.http, [real("x")]) for _ in range(2)], server.workers()
        for worker in workers:
            worker.suspend()
        calls = [pool.submit(study.post, "suggest") for study in studies]
        eventually(lambda: samples(server.http)["asktell_requests_waiting", "compute"] == 2)
        server.process.terminate()
        eventually(lambda: not answer_from(f"{server.url}/health"))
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
