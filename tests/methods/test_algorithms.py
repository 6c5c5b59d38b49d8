"""One contract for every valid pairing of search, surrogate and acquisition."""

import math
import random
from itertools import combinations
from statistics import geometric_mean

import pytest

from tests.support.lab import MINIMISE, choice, definition, distinct, real, reals, refused, whole

QUICK_NETWORK = {"type": "neural", "burn_in": 40, "steps": 16}
QUICK_EVOLUTION = {"type": "evolution", "population": 12, "generations": 2}
TWO_GOALS = [*MINIMISE, {"name": "z", "goal": "maximize"}]
FOR_ANY_GOALS = ["mean", "sigma", "lcb", "gp_ucb", "thompson"]


def pairings():
    for goals, names in ((1, [*FOR_ANY_GOALS, "ei", "pi", "mace"]), (2, [*FOR_ANY_GOALS, "ehvi"])):
        parts = {name: {"acquisition": {"type": name}} for name in names}
        for name, part in (parts | {"neural": {"surrogate": QUICK_NETWORK}}).items():
            yield pytest.param(goals, part, id=f"{goals}-bayes-{name}")
            methods = ["unsga3", "nsga3", "nsga2"]
            methods += ["ga"] * (name == "ehvi" or (goals == 1 and name != "mace"))
            for method in methods:
                yield pytest.param(
                    goals,
                    QUICK_EVOLUTION | part | {"method": method},
                    id=f"{goals}-{method}-{name}",
                )
        yield pytest.param(goals, {"type": "sobol"}, id=f"{goals}-sobol")
        for search, part in [({}, {}), (QUICK_EVOLUTION, {}), ({}, {"surrogate": QUICK_NETWORK})]:
            yield pytest.param(goals, search | part | {"trust_region": True}, id=f"{goals}-trust")


@pytest.mark.parametrize(("goals", "algorithm"), list(pairings()))
def test_the_contract(new, goals, algorithm):
    def experiment(p):
        return {
            "y": (p["a"] - p["room"]) ** 2 + p["n"] / 9 + (p["s"] == "p"),
            "z": p["b"],
            "c": p["a"] - 0.8,
        }

    def campaign():
        parameters = [
            real("a"),
            real("b", 0.01, 1, log=True),
            whole("n", 0, 8, step=2),
            choice("s", "pqr"),
            real("room", context=True),
        ]
        outcomes = [*TWO_GOALS[:goals], *([] if goals == 2 else [{"name": "z"}]), {"name": "c"}]
        study = new(
            parameters,
            outcomes,
            constraints=["a + b <= 1", "s != 'q' or n >= 4", "c <= 0"],
            algorithm=algorithm,
        )
        return study.run(experiment, 1, count=6, context={"room": 0.2}), study.points(
            3, context={"room": 0.45}
        )

    first, batch = campaign()
    assert campaign() == (first, batch)
    for p in first + batch:
        assert p["a"] >= 0 and p["b"] >= 0.01 and p["a"] + p["b"] <= 1  # noqa: PT018
        assert p["n"] in ((4, 6, 8) if p["s"] == "q" else (0, 2, 4, 6, 8))
    assert [p["room"] for p in batch] == [0.45] * 3
    assert distinct(first + batch) == 9
    places = [(p["a"], math.log10(p["b"]) / 2, p["n"], ord(p["s"])) for p in batch]
    assert min(math.dist(p, q) for p, q in combinations(places, 2)) > 0.01


def bowl(point):
    return sum(
        (value - centre) ** 2
        for value, centre in zip(point.values(), (0.2, 0.75, 0.35, 0.7), strict=True)
    )


@pytest.mark.parametrize(
    "algorithm",
    [
        *(
            {"acquisition": {"type": name}}
            for name in ("mean", "lcb", "gp_ucb", "ei", "pi", "mace", "thompson")
        ),
        *(
            {"type": "evolution", "generations": 6, "method": method}
            for method in ("unsga3", "nsga3", "nsga2")
        ),
        {"type": "evolution", "generations": 6, "method": "ga", "acquisition": {"type": "ei"}},
        {"surrogate": {"type": "neural"}},
        {"surrogate": {"type": "neural", "preconditioned": False}},
        {"trust_region": True},
    ],
    ids=str,
)
def test_every_method_beats_random_search(new, algorithm):
    draw = random.Random(0).random
    at_random = geometric_mean(
        min(bowl({k: draw() for k in "abcd"}) for _ in range(28)) for _ in range(200)
    )
    bests = [
        min(map(bowl, new(reals("abcd"), algorithm=algorithm, seed=seed).run(bowl, 28)))
        for seed in (1, 2)
    ]
    assert geometric_mean(bests) < at_random / 1.5


@pytest.mark.parametrize(
    "algorithm",
    [
        {"surrogate": {"type": "neural"}},
        {"type": "evolution", "generations": 4, "acquisition": {"type": "thompson"}},
    ],
    ids=str,
)
def test_draws_move_towards_the_front_of_two_goals(new, algorithm):
    study = new(reals("abc"), TWO_GOALS, algorithm=algorithm)
    points = study.run(
        lambda p: {"y": p["a"] + p["b"] + p["c"], "z": 2 * p["a"] - p["b"] - p["c"]}, 8, count=2
    )
    assert sum(p["b"] + p["c"] for p in points[-8:]) / 8 < 0.4


def test_evolution_takes_candidates_and_a_fully_fixed_point(new):
    study = new(
        reals("ab"),
        algorithm={"type": "evolution"},
        candidates=[{"a": k / 9, "b": 0} for k in range(10)],
    )
    assert distinct(study.run(lambda p: p["a"], 9)) == 9
    study = new(reals("ab"), algorithm={"type": "evolution"})
    study.run(lambda p: p["a"], 5)
    assert study.points(context={"a": 0.25, "b": 0.25}) == [{"a": 0.25, "b": 0.25}]


@pytest.mark.parametrize(
    ("fields", "pointer", "words"),
    [
        ({"algorithm": {"type": "annealing"}}, "/algorithm/type", "evolution"),
        (
            {"algorithm": {"type": "sobol", "trust_region": True}},
            "/algorithm/trust_region",
            "unknown",
        ),
        ({"algorithm": {"population": 9}}, "/algorithm/population", "unknown"),
        (
            {"algorithm": {"acquisition": {"type": "ei", "kappa": 1}}},
            "/algorithm/acquisition/kappa",
            "unknown",
        ),
        ({"algorithm": {"trust_region": {"length": 0}}}, "/algorithm/trust_region/length", "0.001"),
        (
            {"algorithm": {"surrogate": QUICK_NETWORK, "acquisition": {"type": "ei"}}},
            "/algorithm/acquisition",
            "thompson",
        ),
        (
            {"algorithm": {"acquisition": {"type": "ehvi"}}},
            "/algorithm/acquisition",
            "several goals",
        ),
        (
            {"algorithm": {"acquisition": {"type": "mace"}}, "outcomes": TWO_GOALS},
            "/algorithm/acquisition",
            "single goal",
        ),
        ({"algorithm": {"type": "evolution", "method": "ga"}}, "/algorithm/method", "mace has 3"),
        (
            {"algorithm": {"type": "evolution", "initial": {"strategy": "acquisition"}}},
            "/algorithm/initial/strategy",
            "bayes",
        ),
        (
            {"algorithm": {"type": "evolution", "surrogate": {"gradients": "separate"}}},
            "/algorithm/surrogate/gradients",
            "joint",
        ),
        (
            {"algorithm": {"surrogate": {"gradients": "none", "gradient_source": "finite"}}},
            "/algorithm/surrogate",
            "no use",
        ),
        (
            {"algorithm": {"surrogate": {"gradient_refit": False}}},
            "/algorithm/surrogate",
            "separate",
        ),
        (
            {"algorithm": {"surrogate": {"gradient_source": "finite"}}, "candidates": [{"x": 0}]},
            "/algorithm/surrogate/gradient_source",
            "candidates",
        ),
        (
            {"algorithm": {"feasibility": {"type": "optimistic"}}},
            "/algorithm/feasibility",
            "no constraint",
        ),
        ({"stop": {"polish": 3}}, "/stop/polish", "max_trials"),
        (
            {"stop": {"polish": 3, "max_trials": 9}, "algorithm": {"type": "sobol"}},
            "/stop/polish",
            "no model",
        ),
    ],
)
def test_a_pairing_that_makes_no_sense_says_why(http, fields, pointer, words):
    refused(
        http.post("/studies", json=definition([real("x")]) | fields), 422, at=pointer, saying=words
    )
