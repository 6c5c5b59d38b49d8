"""Real results stand, however odd, and mistakes are left out."""

import math
import random

import pytest

from tests.support.lab import MAXIMISE, MINIMISE, choice, grid, means, ok, real, reals, scattered

CENTRE = {"a": 0.7, "b": 0.25, "c": 0.6}


def response(point):
    return 1 + 4 * sum((point[name] - at) ** 2 for name, at in CENTRE.items())


def doubted(study):
    return study.get("insights")["outcomes"]["y"]["doubted"]


@pytest.mark.parametrize("goal", ["minimize", "maximize"])
def test_one_reading_a_hundred_times_too_bad_is_left_out_until_corrected(new, goal):
    def truth(point):
        return response(point) if goal == "minimize" else 10 - response(point)

    study = new(reals("abc"), [{"name": "y", "goal": goal}])
    study.run(truth, 5)
    study.run(lambda point: truth(point) * (100 if goal == "minimize" else 0.01), 1)
    study.run(truth, 18)
    advice = ok(study.post("recommend"))
    assert response(advice["points"][0]["parameters"]) < 1.01
    assert "trial 6" in advice["warnings"][0]
    assert doubted(study) == [6]

    ok(study.correct(6, outcomes={"y": truth(study.get("trials/6")["parameters"])}))
    assert ok(study.post("suggest"))["warnings"] == []


@pytest.mark.parametrize("kind", ["context", "gradients", "formula", "two goals"])
def test_such_a_reading_is_caught_in_every_kind_of_study(new, kind):
    outcomes = {
        "formula": [{"name": "y"}, {"name": "cost", "goal": "minimize", "formula": "y * (1 + a)"}],
        "two goals": [*MINIMISE, {"name": "z", "goal": "maximize"}],
    }.get(kind, MINIMISE)
    study = new([*reals("ab"), real("c", context=kind == "context")], outcomes)
    for number, point in enumerate(scattered("abc", 24), 1):
        result = {"outcomes": {"y": response(point) * (100 if number == 6 else 1)}}
        if kind == "two goals":
            result["outcomes"]["z"] = point["a"]
        if kind == "gradients":
            result["gradients"] = {"y": {n: 8 * (point[n] - at) for n, at in CENTRE.items()}}
        study.observe({"parameters": point} | result)
    assert doubted(study) == [6]


@pytest.mark.parametrize("goal", ["minimize", "maximize"])
def test_a_reading_that_is_too_good_stands_until_a_repeat_contradicts_it(new, goal):
    def truth(point):
        return response(point) if goal == "minimize" else 10 - response(point)

    study, odd = new(reals("abc"), [{"name": "y", "goal": goal}]), dict.fromkeys("abc", 0.3)
    study.tell([odd], lambda point: truth(point) * (0.01 if goal == "minimize" else 100))
    study.tell(scattered("abc", 30), truth)
    assert doubted(study) == []
    assert "unconfirmed result, that of trial 1" in ok(study.post("recommend"))["warnings"][0]
    study.tell([odd], truth)
    assert doubted(study) == [1]
    assert response(study.recommend()[0]["parameters"]) < 1.05


def test_a_narrow_peak_is_kept(new):
    study = new([real("x")], MAXIMISE)
    study.tell(
        grid("x", [k / 20 for k in range(21)]),
        lambda p: 10 + 5 * p["x"] + 80 * math.exp(-(((p["x"] - 0.3) / 0.012) ** 2)),
    )
    study.suggest()
    assert means(study, grid("x", [0.3, 0.8])) == pytest.approx([91.5, 14], rel=0.05)
    assert study.recommend()[0]["parameters"]["x"] == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize("remedy", ["repeat", "noise"])
def test_an_agreeing_repeat_or_a_stated_noise_restores_a_result(new, remedy):
    study, odd = new(reals("abc")), dict.fromkeys("abc", 0.3)
    study.tell([odd], lambda point: 100 * response(point))
    study.tell(scattered("abc", 24), response)
    study.suggest()
    assert doubted(study) == [1]
    if remedy == "repeat":
        study.tell([odd], lambda point: 100 * response(point))
    else:
        ok(study.correct(1, noise={"y": 1}))
    assert doubted(study) == []
    assert means(study, [odd]) == pytest.approx([100 * response(odd)], rel=0.1)


def test_a_cliff_is_data(new):
    study = new(reals("abc"), MAXIMISE)
    study.tell(scattered("abc", 30, high=0.9), lambda point: 10 - response(point))
    study.tell([{"a": 0.97, "b": 0.3, "c": 0.6}], lambda _: 0)
    assert doubted(study) == []


def test_a_lone_hit_in_a_screen_is_believed(new):
    study, noise = new([choice(name, "pqrs") for name in "abc"], MAXIMISE), random.Random(0)
    hit = {"a": "q", "b": "r", "c": "p"}

    def experiment(point):
        return 80 * (point == hit) + noise.random()

    study.tell([{"a": a, "b": b, "c": c} for a in "pq" for b in "pr" for c in "pqrs"], experiment)
    assert study.recommend()[0]["parameters"] == hit
    study.run(experiment, 12)
    study.tell([hit], experiment)
    advice = ok(study.post("recommend"))
    assert (advice["points"][0]["parameters"], advice["warnings"]) == (hit, [])


def test_a_result_outside_the_possible_range_is_left_out(new):
    study = new([real("x")], [MAXIMISE[0] | {"low": 0, "high": 100}])
    study.tell(grid("x", [k / 20 for k in range(21)]), lambda p: 80 - 150 * (p["x"] - 0.7) ** 2)
    study.tell([{"x": 0.22}], lambda _: 684)
    assert study.recommend()[0]["parameters"]["x"] == pytest.approx(0.7, abs=0.02)
    assert doubted(study) == [22]
