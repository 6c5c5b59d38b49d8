"""Whatever was accepted can be read, exported, imported and backed up."""

import pytest

from app.domain.values import MAX_METADATA_CHARACTERS, MAX_METADATA_DEPTH
from tests.support.lab import ok, real, refused
from tests.support.programs import eventually

RESULT = {"parameters": {"x": 0}, "outcomes": {"y": 1}}


def nested(depth, wrap):
    inner = 1
    for _ in range(depth - 1):
        inner = wrap(inner)
    return {"deep": inner}


@pytest.mark.parametrize("wrap", [lambda inner: [inner], lambda inner: {"k": inner}])
def test_the_deepest_metadata_outlives_a_correction_and_an_export(new, http, wrap):
    study, twin = new([real("x")]), new([real("x")])
    too_deep = {"metadata": nested(MAX_METADATA_DEPTH + 1, wrap)}
    study.observe(RESULT | {"metadata": (deepest := nested(MAX_METADATA_DEPTH, wrap))})
    for answer in (
        study.post("observe", RESULT | too_deep),
        study.post("trials", {"parameters": {"x": 0}} | too_deep),
        study.correct(1, **too_deep),
    ):
        refused(answer, 422, at="/metadata", saying="nested")
    ok(study.correct(1, outcomes={"y": 2}))
    ok(http.post(f"{twin.path}/import", content=http.get(f"{study.path}/trials.csv").content))
    for (trial,) in (study.best(), twin.trials()):
        assert trial["metadata"] == trial["history"][0]["metadata"] == deepest


def test_merged_metadata_keeps_to_the_limit(new):
    study, half = new([real("x")]), "m" * (MAX_METADATA_CHARACTERS // 2)
    before = study.observe(RESULT | {"metadata": {"a": half}})["trials"]
    more = {"metadata": {"b": half}}
    for answer in (study.post("observe", {"trial": 1} | more), study.correct(1, **more)):
        refused(answer, 422, at="/metadata", saying="with what trial 1 holds")
    assert study.trials() == before
    assert ok(study.correct(1, metadata={"a": None, "b": half}))["metadata"]["b"] == half


def test_a_first_result_by_correction_completes_a_trial_that_was_given_up(new):
    study = new([real("x")], expire_after=0.01)
    study.suggest()
    eventually(lambda: study.trials(status="abandoned"))
    assert ok(study.correct(1, metadata={"vial": "B4"}))["status"] == "abandoned"
    assert ok(study.correct(1, outcomes={"y": 1}))["status"] == "completed"
    assert study.best()[0]["id"] == 1

    ok(study.correct(1, status="abandoned"))
    aside = ok(study.correct(1, outcomes={"y": 2}))
    assert (aside["status"], study.best()) == ("abandoned", [])
    assert "stays abandoned" in aside["warnings"][0]
