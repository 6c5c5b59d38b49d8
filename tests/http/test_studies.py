import pytest

from tests.support.lab import choice, definition, ok, ordinal, real, refused, switch, whole

EVERY_KIND = [
    real("temperature", 30, 110, step=0.5, unit="°C"),
    real("loading", 0.001, 0.1, log=True),
    whole("cycles", 1, 8),
    ordinal("molarity", [0.05, 0.1, 1]),
    choice(
        "ligand", ["XPhos", "SPhos"], descriptors={"XPhos": {"cone": 210}, "SPhos": {"cone": 204}}
    ),
    switch("stirred"),
    real("humidity", 0, 100, context=True),
]


def test_a_study_reads_back_as_it_was_given(new, http):
    study = new(EVERY_KIND)
    stored = study.get()
    for given, kept in zip(EVERY_KIND, stored["parameters"], strict=True):
        assert given.items() <= kept.items()
    assert [type(value) for value in stored["parameters"][3]["values"]] == [float, float, int]
    assert stored in ok(http.get("/studies"))["studies"]
    assert set(stored["counts"].values()) == {0}


def test_the_same_definition_can_always_be_posted_again(http):
    body = definition(EVERY_KIND, seed=None)
    created = ok(http.post("/studies", json=body), 201)
    assert isinstance(created["seed"], int)
    assert ok(http.post("/studies", json=body)) == created
    spelled_out = {field: created[field] for field in (*body, "algorithm", "stop", "constraints")}
    assert ok(http.post("/studies", json=spelled_out)) == created


@pytest.mark.parametrize(
    "change", [{"seed": 2}, {"parameters": [real("x", 0, 2)]}, {"candidates": [{"x": 1}]}]
)
def test_another_definition_under_the_same_name_is_refused(new, http, change):
    study = new([real("x")])
    refused(http.post("/studies", json=study.definition | change), 409, "name-taken", saying=change)


@pytest.mark.parametrize(
    ("change", "pointer", "words"),
    [
        ({"name": "a/b"}, "/name", '"a/b"'),
        ({"name": ".."}, "/name", "pattern"),
        ({"colour": 1}, "/colour", "unknown field"),
        ({"seed": True}, "/seed", "true"),
        ({"parameters": []}, "/parameters", "at least 1"),
        ({"parameters": [real("x", 2, 1)]}, "/parameters/0", "less than high"),
        ({"parameters": [real("x", 0, 1, log=True)]}, "/parameters/0", "greater than 0"),
        ({"parameters": [real("x", step=2)]}, "/parameters/0", "wider"),
        ({"parameters": [real("x", step=1e-20)]}, "/parameters/0", "at least"),
        ({"parameters": [real("x", True, 2)]}, "/parameters/0/low", "true"),
        ({"parameters": [real("x", 0, 1e300)]}, "/parameters/0/high", "1e+300"),
        ({"parameters": [whole("x", 0, 2**63)]}, "/parameters/0/high", str(2**63)),
        ({"parameters": [whole("x", 0.5, 2)]}, "/parameters/0/low", "integer"),
        (
            {"parameters": [{"name": "x", "type": "float", "low": 0}]},
            "/parameters/0/high",
            "required",
        ),
        ({"parameters": [{"name": "x", "type": "double"}]}, "/parameters/0/type", "'float'"),
        ({"parameters": [choice("x", [1, True, "1"])]}, "/parameters/0/values", "all strings"),
        ({"parameters": [choice("x", [1, 1.0])]}, "/parameters/0/values", "differ"),
        ({"parameters": [choice("x", [[1], {}])]}, "/parameters/0/values", "all strings"),
        ({"parameters": [choice("x", "ab", descriptors={"a": {"k": 1}})]}, "/parameters/0", '"b"'),
        ({"parameters": [real("x\0")]}, "/parameters/0/name", "control"),
        ({"parameters": [choice(c, range(20_000)) for c in "pqr"]}, "/parameters", "50000"),
        ({"parameters": [real("y")]}, "/outcomes/0/name", "twice"),
        ({"outcomes": [{"name": "y"}]}, "/outcomes", "goal"),
        ({"outcomes": [{"name": "y", "goal": "target"}]}, "/outcomes/0", "target"),
        ({"outcomes": [{"name": "y", "goal": "max"}]}, "/outcomes/0/goal", "maximize"),
        ({"candidates": [{"x": 0.5}, {"x": 7}]}, "/candidates/1/x", "0.0 to 1.0"),
        ({"candidates": [{"x": 0.5}, {"x": "7"}]}, "/candidates/1/x", "number"),
        ({"candidates": [{"x": 0.5}, {}]}, "/candidates/1/x", "needed"),
    ],
)
def test_a_bad_definition_is_refused_with_its_cause(http, change, pointer, words):
    body = definition([real("x")])
    refused(http.post("/studies", json=body | change), 422, "invalid-request", pointer, words)
    refused(http.get(f"/studies/{body['name']}"), 404, "study-not-found")


def test_deleting_trials_takes_force_and_their_ids_are_never_used_again(new, http):
    study = new([real("x")])
    study.suggest(3)
    refused(http.delete(study.path), 409, "study-not-empty", saying="force")
    assert http.delete(study.path, params={"force": True}).status_code == 204
    refused(study.post("suggest"), 404, "study-not-found")

    ok(http.post("/studies", json=study.definition | {"parameters": [real("z")]}), 201)
    (trial,) = study.suggest()
    assert (trial["id"], list(trial["parameters"])) == (4, ["z"])
    refused(study.post("observe", {"trial": 2, "outcomes": {"y": 1}}), 404, "trial-not-found")


def test_only_a_study_without_results_goes_without_force(new, http):
    unused, set_aside = new([real("x")]), new([real("x")])
    unused.observe({"trial": unused.suggest()[0]["id"], "status": "abandoned"})
    ok(unused.post("trials", {"parameters": {"x": 0}}), 201)
    assert http.delete(unused.path).status_code == 204
    set_aside.run(lambda _: 1, rounds=1)
    ok(set_aside.correct(1, status="abandoned"))
    refused(http.delete(set_aside.path), 409, "study-not-empty")


def test_trials_come_in_pages_and_by_filter(new):
    study = new([real("x")])
    study.suggest(3, worker="a")
    study.suggest(2, worker="b")
    study.observe({"trial": 2, "outcomes": {"y": 1}})
    pages = [study.get("trials", limit=2, after=after) for after in (0, 2, 3)]
    assert [([t["id"] for t in p["trials"]], p["next"]) for p in pages] == [
        ([1, 2], 2),
        ([3, 4], 4),
        ([4, 5], None),
    ]
    assert [trial["id"] for trial in study.trials(status="pending", worker="a")] == [1, 3]
    assert study.get("trials/2")["outcomes"] == {"y": 1}
    assert study.get()["counts"].items() >= {"pending": 4, "completed": 1}.items()
