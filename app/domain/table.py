"""Trials as arrays: the one place where stored values become the engine's input."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from app.domain.expressions.evaluate import value
from app.domain.study import Study
from app.domain.trials import SOURCES, STATUSES, Gradients, Side, Source, Status
from app.domain.values import Array, Mask, Point

SIGNS: dict[Side, int] = {"below": -1, "above": 1}


class Record(Protocol):
    """The part of a trial that models need."""

    @property
    def id(self) -> int: ...
    @property
    def status(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def parameters(self) -> Point: ...
    @property
    def suggested(self) -> Point | None: ...
    @property
    def outcomes(self) -> Mapping[str, float]: ...
    @property
    def censored(self) -> Mapping[str, Side]: ...
    @property
    def noise(self) -> Mapping[str, float]: ...
    @property
    def gradients(self) -> Gradients: ...


@dataclass(frozen=True)
class Table:
    """One entry for each trial, by rising id. What was not measured is NaN."""

    ids: NDArray[np.int64]
    statuses: NDArray[np.int8]  # places in STATUSES
    sources: NDArray[np.int8]  # places in SOURCES
    rows: Array  # (trials, parameters), as run
    suggested: Array  # the same, as issued
    outcomes: dict[str, Array]  # measured ones, of completed trials only
    noise: dict[str, Array]
    gradients: dict[str, Array]  # (trials, parameters), for the outcomes that have any
    censored: dict[str, Array]  # -1 below the value, 1 above, else 0; likewise

    @classmethod
    def of(cls, study: Study, records: Sequence[Record]) -> Table:
        rows = study.rows([record.parameters for record in records])
        suggested = rows.copy()
        moved = {i: record.suggested for i, record in enumerate(records) if record.suggested}
        suggested[list(moved)] = study.rows(list(moved.values()))

        def numbers(given: list[Mapping[str, float]]) -> dict[str, Array]:
            return {n: np.array([g.get(n, np.nan) for g in given], float) for n in study.measured}

        gradients: dict[str, Array] = defaultdict(lambda: np.full(rows.shape, np.nan))
        censored: dict[str, Array] = defaultdict(lambda: np.zeros(len(rows)))
        for index, record in enumerate(records):
            for name, side in record.censored.items():
                censored[name][index] = SIGNS[side]
            for name, slopes in record.gradients.items():
                gradients[name][index] = [slopes.get(each, np.nan) for each in study.parameters]

        return cls(
            ids=np.array([record.id for record in records], dtype=np.int64),
            statuses=np.array([STATUSES.index(record.status) for record in records], np.int8),
            sources=np.array([SOURCES.index(record.source) for record in records], np.int8),
            rows=rows,
            suggested=suggested,
            outcomes=numbers([r.outcomes if r.status == "completed" else {} for r in records]),
            noise=numbers([record.noise for record in records]),
            gradients=dict(gradients),
            censored={name: censored[name] for name in study.measured if name in censored},
        )

    def updated(self, news: Table) -> Table:
        """With later versions of some trials, and with new trials, whose ids are the highest."""
        places = np.searchsorted(self.ids, news.ids)
        added = places == len(self)
        places[added] += np.arange(added.sum())

        def part(table: Table, field: str, name: str) -> Array:
            if name in (columns := vars(table)[field]):
                return columns[name]
            return table.sides(name) if field == "censored" else np.full(table.rows.shape, np.nan)

        def merged(field: str, old: Any, new: Any) -> Any:
            if isinstance(old, dict):
                return {
                    name: merged(field, part(self, field, name), part(news, field, name))
                    for name in old | new
                }
            result = np.concatenate([old, new[added]])
            result[places] = new
            return result

        return Table(
            *map(merged, vars(self), vars(self).values(), vars(news).values(), strict=True)
        )

    def with_results(self, kept: Mask) -> Table:
        """The other finished trials count as abandoned."""
        dropped = self.having("completed", "failed") & ~kept
        return replace(
            self,
            statuses=np.where(dropped, STATUSES.index("abandoned"), self.statuses).astype(np.int8),
            outcomes={name: np.where(dropped, np.nan, v) for name, v in self.outcomes.items()},
        )

    def at_target(self, study: Study) -> Table:
        """Without the results of cheaper stand-ins."""
        return self.with_results(study.is_at_target(self.rows)) if study.target else self

    def __len__(self) -> int:
        return len(self.ids)

    def sides(self, outcome: str) -> Array:
        return self.censored[outcome] if outcome in self.censored else np.zeros(len(self))

    def having(self, *statuses: Status) -> Mask:
        return np.array([status in statuses for status in STATUSES])[self.statuses]

    def counts(self) -> dict[str, int]:
        return dict(
            zip(STATUSES, np.bincount(self.statuses, minlength=len(STATUSES)).tolist(), strict=True)
        )

    def coming_from(self, *sources: Source) -> Mask:
        return np.array([source in sources for source in SOURCES])[self.sources]

    @property
    def issued(self) -> Mask:
        return ~self.coming_from("user") & ~self.having("queued")

    @property
    def live(self) -> Mask:
        """The trials that hold their point."""
        return self.having("pending", "completed", "failed")

    def spent(self) -> int:
        """How much of `stop.max_trials` is used."""
        return int((self.issued & self.live).sum())

    def values(self, study: Study, outcome: str) -> Array:
        """A measured or computed outcome of every completed trial."""
        values = value(study.terms[outcome], study.columns(self.rows, self.outcomes))
        return np.where(self.having("completed"), values, np.nan)
