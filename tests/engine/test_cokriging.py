"""Values and derivatives in one model, against GPyTorch's analytic derivative kernels."""

import gpytorch
import numpy as np
import pytest
import torch
from scipy.optimize import approx_fprime

from app.engine.models.data import Data
from app.engine.models.gp.conditioned import GaussianProcess, Hyperparameters
from app.engine.models.gp.fitting import negative_log_likelihood
from app.engine.models.gp.kernels import LEVEL_SPREAD, Family

LENGTHSCALES = np.array([0.4, 0.9])
HYPER = Hyperparameters(np.log(LENGTHSCALES), 0.3, -6.0, -5.0, 0.0)
POINTS = np.random.default_rng(0).random((7, 2))
VALUES = np.sin(4 * POINTS[:, 0]) * POINTS[:, 1]
SLOPES = np.column_stack([4 * np.cos(4 * POINTS[:, 0]) * POINTS[:, 1], np.sin(4 * POINTS[:, 0])])


def data(noise, slopes=SLOPES):
    return Data.of(POINTS, VALUES, np.full(7, noise), (slopes, np.full((7, 2), noise)))


def family(name="matern52", bowl=True):
    return Family(name, np.arange(2), np.full(2, bowl))


@pytest.mark.parametrize(
    ("name", "analytic"),
    [("matern52", gpytorch.kernels.Matern52KernelGrad), ("rbf", gpytorch.kernels.RBFKernelGrad)],
)
def test_the_posterior_matches_the_analytic_kernel_with_a_component_missing(name, analytic):
    slopes, elsewhere = SLOPES.copy(), np.random.default_rng(1).random((20, 2))
    slopes[2, 1] = np.nan
    gp = GaussianProcess.of(data(np.nan, slopes), family(name, bowl=False), HYPER)

    kernel = analytic(ard_num_dims=2).double()
    kernel.lengthscale = torch.tensor(LENGTHSCALES)
    everywhere = torch.tensor(np.vstack([POINTS, elsewhere]))
    is_value = np.tile([1, 0, 0], 27)
    matrix = HYPER.amplitude * kernel(
        everywhere
    ).to_dense().detach().numpy() + LEVEL_SPREAD**2 * np.outer(is_value, is_value)
    observed = np.column_stack([VALUES - VALUES.mean(), slopes]).ravel() / VALUES.std()
    seen, asked = np.flatnonzero(~np.isnan(observed)), np.arange(21, 81, 3)
    noise = np.exp(np.where(is_value[seen], HYPER.log_noise, HYPER.log_slope_noise))
    gain = np.linalg.solve(
        matrix[np.ix_(seen, seen)] + np.diag(noise), matrix[np.ix_(seen, asked)]
    ).T
    variance = np.diag(matrix[np.ix_(asked, asked)] - gain @ matrix[np.ix_(seen, asked)])
    np.testing.assert_allclose(
        gp.predict(elsewhere), [gain @ observed[seen], np.sqrt(variance)], atol=1e-3
    )


@pytest.mark.parametrize("name", ["matern52", "matern32", "rbf"])
def test_at_noise_free_data_the_mean_has_the_gradient_and_the_variance_vanishes(name):
    gp = GaussianProcess.of(data(0.0), family(name), HYPER._replace(bend=1.5, log_noise=-18))
    for axis, step in enumerate(1e-4 * np.eye(2)):
        low, high = (gp.warp.inverse(gp.mean(POINTS + sign * step)) for sign in (-1, 1))
        np.testing.assert_allclose((high - low) / 2e-4, SLOPES[:, axis], atol=0.02)
    assert gp.predict(POINTS)[1].max() < 1e-3


def test_the_likelihood_gradient_matches_differences():
    vector, given = HYPER._replace(bend=-1.0).vector(), data(np.nan)
    differences = approx_fprime(
        vector, lambda v: negative_log_likelihood(v, given, family())[0], 1e-4
    )
    np.testing.assert_allclose(
        negative_log_likelihood(vector, given, family())[1], differences, rtol=1e-2, atol=1e-2
    )


@pytest.mark.parametrize("name", ["matern52", "matern32", "rbf"])
@pytest.mark.parametrize("slopes", [SLOPES * np.nan, SLOPES])
def test_draws_have_the_posteriors_mean_and_spread(name, slopes):
    gp = GaussianProcess.of(data(0.2, slopes), family(name), HYPER).believing(
        np.array([[0.5, 0.5]])
    )
    rng, places = np.random.default_rng(0), np.array([[0.1, 0.9], [0.55, 0.5], [1.5, 0], POINTS[0]])
    draws = np.array([gp.draw(rng).predict(places)[0] for _ in range(600)])
    mean, std = gp.predict(places)
    assert (np.abs(draws.mean(axis=0) - mean) < 0.15 * std).all()
    np.testing.assert_allclose(draws.std(axis=0), std, rtol=0.15)
