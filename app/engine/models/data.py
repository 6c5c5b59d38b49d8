"""The results of one outcome, as a surrogate takes them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from app.domain.values import Array, Indices, Mask

LANDMARKS = 256
# Half the width of the difference that stands for a derivative, in positions. Its error, about
# (STENCIL / lengthscale)², and that of rounding, about 1e-16 / STENCIL², are both negligible.
STENCIL = 5e-4


@dataclass(frozen=True)
class Data:
    features: Array  # (n, width)
    values: Array
    noise: Array
    """Standard deviations in the outcome's units, or NaN where they are to be learned."""
    repeats: Array
    """How many results each value is the mean of."""
    slopes: Array
    """Derivatives by the first few features, shape (n, few). NaN where there is none."""
    slope_noise: Array
    """Like `noise`, for the slopes."""
    landmarks: Array
    """Quantiles of all the results, so that every subset of them is warped alike."""
    all_stated: bool
    """Whether every result came with its noise."""

    @classmethod
    def of(
        cls, features: Array, values: Array, noise: Array, slopes: tuple[Array, Array] | None = None
    ) -> Self:
        """Leaves out the rows that have no value."""
        known = np.flatnonzero(~np.isnan(values))
        slopes = slopes or (features[:, :0], features[:, :0])
        data = cls(
            features,
            values,
            noise,
            np.ones(len(values)),
            *slopes,
            _landmarks(values[known]),
            not np.isnan(noise[known]).any(),
        )
        return data if len(known) == len(values) else data.subset(known)

    def __len__(self) -> int:
        return len(self.values)

    def subset(self, chosen: Indices) -> Self:
        fields = ("features", "values", "noise", "repeats", "slopes", "slope_noise")
        return replace(self, **{name: getattr(self, name)[chosen] for name in fields})

    def without(self, unwanted: Mask, landmarks: Array | None = None) -> Self:
        """As if those results had never been, so with other landmarks."""
        if not unwanted.any():
            return self
        rest = self.subset(np.flatnonzero(~unwanted))
        return replace(rest, landmarks=_landmarks(rest.values) if landmarks is None else landmarks)

    @cached_property
    def learned_share(self) -> Array:
        """How much of the learned noise variance each value has.

        An instrument's stated precision may be far below the scatter of whole experiments. With
        all noise stated, the learned noise is free to make up the difference.
        """
        return (np.isnan(self.noise) | self.all_stated) / self.repeats

    @cached_property
    def sloped(self) -> tuple[Indices, ...]:
        """The row and the feature of each known derivative."""
        return np.nonzero(~np.isnan(self.slopes))

    @cached_property
    def points(self) -> Array:
        """Where the function is involved: at the results, then on both sides of each derivative."""
        rows, axes = self.sloped
        steps = STENCIL * (axes[:, None] == np.arange(self.features.shape[1]))
        return np.vstack([self.features, self.features[rows] + steps, self.features[rows] - steps])

    @cached_property
    def operator(self) -> csr_array | None:
        """The linear map from the function at `points` to values and derivatives, if any of those.

        A derivative is linear in the function, so one Gaussian process covers both (co-kriging).
        """
        count, slopes = len(self), len(self.sloped[0])
        if not slopes:
            return None
        weights = np.repeat([1, 0.5 / STENCIL, -0.5 / STENCIL], [count, slopes, slopes])
        targets = np.append(np.arange(count + slopes), count + np.arange(slopes))
        return csr_array((weights, (targets, np.arange(count + 2 * slopes))))

    def observed(self, matrix: Array) -> Array:
        """A covariance between points as one between values and derivatives."""
        return matrix if self.operator is None else self.seen(self.seen(matrix).T)

    def seen(self, function: Array) -> Array:
        """A function at the points, as values and derivatives."""
        return function if self.operator is None else self.operator @ function

    def at_points(self, array: Array) -> Array:
        """The transpose of the operator, on the last axis."""
        return array if self.operator is None else array @ self.operator


def _landmarks(values: Array) -> Array:
    places = np.linspace(0, len(values) - 1, min(len(values), LANDMARKS))
    return np.sort(values)[places.round().astype(int)]
