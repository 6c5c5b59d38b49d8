import pytest

from tests.support.lab import choice, ok, real, reals, refused, switch
from tests.support.sheets import export, send


def enqueue(study, *points, key=None):
    return ok(study.post("trials", [{"parameters": point} for point in points], key), 201)["trials"]


def test_queued_points_and_replicates_come_first_and_once(new):
    study, control = new(reals("ab"), stop={"max_trials": 4}), {"a": 0.5, "b": 0.5}
    assert enqueue(study, control, control, key="k") == enqueue(study, control, control, key="k")
    first, second, third = study.suggest(worker="rig") + study.suggest(2)
    assert [(t["id"], t["source"], t["status"]) for t in (first, second)] == [
        (n, "queued", "pending") for n in (1, 2)
    ]
    assert first["parameters"] == second["parameters"] == control != third["parameters"]
    assert study.suggest(worker="rig", resume=True) == [first]
    enqueue(study, control, control)
    assert study.points(2) == [control]
    refused(study.post("suggest"), 409, "budget-spent")


def test_a_queued_point_waits_for_a_call_that_it_suits(new):
    study = new([real("x"), choice("lot", "AB", context=True)])
    enqueue(study, {"x": 0.1, "lot": "B"}, {"x": 0.2}, {"x": 0.9})
    assert study.points(context={"lot": "A"}, constraints=["x > 0.5"]) == [{"x": 0.9, "lot": "A"}]
    assert study.suggest(context={"lot": "B", "x": 0.3})[0]["id"] == 4
    refused(study.post("observe", {"trial": 2, "outcomes": {"y": 1}}), 422, at="/parameters/lot")
    assert study.points(2, context={"lot": "B"}) == [{"x": 0.1, "lot": "B"}, {"x": 0.2, "lot": "B"}]


def test_a_queued_point_sets_the_shared_values(new):
    study = new(reals("ab"))
    enqueue(study, {"a": 0.1, "b": 0}, {"a": 0.2, "b": 0}, {"a": 0.1, "b": 1})
    trials = study.suggest(4, shared=["a"])
    assert [(t["id"], t["parameters"]["a"]) for t in trials] == [(n, 0.1) for n in (1, 3, 4, 5)]


def test_no_invalid_point_enters_or_leaves_the_queue(new, http):
    study = new(reals("ab", step=0.1), constraints=["a + b <= 0.3"])
    refused(study.post("trials", {"parameters": {"a": 0.15, "b": 0}}), 422, at="/parameters/a")
    refused(
        study.post("trials", [{"parameters": {"a": 0.2, "b": 0.2}}]),
        422,
        at="/0/parameters",
        saying="a + b",
    )
    enqueue(study, {"a": 0.1, "b": 0.2}, {"a": 0.3, "b": 0}, {"a": 0, "b": 0})
    ok(http.patch(study.path, json={"constraints": ["b <= 0.1"]}))
    ok(study.correct(2, parameters={"a": 7}))
    study.observe({"trial": 3, "status": "abandoned"})
    assert study.suggest()[0]["id"] == 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"parameters": [real("x", 0, 0.5), choice("c", "AB")]}, "0.0 to 0.5"),
        ({"parameters": [real("x", step=0.5), choice("c", "AB")]}, "in steps of 0.5"),
        ({"parameters": [real("x"), choice("c", "A")]}, "c not in"),
        ({"constraints": ["x <= 0.5", "y <= 0"]}, "x <= 0.5"),
    ],
)
def test_a_change_names_the_waiting_trials_that_it_makes_invalid(new, http, change, cause):
    study, odd = new([real("x"), choice("c", "AB")]), {"x": 0.7, "c": "B"}
    enqueue(study, odd, odd, {"x": 0.5, "c": "A"})
    study.suggest()
    queued, pending = ok(http.patch(study.path, json=change))["warnings"]
    assert queued.startswith("trial 2 is queued, but will not be suggested")
    assert pending.startswith("pending trial 1")
    assert cause in queued
    assert cause in pending
    answer = ok(study.post("suggest", {"count": 2}))
    assert [trial["id"] for trial in answer["trials"]] == [3, 4]
    assert answer["warnings"] == study.get()["warnings"] == [queued]
    undone = {"parameters": study.definition["parameters"], "constraints": []}
    assert ok(http.patch(study.path, json=undone))["warnings"] == []
    assert study.suggest()[0]["id"] == 2


def test_a_point_stranded_by_a_correction_or_an_import_is_named_until_it_is_abandoned(new):
    parameters = [real("x"), real("rh", 1, 2, context=True)]
    study, fresh = (new(parameters, constraints=["x <= rh - 0.5"]) for _ in range(2))
    enqueue(study, {"x": 0.9}, {"x": 0.2, "rh": 1})
    assert study.get()["warnings"] == []
    ok(study.correct(2, parameters={"x": 0.9}))
    (in_study,), (in_file,) = study.get()["warnings"], ok(send(fresh, export(study)))["warnings"]
    assert "x <= rh - 0.5" in in_study
    assert in_file == in_study.replace("trial 2", "row 3")
    study.observe({"trial": 2, "status": "abandoned"})
    assert study.get()["warnings"] == []


def test_open_context_takes_the_previous_value_once_it_can_be_set(new, http):
    study = new([real("x"), real("rh", context=True)], candidates=[{"x": 0}, {"x": 1}])
    enqueue(study, {"x": 1})
    change = {"parameters": reals(["x", "rh"])}
    refused(http.patch(study.path, json=change), 422, at="/parameters/1/previous_value")
    ok(http.patch(study.path, json={"parameters": [real("x"), real("rh", previous_value=0.4)]}))
    assert study.points(2) == [{"x": 1, "rh": 0.4}, {"x": 0, "rh": 0.4}]


def test_a_replicate_can_be_queued_in_an_exhausted_space(new):
    study = new([switch("on")])
    study.suggest(2)
    enqueue(study, {"on": True})
    answer = ok(study.post("suggest", {"count": 2}))
    assert [trial["id"] for trial in answer["trials"]] == [3]
    assert "only queued" in answer["warnings"][0]
