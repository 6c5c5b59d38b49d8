"""A Bayesian neural network, sampled by one SGLD chain that runs on through the whole study."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch

from app.domain.algorithm import Neural
from app.domain.values import Array
from app.engine import clock
from app.engine.jobs import State
from app.engine.models.data import Data
from app.engine.models.neural.sgld import SGLD
from app.engine.models.surrogate import Draw, Surrogate
from app.engine.models.warp import Warp
from app.engine.space.encoding import Encoding

# Draws taken along one stretch of the chain, for predictions.
ENSEMBLE = 8
# A latent variance. Without it the posterior of noise-free data is too sharp for any step size.
NOISE_FLOOR = 0.05**2
# Of the warp. It is chosen from the values alone, which cannot justify an extreme one.
MOST_CURVATURE = 4.0


class Network(Surrogate):
    """Every draw moves the chain on, and writes its new place into `state`."""

    def __init__(
        self,
        data: Data,
        encoding: Encoding,
        curvatures: tuple[float, float],
        options: Neural,
        state: State,
        seed: int,
    ) -> None:
        self.options, self.state, self._encoding = options, state, encoding
        low, high = np.clip(curvatures, -MOST_CURVATURE, MOST_CURVATURE)
        self.link = Warp.most_normal(data.summary.scale, data.summary.quantiles, (low, high))
        self._inputs = self._one_hot(data.features)
        self._latent = torch.from_numpy(self.link(data.values))
        self._sides = torch.from_numpy(data.censoring) if data.censoring.any() else None
        given = self.link.width(data.values, data.noise) ** 2
        self._learned = torch.from_numpy(data.learned_share)
        self._known_noise = torch.from_numpy(np.nan_to_num(given) + NOISE_FLOOR)

        # All weights are one vector, because the cost of a step is in the number of tensors.
        widths = [self._inputs.shape[1], *options.hidden, 1]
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
        inputs = self._one_hot(features)
        draws = [self._forward(weights, inputs).numpy() for weights in self._ensemble]
        return np.mean(draws, axis=0), np.std(draws, axis=0, ddof=1) + np.sqrt(NOISE_FLOOR)

    def draw(self, support: Array, rng: np.random.Generator) -> Draw:
        weights = self._unused.pop() if self._unused else self._advance(self.options.steps)
        return Draw(self.link, lambda at: self._forward(weights, self._one_hot(at)).numpy())

    def _one_hot(self, features: Array) -> torch.Tensor:
        return torch.from_numpy(self._encoding.one_hot(features))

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
            z = (self._forward(self._weights, self._inputs) - self._latent) / variance.sqrt()
            misfit = (z.square() + variance.log()) / 2
            if self._sides is not None:  # a bound has the probability of lying beyond it
                beyond = -torch.special.log_ndtr(self._sides * z)
                misfit = torch.where(self._sides == 0, misfit, beyond)
            self._weights.grad = self._log_noise.grad = None
            misfit.mean().backward()  # type: ignore[no-untyped-call]
            self._sampler.step()
            if clock.is_past(clock.FITTING):
                break
        if not self._weights.isfinite().all():
            raise FloatingPointError("the SGLD chain diverged; lower its learning_rate")
        # With no prior, the log noise would wander off wherever the floor makes it irrelevant.
        self._log_noise.data.clamp_(-8, 2)
        self.state["steps"] = self.state.get("steps", 0) + steps
        self.state |= {"weights": self._weights.tolist(), "log_noise": self._log_noise.item()}
        return self._weights.detach().clone()
