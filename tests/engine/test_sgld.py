"""SGLD against a posterior that is known exactly: Bayesian linear regression."""

import numpy as np
import pytest
import torch

from app.engine.models.neural.sgld import SGLD

rng = np.random.default_rng(0)
DESIGN = rng.normal(size=(8, 2)) @ [[1, 0.6], [0, 0.8]]
TARGETS = DESIGN @ [1, -2] + rng.normal(size=8)


def chains(groups, steps=1500, seed=0, **settings):
    """Where 2000 independent chains end, for each parameter group."""
    weights = [torch.zeros(2000, 2, dtype=torch.float64) for _ in groups]
    sampler = SGLD(
        [{"params": [w], **group} for w, group in zip(weights, groups, strict=True)],
        generator=torch.Generator().manual_seed(seed),
        **settings,
    )
    design, targets = torch.tensor(DESIGN), torch.tensor(TARGETS)
    for _ in range(steps):
        for w in weights:
            w.grad = (w @ design.T - targets) @ design
        sampler.step()
    return [w.numpy() for w in weights]


@pytest.mark.parametrize("temperature", [1, 0.25])
@pytest.mark.parametrize(
    "settings", [{"lr": 0.004}, {"lr": 0.01, "preconditioned": True, "decay": 0.998}]
)
def test_samples_have_the_posteriors_mean_and_covariance(settings, temperature):
    priors = [5, 0]
    ends = chains(
        [{"prior_precision": prior} for prior in priors], temperature=temperature, **settings
    )
    for samples, prior in zip(ends, priors, strict=True):
        covariance = np.linalg.inv(DESIGN.T @ DESIGN + prior * np.eye(2))
        np.testing.assert_allclose(samples.mean(axis=0), covariance @ DESIGN.T @ TARGETS, atol=0.04)
        np.testing.assert_allclose(np.cov(samples.T), temperature * covariance, rtol=0.2)


def test_it_draws_from_its_own_generator_alone():
    before = torch.get_rng_state()
    first, same, other = (chains([{}], steps=3, seed=seed, lr=0.01)[0] for seed in (1, 1, 2))
    assert (first == same).all()
    assert (first != other).all()
    assert torch.equal(torch.get_rng_state(), before)
