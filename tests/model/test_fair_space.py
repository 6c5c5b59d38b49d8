"""Every category value gets its turn, whatever constraints say or however the values are listed."""

import random
from collections import Counter

import pytest

from tests.support.lab import choice, ordinal, real, reals, switch

METALS = ["Pd", "Ni", "Cu"]
AMOUNTS = [real("ligand", 0, 10), real("zinc", 0, 3), real("T", 20, 120)]
# Each leaves copper a part of the space that has no volume, or next to none.
RULES = {
    "or": ["cat == 'Pd' or ligand == 0", "cat == 'Ni' or zinc == 0"],
    "branches": ["(cat == 'Cu' and ligand + zinc == 0) or (cat != 'Cu' and T > 30)"],
    "arithmetic": ["ligand <= 10 * (cat == 'Pd')", "zinc <= 3 * (cat == 'Ni')"],
    "count": ["nonzero(ligand, zinc) + 2 * (cat == 'Cu') <= 2"],
}


@pytest.mark.parametrize("rule", RULES)
def test_a_start_shares_its_points_evenly_among_constrained_values(new, rule):
    points = new([choice("cat", METALS), *AMOUNTS], constraints=RULES[rule]).points(24)
    assert Counter(point["cat"] for point in points) == dict.fromkeys(METALS, 8)
    assert all(p["ligand"] == p["zinc"] == 0 for p in points if p["cat"] == "Cu")


def test_a_value_that_needs_many_other_choices_gets_its_share(new):
    flags = [f"f{index}" for index in range(12)]
    rule = f"cat != 3 or ({' and '.join(flags)})"
    study = new([choice("cat", [1, 2, 3]), *map(switch, flags), real("T")], constraints=[rule])
    assert min(Counter(point["cat"] for point in study.points(12)).values()) >= 3


@pytest.mark.parametrize("kind", [choice, ordinal])
@pytest.mark.parametrize("seed", range(2))
def test_the_search_reaches_a_value_whose_branch_has_no_volume(new, kind, seed):
    def loss(p):
        return ((p["T"] - 80) / 20) ** 2 + p["ligand"] / 5 + p["zinc"] - 20 * (p["cat"] == "Cu")

    study = new([kind("cat", METALS), *AMOUNTS], constraints=RULES["or"], seed=seed)
    others = [{"cat": "Pd", "ligand": n, "zinc": 0, "T": 20 + 9 * n} for n in (1, 4, 7, 10)]
    others += [{"cat": "Ni", "ligand": 0, "zinc": n, "T": 120 - 30 * n} for n in (0.5, 1, 2, 3)]
    study.tell(others, loss)
    assert min(map(loss, study.run(loss, 12))) < -19


LIGANDS = [f"L{index}" for index in range(50)]
BASES = [f"B{index}" for index in range(7)]


@pytest.mark.parametrize("limit", ["constraints", "candidates", "grid"])
def test_a_first_plate_covers_every_value_that_it_has_room_for(new, limit):
    rng = random.Random(0)
    # The first ligands are listed many times as often as the last.
    listed = [
        {"ligand": ligand, "base": rng.choice(BASES), "x": rng.random()}
        for rank, ligand in enumerate(LIGANDS, start=1)
        for _ in range(100 // rank)
    ]
    rules = [f"ligand in {tuple(LIGANDS[:5])} or x == 0", "ligand != 'L49'"]
    parameters = [choice("ligand", LIGANDS), choice("base", BASES)]
    parameters.append(real("x", step=0.25) if limit == "grid" else real("x"))
    more = {"candidates": listed} if limit == "candidates" else {"constraints": rules}
    allowed = LIGANDS if limit == "candidates" else LIGANDS[:49]
    points = new(parameters, **more).points(len(allowed))
    assert {point["ligand"] for point in points} == set(allowed)
    assert {point["base"] for point in points} == set(BASES)


@pytest.mark.parametrize(
    ("count", "more"),
    [
        ("nonzero(a, b, c, d, e, f) == 3", {}),
        ("nonzero(a, b, c, d, e, f) >= 3", {"algorithm": {"type": "bayes", "trust_region": True}}),
        ("(a > 0) + (b > 0) + (c > 0) + (d > 0) + (e > 0) + (f > 0) == 3", {}),
    ],
)
def test_an_ingredient_that_counts_is_more_than_a_trace(new, count, more):
    def loss(p):
        return abs(p["a"] - 60) + abs(p["b"] - 40) + 3 * (p["c"] + p["d"] + p["e"] + p["f"])

    study = new(reals("abcdef", 0, 100), constraints=["a+b+c+d+e+f == 100", count], **more)
    study.tell([dict.fromkeys("abcdef", 0) | {"a": 60, "b": 40 - 1e-9, "c": 1e-9}], loss)
    points = [*study.run(loss, 4, count=3), study.recommend()[0]["parameters"]]
    for point in points:
        present = [amount for amount in point.values() if amount]
        assert len(present) >= 3
        assert min(present) >= 0.1
        assert sum(present) == pytest.approx(100, abs=1e-7)
    assert min(amount for point in points for amount in point.values() if amount) == 0.1


def test_a_trace_that_the_user_fixes_stands(new):
    study = new(reals("abc", -1, 1), constraints=["nonzero(a, b, c) == 2", "b <= 1e-4"])
    for point in study.points(12, context={"a": 1e-6}):
        assert point["a"] == 1e-6
        assert sorted(map(abs, (point["b"], point["c"])))[1] >= 0.002


def test_a_count_in_a_measured_constraint_leaves_no_trace_either(new):
    study = new(reals("ab"), constraints=["y + nonzero(a, b) >= 1.5"])
    study.tell([{"a": 1e-9, "b": 1e-9}], lambda p: 0)
    points = study.run(lambda p: p["a"] + p["b"], 4, count=2)
    for point in [*points, study.recommend()[0]["parameters"]]:
        assert not any(0 < amount < 0.001 for amount in point.values())


def _shuffled(items):
    return random.Random(1).sample(items, len(items))


SIZES = {f"v{index:03}": index for index in range(120)}


@pytest.mark.parametrize("shape", ["alone", "constrained", "candidates"])
def test_the_order_of_a_list_makes_no_difference(new, shape):
    def campaign(order):
        parameters = [choice("v", order(list(SIZES)))]
        more = {}
        if shape != "alone":
            parameters.append(real("x"))
        if shape == "constrained":
            more["constraints"] = ["v in ('v000', 'v001') or x <= 0.5", "v != 'v002'"]
        if shape == "candidates":
            more["candidates"] = order([{"v": v, "x": x} for v in SIZES for x in (0.2, 0.7)])
        return new(parameters, **more).run(lambda p: p.get("x", 0) - SIZES[p["v"]] / 100, 9)

    for first, second in zip(campaign(list), campaign(_shuffled), strict=True):
        assert first == pytest.approx(second, abs=1e-4)


@pytest.mark.parametrize("values", [list(SIZES), list(range(120))], ids=["text", "numbers"])
def test_the_seed_breaks_ties_between_untried_values(new, values):
    def chosen(seed):
        study = new([choice("v", values)], seed=seed)
        study.tell([{"v": value} for value in values[50:60]], lambda p: values.index(p["v"]))
        (trial,) = study.suggest()
        assert trial["source"] == "model"
        return trial["parameters"]["v"]

    assert len({chosen(seed) for seed in range(6)}) >= 4


def test_hundreds_of_constraints_all_hold(new):
    rng, names = random.Random(0), [f"x{index}" for index in range(100)]
    groups = [rng.sample(names, 3) for _ in range(150)]
    rules = [f"{a} + 2 * {b} - {c} <= 0.7" for a, b, c in groups[:75]]
    rules += [f"{a} * {b} + {c}^2 <= 0.3" for a, b, c in groups[75:]]
    study = new(reals(names), constraints=[*rules, " + ".join(names) + " == 20"])
    study.run(lambda p: -p["x0"], 1, count=24)
    for p in [*study.points(), study.recommend()[0]["parameters"]]:
        assert all(p[a] + 2 * p[b] - p[c] <= 0.7 for a, b, c in groups[:75])
        assert all(p[a] * p[b] + p[c] ** 2 <= 0.3 for a, b, c in groups[75:])
        assert sum(p.values()) == pytest.approx(20, abs=1e-8)
