"""Constraints that are known before the experiment."""

import math
from fractions import Fraction
from itertools import combinations

import pytest

from tests.support.lab import (
    choice,
    definition,
    distinct,
    ok,
    ordinal,
    real,
    reals,
    refused,
    switch,
    whole,
)


def exact(point):
    return {name: Fraction(str(value)) for name, value in point.items()}


def total(point):
    return sum(point.values())


def test_initial_model_and_recommended_points_keep_a_sum(new):
    study = new(reals("abcd"), constraints=["a + b + c + d <= 1"])
    points = [*study.run(lambda p: -total(p), 12), study.recommend()[0]["parameters"]]
    assert all(
        total(p) <= 1 and math.fsum(p.values()) <= 1 and total(exact(p)) <= 1 for p in points
    )
    assert total(points[-1]) > 0.999


def test_stepped_values_count_as_the_decimals_they_are(new):
    study = new(reals("ab", step=0.1), constraints=["a + b <= 0.3"])
    points = study.run(lambda p: (p["a"] - 0.1) ** 2 + (p["b"] - 0.2) ** 2, 10)
    assert all(total(exact(point)) <= Fraction("0.3") for point in points)
    assert study.best()[0]["parameters"] == {"a": 0.1, "b": 0.2}
    refused(study.post("suggest"), 409, "space-exhausted")
    assert len(new(reals("ab", step=0.1), constraints=["a + b < 0.3"]).points(20)) == 6


def test_an_ordering_holds_where_the_optimum_touches_it(new):
    points = new(reals("ab"), constraints=["a <= b"]).run(lambda p: 2 * p["b"] - p["a"], 20)
    assert all(point["a"] <= point["b"] for point in points)
    assert min(point["b"] for point in points) < 1e-3


def test_a_batch_spreads_through_a_tiny_corner_of_the_box(new):
    points = new(reals("abcdefghij"), constraints=[" + ".join("abcdefghij") + " <= 1"]).points(8)
    assert all(total(point) <= 1 for point in points)
    assert min(total(point) for point in points) < 0.99
    assert min(math.dist(p.values(), q.values()) for p, q in combinations(points, 2)) > 0.15


def test_context_uses_up_part_of_a_limit_or_all_of_it(new):
    study = new(reals("abc"), constraints=["a + b + c <= 1"])
    points = study.points(8, context={"a": 0.9})
    assert distinct(points) == 8
    assert all(point["a"] == 0.9 and total(point) <= 1 for point in points)
    for route in ("suggest", "recommend"):
        answer = study.post(route, {"context": {"a": 0.6, "b": 0.6}})
        refused(answer, 422, "infeasible-constraints", "/context", ["a + b + c <= 1", "0.6"])


@pytest.mark.parametrize(
    ("parameters", "culprits"),
    [
        (reals("abc", 0.4, 1), ["a + b + c == 1"]),
        (reals("abc"), ["a >= 0.4", "b >= 0.4", "c >= 0.4", "a + b + c == 1"]),
        (reals("abc", step=0.3), ["a + b + c == 1"]),
        (reals("abc", 0, 0.4), ["a + b + c == 1", "nonzero(a, b, c) <= 2"]),
        (reals("ab"), ["a**2 + b**2 <= 0.1", "a * b >= 0.2"]),
        ([choice("s", "pq")], ["s != 'p'", "s != 'q'"]),
    ],
)
def test_a_contradiction_is_named_at_creation(http, parameters, culprits):
    body = definition([*parameters, real("z")], constraints=["z <= 0.5", *culprits])
    problem = refused(
        http.post("/studies", json=body), 422, "infeasible-constraints", saying=culprits
    )
    assert [error["pointer"] for error in problem["errors"]] == [
        f"/constraints/{index + 1}" for index in range(len(culprits))
    ]


MANY = [f"p{index}" for index in range(30)]
TINY_REGIONS = {
    "mixture": (
        reals("abcd"),
        ["a + b + c + d == 1", "a >= 2 * b"],
        lambda p: abs(total(p) - 1) < 1e-9 and p["a"] >= 2 * p["b"],
    ),
    "stepped mixture": (
        reals("abcdefgh", 0, 100, step=0.1),
        ["a + b + c + d + e + f + g + h == 100"],
        lambda p: total(exact(p)) == 100,
    ),
    "three of thirty": (
        reals(MANY),
        [" + ".join(MANY) + " == 1", f"nonzero({', '.join(MANY)}) <= 3"],
        lambda p: abs(total(p) - 1) < 1e-9 and sum(map(bool, p.values())) <= 3,
    ),
    "exactly two, none in traces": (
        reals("abcde"),
        [
            "a + b + c + d + e == 1",
            "nonzero(a, b, c, d, e) == 2",
            *(f"{n} == 0 or {n} >= 0.2" for n in "abcde"),
        ],
        lambda p: (
            abs(total(p) - 1) < 1e-9
            and sum(map(bool, p.values())) == sum(v >= 0.2 for v in p.values()) == 2
        ),
    ),
    "small ball": (
        reals("abcdefgh"),
        [" + ".join(f"({n} - 0.7)^2" for n in "abcdefgh") + " <= 1e-4"],
        lambda p: math.dist(p.values(), [0.7] * 8) <= 0.01,
    ),
    "curve on a log axis": (
        [real("a", 1e-6, 1, log=True), real("b", 1, 1e4)],
        ["a * b == 0.01"],
        lambda p: abs(p["a"] * p["b"] - 0.01) < 1e-9,
    ),
    "long ordering": (
        reals("abcdefghijkl"),
        [" < ".join("abcdefghijkl")],
        lambda p: sorted(set(p.values())) == list(p.values()),
    ),
    "whole ordering": (
        [whole(n, 1, 12) for n in "abcdefgh"],
        [" < ".join("abcdefgh")],
        lambda p: sorted(set(p.values())) == list(p.values()),
    ),
    "knapsack": (
        [whole(n, 0, 500) for n in "abc"],
        ["7*a + 11*b + 13*c == 1000"],
        lambda p: 7 * p["a"] + 11 * p["b"] + 13 * p["c"] == 1000,
    ),
    "no thickness": (reals("abc"), ["a + b <= 1", "a + b >= 1"], lambda p: p["a"] + p["b"] == 1),
    "far from zero": (
        reals("ab", 1e9, 1e9 + 1),
        ["a - b >= 0.999"],
        lambda p: p["a"] - p["b"] >= 0.999,
    ),
    "rules": (
        [
            choice("s", ["water", "THF", "DMF"]),
            choice("t", ["DMF", "water"]),
            ordinal("g", ["low", "mid", "high"]),
            switch("on"),
            real("T", 0, 200),
        ],
        [
            "not (s in ('water', 'THF') and T > 60)",
            "s != t",
            "g >= 'mid'",
            "on or T <= 5",
            "T + 100 * (t == 'DMF') <= 150",
        ],
        lambda p: (
            (p["s"] == "DMF" or p["T"] <= 60)
            and p["s"] != p["t"]
            and p["g"] != "low"
            and (p["on"] or p["T"] <= 5)
            and p["T"] + 100 * (p["t"] == "DMF") <= 150
        ),
    ),
}


@pytest.mark.parametrize("name", TINY_REGIONS)
def test_hard_regions_are_found_and_kept(new, name):
    parameters, constraints, valid = TINY_REGIONS[name]
    study = new(parameters, constraints=constraints)
    points = study.run(
        lambda p: sum(i * v for i, v in enumerate(p.values()) if not isinstance(v, str)), 3, count=4
    )
    assert distinct(points) == 12
    for point in [*points, study.recommend()[0]["parameters"]]:
        assert valid(point), point


def test_a_call_can_add_limits_of_its_own(new):
    study = new(reals("ab"), constraints=["a <= b"])
    study.run(total, 6)
    assert all(0.9 <= p["a"] <= p["b"] for p in study.points(3, constraints=["a >= 0.9"]))
    assert study.recommend(constraints=["a >= 0.9"])[0]["parameters"]["a"] >= 0.9
    assert study.recommend()[0]["parameters"]["a"] < 0.1
    clash = study.post("suggest", {"constraints": ["a >= 0", "a > b"]})
    refused(clash, 422, "infeasible-constraints", "/constraints/1", ["a <= b", "a > b"])


def test_any_name_can_be_constrained(new):
    names = ["flow rate (mL/min)", "lambda", "test", "E", "in", "log", "µ"]
    limit = "`flow rate (mL/min)` + lambda + test + 2E0 * E + `in` + log + µ <= 0.5"
    study = new(
        reals(names), [{"name": "yield", "goal": "maximize"}], constraints=[limit, "yield >= 0"]
    )
    assert all(total(p) + p["E"] <= 0.5 for p in study.run(lambda p: {"yield": total(p)}, 7))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x + tmep <= 1", ["character 5", '"tmep"', 'mean "temp"']),
        ("x + <= 1", ["character 5", 'found "<="']),
        ("x = 1", ["character 3", "=="]),
        ("(x <= 1", ["the end"]),
        ("x + temp", ["comparison"]),
        ("sin(x) <= 1", ['"sin" is not a function']),
        ("sqrt(x, x) <= 1", ["one argument"]),
        ("s == 'r'", ['"r" is not a value of "s"']),
        ("s == p", ['"p"', "quotes"]),
        ("s <= 'p'", ["no order"]),
        ("s + 1 <= 2", ["holds text"]),
        ("x <= 1e999", ["finite"]),
        ("y == 1", ["tolerance"]),
        ("__import__('os').getcwd() == 1", ["unexpected"]),
        ("(" * 500 + "x" + ")" * 500 + " <= 1", ["32 levels"]),
        ("x" + " * x" * 500 + " <= 1", ["32 levels"]),
        ("not " * 500 + "x <= 1", ["32 levels"]),
        ("x + " * 5000 + "x <= 1", ["10000 characters"]),
        ("", ["the end"]),
    ],
    ids=lambda given: given[:20] if isinstance(given, str) else "",
)
def test_a_bad_expression_is_refused_with_its_place(http, text, words):
    body = definition([real("x"), real("temp"), choice("s", "pq")], constraints=["x <= 1", text])
    refused(http.post("/studies", json=body), 422, "invalid-request", "/constraints/1", words)


def test_a_result_that_misses_a_constraint_by_measurement_slack_can_be_the_best(new):
    study = new(reals("abc"), constraints=["a + b + c == 1"])
    answer = study.tell([{"a": 0.5, "b": 0.3, "c": c} for c in (0.2, 0.21, 0.4)], lambda p: -p["c"])
    assert [warning[:7] for warning in answer["warnings"]] == ["trial 3"]
    assert ok(study.http.get(f"{study.path}/best"))["trials"][0]["id"] == 2
