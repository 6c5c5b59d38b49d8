"""Large batches, shared settings, candidate lists and descriptors."""

import math
import random

import numpy as np
import pytest

from tests.support.lab import choice, definition, distinct, ok, real, reals, refused, whole

MAXIMISE = [{"name": "y", "goal": "maximize"}]


def test_a_plate_after_mostly_zeros_favours_the_region_that_worked(new):
    def experiment(p):
        return max(0, 100 * (p["a"] - 0.6)) * (1 + p["b"] * p["c"])

    study = new([*reals("abc", step=0.01), choice("base", "pqrs")], MAXIMISE)
    first = study.run(experiment, 1, count=96)
    assert 55 <= sum(experiment(point) == 0 for point in first) <= 61
    second = study.points(96)
    assert distinct(first + second) == 192
    assert sum(experiment(point) > 0 for point in second) >= 80


def test_the_largest_batch_is_all_different(new):
    study = new(reals("abc"))
    study.run(lambda p: sum(p.values()), 1, count=10)
    assert distinct(study.points(384)) == 384


def test_shared_settings_are_one_value_chosen_by_the_model(new):
    study = new(
        [real("T", 20, 120), choice("gas", "pq"), *reals("ab")], constraints=["a * T <= 80"]
    )
    for _ in range(8):
        batch = study.run(
            lambda p: ((p["T"] - 90) / 50) ** 2 + p["a"] + p["b"], 1, count=4, shared=["T", "gas"]
        )
        assert len({(point["T"], point["gas"]) for point in batch}) == 1
        assert distinct(batch) == 4
        assert all(point["a"] * point["T"] <= 80 for point in batch)
    assert study.best()[0]["parameters"]["T"] == pytest.approx(90, abs=10)


def test_a_shared_value_is_one_with_room_for_the_batch(new):
    study = new([whole("T", 1, 3), whole("n", 1, 6)])
    study.tell([{"T": T, "n": n} for T in (1, 2) for n in range(1, 5)], lambda p: p["T"] - p["n"])
    assert [point["T"] for point in study.points(5, shared=["T"])] == [3] * 5


def test_candidates_are_the_only_points_under_any_context_and_constraint(new):
    candidates = [{"x": x / 7, "s": s} for x in range(7) for s in "pq" if (x, s) != (3, "p")]
    parameters = [real("x"), choice("s", "pqr"), real("room", context=True)]
    study = new(parameters, candidates=candidates + candidates[:2], constraints=["x + room <= 1.5"])
    assert study.get()["candidate_count"] == 13
    assert study.get("candidates")["candidates"][:13] == candidates
    points = study.run(lambda p: p["x"], 5, context={"room": 0.9, "s": "q"})
    assert sorted(point["x"] for point in points) == [x / 7 for x in range(5)]
    assert {"x": 3 / 7, "s": "p", "room": 0.9} not in study.points(10, context={"room": 0.9})
    refused(study.post("suggest", {"context": {"room": 0.9}}), 409, "space-exhausted")
    refused(study.post("suggest", {"context": {"room": 0, "s": "r"}}), 422, saying="no candidate")
    assert study.recommend(context={"room": 0.9})[0]["parameters"]["x"] == 0


def test_candidates_that_all_break_a_constraint_are_refused(http):
    body = definition([real("x")], candidates=[{"x": 1}], constraints=["x < 1"])
    refused(http.post("/studies", json=body), 422, "infeasible-constraints", "/constraints/0")


def test_a_library_of_a_hundred_thousand(new):
    rows = np.random.default_rng(0).random((100_000, 4)).round(4).tolist()
    study = new(reals("abcd"), candidates=[dict(zip("abcd", row, strict=True)) for row in rows])
    points = study.run(lambda p: math.dist(p.values(), [0.3] * 4), 6, count=12)
    assert {tuple(point.values()) for point in points} <= set(map(tuple, rows))
    assert distinct(points) == 72
    assert study.best()[0]["outcomes"]["y"] < 0.06


@pytest.mark.parametrize("copies", [1, 40])
def test_an_untried_value_is_predicted_from_its_descriptors(new, copies):
    noise = random.Random(0)
    size = {f"L{k}": noise.random() for k in range(20)}
    descriptors = {
        name: {f"d{j}": s * (j + 1) + noise.gauss(0, 0.002) for j in range(copies)} | {"same": 1}
        for name, s in size.items()
    }
    study = new([choice("ligand", size, descriptors=descriptors)])
    study.tell([{"ligand": name} for name in list(size)[:12]], lambda p: 10 * size[p["ligand"]])
    for name in list(size)[12:]:
        assert study.predict({"ligand": name})[0]["y"]["mean"] == pytest.approx(
            10 * size[name], abs=1.2
        )
    assert ok(study.post("recommend"))["points"][0]["parameters"]["ligand"] == min(
        size, key=size.get
    )


def test_a_shared_setting_is_varied_however_many_results_the_first_plate_gave(new):
    study = new([real("T", 20, 120), *reals("ab")])
    first, second = (study.run(lambda p: p["a"] * p["b"], 1, count=24, shared=["T"]) for _ in "12")
    assert abs(first[0]["T"] - second[0]["T"]) > 1
    assert [trial["source"] for trial in study.trials()[24:26]] == ["initial", "model"]


@pytest.mark.parametrize(
    ("parameters", "constraint"),
    [
        (reals("ab"), "a + b <= 1"),
        ([real("a"), real("b", step=0.1)], "a + b <= 1"),
        (reals("abcde", step=0.01), "a + b + c + d + e == 1"),
    ],
)
def test_a_shared_value_leaves_room_within_the_constraints(new, parameters, constraint):
    study = new(parameters, MAXIMISE, constraints=[constraint])
    study.run(lambda p: p["a"], 1, count=8)
    points = study.points(8, shared=["a"])
    assert (distinct(points), len({point["a"] for point in points})) == (8, 1)
    assert points[0]["a"] > (0.1 if "step" in parameters[1] else 0.8)
