"""Values and derivatives in one model, against GPyTorch's analytic derivative kernels."""

import gpytorch
import numpy as np
import pytest
import torch

from app.domain.algorithm import Gp
from app.engine.models.data import Data, Gradients
from app.engine.models.gp.conditioned import ConditionedGP
from app.engine.models.gp.kernels import CONSTANT_VARIANCE
from app.engine.models.gp.process import Problem
from tests.support.lab import reals
from tests.support.processes import process_of, setting_of

LENGTHSCALES, AMPLITUDE = np.array([0.4, 0.9]), 1.35
LIKELIHOOD = {"log_noise": -6.0, "log_gradient_noise": -5.0, "curvature": 0.0}
POINTS = np.random.default_rng(0).random((7, 2))
VALUES = np.sin(4 * POINTS[:, 0]) * POINTS[:, 1]
SLOPES = np.column_stack([4 * np.cos(4 * POINTS[:, 0]) * POINTS[:, 1], np.sin(4 * POINTS[:, 0])])


def conditioned(kernel, noise, slopes=SLOPES, direction=0, **likelihood):
    gradients = Gradients(slopes, np.full((7, 2), noise), np.empty((7, 2, 0)))
    data = Data.of(POINTS, VALUES, np.full(7, noise), gradients=gradients)
    setting = setting_of(reals("ab"), Gp(kernel=kernel), direction=direction, centred=(0, 1))
    process = process_of(setting, data, LENGTHSCALES, AMPLITUDE, **LIKELIHOOD | likelihood)
    return ConditionedGP.of(process, data)


@pytest.mark.parametrize(
    ("name", "analytic"),
    [("matern52", gpytorch.kernels.Matern52KernelGrad), ("rbf", gpytorch.kernels.RBFKernelGrad)],
)
def test_the_posterior_matches_the_analytic_kernel_with_a_component_missing(name, analytic):
    slopes, elsewhere = SLOPES.copy(), np.random.default_rng(1).random((20, 2))
    slopes[2, 1] = np.nan
    kernel = analytic(ard_num_dims=2).double()
    kernel.lengthscale = torch.tensor(LENGTHSCALES)
    is_value = np.tile([1, 0, 0], 27)
    matrix = kernel(torch.tensor(np.vstack([POINTS, elsewhere]))).to_dense().detach().numpy()
    matrix = AMPLITUDE * matrix + CONSTANT_VARIANCE * np.outer(is_value, is_value)
    observed = np.column_stack([VALUES - VALUES.mean(), slopes]).ravel() / VALUES.std()
    seen, asked = np.flatnonzero(~np.isnan(observed)), np.arange(21, 81, 3)
    noise = np.where(is_value[seen], LIKELIHOOD["log_noise"], LIKELIHOOD["log_gradient_noise"])
    among, across = matrix[np.ix_(seen, seen)] + np.diag(np.exp(noise)), matrix[np.ix_(seen, asked)]
    gain = np.linalg.solve(among, across).T
    variance = np.diag(matrix[np.ix_(asked, asked)] - gain @ across)
    np.testing.assert_allclose(
        conditioned(name, np.nan, slopes).predict(elsewhere),
        [gain @ observed[seen], np.sqrt(variance)],
        atol=1e-3,
    )


@pytest.mark.parametrize("name", ["matern52", "matern32", "rbf"])
def test_at_noise_free_data_the_mean_has_the_gradient_and_the_variance_vanishes(name):
    gp = conditioned(name, 0.0, direction=1, curvature=1.5, log_noise=-18)
    for axis, step in enumerate(1e-4 * np.eye(2)):
        low, high = (gp.link.inverse(gp.mean(POINTS + sign * step)) for sign in (-1, 1))
        np.testing.assert_allclose((high - low) / 2e-4, SLOPES[:, axis], atol=0.02)
    assert gp.predict(POINTS)[1].max() < 1e-3


def test_the_gradient_of_the_evidence_matches_differences():
    gp = conditioned("matern52", np.nan, curvature=-1.0)
    problem, values = Problem(gp.data), [v.requires_grad_() for v in gp.process.parameters()]
    assert torch.autograd.gradcheck(
        lambda *_: gp.process.log_evidence(problem), values, eps=1e-4, rtol=1e-2, atol=1e-2
    )


@pytest.mark.parametrize("name", ["matern52", "matern32", "rbf"])
@pytest.mark.parametrize("slopes", [SLOPES * np.nan, SLOPES])
def test_draws_have_the_posteriors_mean_and_spread(name, slopes):
    gp = conditioned(name, 0.2, slopes).believing(np.array([[0.5, 0.5]]))
    rng, places = np.random.default_rng(0), np.array([[0.1, 0.9], [0.55, 0.5], [1.5, 0], POINTS[0]])
    draws = np.array([gp.draw(places, rng).predict(places)[0] for _ in range(600)])
    mean, std = gp.predict(places)
    assert (np.abs(draws.mean(axis=0) - mean) < 0.15 * std).all()
    np.testing.assert_allclose(draws.std(axis=0), std, rtol=0.15)
