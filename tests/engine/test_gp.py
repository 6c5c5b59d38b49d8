"""The Gaussian process against stock GPyTorch, and what its fit can learn."""

import gpytorch
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from app.engine.models.data import Data
from app.engine.models.gp.conditioned import EXACT, ConditionedGP
from app.engine.models.gp.kernels import CONSTANT_VARIANCE
from app.engine.models.gp.means import BOWL_DEPTH
from app.engine.models.gp.neighbours import Neighbourhoods
from app.engine.models.gp.priors import BoundedPrior
from app.engine.models.gp.process import JITTER, Problem
from app.engine.models.gp.training import Trainer
from app.engine.models.warp import UnitScale, Warp
from tests.support.lab import choice, reals
from tests.support.processes import process_of, setting_of

SETTING = setting_of([*reals("ab"), choice("c", "pqr")], direction=-1, centred=(0, 1))
LENGTHSCALES, AMPLITUDE, LOG_NOISE, CURVATURE = np.array([0.3, 1.1, 2.0]), 1.5, -4.0, 1.5
VARIANCE = AMPLITUDE + CONSTANT_VARIANCE


def sample(count, seed=0):
    encoding = SETTING.encoding
    rows = encoding.space.rows(np.random.default_rng(seed).random((count, 3)))
    values = np.exp(np.sin(5 * rows[:, 0]) + rows[:, 1] + rows[:, 2] / 3)
    return Data.of(encoding.features(rows), values, np.where(np.arange(count) % 3, np.nan, 0.1))


def ours(data):
    process = process_of(
        SETTING, data, LENGTHSCALES, AMPLITUDE, log_noise=LOG_NOISE, curvature=CURVATURE
    )
    return ConditionedGP.of(process, data)


class Stock(gpytorch.models.ExactGP):
    def __init__(self, features, latent, noise):
        likelihood = gpytorch.likelihoods.FixedNoiseGaussianLikelihood(torch.tensor(noise))
        super().__init__(torch.tensor(features), torch.tensor(latent), likelihood)
        kernels = gpytorch.kernels
        matern = kernels.MaternKernel(2.5, ard_num_dims=5)
        scaled, level = kernels.ScaleKernel(matern), kernels.ConstantKernel()
        self.kernel = (scaled + level).double()
        matern.lengthscale = torch.tensor(LENGTHSCALES[[0, 1, 2, 2, 2]])
        scaled.outputscale, level.constant = torch.tensor([AMPLITUDE, CONSTANT_VARIANCE]).double()

    def forward(self, x):
        # A uniform variable's square about its centre has mean 1/12 and variance 1/180.
        bowl = (((x[:, :2] - 0.5) ** 2).sum(axis=1) - 2 / 12) / np.sqrt(2 / 180)
        return gpytorch.distributions.MultivariateNormal(-BOWL_DEPTH * bowl, self.kernel(x))


def warped(data):
    """The latent values, their noise variances, and the warp's slope by the unit scale."""
    units, rise = (data.values - data.values.min()) / np.ptp(data.values), np.expm1(CURVATURE)
    curve = np.log(1 + rise * units)
    slopes = rise / (1 + rise * units) / curve.std()
    stated = (data.noise / np.ptp(data.values) * slopes) ** 2
    noise = np.where(np.isnan(stated), np.exp(LOG_NOISE), stated) + JITTER * VARIANCE
    return (curve - curve.mean()) / curve.std(), noise, slopes


def assert_same_posterior(fast, stock):
    points = sample(50, seed=1).features
    with torch.no_grad():
        expected = stock.eval()(torch.tensor(points))
    np.testing.assert_allclose(fast.predict(points), [expected.mean, expected.stddev], atol=1e-6)
    covariance = fast.covariance(points, fast.projected(points)[1])
    np.testing.assert_allclose(covariance, expected.covariance_matrix, atol=1e-5)


@pytest.mark.parametrize("count", [2, 30, 200])
def test_predictions_match_stock_gpytorch(count):
    data = sample(count)
    assert_same_posterior(ours(data), Stock(data.features, *warped(data)[:2]))


@pytest.mark.filterwarnings("ignore:Very small noise")
def test_believing_is_conditioning_on_the_predicted_values():
    data, pending = sample(20), sample(4, seed=2).features
    fast, (latent, noise, _) = ours(data), warped(data)
    stock = Stock(
        np.vstack([data.features, pending]),
        np.append(latent, fast.predict(pending)[0]),
        np.append(noise, [EXACT * VARIANCE] * 4),
    )
    believing = fast.believing(pending[:1]).believing(pending[1:])
    assert_same_posterior(believing, stock)
    assert believing.noise_std == fast.noise_std


def test_results_that_join_later_count_as_if_they_had_been_there():
    data, points = sample(38), sample(20, seed=1).features
    early, late = ours(data.subset(np.arange(30))), data.subset(np.arange(30, 38))
    for joined in (early.including(late), Neighbourhoods(early, late)):
        np.testing.assert_allclose(joined.predict(points), ours(data).predict(points), atol=1e-3)


def test_leaving_one_out_is_predicting_without_it():
    data = sample(12)
    gp = ours(data)
    for index, held_out in enumerate(zip(*gp.leave_one_out(), strict=True)):
        mean, std = ours(data.subset(np.arange(12) != index)).predict(data.features[[index]])
        assert held_out == pytest.approx((mean[0], np.sqrt(std[0] ** 2 + gp.noise[index])), 1e-4)


def test_the_evidence_matches_stock_gpytorch_and_its_gradient_matches_differences():
    data = sample(25)
    latent, noise, slopes = warped(data)
    stock, process, problem = Stock(data.features, latent, noise), ours(data).process, Problem(data)
    density = stock.likelihood(stock(*stock.train_inputs)).log_prob(stock.train_targets).item()
    assert process.log_evidence(problem).item() == pytest.approx(density + np.log(slopes).sum())
    values = [value.requires_grad_() for value in process.parameters()]
    assert torch.autograd.gradcheck(lambda *_: process.log_evidence(problem), values, atol=1e-4)


def fitted(function, noise=0.0):
    rng = np.random.default_rng(0)
    rows = rng.random((80, 2))
    data = Data.of(rows, function(rows[:, 0]) + noise * rng.normal(size=80))
    return ConditionedGP.of(Trainer(setting_of(reals("ab")), data.trials).process(data, {}), data)


def noise_of(gp):
    return gp.noise_std / gp.link.width(gp.link.inverse(np.zeros(1)), np.ones(1))[0]


def test_the_fit_learns_noise_and_idle_parameters():
    clean = fitted(lambda x: np.sin(6 * x))
    assert noise_of(clean) < 0.002
    assert np.diff(clean.log_lengthscales)[0] > np.log(30)
    assert noise_of(fitted(lambda x: np.sin(6 * x), noise=1)) == pytest.approx(1, rel=0.25)


def test_the_fit_learns_which_way_to_warp():
    assert fitted(lambda x: np.exp(3 * np.sin(6 * x))).link.curvature > 3
    assert fitted(lambda x: -np.exp(3 * np.sin(6 * x))).link.curvature < -3
    assert abs(fitted(lambda x: x, noise=0.05).link.curvature) < 0.5


@given(curvature=st.floats(-7, 7), size=st.floats(1e-200, 1e200), last=st.sampled_from([6, 1e6]))
def test_a_warp_rises_and_can_be_undone_beyond_the_data_too(curvature, size, last):
    results, values = np.array([1.0, 2, 5, last]) * size, np.linspace(-3, 9, 40) * size
    scale = UnitScale.of(results)
    warp = Warp.of(scale, torch.from_numpy(scale(results)), torch.tensor(curvature).double())
    assert (np.diff(warp(values)) > 0).all()
    np.testing.assert_allclose(warp.inverse(warp(values)), values, atol=1e-5 * size)


def test_a_prior_is_a_normal_with_a_shared_part():
    prior = BoundedPrior((1.0, 2.0, 3.0), (0.4, 0.4, 0.7), (-9, 9), shared=0.8)
    density = multivariate_normal([1, 2, 3], np.diag([0.4, 0.4, 0.7]) ** 2 + 0.8**2).logpdf
    for point in ([2.0, 3, 4], [2.0, 1, 4]):
        computed = prior.log_prob(torch.tensor(point).double()).item()
        assert computed == pytest.approx(density(point) - density([1, 2, 3]))
