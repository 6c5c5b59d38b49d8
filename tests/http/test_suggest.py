import math
from decimal import Decimal

import pytest

from tests.http.test_studies import EVERY_KIND
from tests.support.lab import choice, distinct, ok, real, reals, refused, switch, whole


def bowl(point):
    return sum((value - 0.3) ** 2 for value in point.values())


def test_every_kind_of_parameter_is_in_bounds_on_its_grid_and_of_its_type(new):
    study = new(EVERY_KIND)
    points = study.run(
        lambda p: p["temperature"] * p["loading"], 5, count=3, context={"humidity": 41}
    )
    for point in points:
        assert list(point) == [parameter["name"] for parameter in EVERY_KIND]
        assert 30 <= point["temperature"] <= 110
        assert Decimal(str(point["temperature"])) % Decimal("0.5") == 0
        assert 0.001 <= point["loading"] <= 0.1
        assert repr(point["cycles"]) in "12345678"
        assert repr(point["molarity"]) in ("0.05", "0.1", "1")
        assert point["ligand"] in ("XPhos", "SPhos")
        assert isinstance(point["stirred"], bool)
        assert repr(point["humidity"]) == "41"
    trials = study.trials()
    assert [trial["source"] for trial in trials] == ["initial"] * 3 + ["model"] * 12
    assert trials[-1]["predicted"]["y"]["std"] > 0


def test_a_noise_free_discrete_bowl_is_never_repeated(new):
    study = new([whole("a", 0, 9), whole("b", 0, 9), choice("c", "pq")])
    points = study.run(lambda p: (p["a"] - 3) ** 2 + (p["b"] - 6) ** 2 + (p["c"] == "p"), 40)
    assert distinct(points) == 40
    assert study.best()[0]["outcomes"] == {"y": 0}


def test_an_optimum_in_a_corner_is_not_repeated(new):
    assert distinct(new(reals("ab")).run(lambda p: p["a"] + p["b"], 20)) == 20


def test_a_finite_space_runs_short_and_then_out(new):
    study = new([whole("a", 0, 1), whole("b", 0, 1)])
    points = study.run(lambda p: p["a"] + p["b"], 3)
    short = ok(study.post("suggest", {"count": 3}))
    assert distinct([*points, *(trial["parameters"] for trial in short["trials"])]) == 4
    assert "only 1 of 3" in short["warnings"][0]
    refused(study.post("suggest"), 409, "space-exhausted")
    assert len(study.best()) == 1


def test_pending_points_are_taken_and_abandoned_ones_are_free_again(new):
    study = new([switch("on")])
    first, second = study.points() + study.points()
    assert {first["on"], second["on"]} == {True, False}
    refused(study.post("suggest"), 409, "space-exhausted")
    study.observe({"trial": 2, "status": "abandoned"})
    assert study.points() == [second]


def test_the_last_points_of_a_grid_too_large_to_list_are_found(new):
    study = new([whole("a", 1, 80), whole("b", 1, 80)])
    grid = [{"a": a, "b": b} for a in range(1, 81) for b in range(1, 81)]
    left = [grid.pop(4321), grid.pop(17)]
    study.tell(grid, lambda p: p["a"] + p["b"])
    assert sorted(study.points(3), key=str) == sorted(left, key=str)


def test_each_context_has_a_space_of_its_own(new):
    study = new([switch("on"), choice("lot", "AB", context=True)])
    assert len(study.suggest(2, context={"lot": "A"})) == 2
    refused(study.post("suggest", {"context": {"lot": "A"}}), 409, saying="context")
    assert study.points(context={"lot": "B", "on": True}) == [{"on": True, "lot": "B"}]


def test_a_huge_discrete_space_is_searched(new):
    study = new(
        [*(whole(f"n{i}", 0, 10**12) for i in range(4)), *(choice(c, "abcdefgh") for c in "pqrs")]
    )
    points = study.run(lambda p: abs(p["n0"] - 3 * 10**11), 20)
    assert min(abs(point["n0"] - 3 * 10**11) for point in points) < 2 * 10**10


def test_steps_are_the_decimals_they_look_like(new):
    points = new([real("x", step=0.1)]).points(11)
    assert sorted(point["x"] for point in points) == [tenths / 10 for tenths in range(11)]


def test_end_levels_get_their_share_and_logs_spread_by_decade(new):
    points = new([whole("n", 1, 4), real("rate", 1e-4, 1, log=True), choice("c", "abc")]).points(
        129
    )
    for level in range(1, 5):
        assert sum(point["n"] == level for point in points) in (32, 33)
        assert sum(math.floor(-math.log10(p["rate"])) == level - 1 for p in points) in (32, 33)
    assert {point["c"] for point in points[:3]} == set("abc")


@pytest.mark.parametrize(
    ("request_body", "pointer", "words"),
    [
        ({}, "/context/room", "needed"),
        ({"context": {"room": "hot"}}, "/context/room", "number"),
        ({"context": {"room": 1, "X": 1}}, "/context/X", 'mean "x"'),
        ({"context": {"room": 1, "x": 2}}, "/context/x", "0.0 to 1.0"),
        ({"context": {"room": 1, "x": 0.25}}, "/context/x", "steps of 0.1"),
        ({"context": {"room": 1}, "shared": ["z"]}, "/shared/0", "not a parameter"),
        ({"count": 385}, "/count", "384"),
        ({"resume": True}, "", "worker"),
    ],
)
def test_a_bad_request_issues_nothing(new, request_body, pointer, words):
    study = new([real("x", step=0.1), real("room", context=True)])
    refused(study.post("suggest", request_body), 422, at=pointer, saying=words)
    assert study.trials() == []


def test_suggestions_follow_the_context_even_out_of_its_bounds(new):
    study = new([real("x"), real("room", context=True)])
    for step in range(20):
        study.run(lambda p: (p["x"] - p["room"]) ** 2, 1, context={"room": step * 0.618 % 1})
    for room in (0.2, 0.8):
        assert study.points(context={"room": room})[0]["x"] == pytest.approx(room, abs=0.15)
        assert study.recommend(context={"room": room})[0]["parameters"]["x"] == pytest.approx(
            room, abs=0.05
        )
    for room in (-0.1, 1e300):
        assert study.points(context={"room": room})[0]["room"] == room


def test_overlapping_calls_keep_clear_of_pending_points(new):
    study = new(reals("ab"))
    study.run(bowl, 6)
    points = [tuple(study.points()[0].values()) for _ in range(4)]
    assert min(math.dist(p, q) for p in points for q in points if p is not q) > 0.02


def test_a_rebooted_worker_gets_its_trials_back_and_a_late_result_is_kept(new):
    study = new([real("x")])
    lost = study.suggest(2, worker="rig")
    assert study.suggest(worker="rig", resume=True) == lost
    assert study.suggest(worker="other", resume=True)[0]["id"] == 3
    study.observe([{"trial": trial["id"], "status": "abandoned"} for trial in lost])
    assert study.suggest(worker="rig", resume=True)[0]["id"] == 4
    study.observe({"trial": 1, "outcomes": {"y": 5}})
    assert [(trial["id"], trial["status"]) for trial in study.best()] == [(1, "completed")]


def test_the_budget_counts_issued_trials_that_were_not_abandoned(new):
    study = new([real("x")], stop={"max_trials": 3})
    study.tell([{"x": 0.1}], bowl)
    study.suggest(2, worker="rig")
    last = ok(study.post("suggest", {"count": 5}))
    assert len(last["trials"]) == 1
    assert "max_trials" in last["warnings"][0]
    refused(study.post("suggest"), 409, "budget-spent")
    assert len(study.suggest(worker="rig", resume=True)) == 2
    study.observe({"trial": 2, "status": "abandoned"})
    assert len(study.suggest(5)) == 1


def test_stopping_is_advised_after_a_run_without_progress_and_not_after_one_tie(new):
    study = new([real("x")], stop={"patience": 4})
    study.tell([{"x": x / 5} for x in range(6)], lambda p: p["x"])
    study.run(lambda _: 0, 3)
    assert study.get()["convergence"] is None
    study.run(lambda _: 0, 1)
    assert ok(study.post("suggest"))["stop"]["reason"] == "converged"
    study.run(lambda _: -1, 1)
    assert study.get()["convergence"] is None


def test_reading_and_refusals_never_change_a_suggestion(new):
    quiet, busy = new(reals("ab")), new(reals("ab"))
    for _ in range(9):
        assert quiet.run(bowl, 1) == busy.run(bowl, 1)
        busy.predict({"a": 0, "b": 0})
        busy.recommend()
        refused(busy.post("suggest", {"constraints": ["a > 2"]}), 422)
    assert new(reals("ab"), seed=2).points(2) != [t["parameters"] for t in quiet.trials()[:2]]


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e12, 0), (1, 1e4)])
def test_the_units_of_an_outcome_do_not_matter(new, scale, shift):
    plain, other = new(reals("ab")), new(reals("ab"))
    assert plain.run(bowl, 3) == other.run(lambda p: bowl(p) * scale + shift, 3)
    assert other.points()[0] == pytest.approx(plain.points()[0], abs=1e-3)
