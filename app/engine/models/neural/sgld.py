"""Stochastic gradient Langevin dynamics (Welling and Teh, 2011; Li et al., 2016)."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch.optim import Optimizer


class SGLD(Optimizer):
    """w -= lr G (gradient + prior_precision w) + normal noise of variance 2 lr temperature G.

    G is 1 or, with `preconditioned`, RMSProp's 1 / (eps + root mean square of the gradient). Every
    setting may differ between parameter groups. In the long run, w is a draw from the density
    exp(-(loss + prior_precision |w|² / 2) / temperature).
    """

    def __init__(
        self,
        params: Iterable[torch.Tensor] | Iterable[dict[str, Any]],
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

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        # Torch's own first imports its compiler, which would hold up a suggest for seconds.
        group = self.defaults | param_group
        self.param_groups.append(group | {"params": list(group["params"])})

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
