"""Acquisition mathematics against high-precision arithmetic and Monte Carlo."""

import moocore
import mpmath
import numpy as np
import pytest

from app.engine.acquisition.boxes import improving_boxes
from app.engine.acquisition.improvement import ExpectedImprovement
from app.engine.models.marginals import FoldedNormal, Normal, log_between, log_h

mpmath.mp.dps = 80


def h(z):
    return mpmath.npdf(z) + z * mpmath.ncdf(z)


@pytest.mark.parametrize("z", [30, 2, 0, -1, -3, -6, -10, -20, -40, -999, -1001, -1e5, -1e9])
def test_log_expected_improvement_far_into_the_tail(z):
    assert log_h(np.array([float(z)]))[0] == pytest.approx(
        float(mpmath.log(h(mpmath.mpf(z)))), rel=1e-12
    )


@pytest.mark.parametrize(
    ("low", "high"), [(-1, 2), (-50, -49.9), (49.9, 50), (-1e3, -30), (0, 1e-6)]
)
def test_log_probability_of_an_interval(low, high):
    near, far = sorted((-abs(mpmath.mpf(edge)) for edge in (low, high)), reverse=True)
    exact = (
        mpmath.ncdf(high) - mpmath.ncdf(low)
        if low < 0 < high
        else mpmath.ncdf(near) - mpmath.ncdf(far)
    )
    assert log_between(np.array(low), np.array(high)) == pytest.approx(
        float(mpmath.log(exact)), rel=1e-9
    )


@pytest.mark.parametrize(
    ("mean", "std", "level"), [(0.3, 1, 0.5), (-4, 0.5, 1), (0, 2, 1e-7), (9, 1, 0.01)]
)
def test_improvement_towards_a_target(mean, std, level):
    belief = FoldedNormal(np.array([float(mean)]), np.array([float(std)]))
    exact = mpmath.quad(lambda y: (level - abs(y)) * mpmath.npdf(y, mean, std), [-level, 0, level])
    assert belief.log_improvement(np.array([level])).item() == pytest.approx(
        float(mpmath.log(exact)), abs=1e-5
    )
    distance = mpmath.quad(lambda y: abs(y) * mpmath.npdf(y, mean, std), sorted([-40, 0, mean, 40]))
    assert belief.expected.item() == pytest.approx(float(distance))


@pytest.mark.parametrize("goals", [2, 3, 4])
def test_expected_hypervolume_improvement_matches_sampling(goals):
    rng = np.random.default_rng(goals)
    front, reference = rng.dirichlet(np.ones(goals), 12), np.full(goals, 0.9)
    mean, std = rng.uniform(0.1, 0.4, goals), rng.uniform(0.05, 0.3, goals)
    gains = [
        moocore.hypervolume(np.vstack([front, draw]), ref=reference)
        for draw in rng.normal(mean, std, (20_000, goals))
    ] - np.float64(moocore.hypervolume(front, ref=reference))
    beliefs = [Normal(np.array([m]), np.array([s])) for m, s in zip(mean, std, strict=True)]
    computed = np.exp(ExpectedImprovement(*improving_boxes(front, reference, rng))(beliefs)).item()
    assert computed == pytest.approx(gains.mean(), abs=4 * gains.std() / np.sqrt(len(gains)))


def test_with_many_goals_a_few_boxes_touch_the_front_and_none_is_dominated():
    rng = np.random.default_rng(0)
    front = rng.dirichlet(np.ones(9), 500)
    _, upper = improving_boxes(front, np.ones(9), rng)
    assert len(upper) <= 32
    assert not (front[None] < upper[:, None] - 1e-12).all(axis=2).any()
    assert (front[None] <= upper[:, None] + 1e-12).all(axis=2).any(axis=1).all()


@pytest.mark.parametrize("z", [8, 0, -3, -10, -40, -1e4])
def test_log_probability_of_improvement_far_into_the_tail(z):
    computed = Normal(np.array([1.0]), np.array([2.0])).log_below(np.array([1.0 + 2 * z])).item()
    assert computed == pytest.approx(float(mpmath.log(mpmath.ncdf(z))), rel=1e-10)


@pytest.mark.parametrize(("mean", "std", "level"), [(0.3, 1, 0.5), (-4, 0.5, 1), (6, 1, -0.9)])
def test_no_improvement_is_expected_beyond_what_is_possible(mean, std, level):
    score = Normal(np.array([float(mean)]), np.array([float(std)]), least=-1)
    exact = mpmath.quad(
        lambda y: (level - max(y, -1)) * mpmath.npdf(y, mean, std), [-40, -1, level]
    )
    assert score.log_improvement(np.array([level])).item() == pytest.approx(
        float(mpmath.log(exact)), abs=1e-5
    )
