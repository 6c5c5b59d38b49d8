"""Parameters with an `active_if`, and context without bounds."""

import pytest

from tests.support.lab import (
    MAXIMISE,
    choice,
    definition,
    distinct,
    ok,
    real,
    refused,
    switch,
    whole,
)

NICKEL = "catalyst == 'Ni'"
SPACE = [
    choice("catalyst", ["Ni", "Pd"]),
    real("zinc", 0.5, 3, active_if=NICKEL),
    choice("ligand", "abc", active_if="catalyst == 'Pd'"),
    whole("hours", 1, 9, active_if="ligand != 'a'"),
    real("t", 20, 100),
]
ON_NICKEL = {"catalyst": "Ni", "zinc": 2.0, "ligand": None, "hours": None, "t": 50}
ON_PALLADIUM = {"catalyst": "Pd", "zinc": None, "ligand": "a", "hours": None, "t": 50}


def is_whole(point):
    palladium = point["catalyst"] == "Pd"
    active = [True, not palladium, palladium, point["ligand"] in ("b", "c"), True]
    return [value is not None for value in point.values()] == active


def experiment(point):
    return (
        -(((point["zinc"] or 0) - 2) ** 2)
        - (point["t"] / 40 - 2) ** 2
        + (point.get("hours") or 0) / 9
    )


def test_every_branch_starts_and_what_is_inactive_is_null(new):
    study = new(SPACE, MAXIMISE)
    points = study.run(experiment, 5) + study.run(experiment, 2, count=4)
    assert all(map(is_whole, points + [each["parameters"] for each in study.recommend()]))
    assert {(p["catalyst"], p["hours"] is None) for p in points[:4]} == {
        ("Ni", True),
        ("Pd", True),
        ("Pd", False),
    }
    assert set(study.get("insights")["outcomes"]["y"]["importance"]) == set(ON_NICKEL)


def test_the_effect_of_a_conditional_value_is_that_where_it_is_active(new):
    study = new([switch("on"), choice("k", "pq", active_if="on"), real("t")])
    history = [{"on": False, "t": t / 20} for t in range(20)]
    history += [{"on": True, "k": k, "t": t / 3} for k in "pq" for t in range(4)]
    study.tell(history, lambda point: point["t"] + {"p": 1, "q": -1, None: 0}[point.get("k")])
    effects = study.get("insights")["outcomes"]["y"]["levels"]["k"]
    assert [effects[k]["mean"] for k in "pq"] == pytest.approx([1, -1], abs=0.1)


def test_a_narrow_branch_has_its_turn(new):
    study = new([real("t"), real("u"), real("quench", active_if="t > 0.95")])
    assert any(point["quench"] is not None for point in study.run(lambda p: p["t"], 3))


def test_at_its_edge_a_condition_is_judged_as_the_rig_would(new):
    study = new([real("t"), real("quench", active_if="t >= 0.5")])
    edge = [{"t": 0.5, "quench": 1}, {"t": 0.49999999999999994}]
    assert study.tell(edge, lambda point: point["t"])["warnings"] == []


def test_points_that_differ_only_where_inactive_are_one(new):
    study = new([switch("on"), whole("level", 1, 3, active_if="on"), choice("k", "pq")])
    points = study.run(lambda point: point["level"] or 0, 4, count=2)
    assert distinct(points) == 2 * (1 + 3)
    refused(study.post("suggest"), 409, "space-exhausted")


def test_results_may_leave_out_what_is_inactive_and_need_the_rest(new):
    study = new(SPACE, MAXIMISE)
    short = {"catalyst": "Ni", "zinc": 2.0, "t": 50}
    answer = study.tell([short, ON_PALLADIUM, ON_PALLADIUM | {"zinc": 0}], experiment)
    assert [trial["parameters"] for trial in answer["trials"][:2]] == [ON_NICKEL, ON_PALLADIUM]
    assert answer["warnings"] == []
    stray = study.tell([ON_PALLADIUM | {"zinc": 2.5}], lambda _: 7.0)
    assert stray["trials"][0]["parameters"]["zinc"] == 2.5
    assert "counts only where" in stray["warnings"][0]
    first, second = study.predict(ON_PALLADIUM, ON_PALLADIUM | {"zinc": 1})
    assert first == second
    lacking = {"parameters": {"catalyst": "Ni", "t": 50}, "outcomes": {"y": 1}}
    refused(study.post("observe", lacking), 422, at="/parameters/zinc", saying=NICKEL)
    refused(study.correct(1, parameters={"catalyst": "Pd"}), 422, at="/parameters/ligand")
    moved = ok(study.correct(1, parameters={"catalyst": "Pd", "ligand": "a"}))
    assert (moved["parameters"], moved["history"][0]["parameters"]) == (ON_PALLADIUM, ON_NICKEL)


def test_in_expressions_an_inactive_number_is_zero_and_its_own_limits_are_void(new):
    study = new(
        SPACE,
        [*MAXIMISE, {"name": "waste", "formula": "zinc + (ligand == 'b')"}],
        constraints=["zinc >= 2", "10 * zinc + t <= 60", "ligand == 'b'"],
    )
    points = study.run(experiment, 2, count=6)
    assert {point["catalyst"] for point in points} == {"Ni", "Pd"}
    for point, trial in zip(points, study.trials(), strict=True):
        assert 10 * (point["zinc"] or 0) + point["t"] <= 60
        assert point["ligand"] == "b" if point["zinc"] is None else point["zinc"] >= 2
        assert trial["outcomes"]["waste"] == (point["zinc"] or 1)


def test_holding_queueing_and_sharing_a_conditional_setting(new):
    study = new(SPACE)
    assert {(p["catalyst"], p["zinc"]) for p in study.points(3, context={"zinc": 1})} == {("Ni", 1)}
    assert {p["catalyst"] for p in study.points(3, context={"zinc": None})} == {"Pd"}
    refused(study.post("suggest", {"context": {"zinc": 1, "catalyst": "Pd"}}), 422, saying="zinc")
    ok(study.post("trials", {"parameters": {"catalyst": "Pd", "ligand": "a", "t": 50}}), 201)
    points = study.points(8, shared=["zinc"])
    assert points[0] == ON_PALLADIUM
    assert len({point["zinc"] for point in points} - {None}) == 1


def test_a_running_study_gains_and_loses_a_condition(new, http):
    study = new([choice("catalyst", ["Pd"]), real("t", 20, 100)], MAXIMISE)
    study.tell([{"catalyst": "Pd", "t": t} for t in (30, 60)], lambda point: point["t"])
    grown = [SPACE[0], SPACE[1], SPACE[-1]]
    ok(http.patch(study.path, json={"parameters": grown}))
    assert study.trials()[0]["parameters"] == {"catalyst": "Pd", "zinc": None, "t": 30}
    grown[1] = real("zinc", 0, 3)
    refused(http.patch(study.path, json={"parameters": grown}), 422, saying="previous_value")
    grown[1] |= {"previous_value": 0}
    ok(http.patch(study.path, json={"parameters": grown}))
    assert study.trials()[0]["parameters"]["zinc"] == 0
    assert None not in study.points()[0].values()


@pytest.mark.parametrize(
    ("parameters", "more", "saying"),
    [
        ([real("a", active_if="b > 0.5"), real("b", active_if="a > 0.5")], {}, "itself"),
        ([real("a", active_if="y > 1"), real("b")], {}, "is measured"),
        ([real("a", active_if="1 < 2")], {}, "names no other"),
        ([real("a", active_if="c > 0"), real("b")], {}, "not a name"),
        (
            [real("a", active_if="s"), real("b", 1, 2), switch("s")],
            {"constraints": ["3 * a >= b"]},
            "write not (s) or",
        ),
        ([{"name": "a", "type": "float"}], {}, '"low" is required'),
        ([{"name": "a", "type": "float", "context": True, "step": 0.5}], {}, "step"),
    ],
)
def test_what_makes_no_sense_is_refused(http, parameters, more, saying):
    refused(http.post("/studies", json=definition(parameters, **more)), 422, saying=saying)


@pytest.mark.parametrize(("kind", "unit"), [("float", 1e-9), ("int", 100_000)])
def test_context_without_bounds_is_modelled_on_any_scale(new, kind, unit):
    pressure = {"name": "p", "type": kind, "context": True}
    study = new([real("x"), pressure], constraints=[f"x <= p / {unit}"])

    def miss(point):
        return (point["x"] - (point["p"] / unit - 50) / 10) ** 2

    history = [{"x": x / 5, "p": p * unit} for x in range(6) for p in (51, 53, 55, 57, 59)]
    assert study.tell(history, miss)["warnings"] == []
    for level in (52, 58):
        (point,) = study.points(context={"p": level * unit})
        assert miss(point) < 0.1**2
    assert study.get()["parameters"][1]["low"] is None
    assert study.get("insights")["outcomes"]["y"]["importance"]["p"] > 0.2
