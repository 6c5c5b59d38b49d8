"""The fast Gaussian process against stock GPyTorch, and what its fit can learn."""

import gpytorch
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal

from app.domain.algorithm import Gp, HyperparameterBounds
from app.domain.definition import Definition
from app.domain.study import Study
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import JITTER, GaussianProcess, Hyperparameters
from app.engine.models.gp.fitting import negative_log_likelihood
from app.engine.models.gp.kernels import BOWL_DEPTH, BOWL_SPREAD, LEVEL_SPREAD, Family
from app.engine.models.gp.priors import Prior
from app.engine.models.gp.training import Trainer
from app.engine.models.warp import Warp
from app.engine.space.space import Space
from tests.support.lab import choice, definition, reals


def space_of(parameters):
    return Space.of(Study(Definition.model_validate(definition(parameters))))


SPACE = space_of([*reals("ab"), choice("c", "pqr")])
HYPER = Hyperparameters(np.log([0.3, 1.1, 2.0]), 0.4, -4.0, -6.0, 1.5)
FAMILY = Family("matern52", SPACE.groups, np.arange(5) < 2, lean=-1)


def sample(count, seed=0):
    rng = np.random.default_rng(seed)
    rows = SPACE.rows(rng.random((count, 3)))
    values = np.exp(np.sin(5 * rows[:, 0]) + rows[:, 1] + rows[:, 2] / 3)
    return Data.of(SPACE.features(rows), values, np.where(np.arange(count) % 3, np.nan, 0.1))


def with_bowl(features):
    """A uniform variable's square about its centre has mean 1/12 and variance 1/180."""
    bowl = (((features[:, :2] - 0.5) ** 2).sum(axis=1) - 2 / 12) / np.sqrt(2 / 180)
    return torch.tensor(np.column_stack([features, bowl]))


class Stock(gpytorch.models.ExactGP):
    def __init__(self, features, latent, noise):
        likelihood = gpytorch.likelihoods.FixedNoiseGaussianLikelihood(torch.tensor(noise))
        super().__init__(with_bowl(features), torch.tensor(latent), likelihood)
        kernels = gpytorch.kernels
        matern = kernels.MaternKernel(2.5, ard_num_dims=5, active_dims=range(5))
        scaled, level, bowl = (
            kernels.ScaleKernel(matern),
            kernels.ConstantKernel(),
            kernels.LinearKernel(active_dims=[5]),
        )
        self.kernel = (scaled + level + bowl).double()
        matern.lengthscale = torch.tensor(np.exp(HYPER.log_lengthscales)[SPACE.groups])
        scaled.outputscale, level.constant, bowl.variance = torch.tensor(
            [HYPER.amplitude, LEVEL_SPREAD**2, BOWL_SPREAD**2], dtype=torch.float64
        )

    def forward(self, x):
        return gpytorch.distributions.MultivariateNormal(-BOWL_DEPTH * x[:, 5], self.kernel(x))


def stock_inputs(data):
    warp = Warp.of(data.values, HYPER.bend)
    slopes = (warp(data.values + 1e-7) - warp(data.values - 1e-7)) / 2e-7
    noise = np.where(np.isnan(data.noise), np.exp(HYPER.log_noise), (data.noise * slopes) ** 2)
    return warp(data.values), noise + JITTER * (HYPER.amplitude + LEVEL_SPREAD**2), slopes


def assert_same_predictions(fast, stock):
    points = sample(50, seed=1).features
    with torch.no_grad():
        expected = stock.eval()(with_bowl(points))
    mean, std = fast.predict(points)
    np.testing.assert_allclose(mean, expected.mean, atol=1e-6)
    np.testing.assert_allclose(std, expected.stddev, atol=1e-6)


@pytest.mark.parametrize("count", [2, 30, 200])
def test_predictions_match_stock_gpytorch(count):
    data = sample(count)
    latent, noise, _ = stock_inputs(data)
    assert_same_predictions(
        GaussianProcess.of(data, FAMILY, HYPER), Stock(data.features, latent, noise)
    )


@pytest.mark.filterwarnings("ignore:Very small noise")
def test_believing_is_conditioning_on_the_predicted_values():
    data, pending = sample(20), sample(4, seed=2).features
    fast = GaussianProcess.of(data, FAMILY, HYPER)
    latent, noise, _ = stock_inputs(data)
    stock = Stock(
        np.vstack([data.features, pending]),
        np.append(latent, fast.predict(pending)[0]),
        np.append(noise, [100 * JITTER * HYPER.amplitude] * 4),
    )
    assert_same_predictions(fast.believing(pending[:1]).believing(pending[1:]), stock)


def test_the_likelihood_matches_stock_gpytorch_and_its_gradient_matches_differences():
    data = sample(25)
    latent, noise, slopes = stock_inputs(data)
    stock = Stock(data.features, latent, noise)
    log_density = stock.likelihood(stock(*stock.train_inputs)).log_prob(stock.train_targets).item()
    constants = len(data) * (np.log(2 * np.pi) / 2 + np.log(np.ptp(data.values)))
    loss, gradient = negative_log_likelihood(HYPER.vector(), data, FAMILY)
    assert loss + constants == pytest.approx(-log_density - np.log(slopes).sum(), abs=1e-5)
    differences = approx_fprime(
        HYPER.vector(), lambda v: negative_log_likelihood(v, data, FAMILY)[0], 1e-6
    )
    np.testing.assert_allclose(gradient, differences, atol=1e-3)


def fitted(function, noise=0.0):
    rng = np.random.default_rng(0)
    rows = rng.random((80, 2))
    data = Data.of(rows, function(rows[:, 0]) + noise * rng.normal(size=80), np.full(80, np.nan))
    return Trainer(space_of(reals("ab")), Gp(), rows, 0)(data, (-7, 7), {})


def noise_of(gp):
    return (
        np.exp(gp.hyperparameters.log_noise / 2)
        / gp.warp.width(gp.warp.inverse(np.zeros(1)), np.ones(1))[0]
    )


def test_the_fit_learns_noise_and_idle_parameters():
    clean = fitted(lambda x: np.sin(6 * x))
    assert noise_of(clean) < 0.002
    assert np.diff(clean.hyperparameters.log_lengthscales)[0] > np.log(30)
    assert noise_of(fitted(lambda x: np.sin(6 * x), noise=1)) == pytest.approx(1, rel=0.25)


def test_the_fit_learns_which_way_to_bend():
    assert fitted(lambda x: np.exp(3 * np.sin(6 * x))).warp.bend > 3
    assert fitted(lambda x: -np.exp(3 * np.sin(6 * x))).warp.bend < -3
    assert abs(fitted(lambda x: x, noise=0.05).warp.bend) < 0.5


@given(bend=st.floats(-7, 7), scale=st.floats(1e-200, 1e200))
def test_a_warp_rises_and_can_be_undone_beyond_the_data_too(bend, scale):
    warp, values = Warp.of(np.array([1.0, 2, 5]) * scale, bend), np.linspace(-3, 9, 40) * scale
    assert (np.diff(warp(values)) > 0).all()
    np.testing.assert_allclose(warp.inverse(warp(values)), values, atol=1e-6 * scale)


def test_believed_points_do_not_hide_the_noise():
    gp = GaussianProcess.of(sample(6), FAMILY, HYPER)
    assert gp.believing(sample(20, seed=3).features).noise_variance == gp.noise_variance > 1e-3


def test_the_prior_on_lengthscales_is_a_normal_with_a_shared_part():
    prior = Prior.of(SPACE, (-3, 7), HyperparameterBounds(), all_stated=False)
    together, apart = np.zeros((2, len(prior.centre)))
    together[:3], apart[:3] = 1, (1, -1, 1)
    covariance = np.diag([0.3 * 3**0.3, 0.3 * 3**0.3, 0.7]) ** 2 + 0.8**2
    density = multivariate_normal(cov=covariance).logpdf
    for offset in (together, apart):
        penalty, gradient = prior.penalty(offset)
        assert penalty == pytest.approx(density(np.zeros(3)) - density(offset[:3]))
        differences = approx_fprime(offset, lambda v: prior.penalty(v)[0])
        np.testing.assert_allclose(gradient, differences, atol=1e-5)
