"""Every experiment is worth running, or the study says to stop."""

import itertools
import math
import random

import numpy as np
import pytest

from tests.support.lab import MAXIMISE, MINIMISE, real, reals, scattered


def peak(point, at=(6, 4)):
    return 50 * math.exp(-(math.dist(list(point.values())[:2], at) ** 2) / 18)


def test_a_batch_under_noise_is_spread_out(new):
    study, draw = new(reals("ab", 0, 10), MAXIMISE), random.Random(0)
    study.tell(scattered("ab", 16, high=10), lambda p: peak(p) + draw.gauss(0, 1.4))
    pairs = itertools.combinations(study.points(12), 2)
    assert min(math.dist(p.values(), q.values()) for p, q in pairs) > 0.2


def test_under_noise_a_finished_search_is_told_to_stop(new):
    stopped = 0
    for seed in range(3):
        study, draw = new(reals("ab", 0, 10), MAXIMISE, seed=seed), random.Random(seed)
        study.run(lambda p: peak(p) + draw.gauss(0, 2.5), 50)  # noqa: B023
        stopped += study.get()["convergence"] is not None
    assert stopped >= 2


def test_two_noisy_goals_get_both_ends_of_their_front(new):
    study = new(reals("ab", 0, 10, step=0.1), [*MAXIMISE, {"name": "z", "goal": "maximize"}])
    draw, ends = random.Random(0), [(7, 3), (2, 6)]
    points = study.run(
        lambda p: {n: peak(p, at) + draw.gauss(0, 1) for n, at in zip("yz", ends, strict=True)}, 30
    )
    assert all(max(peak(point, at) for point in points) > 47 for at in ends)
    assert len({(round(p["a"] / 0.3), round(p["b"] / 0.3)) for p in points[15:]}) > 10


def test_failures_become_rare_along_the_edge_of_a_failing_region(new):
    def rig(point):
        return None if point["a"] + point["b"] > 1.2 else math.dist(point.values(), (0.8, 0.7))

    late = []
    for seed in range(4):
        study = new(reals("ab"), seed=seed)
        late += [rig(point) is None for point in study.run(rig, 30)[15:]]
        assert rig(study.recommend()[0]["parameters"]) < 0.3 / math.sqrt(2) + 0.06
    assert np.mean(late) < 0.2


def test_goals_that_do_not_conflict_get_one_recommendation(new):
    study = new(reals("ab", 0, 10), [*MAXIMISE, {"name": "z", "goal": "minimize"}])
    study.run(lambda p: {"y": peak(p), "z": math.dist(p.values(), (6, 4)) ** 2}, 20)
    assert len(study.recommend()) == 1


def test_a_goal_its_formula_and_a_limit_that_always_holds_suggest_the_same(new):
    studies = [
        new(reals("ab", 0, 10), MAXIMISE),
        new(reals("ab", 0, 10), [{"name": "y"}, {"name": "f", "goal": "maximize", "formula": "y"}]),
        new(reals("ab", 0, 10), MAXIMISE, constraints=["y <= 1e9"]),
    ]
    plain, *others = ([list(p.values()) for p in study.run(peak, 10)] for study in studies)
    for points in others:
        np.testing.assert_allclose(points, plain, atol=1e-3)


@pytest.mark.parametrize("seed", range(2))
def test_neural_thompson_sampling_under_evolution_beats_sobol(new, seed):
    def bowl(point):
        return math.dist(point.values(), (0.7, 0.25, 0.6)) ** 2

    neural, sobol = (
        min(map(bowl, new(reals("abc"), algorithm=algorithm, seed=seed).run(bowl, 30)))
        for algorithm in ({"type": "evolution", "surrogate": {"type": "neural"}}, {"type": "sobol"})
    )
    assert neural < sobol / 2


def test_a_trust_region_judges_success_within_the_context(new):
    """A falling context makes every result the best so far, though the settings are as good."""
    study = new(
        [*reals("ab"), real("day", context=True)], MINIMISE, algorithm={"trust_region": True}
    )
    lengths = []
    for day in np.linspace(1, 0, 30).tolist():
        study.run(lambda p: (p["a"] - 0.5) ** 2 + 10 * p["day"], 1, context={"day": day})
        lengths.append(study.get()["trust_region"]["length"])
    assert min(lengths) < 0.8  # not the last, which a restart resets
