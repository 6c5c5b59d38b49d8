"""What the search achieves under the limits of a rig, and where they meet other features."""

import numpy as np
import pytest

from benchmarks.hazards import LIMIT, Hazard
from tests.http.test_rig import HOT, SAFE, STARTS, exothermic, moves
from tests.support.inline import Inline, inline_service
from tests.support.lab import (
    MAXIMISE,
    Campaign,
    choice,
    grid,
    ok,
    ordinal,
    real,
    reals,
    refused,
    switch,
)


def test_a_safe_search_gets_most_of_the_gain_and_hardly_touches_the_limit(new):
    problem = Hazard("arrhenius", seed=7)
    study = new(reals(problem.names), HOT, safe=SAFE)
    study.tell(problem.first_points, problem.experiment)
    points = study.run(problem.experiment, 20) + study.run(problem.experiment, 8, count=4)
    runs, broken, highest, reached = problem.score(points)
    assert broken <= 0.02 * runs
    assert highest < LIMIT + 2
    assert reached > 0.9
    assert problem.score([study.recommend()[0]["parameters"]])[1] == 0


@pytest.mark.parametrize("algorithm", [{"type": "sobol"}, {"initial": {"count": 20}}])
def test_points_without_a_model_are_safe_too(new, algorithm):
    study = new(reals("ab"), HOT, safe=SAFE, algorithm=algorithm)
    study.tell(STARTS, exothermic)
    peaks = [exothermic(point)["peak"] for point in study.run(exothermic, 4, count=4)]
    assert 50 < max(peaks) <= 80


def test_a_fallback_is_safe_or_refused(tmp_path):
    broken = {False}

    def fail(job):
        if getattr(job, "fallback", None) in broken:
            raise FloatingPointError

    with inline_service(tmp_path, compute=Inline(fail)) as http:
        study = Campaign(http, reals("ab"), HOT, safe=SAFE)
        study.tell(STARTS, exothermic)
        trials = ok(study.post("suggest", {"count": 12}))["trials"]
        assert [trial["source"] for trial in trials] == ["fallback"] * 12
        assert all(exothermic(trial["parameters"])["peak"] <= 80 for trial in trials)
        broken.add(True)
        refused(study.post("suggest"), 409, "no-safe-point")


def test_a_safe_search_keeps_to_candidates_formulas_and_a_fidelity(new):
    outcomes = [*HOT, {"name": "rise", "formula": "peak - 20"}]
    listed = grid("ab", [n / 40 for n in range(41)])
    study = new(
        [*reals("ab"), choice("scale", ["small", "full"], fidelity={"target": "full"})],
        outcomes,
        safe={"constraints": ["0 <= rise <= 60 or a > 2"]},
        candidates=listed,
        cost="1 + 9 * (scale == 'full')",
    )
    study.tell([p | {"scale": s} for p in STARTS for s in ("small", "full")], exothermic)
    for point in study.run(exothermic, 5, count=2):
        assert exothermic(point)["peak"] <= 80
        assert {"a": point["a"], "b": point["b"]} in listed


@pytest.mark.parametrize(
    "scale",
    [
        choice("scale", [1, 5]),
        choice("scale", [1, 5], fidelity={"target": 5}),
        ordinal("scale", [1, 5], fidelity={"target": 5}),
    ],
)
def test_what_is_safe_in_a_vial_is_not_taken_for_safe_in_the_plant(new, scale):
    def reaction(point):
        return {"y": point["feed"], "peak": 25 + point["scale"] * 1.5 ** point["feed"]}

    study = new([real("feed", 0, 10), scale], HOT, safe=SAFE, cost="scale")
    study.tell([*({"feed": n, "scale": 1} for n in range(1, 9)), {"feed": 1, "scale": 5}], reaction)
    assert all(point["feed"] <= 2.2 for point in study.points(3, context={"scale": 5}))


def test_values_that_were_safe_apart_are_not_taken_for_safe_together(new):
    study = new([real("x"), choice("a", "pq"), choice("b", "rs")], HOT, safe=SAFE)
    points = [{"x": 0.5, "a": a, "b": b} for a, b in ("pr", "qr", "ps")]
    study.tell(points, lambda _: {"y": 1, "peak": 30})
    assert ("q", "s") not in [(point["a"], point["b"]) for point in study.points(9)]
    refused(study.post("suggest", {"context": {"a": "q", "b": "s"}}), 409, "no-safe-point")


def test_a_safe_search_uses_the_whole_of_a_limited_move(new):
    def reaction(point):
        return {"y": point["x"], "peak": 25 + 5 * 1.5 ** point["x"]}

    study = new([real("x", 0, 10, max_move=0.7)], HOT, safe=SAFE)
    study.tell([{"x": 1}], reaction)
    assert 5.5 < max(point["x"] for point in study.run(reaction, 12)) < 5.95


def test_a_wide_gap_between_levels_is_no_step(new):
    def reaction(point):
        return {"y": point["x"], "peak": 25 + 1.6 ** point["x"]}

    study = new([ordinal("x", [1, 2, 3, 4, 10])], HOT, safe=SAFE)
    study.tell(grid("x", [1, 2, 3]), reaction)
    assert study.run(reaction, 1) == [{"x": 4}]
    refused(study.post("suggest"), 409, "no-safe-point", saying="finer steps")


@pytest.mark.parametrize("room", [20, 293])
def test_context_without_bounds_may_jitter_but_not_jump(new, room):
    study = new([*reals("ab"), real("room", None, None, context=True)], HOT, safe=SAFE)
    study.tell([point | {"room": room} for point in STARTS], exothermic)
    jump = study.post("suggest", {"context": {"room": room + 15}})
    refused(jump, 409, "no-safe-point", saying="a low and a high")
    for jitter in (0.1, -0.1, 0):
        assert study.run(exothermic, 1, context={"room": room + jitter})


def test_a_branch_is_not_entered_without_a_safe_result_in_it(new):
    def reaction(point):
        return {"y": point["feed"] + (point["boost"] or 0), "peak": 30 + 25 * (point["boost"] or 0)}

    study = new([real("feed", 0, 10), real("boost", 0, 5, active_if="feed > 4")], HOT, safe=SAFE)
    study.tell([{"feed": feed, "boost": None} for feed in (2, 3, 3.9)], reaction)
    assert {point["boost"] for point in study.run(reaction, 3)} == {None}
    study.tell([{"feed": 4.5, "boost": 0.1}], reaction)
    assert 0.5 < max(point["boost"] or 0 for point in study.run(reaction, 6)) <= 2


def test_a_safe_search_on_a_log_scale_takes_small_factors(new):
    def reaction(point):
        return {"y": point["feed"], "peak": 25 + 5 * 1.5 ** point["feed"]}

    study = new([real("feed", 0.001, 100, log=True)], HOT, safe=SAFE)
    study.tell([{"feed": 1}], reaction)
    assert 65 < max(reaction(point)["peak"] for point in study.run(reaction, 14)) <= 81


@pytest.mark.parametrize("algorithm", [{}, {"type": "sobol"}])
def test_small_moves_get_across_the_space(new, algorithm):
    def two_hills(point):
        x = np.array(list(point.values()))
        return np.exp(-np.sum((x - 0.1) ** 2) / 0.03) + 2 * np.exp(-np.sum((x - 0.8) ** 2) / 0.06)

    study = new(reals("ab", max_move=0.08), MAXIMISE, algorithm=algorithm)
    study.tell([{"a": 0.1, "b": 0.1}], two_hills)
    points = study.run(two_hills, 40)
    assert max(moves(points, "a") + moves(points, "b")) <= 0.08
    assert max(map(two_hills, points)) > (1.9 if not algorithm else 1)


@pytest.mark.parametrize(
    "outcomes",
    [
        MAXIMISE,
        [{"name": "y", "goal": "target", "target": 1.3}],
        [{"name": "y"}, {"name": "net", "formula": "y - x / 10", "goal": "maximize"}],
    ],
)
def test_under_input_noise_a_plateau_beats_a_higher_spike(new, outcomes):
    def height(point):
        x = point["x"]
        return np.exp(-(((x - 0.3) / 0.2) ** 4)) + 1.3 * np.exp(-(((x - 0.8) / 0.04) ** 2))

    for more, best, within in (({}, 0.8, 0.02), ({"input_noise": 0.05}, 0.3, 0.1)):
        study = new([real("x", **more)], outcomes)
        study.tell(grid("x", np.linspace(0.01, 0.99, 40).tolist()), height)
        found = [study.recommend()[0]["parameters"], *study.points(explore=0)]
        assert [point["x"] for point in found] == pytest.approx([best] * 2, abs=within)


def test_a_mixture_with_an_optional_part_learns_from_a_study_without_it(new):
    def strength(point):
        return -((point["a"] - 0.2) ** 2) + (point.get("c") or 0) / 10

    earlier = new([*reals("ab"), real("room", None, None, context=True)], MAXIMISE)
    earlier.tell([{"a": n / 9, "b": 1 - n / 9, "room": 20 + n % 3} for n in range(10)], strength)
    parameters = [*reals("ab"), switch("filled"), real("c", 0.1, 0.5, active_if="filled")]
    study = new(parameters, MAXIMISE, constraints=["a + b + c == 1"], learn_from=[earlier.name])
    points = study.run(strength, 4, count=3)
    assert {point["filled"] for point in points} == {True, False}
    for point in points:
        assert point["a"] + point["b"] + (point["c"] or 0) == pytest.approx(1, abs=1e-9)
    later = new([*reals("abc"), choice("k", "pq")], MAXIMISE, learn_from=[study.name])
    assert later.points()[0]["a"] == pytest.approx(0.2, abs=0.2)
