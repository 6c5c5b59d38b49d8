"""The part of the latent function that sources explain: w·m(x), where m holds their means.

The weights are normal, w ~ N(w₀, S), so they are learned in closed form, from the first result on:
the process gains the mean w₀·m(x) and the kernel m(x)ᵀ S m(x'). A source that is unrelated ends
with a weight near 0, and one that is opposite with a negative one.
"""

from math import log

import torch
from gpytorch.kernels import Kernel
from gpytorch.means import Mean
from torch import Tensor

from app.engine.models.gp.priors import add_hyperparameter
from app.engine.models.gp.setting import Borrowed, Setting

# Standard deviations of the weight of the sources' average, and of each one's own. Tuned.
AVERAGE_SPREAD = 1.0
OWN_SPREAD = 0.4


class SourceMean(Mean):  # type: ignore[misc]
    """w₀·m(x): the sources' average."""

    @classmethod
    def of(cls, setting: Setting) -> SourceMean | None:
        return cls(setting.borrowed) if setting.borrowed else None

    def __init__(self, borrowed: Borrowed) -> None:
        super().__init__()
        self.columns, self.weights = borrowed.means, torch.from_numpy(borrowed.weights)

    def forward(self, x: Tensor) -> Tensor:
        return x[..., self.columns] @ self.weights


class SourceKernel(Kernel):  # type: ignore[misc]
    """m(x)ᵀ S m(x'), with S = average_spread² w₀w₀ᵀ + own_spread² I / sources."""

    log_own_spread: Tensor

    @classmethod
    def of(cls, setting: Setting) -> SourceKernel | None:
        return cls(setting.borrowed) if setting.borrowed else None

    def __init__(self, borrowed: Borrowed) -> None:
        super().__init__()
        self.average = SourceMean(borrowed)
        add_hyperparameter(self, "log_own_spread", log(OWN_SPREAD), 0.8, (log(0.05), log(10)))

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False) -> Tensor:
        a, b = self._factors(x1), self._factors(x2)
        return (a * b).sum(-1) if diag else a @ b.mT

    def _factors(self, x: Tensor) -> Tensor:
        columns = self.average.columns
        own = x[..., columns] * self.log_own_spread.exp() / len(columns) ** 0.5
        return torch.cat([AVERAGE_SPREAD * self.average.forward(x)[..., None], own], -1)
