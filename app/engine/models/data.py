"""The results of one outcome, as a surrogate takes them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from app.domain.values import Array, Indices, Mask
from app.engine.models.warp import UnitScale

QUANTILES = 256


@dataclass(frozen=True)
class Summary:
    """Of all the results, so that every subset of them is warped alike."""

    quantiles: Array
    scale: UnitScale
    all_stated: bool
    """Whether every result came with its noise."""

    @classmethod
    def of(cls, values: Array, noise: Array, censoring: Array) -> Self:
        places = np.linspace(0, len(values) - 1, min(len(values), QUANTILES))
        quantiles = np.sort(values)[places.round().astype(int)]
        scale = UnitScale.of(quantiles, np.unique(values[censoring != 0]))
        return cls(quantiles, scale, not np.isnan(noise).any())

    @property
    def extremes(self) -> Array:
        return self.quantiles[[0, -1]]


class Gradients(NamedTuple):
    """The three fields of `Data` about them."""

    slopes: Array
    noise: Array
    tangents: Array


@dataclass(frozen=True)
class Data:
    trials: Indices
    features: Array  # (n, width)
    values: Array
    noise: Array
    """Standard deviations in the outcome's units, or NaN where they are to be learned."""
    censoring: Array
    """-1 where the result lies below its value, 1 where above, and 0 where it is the value."""
    repeats: Array
    """How many results each value is the mean of."""
    gradients: Array
    """Derivatives by the first few features, shape (n, few). NaN where there is none."""
    gradient_noise: Array
    """Like `noise`, for the gradients."""
    tangents: Array
    """How the last features, those from sources, change with the first: (n, few, last)."""
    summary: Summary

    @classmethod
    def of(
        cls,
        features: Array,
        values: Array,
        noise: Array | None = None,
        censoring: Array | None = None,
        gradients: Gradients | None = None,
        trials: Indices | None = None,
    ) -> Self:
        """Leaves out the rows that have no value."""
        count, known = len(values), np.flatnonzero(~np.isnan(values))
        noise = np.full(count, np.nan) if noise is None else noise
        censoring = np.zeros(count) if censoring is None else censoring
        data = cls(
            np.arange(count) if trials is None else trials,
            features,
            values,
            noise,
            censoring,
            np.ones(count),
            *(gradients or Gradients(features[:, :0], features[:, :0], np.empty((count, 0, 0)))),
            Summary.of(values[known], noise[known], censoring[known]),
        )
        return data if len(known) == count else data.subset(known)

    def __len__(self) -> int:
        return len(self.values)

    def subset(self, chosen: Indices | Mask) -> Self:
        columns = self.__dataclass_fields__.keys() - {"summary"}
        return replace(self, **{name: getattr(self, name)[chosen] for name in columns})

    def without(self, unwanted: Mask) -> Self:
        """As if those results had never been, so with another summary."""
        if not unwanted.any():
            return self
        rest = self.subset(~unwanted)
        return replace(rest, summary=Summary.of(rest.values, rest.noise, rest.censoring))

    def without_gradients(self) -> Self:
        return replace(self, gradients=self.gradients[:, :0], gradient_noise=self.gradients[:, :0])

    @cached_property
    def learned_share(self) -> Array:
        """How much of the learned noise variance each value has.

        An instrument's stated precision may be far below the scatter of whole experiments. With
        all noise stated, the learned noise is free to make up the difference.
        """
        return (np.isnan(self.noise) | self.summary.all_stated) / self.repeats

    @cached_property
    def derivatives(self) -> tuple[Indices, ...]:
        """The row and the feature of each known derivative."""
        return np.nonzero(~np.isnan(self.gradients))

    @property
    def derivative_count(self) -> int:
        return len(self.derivatives[0])
