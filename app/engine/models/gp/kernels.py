"""The covariance of the latent function: the sum of the kernels in `KERNELS`.

`forward` takes features of shapes (..., m, width) and (..., n, width) and gives (..., m, n). With
`diag`, both are the same points, and it gives their variances, (..., m).
"""

from collections import Counter
from collections.abc import Callable
from math import log, sqrt

import torch
from gpytorch.kernels import Kernel
from torch import Tensor

from app.engine.models.gp.priors import HeavyTailedPrior, add_hyperparameter, log_variances
from app.engine.models.gp.setting import Borrowed, Setting, add_terms
from app.engine.models.gp.transfer import SourceKernel
from app.engine.space.encoding import Kind

# The median lengthscale of each kind of feature, for a study of one parameter. Tuned. Distances
# between random points grow with the number of parameters, so lengthscales do, by this power
# (Hvarfner et al., 2024, take 0.5).
LENGTHSCALES: dict[Kind, float] = {
    "position": 0.21,
    "level": 0.75,
    "label": 1.05,
    "described label": 1.8,
    "descriptor": 0.5,
    "structure": 1.2,
}
DIMENSION_POWER = 0.4
LENGTHSCALE_BOUNDS = [0.005, 1e3]
# Standard deviations of log lengthscales. Tuned. An ordered parameter's grows up to 1 with their
# number, as does the share of them that hardly matter.
ORDERED_SPREAD, ORDERED_SPREAD_POWER = 0.3, 0.3
LABEL_SPREAD = 0.7
DESCRIBED_SPREAD = 1.0
# They also vary together by this much, since a response tends to be smooth in all its parameters
# or in none. A few results can show that, long before they tell the parameters apart.
SHARED_SPREAD = 0.8
# The response varies more over the whole space than among the results so far. Tuned.
LOG_AMPLITUDE, LOG_AMPLITUDE_SPREAD = 1.8, 1.2
LOG_RESIDUAL_AMPLITUDE = 0.0  # of what sources leave unexplained
AMPLITUDE_BOUNDS = [0.1, 30.0]
# Wide against latent values of about 1, so that the results decide.
CONSTANT_VARIANCE = 9.0
SPIKE_VARIANCE = 9.0
# A spike is expected to be a tenth of the ranges wide, and narrows as its neighbours are measured.
SPIKE_WIDTH, SPIKE_WIDTH_BOUNDS = 0.1, (1e-3, 0.3)


def matern52(r: Tensor) -> Tensor:
    """(1 + s + s²/3) exp(-s), with s = √5 r (Rasmussen and Williams, eq. 4.17)."""
    minus_s = r * -sqrt(5)
    return (1 - minus_s).addcmul_(r, r, value=5 / 3).mul_(minus_s.exp_())


def matern32(r: Tensor) -> Tensor:
    """(1 + s) exp(-s), with s = √3 r."""
    minus_s = r * -sqrt(3)
    return (1 - minus_s).mul_(minus_s.exp_())


def rbf(r: Tensor) -> Tensor:
    """exp(-r²/2)."""
    return r.square().mul_(-0.5).exp_()


CORRELATIONS = {"matern52": matern52, "matern32": matern32, "rbf": rbf}


class StationaryKernel(Kernel):  # type: ignore[misc]
    """k(x, x') = amplitude · correlation(r), with r² = Σ (difference / lengthscale)²."""

    log_lengthscale: Tensor  # one for each group of features
    log_amplitude: Tensor

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.encoding, self.correlation = setting.encoding, CORRELATIONS[setting.options.kernel]
        self.group_of = torch.from_numpy(self.encoding.group_of)
        groups, size = self.encoding.groups, len(self.encoding.space.axes)
        # A category's descriptors together span as much as one of them would alone.
        alike = Counter((group.parameter, group.kind) for group in groups)
        medians = [
            LENGTHSCALES[g.kind] * sqrt(alike[g.parameter, g.kind]) * size**DIMENSION_POWER
            for g in groups
        ]
        ordered = min(ORDERED_SPREAD * size**ORDERED_SPREAD_POWER, 1)
        spreads = {"position": ordered, "level": ordered, "label": LABEL_SPREAD}
        low, high = map(log, setting.bounds.lengthscale or LENGTHSCALE_BOUNDS)
        add_hyperparameter(
            self,
            "log_lengthscale",
            tuple(map(log, medians)),
            tuple(spreads.get(group.kind, DESCRIBED_SPREAD) for group in groups),
            (low, high),
            shared=SHARED_SPREAD,
        )
        add_hyperparameter(
            self,
            "log_amplitude",
            LOG_RESIDUAL_AMPLITUDE if setting.borrowed else LOG_AMPLITUDE,
            LOG_AMPLITUDE_SPREAD,
            log_variances(setting.bounds.amplitude or AMPLITUDE_BOUNDS),
            kind=HeavyTailedPrior,
        )

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False) -> Tensor:
        amplitude = self.log_amplitude.exp()
        if diag:
            return amplitude.expand(x1.shape[:-1])
        scales = self.log_lengthscale.neg().exp()[self.group_of]
        return amplitude * self.correlation(self.encoding.scaled_distances(x1, x2, scales))


class StandInKernel(StationaryKernel):
    """k(x, x') = σ(x) σ(x') · stationary(x, x'), where σ is the doubt left about the stand-ins.

    It stands for their posterior covariance (Le Gratiet and Garnier, 2014), and vanishes where
    they have been measured.
    """

    @classmethod
    def of(cls, setting: Setting) -> StandInKernel | None:
        return (
            cls(setting, setting.borrowed) if setting.borrowed and setting.borrowed.stds else None
        )

    def __init__(self, setting: Setting, borrowed: Borrowed) -> None:
        super().__init__(setting)
        self.columns = borrowed.stds
        self.weights = torch.from_numpy(borrowed.weights[-len(borrowed.stds) :])

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False) -> Tensor:
        a, b = (x[..., self.columns] @ self.weights for x in (x1, x2))
        return super().forward(x1, x2, diag) * (a * b if diag else a[..., None] * b[..., None, :])


class ConstantKernel(Kernel):  # type: ignore[misc]
    """k(x, x') = variance: an unknown level, integrated out."""

    VARIANCE = torch.tensor(CONSTANT_VARIANCE, dtype=torch.float64)

    def __init__(self, setting: Setting) -> None:
        super().__init__()

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False) -> Tensor:
        return self.VARIANCE.expand(x1.shape[:-1] if diag else (*x1.shape[:-1], x2.shape[-2]))


class SpikeKernel(Kernel):  # type: ignore[misc]
    """k(x, x') = variance · w(x) w(x') · rbf(x, x'), where w is an rbf around isolated results.

    It lets the function reach a narrow peak or fall into a hole, and stay smooth elsewhere.
    """

    log_width: Tensor

    @classmethod
    def of(cls, setting: Setting) -> SpikeKernel | None:
        return None if setting.isolated is None else cls(setting)

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.encoding, self.centres = setting.encoding, torch.as_tensor(setting.isolated)
        low, high = map(log, SPIKE_WIDTH_BOUNDS)
        add_hyperparameter(self, "log_width", log(SPIKE_WIDTH), 1.0, (low, high))

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False) -> Tensor:
        scales = self.log_width.neg().exp().expand(self.encoding.width)

        def closeness(left: Tensor, right: Tensor) -> Tensor:
            return rbf(self.encoding.scaled_distances(left, right, scales))

        w1, w2 = (closeness(x, self.centres).amax(-1) for x in (x1, x2))
        if diag:
            return SPIKE_VARIANCE * w1 * w2
        return SPIKE_VARIANCE * w1[..., :, None] * w2[..., None, :] * closeness(x1, x2)


# Each makes its kernel, or gives None where it does not apply.
KERNELS: dict[str, Callable[[Setting], Kernel | None]] = {
    "stationary": StationaryKernel,
    "constant": ConstantKernel,
    "spike": SpikeKernel.of,
    "sources": SourceKernel.of,
    "stand_ins": StandInKernel.of,
}


class SumKernel(Kernel):  # type: ignore[misc]
    """Calls its terms' `forward`, since GPyTorch's lazy wrappers cost more than the arithmetic."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.terms = add_terms(self, KERNELS, setting)

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False) -> Tensor:
        first, *others = (kernel.forward(x1, x2, diag=diag) for kernel in self.terms)
        return sum(others, first)
