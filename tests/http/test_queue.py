from tests.support.lab import choice, ok, real, reals, refused, switch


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


def test_a_replicate_can_be_queued_in_an_exhausted_space(new):
    study = new([switch("on")])
    study.suggest(2)
    enqueue(study, {"on": True})
    answer = ok(study.post("suggest", {"count": 2}))
    assert [trial["id"] for trial in answer["trials"]] == [3]
    assert "only queued" in answer["warnings"][0]
