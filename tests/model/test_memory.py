"""No result is forgotten, and the same results give the same answers."""

import random

import numpy as np
import pytest

from tests.support.lab import MAXIMISE, choice, grid, means, ok, real, reals, scattered, whole


def test_new_bounds_change_no_prediction(new):
    study, points = new([real("T", 30, 190)], MAXIMISE), grid("T", [115, 118, 125])
    study.tell(grid("T", range(30, 191, 20)), lambda p: 90 - (p["T"] - 118) ** 2 / 110)
    before = means(study, points)
    ok(study.http.patch(study.path, json={"parameters": [real("T", 115, 125)]}))
    assert means(study, points) == pytest.approx(before, abs=0.01)
    assert study.recommend()[0]["parameters"]["T"] == pytest.approx(118, abs=1)


def test_every_ligand_of_a_large_library_is_remembered(new):
    draw = random.Random(0)
    truth = {f"L{number}": draw.uniform(0, 90) for number in range(999)} | {"best": 95}
    study, points = new([choice("ligand", truth)], MAXIMISE), grid(["ligand"], truth)
    study.tell(2 * points, lambda p: truth[p["ligand"]] + draw.gauss(0, 0.5))
    together = means(study, points)
    assert np.abs(np.subtract(together, list(truth.values()))).max() < 2
    assert means(study, points[7:8]) == pytest.approx(together[7:8])
    assert study.recommend()[0]["parameters"] == {"ligand": "best"}


def test_a_suggest_alone_changes_no_answer_of_a_large_study(new):
    study, draw = (
        new(reals("abc"), [*MAXIMISE, {"name": "z", "goal": "minimize"}]),
        random.Random(0),
    )
    study.tell(
        scattered("abc", 576),
        lambda p: {"y": p["a"] - p["c"] ** 2 + draw.gauss(0, 0.05), "z": p["a"] ** 2 + p["b"]},
    )
    before = ok(study.post("recommend")), study.get("insights")
    study.suggest()
    assert (ok(study.post("recommend")), study.get("insights")) == before


def test_a_recipe_known_only_to_have_failed_is_never_recommended(new):
    study = new([whole("T", 0, 10)], MAXIMISE)
    study.tell(grid("T", range(11)), lambda p: None if p["T"] == 5 else 100 - (p["T"] - 5) ** 2)
    assert study.recommend()[0]["parameters"]["T"] in (4, 6)
