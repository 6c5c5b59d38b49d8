"""The mean of the latent function before there are results."""

from math import sqrt

import numpy as np
import torch
from gpytorch.means import Mean
from torch import Tensor

from app.engine.models.gp.setting import Setting

# In latent units. Tuned. Users draw their bounds around where they expect the best results, and a
# process with a flat mean spends many experiments on the corners, where it knows least.
BOWL_DEPTH = 0.28


def bowl(x: Tensor, columns: Tensor) -> Tensor:
    """Σ (x - ½)², standardised over the unit box: each term has mean 1/12 and variance 1/180."""
    squares = (x[..., columns] - 0.5).square().clamp_max(1).sum(-1)
    return (squares - len(columns) / 12) / sqrt(max(len(columns), 1) / 180)


class BowlMean(Mean):  # type: ignore[misc]
    """m(x) = depth · bowl(x), turned so that better values are expected inside the box."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.columns = torch.from_numpy(np.flatnonzero(setting.encoding.interior))
        self.depth = setting.direction * BOWL_DEPTH

    def forward(self, x: Tensor) -> Tensor:
        return self.depth * bowl(x, self.columns)
