"""Where the `safe` constraints hold with the confidence asked for (after Sui et al., 2015).

The goals' model is no guide here. It takes its scale from the spread of the results, which says
nothing of the distance to a limit; it trusts one fit; and it may leave out a result that it doubts.

So each comparison has a Gaussian process of its own on its gap, left side minus right. The prior
mean is 0, the limit itself, so nothing far from the results is safe. The amplitude is integrated
out, and lengthscales and noise are drawn from their posterior, so the gap at a point is a mixture
of Student's t distributions.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
import torch
from scipy.special import stdtr
from torch import Tensor

from app.domain import judging, measurements
from app.domain.expressions.evaluate import holds, value
from app.domain.expressions.tree import AllOf, Compare, Condition
from app.domain.study import Study, measured
from app.domain.table import Table
from app.domain.values import Array, Indices, Mask
from app.engine.models.gp.kernels import matern52
from app.engine.space.encoding import Encoding
from app.engine.space.spacing import Spacing

# No parameter goes further than this share of its range, or one level, from a safe result. A smooth
# start says nothing of a runaway further on. Tuned.
STEP = 0.12
# Median lengthscales of an ordered parameter and of a category, the standard deviation of their
# logs, and that of a shift common to all. Tuned.
LENGTHSCALE, LABEL_LENGTHSCALE = 0.6, 2.0
SPREAD, SHARED_SPREAD = 0.6, 0.5
# The same for the noise, as a share of the amplitude.
NOISE, NOISE_SPREAD = 0.01, 1.2
# The amplitude is expected to be the gaps' root mean square, with the weight of so many results.
AMPLITUDE_WEIGHT = 4
# A result counts as past the limit by at most so many times the widest margin, or one overflowing
# sensor would leave no point safe.
FARTHEST_PAST = 3.0
# Metropolis chains, of which each gives one draw, and their length.
CHAINS, CHAIN_STEPS = 12, 40
# The most results that hyperparameters are drawn on, and that predictions rest on.
FIT_CAPACITY, CAPACITY = 60, 240
CHUNK = 512


class Safety:
    def __init__(
        self, study: Study, table: Table, rng: np.random.Generator, lenience: float = 1
    ) -> None:
        """`lenience` is a factor on the risk that is allowed."""
        assert study.definition.safe
        self._study, self._condition = study, measured(study.safe)
        ended = table.rows[table.having("completed", "failed")]
        self._encoding = Encoding.of(study, ended)
        self._features = Spacing(study, self._encoding, ended).features
        space = self._encoding.space
        told, met = table.having("completed"), table.having("completed")
        for columns in measurements.alternatives(study, table, self._condition):
            met &= holds(self._condition, columns)
        for name in self._condition.names.intersection(study.measured):
            told &= ~np.isnan(table.outcomes[name])
        met &= ~measurements.rests_on_impossible(study, table, self._condition)
        ranking = judging.ranked(study, table, study.constraints)
        self.results = table.rows[ranking[met[ranking]]]
        """The rows that were run safely, best first."""
        self._is_label = ~space.ordered | [name in study.target for name in space.names]
        # A failure has no measurement, and may have been the very thing that the limit is against.
        unsafe = table.having("failed") | told & ~met
        self.breaches: list[int] = table.ids[unsafe].tolist()
        self._unsafe = self._features(table.rows[unsafe][-4 * CAPACITY :])

        comparisons = {
            node: None
            for node in self._condition.walk()
            if isinstance(node, Compare) and study.is_measured(node)
        }
        # Shared out, so that they all hold together with that confidence (Bonferroni).
        self._risk = min(lenience * (1 - study.definition.safe.confidence), 0.5) / len(comparisons)
        order, features = _by_relevance(ranking, unsafe), self._features(table.rows)
        anchors = order[met[order]][: 4 * CAPACITY]
        self._anchors, self._anchor_kinds = features[anchors], self._kinds(table.rows[anchors])
        self._gaps: dict[Compare, _Gap] = {}
        for comparison in comparisons if met.any() else ():
            gaps = _gaps(study, table, comparison)
            if len(known := order[~np.isnan(gaps[order])][:CAPACITY]):
                self._gaps[comparison] = _Gap.of(self._encoding, features[known], gaps[known], rng)

    def holds(self, rows: Array) -> Mask:
        safe = np.zeros(len(rows), dtype=bool)
        for start in range(0, len(rows) if len(self.results) else 0, CHUNK):
            chunk = rows[start : start + CHUNK]
            features = self._features(chunk)
            if len(near := np.flatnonzero(self._is_near(chunk, features))):
                safe[start + near] = self._meets(self._condition, chunk[near], features[near])
        return safe

    def _kinds(self, rows: Array) -> Array:
        """What no step changes: each label, the fidelity, and whether a parameter is active."""
        space = self._encoding.space
        kinds = np.where(space.conditions.active(rows), rows * self._is_label, np.inf)
        return kinds[:, self._is_label | [name in space.conditions.of for name in space.names]]

    def _is_near(self, rows: Array, features: Array) -> Mask:
        """Within a step of a safe result, and nearer to one than to any that was not.

        Only results of its own kind count: that a vial was safe there says nothing of the plant,
        and two reagents that are harmless apart may not be so together.
        """
        encoding, space = self._encoding, self._encoding.space
        steps = np.maximum(STEP, 1.01 / space.sizes[space.ordered])
        here, there = (
            torch.from_numpy(x[:, : len(steps)] / steps) for x in (features, self._anchors)
        )
        beside = (torch.cdist(here, there, p=np.inf) <= 1).numpy()
        for own, theirs in zip(self._kinds(rows).T, self._anchor_kinds.T, strict=True):
            beside &= own[:, None] == theirs
        near = beside.any(axis=1)
        if len(self._unsafe):
            safe, unsafe = (encoding.distances(features, x) for x in (self._anchors, self._unsafe))
            near &= safe.min(axis=1) < unsafe.min(axis=1)
        return near

    def _meets(self, condition: Condition, rows: Array, features: Array) -> Mask:
        if not isinstance(condition, Compare):
            combine = np.logical_and if isinstance(condition, AllOf) else np.logical_or
            return reduce(combine, (self._meets(part, rows, features) for part in condition.parts))
        if not self._study.is_measured(condition):
            return holds(condition, self._study.columns(rows))
        gap = self._gaps.get(condition)
        return gap.risk(features) <= self._risk if gap else np.zeros(len(rows), dtype=bool)


def _gaps(study: Study, table: Table, comparison: Compare) -> Array:
    """NaN without a result. A bound that may lie past the limit counts as at least at it."""
    gaps = value(comparison.gap, study.columns(table.rows, table.outcomes))
    for columns in measurements.alternatives(study, table, comparison):
        gaps = np.where(holds(comparison, columns), gaps, np.maximum(gaps, 0))
    return np.minimum(gaps, FARTHEST_PAST * -np.fmin.reduce(gaps, initial=0))


def _by_relevance(ranking: Indices, unsafe: Mask) -> Indices:
    """Completed trials, by turns an unsafe one, a leading one and a recent one."""
    newest = np.sort(ranking)[::-1]
    turns = np.full(len(unsafe), np.inf)
    for order in (newest[unsafe[newest]], ranking, newest):
        turns[order] = np.minimum(turns[order], np.arange(len(order)))
    return newest[np.argsort(turns[newest], kind="stable")]


@dataclass(frozen=True)
class _Gap:
    """With correlations R = L Lᵀ among n results y, whose mean square is 1, and ν₀ as the weight of
    the prior amplitude: the next result is t-distributed with ν₀ + n degrees of freedom, mean
    rᵀR⁻¹y and squared scale (ν₀ + yᵀR⁻¹y) / (ν₀ + n) · (1 + noise - rᵀR⁻¹r).
    """

    encoding: Encoding
    features: Tensor
    scales: Tensor  # (draws, 1, width), one over the lengthscales
    noise: Tensor  # (draws, 1), variances
    factor: Tensor  # L, (draws, n, n)
    whitened: Tensor  # L⁻¹y, (draws, n, 1)

    @classmethod
    def of(cls, encoding: Encoding, features: Array, gaps: Array, rng: np.random.Generator) -> Self:
        gaps = gaps / (np.abs(gaps).max() or 1)
        x, y = torch.from_numpy(features), torch.from_numpy(gaps / (np.sqrt(np.mean(gaps**2)) or 1))

        def log_evidence(draws: Array) -> Array:
            return cls._given(encoding, x[:FIT_CAPACITY], y[:FIT_CAPACITY], draws)._log_evidence()

        # Preconditioned Crank-Nicolson steps keep the standard normal prior (Cotter et al., 2013).
        draws = rng.normal(size=(CHAINS, len(encoding.groups) + 2))
        evidence = log_evidence(draws)
        for _ in range(CHAIN_STEPS):
            size = rng.uniform(0.1, 0.9, (CHAINS, 1)) * (rng.random(draws.shape) < 0.5)
            proposed = np.sqrt(1 - size**2) * draws + size * rng.normal(size=draws.shape)
            other = log_evidence(proposed)
            accepted = np.log(rng.random(CHAINS)) < other - evidence
            draws[accepted], evidence[accepted] = proposed[accepted], other[accepted]
        return cls._given(encoding, x, y, draws)

    @classmethod
    def _given(cls, encoding: Encoding, x: Tensor, y: Tensor, draws: Array) -> Self:
        """`draws` are standard normal: one for each lengthscale, their shift, and the noise."""
        ordered = encoding.space.ordered[[group.parameter for group in encoding.groups]]
        lengthscales = np.where(ordered, LENGTHSCALE, LABEL_LENGTHSCALE) * np.exp(
            SPREAD * draws[:, :-2] + SHARED_SPREAD * draws[:, [-2]]
        )
        scales = torch.from_numpy(1 / lengthscales[:, None, encoding.group_of])
        noise = torch.from_numpy((NOISE * np.exp(NOISE_SPREAD * draws[:, [-1]])) ** 2 + 1e-8)
        correlations = matern52(encoding.scaled_distances(x, x, scales))
        factor = torch.linalg.cholesky(correlations + noise[..., None] * torch.eye(len(y)))
        whitened = torch.linalg.solve_triangular(factor, y[:, None], upper=False)
        return cls(encoding, x, scales, noise, factor, whitened)

    @property
    def _freedom(self) -> int:
        return AMPLITUDE_WEIGHT + len(self.features)

    @property
    def _amplitude(self) -> Tensor:
        """As a variance, shape (draws, 1)."""
        return (AMPLITUDE_WEIGHT + self.whitened.square().sum(1)) / self._freedom

    def _log_evidence(self) -> Array:
        """Up to a constant."""
        volume = self.factor.diagonal(0, 1, 2).log().sum(1)
        return (-volume - self._freedom / 2 * self._amplitude[:, 0].log()).numpy()

    def risk(self, features: Array) -> Array:
        """The chance that a measurement there lies past the limit."""
        distances = self.encoding.scaled_distances(
            self.features, torch.from_numpy(features), self.scales
        )
        projection = torch.linalg.solve_triangular(self.factor, matern52(distances), upper=False)
        mean = (projection * self.whitened).sum(1)
        variance = self._amplitude * (self.noise + (1 - projection.square().sum(1)).clamp_min(0))
        return stdtr(self._freedom, (mean / variance.sqrt()).numpy()).mean(axis=0)
