"""More work than the service can hold."""

import asyncio
import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import Request
from pydantic import TypeAdapter

from app.api import body
from app.api.body import MAX_BODY_BYTES
from app.api.screening import MAX_MEMBERS, MAX_PARTS
from app.domain.definition import Amendment, NewStudy
from app.domain.errors import Unavailable
from app.domain.parameters import MAX_VALUES
from app.domain.trials import Observation
from app.studies.messages import PredictRequest, QueuedPoint, SuggestRequest
from tests.support.inline import Inline, inline_service
from tests.support.lab import Campaign, choice, definition, ok, real, refused
from tests.support.programs import eventually

RESULT = {"parameters": {"x": 0}, "outcomes": {"y": 1}}


def test_past_the_waiting_limit_suggests_are_refused_and_results_still_land(tmp_path):
    proceed = threading.Event()
    with (
        inline_service(tmp_path, compute=Inline(lambda _: proceed.wait(60)), max_waiting=3) as http,
        ThreadPoolExecutor(3) as pool,
    ):
        study = Campaign(http, [real("x")])
        waiting = [pool.submit(study.suggest) for _ in range(3)]
        eventually(lambda: 'waiting{line="compute"} 3.0' in http.get("/metrics").text)
        answer = study.post("suggest", key="k")
        refused(answer, 503, "unavailable", saying="3 requests are waiting")
        assert answer.headers["Retry-After"] == "1"
        study.observe(RESULT)
        ok(http.get("/health"))
        proceed.set()
        assert sorted(call.result()[0]["id"] for call in waiting) == [2, 3, 4]
        assert ok(study.post("suggest", key="k"))["trials"][0]["id"] == 5


def test_large_bodies_share_one_budget_which_small_ones_never_need(server, new):
    study, large = new([real("x")]), json.dumps(RESULT).ljust(2**21)

    def send_large():
        return server.http.post(f"{study.path}/observe", content=large)

    def held_bytes():
        return float(
            re.search(r"^asktell_body_bytes (.+)", server.http.get("/metrics").text, re.M)[1]
        )

    head = f"POST /studies HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_BODY_BYTES}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port)) as unfinished:
        unfinished.sendall(head.encode() + b" " * (MAX_BODY_BYTES - 1))
        eventually(lambda: held_bytes() > MAX_BODY_BYTES - 2**20)
        refused(send_large(), 503, "unavailable", saying="other large requests")
        study.observe(RESULT)
    eventually(lambda: send_large().status_code == 200)
    assert len(study.trials()) == 2


def test_a_body_that_stops_arriving_is_given_up(monkeypatch):
    monkeypatch.setattr(body, "SILENCE_SECONDS", 0.01)
    silent = Request({"type": "http", "headers": []}, receive=asyncio.Event().wait)
    with pytest.raises(Unavailable, match="no more of the body"):
        asyncio.run(body.read_body(silent))


def test_a_large_body_is_refused_at_its_first_fault(http, new):
    study = new([real("x")])
    results = [RESULT] * 10_000 + [{"trial": 1, "outcomes": {"y": "1", "z": "1"}}] * 10_000
    problem = refused(study.post("observe", results), 422, at="/10000/outcomes/y", saying='"1"')
    assert (len(problem["errors"]), study.trials()) == (1, [])

    descriptors = {name: {f"d{n}": "high" for n in range(2000)} for name in "ABCDEFGHIJKL"}
    nested = definition([choice("c", descriptors, descriptors=descriptors)])
    problem = refused(http.post("/studies", json=nested), 422, at="/parameters/0/descriptors/A/d0")
    assert len(problem["errors"]) == 1


def test_the_faults_of_a_short_array_are_all_listed_but_stay_few(http, new):
    study, wrong = new([real("x")]), {"trial": 1, "outcomes": {"y": "1"}}
    assert len(refused(study.post("observe", [wrong, RESULT, wrong]), 422)["errors"]) == 2
    unknown = {f"column {number}": 1 for number in range(5000)}
    for answer in (
        study.post("observe", [RESULT | unknown] * 2),
        http.post("/studies", json=definition([real(name, **unknown) for name in "ab"])),
    ):
        assert len(refused(answer, 422, saying="most of which are unknown")["errors"]) == 2


def test_no_collection_in_a_request_can_hold_faults_without_number():
    def unbounded(schema):
        if isinstance(schema, list):
            return [found for part in schema for found in unbounded(part)]
        if not isinstance(schema, dict):
            return []
        items = schema.get("items_schema") or schema.get("values_schema")
        fallible = schema.get("type") in ("list", "dict") and items["type"] != "any"
        bounded = schema.get("fail_fast") or schema.get("max_length", 1e9) <= MAX_VALUES
        inner = [part for name, part in schema.items() if name != "serialization"]
        return [schema] * (fallible and not bounded) + unbounded(inner)

    for kind in (NewStudy, Amendment, Observation, QueuedPoint, SuggestRequest, PredictRequest):
        assert unbounded(TypeAdapter(kind).core_schema) == []


def test_a_body_with_too_many_parts_is_refused(http, new):
    study = new([real("x")])
    wide = {f"column {number}": 1 for number in range(MAX_MEMBERS + 1)}
    refused(study.post("observe", [RESULT, wide]), 413, "too-large", saying="members")
    many = b"[" + b"{}," * (MAX_PARTS // 2) + b"{}]"
    refused(http.post(f"{study.path}/observe", content=many), 413, "too-large", saying="commas")
