"""A Bayesian neural network, sampled by one SGLD chain that runs on through the whole study."""

from itertools import pairwise
from typing import Any, Self

import numpy as np
import torch

from app.domain.algorithm import Neural
from app.domain.values import Array
from app.engine.jobs import State
from app.engine.models.data import Data
from app.engine.models.neural.sgld import SGLD
from app.engine.models.surrogate import Draw
from app.engine.models.warp import Warp

# Draws taken along one stretch of the chain, for predictions.
ENSEMBLE = 8
# A latent variance. Without it the posterior of noise-free data is too sharp for any step size.
NOISE_FLOOR = 0.05**2


class Network:
    """Every draw moves the chain on, and writes its new place into `state`."""

    def __init__(
        self, data: Data, bends: tuple[float, float], options: Neural, state: State, seed: int
    ) -> None:
        self.options, self.state = options, state
        self.warp = _most_normal(data, bends)
        self._inputs, self._latent = (
            torch.from_numpy(data.features),
            torch.from_numpy(self.warp(data.values)),
        )
        given = self.warp.width(data.values, data.noise) ** 2
        self._learned = torch.from_numpy(data.learned_share)
        self._known_noise = torch.from_numpy(np.nan_to_num(given) + NOISE_FLOOR)

        # All weights are one vector, because the cost of a step is in the number of tensors.
        widths = [data.features.shape[1], *options.hidden, 1]
        self._layers = list(pairwise(widths))
        self._sizes = [size for a, b in self._layers for size in (a * b, b)]
        rng = np.random.default_rng([seed, state.get("steps", 0)])
        first = rng.normal(size=sum(self._sizes))
        self._weights = torch.tensor(
            state.get("weights", first), dtype=torch.float64, requires_grad=True
        )
        self._log_noise = torch.tensor(
            [state.get("log_noise", -1.0)], dtype=torch.float64, requires_grad=True
        )
        groups: list[dict[str, Any]] = [
            {"params": [self._weights]},
            {"params": [self._log_noise], "prior_precision": 0.0},
        ]
        # The loss is a mean over results, so the prior and the temperature are shared out too.
        self._sampler = SGLD(
            groups,
            lr=options.learning_rate or (0.02 if options.preconditioned else 0.01),
            generator=torch.Generator().manual_seed(int(rng.integers(2**63))),
            temperature=options.temperature / len(data),
            prior_precision=options.prior_precision / len(data),
            preconditioned=options.preconditioned,
        )
        if not state:
            self._advance(options.burn_in)
        self._ensemble = [self._advance(options.steps // ENSEMBLE) for _ in range(ENSEMBLE)]
        self._unused = self._ensemble[-1:]

    def predict(self, features: Array) -> tuple[Array, Array]:
        draws = [
            self._forward(weights, torch.from_numpy(features)).numpy() for weights in self._ensemble
        ]
        return np.mean(draws, axis=0), np.std(draws, axis=0, ddof=1) + np.sqrt(NOISE_FLOOR)

    def believing(self, features: Array) -> Self:
        return self

    def draw(self, rng: np.random.Generator) -> Draw:
        weights = self._unused.pop() if self._unused else self._advance(self.options.steps)
        return Draw(
            self.warp, lambda features: self._forward(weights, torch.from_numpy(features)).numpy()
        )

    def _forward(self, weights: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        """Scaled so that standard normal weights give a function of about unit size and range."""
        parts, signal = iter(torch.split(weights, self._sizes)), 4 * features - 2
        for depth, (fan_in, fan_out) in enumerate(self._layers):
            matrix, bias = next(parts).view(fan_in, fan_out), next(parts)
            signal = torch.addmm(
                bias, signal.tanh() if depth else signal, matrix, alpha=2 * fan_in**-0.5
            )
        return signal[:, 0]

    def _advance(self, steps: int) -> torch.Tensor:
        for _ in range(steps):
            variance = self._known_noise + self._learned * self._log_noise.exp()
            misfit = (self._forward(self._weights, self._inputs) - self._latent).square() / variance
            self._weights.grad = self._log_noise.grad = None
            (0.5 * (misfit + variance.log()).mean()).backward()  # type: ignore[no-untyped-call]
            self._sampler.step()
        if not self._weights.isfinite().all():
            raise FloatingPointError("the SGLD chain diverged; lower its learning_rate")
        # With no prior, the log noise would wander off wherever the floor makes it irrelevant.
        self._log_noise.data.clamp_(-8, 2)
        self.state["steps"] = self.state.get("steps", 0) + steps
        self.state |= {"weights": self._weights.tolist(), "log_noise": self._log_noise.item()}
        return self._weights.detach().clone()


def _most_normal(data: Data, bends: tuple[float, float]) -> Warp:
    """Standardised values are equally likely under every warp, but for the Jacobian."""
    warps = [Warp.of(data.landmarks, bend) for bend in np.linspace(*bends, 11).clip(-4, 4)]
    return max(
        warps, key=lambda warp: np.log(warp.stretch(data.landmarks)).sum() - warp.bend**2 / 8
    )
