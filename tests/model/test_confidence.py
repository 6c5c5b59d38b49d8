"""The model is no surer than its results allow, and says what it rests on."""

import math
import random

import numpy as np
import pytest

from tests.support.lab import MAXIMISE, choice, grid, ok, reals, scattered


def peak(point):
    return 60 * math.exp(-4 * math.dist(list(point.values())[:2], (0.6, 0.3)) ** 2)


def test_pure_noise_is_called_noise(new):
    called = held = 0
    for seed in range(10):
        study, draw = new(reals("abc"), MAXIMISE), random.Random(seed)
        study.tell(scattered("abc", 20, seed), lambda _: draw.gauss(50, 5))  # noqa: B023
        advice, insight = ok(study.post("recommend")), study.get("insights")["outcomes"]["y"]
        low, high = advice["points"][0]["predicted"]["y"]["interval"]
        held += low < 50 < high
        if "predicts nothing" in " ".join(advice["warnings"]):
            called += 1
            assert 3 < insight["noise"] < 7
            assert not any(insight["importance"].values())
    assert min(called, held) >= 9


def test_constant_results_predict_nothing_and_a_response_does(new):
    for function, silent in [(lambda _: 7, True), (peak, False)]:
        study = new(reals("ab"), MAXIMISE)
        study.tell(scattered("ab", 14), function)
        answer = ok(study.post("predict", {"points": [{"a": 0, "b": 0}]}))
        assert ("predicts nothing" in " ".join(answer["warnings"])) == silent


def test_a_recommendation_that_rests_on_one_result_says_so(new):
    study, draw = new(reals("ab"), MAXIMISE), random.Random(0)
    study.tell(scattered("ab", 40), lambda p: peak(p) + draw.gauss(0, 1))
    study.tell([{"a": 0.3, "b": 0.2}], lambda _: 382)
    assert "one unconfirmed result, that of trial 41" in ok(study.post("recommend"))["warnings"][0]


def test_insights_use_the_noise_that_the_study_states(new):
    study, draw = new(reals("ab"), algorithm={"surrogate": {"noise": 0.3}}), random.Random(0)
    study.tell(scattered("ab", 40), lambda p: 3 * p["a"] + p["b"] + draw.gauss(0, 0.3))
    insight = study.get("insights")["outcomes"]["y"]
    assert insight["noise"] == pytest.approx(0.3, rel=0.05)
    assert insight["fit"]["r2"] > 0.8


def test_the_interval_at_the_recommended_point_holds_the_truth(new):
    held = 0
    for seed in range(10):
        study, draw = new(reals("ab"), MAXIMISE, seed=seed), random.Random(seed)
        study.run(lambda p: peak(p) + draw.gauss(0, 4), 5, count=4)  # noqa: B023
        (point,) = study.recommend()
        low, high = point["predicted"]["y"]["interval"]
        held += low < peak(point["parameters"]) < high
    assert held >= 9


def test_each_category_values_effect_is_given_with_its_uncertainty(new):
    effects, draw = {"p": -6, "q": 1, "r": 5}, random.Random(0)
    study = new([*reals("ab"), choice("k", "pqrs")], MAXIMISE)
    points = [point | {"k": k} for point, k in zip(scattered("ab", 45), "pqr" * 15, strict=True)]
    study.tell(points, lambda p: 10 * p["a"] + effects[p["k"]] + draw.gauss(0, 0.5))
    levels = study.get("insights")["outcomes"]["y"]["levels"]["k"]
    assert levels["r"]["mean"] - levels["p"]["mean"] == pytest.approx(11, abs=1)
    assert levels["s"]["std"] > 2 * max(levels[k]["std"] for k in effects)


def test_headroom_holds_what_is_left_to_gain_and_shrinks(new):
    study, headrooms = new(reals("ab"), MAXIMISE), []
    study.tell(grid("ab", [0.05, 0.95]), peak)
    for rounds in (2, 16):
        study.run(peak, rounds)
        headrooms.append(study.get("insights")["outcomes"]["y"]["headroom"])
        left = 60 - peak(study.recommend()[0]["parameters"])
        assert left < headrooms[-1]["interval"][1] + 0.05
    assert headrooms[1]["mean"] < headrooms[0]["mean"] / 5


def test_the_chance_of_improvement_is_about_as_often_right(new):
    chances, improved = [], []
    for seed in range(4):
        study = new(reals("ab"), MAXIMISE, seed=seed)
        study.run(peak, 14)
        values = [trial["outcomes"]["y"] for trial in study.trials()]
        for index, trial in enumerate(study.trials()):
            assert (trial["reason"] is not None) == (trial["source"] == "model")
            if trial["reason"]:
                chances.append(trial["reason"]["chance_of_improvement"])
                improved.append(values[index] > max(values[:index]))
    assert np.mean(chances) == pytest.approx(np.mean(improved), abs=0.2)
