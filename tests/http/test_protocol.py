"""Idempotency, errors and the OpenAPI document."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.lab import definition, ok, real, refused


def test_a_repeat_gets_the_first_answer_even_while_that_is_computed(new):
    study = new([real("x")])
    study.run(lambda p: p["x"], 5)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: study.post("suggest", {"count": 2}, key="k"), range(8)))
    assert len({answer.text for answer in answers}) == 1
    study.observe({"trial": 6, "outcomes": {"y": 1}})
    assert ok(study.post("suggest", {"count": 2}, key="k")) == answers[0].json()
    assert len(study.trials()) == 7
    refused(study.post("suggest", {"count": 3}, key="k"), 422, "idempotency-key-reused")


def test_a_key_is_scoped_to_its_study_and_route_and_errors_do_not_use_it(new):
    study, other = new([real("x")]), new([real("x")])
    result = {"parameters": {"x": 1}, "outcomes": {"y": 2}}
    refused(study.post("observe", {"trial": 9, "status": "failed"}, key="k"), 404)
    first = ok(study.post("observe", result, key="k"))
    assert ok(study.post("observe", dict(reversed(result.items())), key="k")) == first
    assert ok(study.post("suggest", key="k"))["trials"][0]["id"] == 2
    ok(other.post("observe", result | {"outcomes": {"y": 3}}, key="k"))
    assert (len(study.trials()), len(other.trials())) == (2, 1)


def test_a_repeated_creation_answers_as_the_first_did(http):
    body, key = definition([real("x")], seed=None), {"Idempotency-Key": "k"}
    first = ok(http.post("/studies", json=body, headers=key), 201)
    assert ok(http.post("/studies", json=body, headers=key), 201) == first


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"\xff\xfe",
        b'{"worker": "\\ud800"}',
        b"[" * 100_000,
        b"[]",
        b"7",
        b'{"count": ' + b"9" * 9000 + b"}",
    ],
    ids=lambda body: repr(body[:12]),
)
def test_a_malformed_body_is_422(new, http, body):
    study = new([real("x")])
    for route in ("suggest", "observe", "predict"):
        refused(http.post(f"{study.path}/{route}", content=body), 422, "invalid-request")


@pytest.mark.parametrize("padding", [0, 2**16])
def test_small_and_large_bodies_are_parsed_alike(new, http, padding):
    study = new([real("x")])

    def observe(note):
        body = f'{{"parameters": {{"x": 0}}, "metadata": {{"note": {note}}}}}'
        return http.post(f"{study.path}/observe", content=body + " " * padding)

    for note in ('"\\ud800"', "[" * 900 + "]" * 900, "[" * 10**6, "9" * 9000, "'a'"):
        refused(observe(note), 422, saying="not valid JSON")
    refused(observe("NaN"), 422, at="/metadata")
    (trial,) = ok(observe('"\\ud83e\\uddea \\\\ud800"'))["trials"]
    assert trial["metadata"] == {"note": "\U0001f9ea \\ud800"}


def test_json_is_read_whatever_it_is_labelled_as(new, http):
    study, form = new([real("x")]), {"Content-Type": "application/x-www-form-urlencoded"}
    answer = http.post(
        f"{study.path}/suggest", content='\ufeff{"count": 2.0}'.encode(), headers=form
    )
    assert len(ok(answer)["trials"]) == 2


def test_every_error_is_a_problem(new, http):
    study = new([real("x")])
    refused(http.get("/nowhere"), 404, "not-found")
    refused(http.get("/studies/%00"), 404, "study-not-found")
    refused(http.get(f"{study.path}/suggest"), 405, "method-not-allowed")
    refused(http.get(f"{study.path}/trials?limit=1001"), 422, at="/query/limit", saying="1000")
    refused(http.get(f"{study.path}/trials?state=pending"), 422, at="/query/state", saying="status")
    nan = '{"parameters": {"x": 1}, "metadata": {"a": [NaN]}}'
    refused(http.post(f"{study.path}/observe", content=nan), 422, at="/metadata")


def test_an_oversized_body_is_refused_before_it_is_read(server, http):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            b"POST /studies HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"
        )
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")
    refused(http.post("/studies", content=(b" " * 2**20 for _ in range(65))), 413, "too-large")


def test_the_examples_in_the_openapi_document_make_a_working_campaign(http):
    document = ok(http.get("/openapi.json"))
    operations = [
        (path, method, operation["requestBody"]["content"]["application/json"]["examples"])
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
        if "application/json" in operation.get("requestBody", {}).get("content", {})
    ]
    for path, method, examples in sorted(operations, key=lambda found: found[0] != "/studies"):
        for example in examples.values():
            answer = http.request(
                method, path.format(name="coupling-7", id=1), json=example["value"]
            )
            assert answer.is_success, answer.text
    assert len(operations) >= 6
    referenced = set(re.findall(r"#/components/schemas/([\w-]+)", json.dumps(document)))
    assert referenced == set(document["components"]["schemas"])


def test_the_openapi_browser_needs_no_internet(http):
    assets = re.findall(r'(?:src|href)="([^"]+)"', http.get("/docs").text)
    assert len(assets) >= 2
    for asset in assets:
        assert asset.startswith("/static/")
        assert http.get(asset).status_code == 200


def test_calls_that_wait_together_each_get_their_own_share(new):
    study = new([real("x"), real("z")], stop={"max_trials": 25})
    study.run(lambda p: p["x"], 5)

    def ask(number):
        body = {"count": 2 + number % 2, "worker": f"rig-{number}", "context": {"z": number // 8}}
        return body, study.post("suggest", body, key=f"k{number}")

    with ThreadPoolExecutor(12) as pool:
        calls = list(pool.map(ask, range(12)))
    issued = []
    for number, (body, answer) in enumerate(calls):
        if answer.status_code == 409:
            refused(answer, 409, "budget-spent")
            continue
        trials, warnings = ok(answer)["trials"], answer.json()["warnings"]
        assert {(t["worker"], t["parameters"]["z"]) for t in trials} == {
            (body["worker"], number // 8)
        }
        assert len(trials) == body["count"] or "max_trials" in warnings[0]
        assert ask(number)[1].text == answer.text
        issued += trials
    assert sorted(issued, key=lambda trial: trial["id"]) == study.trials(status="pending")
    assert len(issued) == 20
