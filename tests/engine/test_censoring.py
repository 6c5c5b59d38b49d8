"""Expectation propagation against rejection sampling, which is exact."""

import numpy as np
import pytest
import torch
from scipy.special import ndtr

from app.engine.models.data import Data
from app.engine.models.gp.censoring import propagated
from app.engine.models.gp.conditioned import ConditionedGP
from app.engine.models.gp.process import Problem
from tests.support.lab import reals
from tests.support.processes import process_of, setting_of

SAMPLES = 400_000


def test_passes_and_fails_give_the_probabilities_and_evidence_of_sampling():
    places, verdicts = np.linspace(0, 1, 9)[:, None], np.array([0, 0, 1, 0, 1, 1.0])
    data = Data.of(places[:6], verdicts, censoring=2 * verdicts - 1)
    process = process_of(setting_of(reals("a"), binary=True), data, [0.4], 3.0)
    x, rng = torch.from_numpy(places), np.random.default_rng(0)
    functions = rng.multivariate_normal(np.zeros(9), process.kernel.forward(x, x).numpy(), SAMPLES)
    weights = ndtr(functions[:, :6] * data.censoring).prod(axis=1)

    mean, std = ConditionedGP.of(process, data).predict(places)
    chances = np.average(ndtr(functions), axis=0, weights=weights)
    np.testing.assert_allclose(ndtr(mean / np.sqrt(1 + std**2)), chances, atol=0.015)
    evidence = process.log_evidence(Problem(data)).item()
    assert evidence == pytest.approx(np.log(weights.mean()), abs=0.05)


@pytest.mark.parametrize("sides", [[0, 0, -1, -1, 0], [1, 0, -1, 0, 1], [1, 1, 1, 1, 0]])
def test_bounds_beside_exact_results_give_the_moments_of_sampling(sides):
    sides, places = np.array(sides, float), np.array([0, 0.2, 0.4, 0.6, 1, 0.5])
    prior = np.exp(-np.abs(places[:, None] - places)) + 0.05 * np.diag(places != 0.5)
    values, exact = np.array([0.3, 0.5, 0.1, 0.1, -0.4]), np.flatnonzero(sides == 0)
    draws = np.random.default_rng(0).multivariate_normal(np.zeros(6), prior, SAMPLES)
    gain = np.linalg.solve(prior[np.ix_(exact, exact)], prior[exact])
    draws += (values[exact] - draws[:, exact]) @ gain
    kept = draws[(sides * (draws[:, :5] - values) >= 0).all(axis=1), 5]

    sites = propagated(prior[:5, :5], values, sides, None)
    among = prior[:5, :5].copy()
    among[sides != 0, sides != 0] += sites.variances
    values[sides != 0] += sites.offsets
    weights = np.linalg.solve(among, prior[:5, 5])
    assert weights @ values == pytest.approx(kept.mean(), abs=0.015)
    assert np.sqrt(prior[5, 5] - weights @ prior[:5, 5]) == pytest.approx(kept.std(), rel=0.05)
