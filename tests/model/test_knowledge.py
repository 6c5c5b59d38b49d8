"""What earlier studies, structures, stand-ins, costs and priors do to the search."""

import math
import random

import numpy as np
import pytest

from tests.support.lab import MAXIMISE, MINIMISE, choice, grid, means, real, reals, scattered

BEST = {"a": 0.8, "b": 0.15, "c": 0.7}
METHOD = choice("m", ["quick", "real"], fidelity={"target": "real"})
COST = "0.1 + 0.9 * (m == 'real')"


def gap(point):
    return math.hypot(*(point[name] - at for name, at in BEST.items() if name in point))


def response(point):
    return 100 * math.exp(-3 * gap(point) ** 2)


def source_of(new, function, names="abc", count=40, outcomes=MAXIMISE, seed=0):
    study = new(reals(names), outcomes)
    study.tell(scattered(names, count, seed), function)
    return study.name


def test_trust_tells_related_unrelated_and_opposite_sources_apart(new):
    draw = random.Random(0)
    related, noise, opposite = names = [
        source_of(new, lambda p: response(p) / 500 - 3, seed=1),
        source_of(new, lambda _: draw.random(), seed=2),
        source_of(new, lambda p: -response(p), seed=3),
    ]
    study = new(reals("abc"), MAXIMISE, learn_from=names)
    assert min(map(gap, study.run(response, 12))) < 0.1
    trust = {name: each["trust"] for name, each in study.get("insights")["sources"].items()}
    assert trust[related] > 0.7 > 0.3 > abs(trust[noise])
    assert trust[opposite] < -0.7


def test_an_opposite_source_is_turned_round(new):
    study = new(reals("abc"), MAXIMISE, learn_from=[source_of(new, lambda p: -response(p))])
    assert min(map(gap, study.run(response, 12))) < 0.15


def test_among_many_sources_the_related_one_is_found(new):
    def elsewhere(seed):
        at = scattered("abc", 1, seed + 100)[0].values()
        return source_of(new, lambda p: -math.dist(p.values(), at), count=20, seed=seed)

    names = [*map(elsewhere, range(11)), source_of(new, response)]
    study = new(reals("abc"), MAXIMISE, learn_from=names)
    study.tell(scattered("abc", 12, seed=50), response)
    assert gap(study.points()[0]) < 0.15


def test_a_source_whose_space_only_overlaps_helps_at_once(new):
    bonus, draw = {"p": 0, "q": 60, "r": 10, "s": 200}, random.Random(0)
    source = new([real("a", -1, 1), *reals("bx"), choice("k", "srq")], MAXIMISE)
    points = [p | {"a": 2 * p["a"] - 1, "k": draw.choice("srq")} for p in scattered("abx", 90)]
    source.tell(points, lambda p: response(p) + bonus[p["k"]] + 10 * p["x"])
    study = new([choice("k", "pqr"), *reals("bac")], MAXIMISE, learn_from=[source.name])
    (first,) = study.points()
    assert gap({name: first[name] for name in "ab"}) < 0.25
    assert first["k"] != "r"


def test_the_first_batch_heeds_the_sources_goals_limits_failures_and_context(new):
    def rig(p):
        return (
            None
            if p["a"] > 0.7
            else {"y": p["a"], "z": (p["b"] - p["c"]) ** 2, "g": p["d"] - p["a"]}
        )

    outcomes = [*MAXIMISE, {"name": "z", "goal": "minimize"}, {"name": "g"}]
    source = source_of(new, rig, "abcd", 80, outcomes)
    parameters = [*reals("abd"), real("c", context=True)]
    study = new(parameters, outcomes, constraints=["g <= -0.2"], learn_from=[source])
    points = study.points(4, context={"c": 0.2})
    assert all(point["a"] < 0.72 and point["d"] - point["a"] < -0.15 for point in points)
    assert np.median([abs(point["b"] - 0.2) for point in points]) < 0.2


def test_gradients_and_a_source_agree_on_the_slope(new):
    def wave(point):
        return math.sin(7 * point["a"])

    study = new(reals("a"), MAXIMISE, learn_from=[source_of(new, wave, "a")])
    study.observe(
        [
            {
                "parameters": p,
                "outcomes": {"y": wave(p)},
                "gradients": {"y": {"a": 7 * math.cos(7 * p["a"])}},
            }
            for p in grid("a", [0.1, 0.4, 0.9])
        ]
    )
    below, above = means(study, grid("a", [0.399, 0.401]))
    assert (above - below) / 0.002 == pytest.approx(7 * math.cos(2.8), rel=0.05)


def library():
    """Chains with end groups, and a response that favours long, fluorinated ones."""
    ends = ["O", "N", "F", "Cl", "C(=O)O", "C#N", "c1ccccc1", "C(F)(F)F", "S", "OC"]
    return {
        f"{first}{'C' * length}{last}": -((length - 7) ** 2) + 12 * (first + last).count("F")
        for first in ("O", "N", "F", "Cl", "Br")
        for length in range(1, 13)
        for last in ends
    }


def test_structures_find_the_best_of_a_library(new):
    truth = library()
    molecule = choice("k", truth, smiles={name: name for name in truth})
    found = new([molecule], MAXIMISE).run(lambda point: truth[point["k"]], 8, count=3)
    assert max(truth[point["k"]] for point in found) >= sorted(truth.values())[-3]


@pytest.mark.parametrize(("scale", "budget"), [(1, 9), (-1000, 14)])
def test_a_good_stand_in_is_used_whatever_its_scale(new, scale, budget):
    study = new([*reals("abc"), METHOD], MAXIMISE, cost=COST)
    while study.get()["spent_cost"] < budget:
        study.run(lambda p: response(p) * (scale if p["m"] == "quick" else 1), 1, count=2)
    assert gap(study.best()[0]["parameters"]) < 0.12


def test_a_stand_in_that_says_nothing_is_no_longer_bought(new):
    study, draw = new([*reals("abc"), METHOD], MAXIMISE, cost=COST), random.Random(0)
    points = study.run(lambda p: draw.random() if p["m"] == "quick" else response(p), 50)
    assert sum(point["m"] == "quick" for point in points[-15:]) <= 2


def test_a_stand_in_serves_context_goals_constraints_and_shared_settings_together(new):
    def rig(point):
        a, b, day = (point[name] for name in ("a", "b", "day"))
        offset = 3 * (point["m"] == "quick")
        return {"y": offset + (a - 0.8) ** 2 + (b - day) ** 2, "z": offset + (a - 0.2) ** 2 + b}

    goals = [{"name": name, "goal": "minimize"} for name in "yz"]
    parameters = [*reals("ab"), real("day", context=True), METHOD]
    study = new(parameters, goals, cost=COST, constraints=["a + b <= 1.1"])
    for _ in range(7):
        points = study.run(rig, 1, count=3, context={"day": 0.4}, shared=["a"])
        assert [(p["a"], p["day"]) for p in points] == [(points[0]["a"], 0.4)] * 3
        assert all(p["a"] + p["b"] <= 1.1 for p in points)
    chosen = [trial for trial in study.trials() if trial["source"] != "initial"]
    assert {(t["source"], t["parameters"]["m"]) for t in chosen} == {
        ("model", "quick"),
        ("model", "real"),
    }


def test_of_equally_good_points_the_cheap_ones_are_tried(new):
    def mean_time(**more):
        study = new(reals("abt"), MAXIMISE, **more)
        return np.mean([point["t"] for point in study.run(response, 14)[3:]])

    assert mean_time(cost="1.1 - t") > 0.75 > mean_time()


def test_a_right_prior_helps_and_a_wrong_one_is_outgrown(new):
    def closest(offset, rounds):
        parameters = [real(n, prior={"mean": offset(at), "std": 0.15}) for n, at in BEST.items()]
        return min(map(gap, new(parameters, MAXIMISE).run(response, rounds)))

    assert closest(lambda at: at + 0.1, 8) < 0.12
    assert closest(lambda at: 1 - round(at), 28) < 0.08


def test_all_four_compose(new):
    structures = {"methanol": "CO", "ethanol": "CCO", "hexane": "CCCCCC", "toluene": "Cc1ccccc1"}
    solvent = choice("k", structures, smiles=structures)

    def rig(point):
        return (
            gap(point) + (point["k"] in ("hexane", "toluene")) + 0.2 * (point.get("m") == "quick")
        )

    source = new([*reals("ab"), choice("k", ["methanol", "hexane"])], MINIMISE)
    source.tell([p | {"k": k} for p in scattered("ab", 12) for k in ("methanol", "hexane")], rig)
    parameters = [real("a", prior={"mean": 0.7, "std": 0.2}), real("b"), solvent, METHOD]
    study = new(parameters, learn_from=[source.name], cost=COST)
    study.run(rig, 10, count=2)
    assert rig(study.best()[0]["parameters"]) < 0.12
