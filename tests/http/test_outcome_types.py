"""Physical limits, passes and fails, and results that are only bounds."""

import pytest

from tests.support.lab import definition, ok, real, refused

YIELD = {"name": "y", "goal": "maximize", "low": 0, "high": 100}
VERDICT = {"name": "y", "goal": "maximize", "type": "binary"}
LEAST, MOST = ({"name": "y", "goal": goal} for goal in ("minimize", "maximize"))


def report(**results):
    """A result such as "<0.1" is censored."""
    bounds = {name: text for name, text in results.items() if isinstance(text, str)}
    return {
        "outcomes": results | {name: float(text[1:]) for name, text in bounds.items()},
        "censored": {name: {"<": "below", ">": "above"}[text[0]] for name, text in bounds.items()},
    }


def own(study, body):
    return study.post("observe", {"parameters": {"x": 0.5}} | body)


def tell(study, **results):
    return ok(own(study, report(**results)))


def best(study):
    ids = [trial["id"] for trial in study.best()]
    assert study.get("progress")["best"] == ids
    return ids


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        (YIELD | {"low": 100}, '"low" (100) must be below'),
        (YIELD | {"high": 1e101}, "less than or equal"),
        (YIELD | {"low": True}, "valid number"),
        (YIELD | {"goal": "target", "target": 120}, "within 0 to 100"),
        (VERDICT | {"low": 0}, 'no "low" or "high"'),
        (VERDICT | {"formula": "x > 0.5"}, 'no "formula"'),
        (VERDICT | {"goal": "target", "target": 0.5}, 'no "target"'),
        (VERDICT | {"tolerance": 0.1}, 'no "tolerance"'),
        (VERDICT | {"type": "bool"}, "'binary'"),
    ],
)
def test_a_senseless_outcome_is_refused(http, outcome, words):
    body = definition([real("x")], [outcome, {"name": "z"}])
    problem = refused(http.post("/studies", json=body), 422, saying=words)
    assert problem["errors"][0]["pointer"].startswith("/outcomes/0")


@pytest.mark.parametrize("option", [{"gradients": "separate"}, {"gradient_source": "finite"}])
def test_a_pass_or_fail_has_no_gradient_to_model(http, option):
    algorithm = {"type": "bayes", "surrogate": {"type": "gp"} | option}
    body = definition([real("x")], [VERDICT], algorithm=algorithm)
    refused(http.post("/studies", json=body), 422, at="/algorithm/surrogate", saying="binary")


def test_the_defaults_make_no_other_definition(new, http):
    study = new([real("x")], [MOST])
    spelt_out = study.definition | {"outcomes": study.get()["outcomes"]}
    assert spelt_out["outcomes"][0].items() >= {("type", "number"), ("low", None)}
    ok(http.post("/studies", json=spelt_out))
    refused(http.post("/studies", json=study.definition | {"outcomes": [YIELD]}), 409)
    ok(http.patch(study.path, json={"outcomes": [YIELD]}))
    assert ok(http.post("/studies", json=study.definition))["outcomes"][0]["high"] == 100


def test_a_binary_outcome_takes_passes_and_fails_alone(new):
    study = new([real("x")], [VERDICT, {"name": "z"}])
    told = [tell(study, y=verdict)["trials"][0] for verdict in (False, 0, True, 1.0)]
    assert [trial["outcomes"]["y"] for trial in told] == [0, 0, 1, 1]
    assert best(study) == [3]
    study.observe({"trial": 3, "outcomes": {"y": 1}})
    assert ok(study.correct(3, outcomes={"y": False}))["outcomes"] == {"y": 0}
    before = study.trials()
    for body, place, words in [
        ({"outcomes": {"y": 0.5}}, "/outcomes/y", "true, false, 1 or 0, not 0.5"),
        ({"outcomes": {"y": "yes"}}, "/outcomes/y", "true or false"),
        ({"outcomes": {"z": True}}, "/outcomes/z", "takes a number, not true"),
        (report(y="<1"), "/censored/y", "pass or a fail"),
        ({"outcomes": {"y": 1}, "noise": {"y": 0.1}}, "/noise/y", "pass or a fail"),
        ({"outcomes": {"y": 1}, "gradients": {"y": {"x": 1}}}, "/gradients/y", "pass or a fail"),
    ]:
        refused(own(study, body), 422, at=place, saying=words)
        refused(study.correct(1, **body), 422, at=place, saying=words)
    assert study.trials() == before


def test_a_pass_can_be_required_without_a_tolerance(new):
    outcomes = [MOST, {"name": "solid", "type": "binary"}]
    study = new([real("x")], outcomes, constraints=["solid == true"])
    points = study.run(lambda p: {"y": p["x"], "solid": p["x"] < 0.6}, 12)
    assert study.best()[0]["parameters"]["x"] == max(p["x"] for p in points if p["x"] < 0.6)
    inside, outside = (each["solid"] for each in study.predict({"x": 0.1}, {"x": 0.95}))
    assert 0 <= outside["mean"] < 0.5 < inside["mean"] <= 1


def test_a_result_far_outside_is_kept_with_a_warning_and_is_never_best(new):
    study = new([real("x")], [YIELD])
    assert tell(study, y=101)["warnings"] == tell(study, y=-2)["warnings"] == []
    (warning,) = tell(study, y=684)["warnings"]
    assert 'trial 3 is kept, but "y" is 684' in warning
    assert "low of 0" in tell(study, y=-999)["warnings"][0]
    assert study.get("trials/3")["outcomes"] == {"y": 684}
    assert best(study) == study.get("progress")["improvements"] == [1]
    assert "warnings" not in ok(study.correct(3, outcomes={"y": 68.4}))
    assert "trial 1 is kept" in ok(study.correct(1, outcomes={"y": 125}))["warnings"][0]
    assert best(study) == [3]
    assert "warnings" not in ok(study.correct(1, noise={"y": 10}))
    assert best(study) == [1]


def test_with_one_limit_the_results_show_what_is_far(new):
    study = new([real("x")], [LEAST | {"low": 0}])
    tell(study, y=3)
    assert tell(study, y=-0.02)["warnings"] == []
    assert tell(study, y=-2)["warnings"]
    assert best(study) == [2]


def test_an_impossible_result_counts_only_against_what_rests_on_it(new):
    rate = {"name": "rate", "goal": "maximize", "formula": "y / x", "high": 500}
    outcomes = [rate, YIELD | {"goal": None}, *({"name": n, "low": 0, "high": 1} for n in "zw")]
    study = new([real("x", 0.1, 1)], outcomes, constraints=["z <= 0.5"])
    tell(study, y=20, z=0.1, w=77)
    tell(study, y=200, z=0.1)
    tell(study, y=90, z=-5)
    late = ok(own(study, {"parameters": {"x": 0.1}, "outcomes": {"y": 90, "z": 0.1}}))
    assert '"rate" is 900' in late["warnings"][0]
    assert best(study) == [1]


def test_a_bound_is_part_of_the_result(new):
    study = new([real("x")], [LEAST, {"name": "z"}])
    assert tell(study, y="<0.1")["trials"][0]["censored"] == {"y": "below"}
    study.observe([{"trial": 1, **report(y="<0.1")}, {"trial": 1, **report(z=3)}])
    for other in (report(y=0.1), report(y=">0.1"), {"censored": {"z": "above"}}):
        refused(study.post("observe", {"trial": 1} | other), 409, "result-conflict", saying="PATCH")
    assert study.get("trials/1")["history"] == []

    versions, steps = set(), []
    for change in [
        {"censored": {"y": None}},
        {"censored": {"y": "above", "z": "below"}},
        {"outcomes": {"y": 0.1}},
        {"outcomes": {"z": None}},
    ]:
        steps.append(ok(study.correct(1, **change))["censored"])
        versions.add(study.get("progress")["results_version"])
    assert steps == [{}, {"y": "above", "z": "below"}, {"z": "below"}, {}]
    history = study.get("trials/1")["history"]
    assert [old["censored"] for old in history] == [{"y": "below"}, *steps[:-1]]
    assert len(versions) == 4


def test_a_senseless_bound_is_refused(new):
    study = new([real("x")], [LEAST, {"name": "z"}, {"name": "c", "formula": "2 * y"}])
    for extra, place in [
        ({"censored": {"y": "less"}}, "/censored/y"),
        ({"censored": {"z": "below"}}, "/censored/z"),
        ({"censored": {"c": "below"}}, "/censored/c"),
        ({"censored": {"typo": "below"}}, "/censored/typo"),
        ({"censored": {"y": "below"}, "gradients": {"y": {"x": 1}}}, "/gradients/y"),
    ]:
        refused(own(study, {"outcomes": {"y": 1}} | extra), 422, at=place)
    assert study.trials() == []


@pytest.mark.parametrize(
    ("goal", "results", "expected"),
    [
        (LEAST, [0.3, "<0.1", 0.2], [2]),
        (LEAST, [0.1, "<0.1"], [2]),
        (LEAST, ["<0.1", 0.07], [2]),
        (LEAST, [">0.05", 0.2], [2]),
        (LEAST | {"low": 0, "high": 1}, [">0.05"], []),
        (YIELD, [98, ">99", "<100"], [2]),
        (MOST, [1, ">1e308", "<1.7e308"], [2]),
        (LEAST | {"goal": "target", "target": 5}, ["<5", ">4.9", 9], [3]),
        (LEAST | {"goal": "target", "target": 0, "low": 0}, [0.5, "<0.1"], [2]),
    ],
)
def test_a_bound_can_be_best_only_on_the_good_side(new, goal, results, expected):
    study = new([real("x")], [goal])
    for result in results:
        tell(study, y=result)
        best(study)  # so that each result is merged into the table that the service keeps
    assert best(study) == expected


@pytest.mark.parametrize(
    ("constraint", "meeting", "missing"),
    [
        ("z <= 0.1", ["<0.1", "<0.05"], [">0.05", "<0.2"]),
        ("z < 0.1", ["<0.1"], [0.1]),
        ("z >= 99", [">99"], ["<99.5", ">98"]),
        ("1 <= z <= 100", [">5"], ["<5"]),
        ("z <= 1 or z >= 50", ["<1", ">50"], [">0.5", "<60"]),
        ("y / z >= 10", ["<0.1"], ["<0.2", ">0.01"]),
    ],
)
def test_a_bound_meets_a_constraint_if_all_that_it_allows_does(new, constraint, meeting, missing):
    study = new([real("x")], [MOST, {"name": "z", "low": 0, "high": 100}], constraints=[constraint])
    for z in meeting + missing:
        tell(study, y=1, z=z)
    assert study.get("progress")["feasible"] == [True] * len(meeting) + [False] * len(missing)


def test_what_is_computed_from_a_bound_is_a_bound(new):
    share = {"name": "share", "goal": "maximize", "formula": "a / (a + b)"}
    study = new([real("x")], [share, {"name": "a", "low": 0}, {"name": "b", "low": 0}])
    given = [(3, 1), (9, "<1"), (99, ">1"), (">4", "<1"), ("<99", "<1")]
    trials = [tell(study, a=a, b=b)["trials"][0] for a, b in given]
    shares = [(t["outcomes"].get("share"), t["censored"].get("share")) for t in trials]
    assert shares == [(0.75, None), (0.9, "above"), (0.99, "below"), (0.8, "above"), (None, None)]
    assert best(study) == [2]


def test_the_model_is_told_of_bounds(new):
    def predicted(censored):
        study = new([real("x")], [LEAST])
        for n in range(12):
            x = n / 11
            floor = "<4" if censored else 4
            ok(own(study, {"parameters": {"x": x}} | report(y=10 * x if x > 0.4 else floor)))
        return study.predict({"x": 0.05})[0]["y"]

    bounded, exact = predicted(True), predicted(False)
    assert bounded["mean"] < exact["mean"] - 0.5
    assert bounded["std"] > exact["std"]


def test_type_and_limits_can_be_changed_if_the_results_allow(new, http):
    def change(*outcomes):
        return http.patch(study.path, json={"outcomes": outcomes})

    study = new([real("x")], [MOST])
    for result in (1, 684, "<1"):
        tell(study, y=result)
    assert "trial 2 is kept" in ok(change(YIELD))["warnings"][0]
    assert best(study) == [1]
    refused(change(VERDICT), 422, at="/outcomes/0/type", saying=["trial 2", "not 684"])
    ok(study.correct(2, outcomes={"y": 0}))
    refused(change(VERDICT), 422, at="/outcomes/0/type", saying=["trial 3", "censored"])
    ok(change(MOST | {"name": "w", "renamed_from": "y"}))
    assert study.get("trials/3")["censored"] == {"w": "below"}
    ok(study.correct(3, outcomes={"w": 0}))
    ok(change(VERDICT | {"name": "w"}))
    tell(study, w=True)
    ok(change(MOST | {"name": "w"}))
    assert tell(study, w=2.5)["trials"][0]["outcomes"] == {"w": 2.5}
