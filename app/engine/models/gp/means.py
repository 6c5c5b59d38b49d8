"""The mean of the latent function before there are results: the sum of those in `MEANS`."""

from collections.abc import Callable
from math import sqrt

import torch
from gpytorch.means import Mean
from torch import Tensor

from app.engine.models.gp.setting import Setting, add_terms
from app.engine.models.gp.transfer import SourceMean

# In latent units. Tuned. Users draw their bounds around where they expect the best results, and a
# process with a flat mean spends many experiments on the corners, where it knows least.
BOWL_DEPTH = 0.28


class BowlMean(Mean):  # type: ignore[misc]
    """m(x) = ± depth · Σ (x - ½)², standardised: each term has mean 1/12 and variance 1/180."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.columns = torch.tensor(setting.centred, dtype=torch.long)
        self.scale = setting.direction * BOWL_DEPTH / sqrt(max(len(self.columns), 1) / 180)

    def forward(self, x: Tensor) -> Tensor:
        squares = (x[..., self.columns] - 0.5).square().clamp_max(1).sum(-1)
        return self.scale * (squares - len(self.columns) / 12)


# Each makes its mean, or gives None where it does not apply.
MEANS: dict[str, Callable[[Setting], Mean | None]] = {"bowl": BowlMean, "sources": SourceMean.of}


class SumMean(Mean):  # type: ignore[misc]
    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.terms = add_terms(self, MEANS, setting)

    def forward(self, x: Tensor) -> Tensor:
        first, *others = (mean.forward(x) for mean in self.terms)
        return sum(others, first)
