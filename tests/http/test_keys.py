"""Every route and tool against every role and pattern."""

import copy
import csv
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from itertools import product

import pytest
from fastapi.routing import iter_route_contexts

from app.api.mcp.tools import TOOLS
from app.domain.access import ROLES
from tests.support.inline import inline_service
from tests.support.keys import add_keys, bearer, called, rpc
from tests.support.lab import Campaign, definition, ok, real, refused

OWNER = bearer("sesame")
PATTERNS = {"all": (), "ours": ("our-*", "spare"), "other": ("other-?",)}
# The specification, which is not read from the routes. What it leaves out needs "read" for a GET,
# and otherwise "manage".
PUBLIC = {"/", "/health", "/docs", "/openapi.json"}
NEEDS = dict.fromkeys(["recommend", "predict", "slices", "mcp"], "read") | dict.fromkeys(
    ["suggest", "observe", "queue_trials", "import_file", "outline_file"], "run"
)
# Where the OpenAPI document has no example.
SAMPLES = {
    "import_file": {"content": "temperature,loading,ligand,humidity,yield\n50,0.01,XPhos,40,7\n"},
    "propose_study": {"content": "a,yield\n1,2\n3,4\n"},
    "delete_study": {"params": {"force": True}},
    "mcp": {
        "json": {"jsonrpc": "2.0", "id": 1, "method": "tools/list"},
        "headers": {"Accept": "application/json"},
    },
}
SECRETS = re.compile("their-|confidential")


class Lab:
    """Our study learns from two of theirs, one of them deleted, and one of theirs from ours."""

    def __init__(self, http, database):
        self.http = http
        self.keys = add_keys(
            database, **{f"{r}_{p}": (r, *PATTERNS[p]) for r, p in product(ROLES, PATTERNS)}
        )
        self.document = ok(http.get("/openapi.json"))
        self.example = self.sample("/studies", "POST")["json"]
        self.example["parameters"][2]["smiles"] = {"XPhos": "P", "SPhos": "CP", "RuPhos": "CCP"}
        self.create("their-source", title="confidential")
        self.create("their-gone")
        self.create("our-study", learn_from=["their-source", "their-gone"])
        self.create("their-learner", learn_from=["our-study"], tags=["confidential"])
        assert http.delete("/studies/their-gone?force=true", headers=OWNER).is_success

    def create(self, name, **more):
        body = self.example | {"name": name} | more
        ok(self.http.post("/studies", json=body, headers=OWNER), 201)
        point = {"loading": 0.01, "ligand": "XPhos", "humidity": 40}
        own = [
            {"parameters": point | {"temperature": t}, "outcomes": {"yield": t, "impurity": 1}}
            for t in (40, 50, 70, 80)
        ]
        queued = {"parameters": point | {"temperature": 60}}  # trial 1, with no model to wait for
        ok(self.http.post(f"/studies/{name}/trials", json=queued, headers=OWNER), 201)
        ok(self.http.post(f"/studies/{name}/observe", json=own, headers=OWNER))

    def sample(self, path, method):
        operation = self.document["paths"].get(path, {}).get(method.lower(), {})
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        query = {
            each["name"]: each["schema"]["examples"][0]
            for each in operation.get("parameters", ())
            if each["in"] == "query" and each["required"]
        }
        example = body and copy.deepcopy(next(iter(body["examples"].values()))["value"])
        return {"params": query, "json": example}

    def routes(self):
        """Each also with each of its switches on, since a dry run takes another path."""
        for route in iter_route_contexts(self.http.app.routes):
            if not route.path.startswith("/static/") and route.path not in PUBLIC:
                fields = getattr(route, "dependant", None) and route.dependant.query_params
                switches = [
                    {f.alias: True} for f in fields or () if f.field_info.annotation is bool
                ]
                yield from product([route], sorted(route.methods), [{}, *switches])

    def call(self, route, method, switch, study, key):
        request = self.sample(route.path, method) | SAMPLES.get(route.name, {})
        if route.name == "create_study":
            request["json"] |= {"name": study}
        request["params"] = request["params"] | switch
        request["headers"] = request.get("headers", {}) | key
        return self.http.request(method, route.path.format(name=study, id=1), **request)

    def contents(self):
        studies = ok(self.http.get("/studies", headers=OWNER))["studies"]
        paths = (f"/studies/{study['name']}/trials" for study in studies)
        return studies, [ok(self.http.get(path, headers=OWNER)) for path in paths]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    with inline_service(folder, api_key="sesame") as http:
        yield Lab(http, f"sqlite:///{folder}/studies.db")


def sees(pattern, study):
    return any(fnmatchcase(study, glob) for glob in PATTERNS[pattern] or "*")


def may(role, needed):
    return ROLES.index(role) >= ROLES.index(needed)


def needed_for(route, method):
    return NEEDS.get(route.name, "read" if method in ("GET", "HEAD") else "manage")


def test_every_route_refuses_what_the_key_does_not_allow(lab):
    before, refusals = lab.contents(), 0
    for route, method, switch in lab.routes():
        for stranger in ({}, bearer("asktell_" + "0" * 64)):
            assert lab.call(route, method, switch, "our-study", stranger).status_code == 401, (
                route.path
            )
        for role, pattern in product(ROLES, PATTERNS):
            key, case = lab.keys[f"{role}_{pattern}"], (method, route.path, role, pattern)
            if not may(role, needed_for(route, method)):
                assert lab.call(route, method, switch, "our-new", key).status_code == 403, case
            if pattern != "all" and ("{name}" in route.path or route.name == "create_study"):
                there, not_there = (
                    lab.call(route, method, switch, name, key)
                    for name in ("their-source", "their-nosuch")
                )
                assert there.status_code in (403, 404), case
                assert there.text == not_there.text.replace("nosuch", "source"), case
                refusals += 1
    assert refusals >= 100
    assert lab.contents() == before


def test_every_route_serves_what_the_key_allows_and_shows_nothing_else(lab):
    named = set()
    for (route, method, switch), role, pattern in product(lab.routes(), ROLES, PATTERNS):
        needed, case = needed_for(route, method), (method, route.path, role, pattern)
        about_one = "{name}" in route.path or route.name == "create_study"
        if not may(role, needed) or (about_one and not sees(pattern, "our-study")):
            continue
        if about_one and pattern == "all" and role != needed:
            continue  # models take a while, and these add nothing
        study = "our-study"
        if needed != "read" and route.name != "suggest":
            study = "-".join(["our", route.name, *switch, role, pattern])
            if route.name != "create_study":
                lab.create(study, learn_from=["their-source"])
        answer = lab.call(route, method, switch, study, lab.keys[f"{role}_{pattern}"])
        if route.name == "metrics" and pattern != "all":
            refused(answer, 403, "not-permitted")
            continue
        assert answer.is_success, (case, answer.text)
        if SECRETS.search(answer.text + str(answer.headers)):
            assert pattern == "all", case
            named.add(route.name)
    # So the search above would have found them.
    assert named >= {
        "list_studies",
        "read_study",
        "change_study",
        "suggest",
        "insights",
        "read_report",
    }


def test_every_tool_keeps_to_the_role_and_the_pattern(lab):
    point = lab.sample("/studies/{name}/predict", "POST")["json"]
    context = {"context": {"humidity": 41.5}}
    arguments = {
        "observe": {"results": [{"trial": 1, "metadata": {"vial": 1}}]},
        "suggest": context,
        "recommend": context,
        "predict": point,
    }
    needs = {"create_study": "manage", "suggest": "run", "observe": "run"}
    for role, pattern in product(ROLES, PATTERNS):
        key = lab.keys[f"{role}_{pattern}"]
        listed = [tool["name"] for tool in ok(rpc(lab.http, "tools/list", key))["result"]["tools"]]
        assert listed == [tool for tool in TOOLS if may(role, needs.get(tool, "read"))]
        for tool in TOOLS:
            answers = {}
            for study in ("our-study", "their-source", "their-nosuch")[
                : 1 + 2 * (pattern != "all")
            ]:
                given = {"study": study} | arguments.get(tool, {})
                if tool == "create_study":
                    given = lab.example | {"name": study.replace("our-study", "our-created")}
                answers[study] = called(
                    lab.http, tool, {} if tool == "list_studies" else given, key
                )
            ours, *theirs = map(json.dumps, answers.values())
            allowed = tool in listed and (tool == "list_studies" or sees(pattern, "our-study"))
            assert ("urn:asktell" not in ours) == allowed, (tool, role, pattern, ours)
            if theirs:
                assert not SECRETS.search(ours), (tool, role, pattern)
                assert theirs[0] == theirs[1].replace("nosuch", "source")


def test_sources_outside_the_pattern_inform_the_model_and_cannot_be_guessed_or_dropped(lab):
    http, key = lab.http, lab.keys["manage_ours"]
    lab.create("our-heir", learn_from=["their-source"])
    point = lab.sample("/studies/{name}/predict", "POST")["json"]
    ours, owners = (
        http.post("/studies/our-heir/predict", json=point, headers=k) for k in (key, OWNER)
    )
    assert ok(ours) == ok(owners)

    def attempts(source):
        given = {"learn_from": [source]}
        heir = lab.example | {"name": "our-heir"}
        answers = [
            http.post("/studies", json=lab.example | {"name": "our-next"} | given, headers=key),
            http.patch("/studies/our-heir", json=given, headers=key),
            http.post("/studies", json=heir | given, headers=key),
        ]
        assert [answer.status_code for answer in answers] == [422, 422, 200]
        return [answer.text.replace(source, "") for answer in answers]

    assert attempts("their-source") == attempts("their-sourc3")
    assert not SECRETS.search("".join(attempts("their-sourc3")))

    change = {"learn_from": ["our-study"]}
    assert ok(http.patch("/studies/our-heir", json=change, headers=key))["learn_from"] == [
        "our-study"
    ]
    whole = ok(http.get("/studies/our-heir", headers=OWNER))
    assert whole["learn_from"] == ["our-study", "their-source"]

    ok(http.post("/studies", json=lab.example | {"name": "our-empty"}, headers=key), 201)
    lab.create("their-heir", learn_from=["our-empty"])
    problem = refused(http.delete("/studies/our-empty", headers=key), 409, saying="other studies")
    assert not SECRETS.search(str(problem))


def test_neither_a_replay_nor_a_shared_batch_brings_the_warnings_of_another_key(lab):
    def suggest(name, **headers):
        body = {"context": {"humidity": 41.5}, "worker": name}
        return lab.http.post(
            "/studies/our-study/suggest", json=body, headers=lab.keys[name] | headers
        )

    once = {"Idempotency-Key": "monday"}
    first = suggest("run_all", **once)
    assert "their-gone" in first.text
    replayed = lab.http.post(
        first.url, content=first.request.content, headers=once | lab.keys["run_ours"]
    )
    refused(replayed, 422, "idempotency-key-reused", saying="other studies")
    once = {"Idempotency-Key": "tuesday"}
    assert ok(suggest("run_ours", **once)) == ok(suggest("run_ours", **once))

    names = ["run_all", "manage_all", "run_ours", "manage_ours"] * 4
    with ThreadPoolExecutor(len(names)) as pool:
        answers = list(pool.map(suggest, names))
    for name, answer in zip(names, answers, strict=True):
        assert ok(answer)["trials"][0]["by"] == name
        assert ("their-gone" in answer.text) == name.endswith("all")


def test_a_rig_may_post_the_definition_that_exists_and_no_other(lab):
    http, rig, study = lab.http, lab.keys["run_ours"], definition([real("x")], name="our-rig")
    refused(http.post("/studies", json=study, headers=rig), 403, "not-permitted", saying="manage")
    ok(http.post("/studies", json=study, headers=OWNER), 201)
    assert ok(http.post("/studies", json=study | {"title": "mine"}, headers=rig))["title"] is None
    refused(http.post("/studies", json=study | {"seed": 2}, headers=rig), 409, "name-taken")
    whoami = {"name": "run_ours", "role": "run", "studies": "our-*,spare"}
    assert ok(http.get("/whoami", headers=rig)) == whoami


def test_trials_and_their_history_say_which_key_wrote_them(tmp_path, database):
    keys = add_keys(database, rig=("run",), hplc=("run",), ana=("manage",))
    with inline_service(tmp_path, database=database, api_key="sesame") as http:

        def acting(name):
            http.headers.update(keys.get(name, OWNER))
            return study

        def signatures(campaign):
            return [(t["by"], *(past["by"] for past in t["history"])) for t in campaign.trials()]

        http.headers.update(OWNER)
        study, restored, forged = (Campaign(http, [real("x")]) for _ in range(3))
        assert [trial["by"] for trial in acting("rig").suggest(4)] == ["rig"] * 4
        results = [{"trial": n, "outcomes": {"y": n}} for n in (1, 2)]
        acting("hplc").observe(results)
        ok(http.post(f"{study.path}/import", content="id,y\n3,3\n", params={"trust_ids": True}))
        acting("rig").observe(results)  # only a repeat
        ok(http.post(f"{study.path}/import", content="x,y,by\n0.5,5,ana\n"))
        assert ok(acting("ana").correct(2, outcomes={"y": 20}))["by"] == "ana"
        ok(study.correct(1, outcomes={"y": 1}))  # no change
        ok(acting("owner").post("trials", {"parameters": {"x": 0.25}}), 201)
        expected = [("hplc",), ("ana", "hplc"), ("hplc",), ("rig",), ("rig",), ("ASKTELL_API_KEY",)]
        assert signatures(study) == expected
        assert study.trials()[4]["metadata"] == {"by": "ana"}

        exported = http.get(f"{study.path}/trials.csv").text
        assert [row["by"] for row in csv.DictReader(io.StringIO(exported))] == [
            by for by, *_ in expected
        ]
        ok(http.post(f"{restored.path}/import", content=exported))
        assert signatures(restored) == expected
        ok(http.post(f"{forged.path}/import", content=exported, headers=keys["rig"]))
        assert signatures(forged) == [("rig",) * len(each) for each in expected]
