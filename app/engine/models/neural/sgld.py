"""Stochastic gradient Langevin dynamics (Welling and Teh, 2011; Li et al., 2016)."""

import inspect
import math

import torch
from torch.optim.optimizer import Optimizer, ParamsT


class SGLD(Optimizer):
    """w -= lr G (gradient + prior_precision w) + normal noise of variance 2 lr temperature G.

    G is 1 or, with `preconditioned`, RMSProp's 1 / (eps + root mean square of the gradient). Every
    setting may differ between parameter groups. In the long run, w is a draw from the density
    exp(-(loss + prior_precision |w|² / 2) / temperature).
    """

    # Torch wraps this in a guard for its compiler, whose import takes seconds at the first call.
    add_param_group = inspect.unwrap(Optimizer.add_param_group)

    def __init__(
        self,
        params: ParamsT,
        lr: float,
        generator: torch.Generator,
        temperature: float = 1.0,
        prior_precision: float = 0.0,
        preconditioned: bool = False,
        decay: float = 0.99,
        eps: float = 1e-2,
    ) -> None:
        defaults = {"lr": lr, "temperature": temperature, "prior_precision": prior_precision}
        super().__init__(
            params, defaults | {"preconditioned": preconditioned, "decay": decay, "eps": eps}
        )
        self.generator = generator

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]  # it takes no closure
        for group in self.param_groups:
            for weight in group["params"]:
                drift = weight.grad.add(weight, alpha=group["prior_precision"])
                noise = torch.randn(weight.shape, generator=self.generator).to(weight.dtype)
                if group["preconditioned"]:
                    square = self.state[weight].setdefault("square", torch.ones_like(weight))
                    scale = (
                        square.lerp_(drift.square(), 1 - group["decay"]).sqrt().add_(group["eps"])
                    )
                    drift /= scale
                    noise /= scale.sqrt_()
                weight.sub_(drift, alpha=group["lr"])
                weight.add_(noise, alpha=math.sqrt(2 * group["lr"] * group["temperature"]))
