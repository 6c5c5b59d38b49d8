"""What is handed out, or named the best, is valid now."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import choice, ok, ordinal, real, reals, refused, whole

HUMID = [real("T", 20, 120), real("humidity", 0, 100, context=True)]
RESUME = {"worker": "rig", "resume": True}


def change(study, **fields):
    return ok(study.http.patch(study.path, json=fields))


def counts(study):
    """Whether the only trial is the best, on which every route must agree."""
    best, progress = study.best(), study.get("progress")
    assert (progress["feasible"], progress["best"]) == ([bool(best)], [t["id"] for t in best])
    return bool(best)


@pytest.mark.parametrize(
    ("parameter", "limit", "inside", "outside"),
    [
        (ordinal("x", [0.001, 0.01, 1, 100]), "x <= 0.01", 0.01, 1),
        (ordinal("x", [1, 99.9, 100]), "x <= 99.9", 99.9, 100),
        (ordinal("x", [1, 100]), "x > 0", 100, 100.5),
        (whole("x", 0, 1000), "x >= 0", 1000, 1001),
        (real("x", 0, 1000), "x <= 5", 5.05, 14),
        (real("x", 0, 1000), "x >= 5", 4.95, 0),
        (real("x", 0, 1000), "abs(x - 500) <= 5", 505.1, 513),
        (real("x", 0, 1000), "x == 0 or x >= 50", 49.5, 9),
        (real("x", 0, 1000), "x != 1", -0.5, -9),
        (real("x", 1, 1000), "x != 2", 0.99, 0.1),
        (real("x", 0, 100, step=0.5), "x <= 50", 50.2, 50.5),
        (real("x", 1e-30, 1, log=True), "x <= 1e-4", 1.02e-4, 1.5e-4),
    ],
)
def test_slack_is_what_an_instrument_misses_by(new, parameter, limit, inside, outside):
    for x in (inside, outside):
        study = new([parameter], constraints=[limit])
        study.tell([{"x": x}], lambda _: 1)
        assert counts(study) == (x == inside)


@pytest.mark.parametrize("x", [1, 2, 2.01, 3])
def test_a_result_at_a_removed_level_counts_again_when_the_level_is_back(new, x):
    study = new([ordinal("x", [1, 2, 3, 300])])
    study.tell([{"x": x}], lambda _: 1)
    left = [level for level in (1, 2, 3, 300) if level != round(x)]
    change(study, parameters=[ordinal("x", left)])
    assert not counts(study)
    change(study, parameters=[ordinal("z", left, renamed_from="x")])
    assert not counts(study)
    change(study, parameters=[ordinal("z", [1, 2, 3])])
    assert counts(study)


@pytest.mark.parametrize(("run", "valid"), [(111.5, True), (120, False), (500, False)])
def test_a_valid_suggestion_excuses_only_a_near_miss(new, run, valid):
    observed, corrected = new([real("T", 30, 110)]), new([real("T", 30, 110)])
    for study in (observed, corrected):
        study.suggest(context={"T": 110})
    report = {"parameters": {"T": run}, "outcomes": {"y": 1}}
    answers = observed.observe({"trial": 1, **report}), ok(corrected.correct(1, **report))
    assert [str(run) in str(answer.get("warnings")) for answer in answers] == [not valid] * 2
    assert [counts(observed), counts(corrected)] == [valid, valid]
    assert "warnings" not in ok(corrected.correct(1, parameters={"T": 100}))


@pytest.mark.parametrize(("reading", "valid"), [(0.0004, True), (0.02, False)])
def test_an_ingredient_that_was_left_out_may_read_a_little(new, reading, valid):
    study = new(reals("ab"), constraints=["nonzero(a, b) <= 1"])
    study.suggest(context={"a": 0, "b": 0.5})
    study.observe({"trial": 1, "parameters": {"a": reading}, "outcomes": {"y": 1}})
    assert counts(study) == valid


@pytest.mark.parametrize(
    ("amendment", "call", "cause"),
    [
        ({"parameters": [real("T", 20, 50), HUMID[1]]}, {}, "20.0 to 50.0"),
        ({"parameters": [real("T", 21, 49, step=4), HUMID[1]]}, {}, "steps of 4"),
        ({"constraints": ["T <= 50"]}, {}, "T <= 50"),
        ({}, {"constraints": ["T <= 50"]}, "T <= 50"),
        ({}, {"context": {"humidity": 40, "T": 50}}, '"T" = 70'),
        ({}, {"context": {"humidity": 90}}, '"humidity" = 40'),
    ],
)
def test_a_trial_that_is_invalid_now_is_not_resumed(new, amendment, call, cause):
    study = new(HUMID, constraints=["T + humidity <= 140"], stop={"max_trials": 1})
    study.suggest(context={"humidity": 40, "T": 70}, worker="rig")
    change(study, **amendment)
    call = {"context": {"humidity": 40}} | RESUME | call
    answer = ok(study.post("suggest", call))
    (trial,) = answer["trials"]
    assert trial["parameters"]["T"] <= 50
    assert trial["parameters"].items() >= call["context"].items()
    assert "trial 1 is abandoned" in answer["warnings"][0]
    assert cause in answer["warnings"][0]
    assert study.suggest(**call) == [trial]
    (late,) = study.observe({"trial": 1, "outcomes": {"y": 1}})["trials"]
    assert (late["status"], late["parameters"]) == ("completed", {"T": 70, "humidity": 40})


def test_a_result_that_breaks_many_limits_gets_a_few_warnings(new):
    study = new([real("x")], constraints=[f"x <= 0.{n}" for n in range(50, 99)])
    answer = study.tell([{"x": 1}, {"x": 0.515}], lambda _: 1)
    assert [warning[:7] for warning in answer["warnings"]] == ["trial 1"] * 5 + ["trial 2"]


def test_a_resume_that_is_refused_abandons_nothing(new):
    study = new([real("x")])
    issued = study.suggest(worker="rig")
    refused(study.post("suggest", RESUME | {"constraints": ["x > 2"]}), 422)
    assert study.trials() == issued


def test_exactly_the_trials_that_still_hold_are_resumed(new):
    parameters = [*reals("ab"), real("c", step=0.1), choice("k", "PQ")]

    @settings(max_examples=6)
    @given(st.integers(0, 99), st.floats(0.2, 0.9), st.booleans())
    def check(seed, limit, retire):
        study = new(parameters, constraints=["a + b + c == 1 or a == 0"], seed=seed)
        issued = study.suggest(6, worker="rig")
        assert study.suggest(**RESUME) == issued
        change(study, parameters=[*parameters[:3], choice("k", "P" if retire else "PQ")])

        def holds(trial):
            point = trial["parameters"]
            return point["b"] <= limit and not (retire and point["k"] == "Q")

        resumed = study.suggest(constraints=[f"b <= {limit}"], **RESUME)
        assert all(map(holds, resumed))
        assert [t for t in resumed if t["id"] <= 6] == list(filter(holds, issued))
        assert study.trials(status="pending") == resumed

    check()


def test_a_repeated_suggest_hands_out_nothing_that_was_ruled_out_since(new):
    study = new([real("x", 0, 10)])
    first = ok(study.post("suggest", key="k"))
    change(study, constraints=["x <= 6"])
    assert ok(study.post("suggest", key="k")) == first
    change(study, constraints=["x <= 2"])
    refused(study.post("suggest", key="k"), 409, "suggestion-outdated", saying="x <= 2")
