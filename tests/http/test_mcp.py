"""The tools for agents. `test_keys.py` has their access rules."""

import ast
import asyncio
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest

from app.engine.jobs import Suggest
from tests.support.inline import Inline, inline_service
from tests.support.keys import agent, called, rpc, use
from tests.support.lab import MAXIMISE, Campaign, choice, definition, ok, real, refused
from tests.support.manual import recipe
from tests.support.server import clean_environment


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdks_client_runs_the_same_campaign_as_http_though_it_repeats_every_call(
    server, new, mode
):
    parameters = [real("x"), choice("c", "AB"), real("room", context=True)]
    study, context = definition(parameters, MAXIMISE), {"room": 0.5}
    name = study["name"]

    def experiment(point):
        return (point["c"] == "B") - (point["x"] - 0.3) ** 2

    async def campaign():
        async with agent(server.url, mode) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert not any(tool.annotations.destructive_hint for tool in tools.values())

            async def twice(tool, **arguments):
                jsonschema.validate(arguments, tools[tool].input_schema)
                first, again = [await use(client, tool, **arguments) for _ in range(2)]
                assert again == first | ({"created": False} if tool == "create_study" else {})
                return first

            assert (await twice("create_study", **study))["created"]
            for _ in range(3):
                trials = (await twice("suggest", study=name, context=context, count=2))["trials"]
                results = [
                    {"trial": trial["id"], "outcomes": {"y": experiment(trial["parameters"])}}
                    for trial in trials
                ]
                await twice("observe", study=name, results=results)
            return [
                await use(client, "list_trials", study=name, limit=4),
                await use(client, "read_study", study=name),
                await use(client, "recommend", study=name, context=context),
                await use(client, "insights", study=name),
            ]

    page, summary, recommendation, insights = asyncio.run(campaign())
    twin = new(parameters, MAXIMISE)
    points = twin.run(experiment, 3, count=2, context=context)
    assert ([trial["parameters"] for trial in page["trials"]], page["next"]) == (points[:4], 4)
    assert summary["counts"] == twin.get()["counts"]
    assert summary["best"][0]["parameters"] == twin.best()[0]["parameters"]
    assert recommendation["points"] == twin.recommend(context=context)
    expected = twin.get("insights")["outcomes"]["y"]
    del expected["fit"]["points"]
    assert insights["outcomes"]["y"] == expected


def test_a_mistake_is_told_to_the_agent_and_changes_nothing(new, http):
    study = new([real("x")])
    study.run(lambda point: 1, 1)
    study.suggest()
    before, own = study.trials(), {"parameters": {"x": 0.5}, "outcomes": {"y": 0}}

    def observing(*results, **more):
        return "observe", {"study": study.name, "results": results, **more}

    good = {"trial": 2, "outcomes": {"y": 2}}
    for (tool, arguments), slug, at in [
        (
            observing(good, {"trial": 1, "outcomes": {"y": 5}}),
            "result-conflict",
            "/results/1/outcomes/y",
        ),
        (observing({"trial": 2, "outcomes": {"Y": 5}}), "invalid-request", "/results/0/outcomes/Y"),
        (
            observing({"trial": 2, "outcomes": {"y": float("nan")}}),
            "invalid-request",
            "/results/0/outcomes/y",
        ),
        (observing(own), "invalid-request", ""),
        (("suggest", {"study": study.name, "count": 385}), "invalid-request", "/count"),
        (("suggest", {"study": study.name, "resume": False}), "invalid-request", "/resume"),
        (("suggest", {"name": study.name}), "invalid-request", "/study"),
        (("create_study", study.definition | {"seed": 2}), "name-taken", None),
        (("insights", {"study": "nosuch"}), "study-not-found", None),
    ]:
        problem = called(http, tool, arguments)
        assert problem["type"] == f"urn:asktell:{slug}", problem
        assert at is None or at in [error["pointer"] for error in problem["errors"]], problem
    unknown = rpc(http, "tools/call", name="delete_study", arguments={"study": study.name})
    assert "is not a tool" in unknown.json()["error"]["message"]
    refused(http.post("/mcp", content=b" " * (4 * 2**20 + 1)), 413, "too-large")
    refused(rpc(http, "tools/list", {"Origin": "https://lab.example"}), 403, "forbidden")
    assert (http.get("/mcp").status_code, study.trials()) == (405, before)

    for _ in range(2):
        called(http, *observing(*[own] * 600, idempotency_key="page 12"))
    assert study.get()["counts"]["completed"] == 601


def test_tools_wait_in_the_same_line_for_workers_and_leave_room_for_results(tmp_path):
    computing, release = threading.Event(), threading.Event()

    def hold(job):
        if isinstance(job, Suggest):
            computing.set()
            release.wait(60)

    with (
        inline_service(tmp_path, compute=Inline(hold), max_waiting=1) as http,
        ThreadPoolExecutor(1) as pool,
    ):
        study = Campaign(http, [real("x")])
        waiting = pool.submit(called, http, "suggest", {"study": study.name})
        assert computing.wait(60)
        try:
            refused(study.post("suggest"), 503)
            assert called(http, "recommend", {"study": study.name})["status"] == 503
            study.tell([{"x": 0.5}], lambda point: 1)
        finally:
            release.set()
        assert waiting.result()["trials"][0]["worker"] == "agent"
        ok(study.post("suggest"))


def test_the_page_for_agents_runs(server_on):
    command = [sys.executable, "-c", recipe("docs/mcp.md", "from mcp import")]
    environment = clean_environment(url=server_on("sqlite").url) | {"no_proxy": "127.0.0.1"}
    recommended = ast.literal_eval(subprocess.check_output(command, env=environment, text=True))
    assert abs(recommended["temperature"] - 520) <= 15


def test_the_service_starts_without_loading_the_sdk(tmp_path):
    code = "import json, sys, app.main; print(json.dumps([*sys.modules]))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert "app.api.routes.callers" in loaded
    assert "mcp" not in loaded
