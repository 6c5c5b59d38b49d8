"""A database that holds something of every kind, and the check that all of it is there."""

from tests.support.lab import Campaign, choice, definition, ok, real, reals, switch, whole


def fill(http):
    """Returns requests, each with the answer that it must get from now on."""
    repeatable = []

    def send(method, path, body=None, key=None):
        request = {"method": method, "url": path, "json": body}
        request["headers"] = {"Idempotency-Key": key} if key else {}
        answer = http.request(**request)
        assert answer.is_success, answer.text
        repeatable.append({"request": request, "answer": answer.json()})

    gone = Campaign(http, [real("x")], name="gone")
    gone.suggest(2)
    assert http.delete(f"{gone.path}?force=true").is_success

    parameters = [real("°C", 20, 90, step=0.5), whole("n", 1, 8), choice("c", "AB"), switch("on")]
    outcomes = [{"name": "y", "goal": "minimize"}, {"name": "cost", "formula": "2 * n"}]
    study = Campaign(http, parameters, outcomes, name="mixed", constraints=["n <= 7"])
    study.run(lambda p: p["°C"] / 7 + p["n"], 9)
    point = {"°C": 25.5, "n": 2, "c": "B", "on": True}
    own = {"outcomes": {"y": 1e-300}, "noise": {"y": 0.1}, "metadata": {"vial": "µ\0", "n": 2**70}}
    send("POST", f"{study.path}/observe", {"parameters": point} | own, key="own")
    send(
        "POST",
        f"{study.path}/suggest",
        {"count": 3, "worker": "rig-1", "plate": "2x2"},
        key="batch",
    )
    study.observe([{"trial": 11, "status": "failed"}, {"trial": 12, "status": "abandoned"}])
    ok(study.correct(1, outcomes={"y": 3.25}))
    ok(study.post("trials", {"parameters": point}), 201)
    ok(http.patch(study.path, json={"stop": {"max_trials": 50}, "title": "µ\0", "tags": ["Pd"]}))

    candidates = [{"a": n / 4, "b": 1 - n / 4} for n in range(5)]
    first = definition(reals("ab"), name="listed", candidates=candidates)
    send("POST", "/studies", first, "new")
    conditional = real("c", renamed_from="b", active_if="a < 0.5")
    candidates = [{"id": "R1", "a": 0.1, "c": 0.2}, {"id": 2, "a": 0.7}, {"id": None, "a": 0.9}]
    change = {"parameters": [real("a"), conditional], "candidates": candidates}
    ok(http.patch("/studies/listed", json=change | {"candidate_labels": ["id"]}))
    send("POST", "/studies/listed/suggest", {"count": 3}, key="labelled")
    send("POST", "/studies", first)
    for route in ("candidates", "trials"):
        send("GET", f"/studies/listed/{route}")

    outcomes = [{"name": "y", "goal": "minimize", "low": 0}, {"name": "ok", "type": "binary"}]
    assay = Campaign(http, [real("x")], outcomes, name="assay")
    bound = {"outcomes": {"y": 0.1, "ok": True}, "censored": {"y": "below"}}
    send("POST", f"{assay.path}/observe", {"parameters": {"x": 0.5}} | bound, key="bound")
    ok(assay.correct(1, outcomes={"y": 9}, censored={"y": "above"}))
    send("GET", f"{assay.path}/trials")
    for path in ("/studies", f"{study.path}/trials", f"{study.path}/best"):
        send("GET", path)
    return repeatable


def check(http, repeatable):
    """Returns the next points. Answers may have gained fields, but must have lost none."""
    for exchange in repeatable:
        answer = http.request(**exchange["request"]).json()
        assert _cut_to(exchange["answer"], answer) == exchange["answer"]
    assert Campaign(http, [real("x")], name="gone").suggest()[0]["id"] == 3
    trials = ok(http.post("/studies/mixed/suggest", json={"count": 2}))["trials"]
    assert [(trial["id"], trial["source"]) for trial in trials] == [(14, "queued"), (15, "model")]
    batches = [trial["batch"] for trial in ok(http.get("/studies/mixed/trials"))["trials"]]
    assert batches == [*range(1, 10), None, 10, 10, 10, 11, 11]
    return [trial["parameters"] for trial in trials]


def _cut_to(shape, value):
    if isinstance(shape, dict):
        return {name: _cut_to(part, value[name]) for name, part in shape.items()}
    if isinstance(shape, list):
        return [_cut_to(*pair) for pair in zip(shape, value, strict=True)]
    return value
