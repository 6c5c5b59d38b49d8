"""What a model learns from besides its own results: earlier studies, and cheaper stand-ins.

Each source has a model of its own, on its own scale. What it predicts becomes further features of
the learner's, on which `gp.transfer` builds a mean and kernels.
"""

import json
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from cachetools import LRUCache
from scipy.special import expit
from scipy.stats import rankdata

from app.domain.algorithm import Gp
from app.domain.sources import Aligned
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array
from app.engine.jobs import Earlier, Snapshot, State
from app.engine.models.gp.conditioned import ConditionedGP
from app.engine.models.gp.setting import Borrowed
from app.engine.models.outcome import FAILURE, OutcomeModel, Results
from app.engine.space.encoding import Encoding
from app.engine.space.fidelity import Fidelities
from app.engine.space.space import Space

LEAST_RESULTS = 3
# Log odds. A study that a user names is likelier to hold a signal than just any results. Tuned.
BENEFIT_OF_DOUBT = 3.0
# Every point that the search tries is compared with every result of the earlier studies in use.
# So these are the most relevant ones: at most so many, with so many results together.
MOST_IN_USE, MOST_RESULTS = 8, 1600
# Relevance is agreement with so many of the newest results and, until there are about `SETTLED`,
# with the other sources at so many random points.
COMPARED, SETTLED = 32, 8


@dataclass(frozen=True)
class Source:
    name: str
    table: Table
    encoding: Encoding
    outcomes: dict[str, OutcomeModel]
    failure: ConditionedGP | None
    translated: Callable[[Array], Array]
    """From the learner's rows to its own."""
    fidelity: float | None = None
    """The code of a stand-in. Unlike an earlier study, it can be asked for more results."""

    @classmethod
    def of(
        cls,
        name: str,
        study: Study,
        table: Table,
        translated: Callable[[Array], Array],
        options: Gp,
        state: State,
    ) -> Source:
        results = Results.of(study, table)
        outcomes, failure = results.models(study.measured, options, state)
        outcomes = {name: each for name, each in outcomes.items() if _is_telling(each)}
        return cls(name, table, results.encoding, outcomes, failure, translated)

    @property
    def processes(self) -> dict[str, ConditionedGP]:
        found = {name: outcome.gp for name, outcome in self.outcomes.items() if outcome.gp}
        return found | ({FAILURE: self.failure} if self.failure else {})

    def features(self, rows: Array) -> Array:
        return self.encoding.features(self.translated(rows))

    def credence(self, name: str) -> float:
        """The chance that an earlier study's results are more than noise."""
        if self.fidelity is not None or name == FAILURE:
            return 1.0
        return float(expit(self.outcomes[name].log_odds_of_signal + BENEFIT_OF_DOUBT))

    def mean(self, name: str, features: Array) -> Array:
        """Latent, and about 0 on average. That of failure keeps its level: it has one scale."""
        gp = self.processes[name]
        return self.credence(name) * (gp.mean(features) - gp.average * (name != FAILURE))


@dataclass(frozen=True)
class Sources:
    """Those in use, and the features that they add: means, then the stand-ins' deviations."""

    earlier: list[Source] = field(default_factory=list)
    stand_ins: list[Source] = field(default_factory=list)

    @classmethod
    def of(cls, snapshot: Snapshot, options: Gp, state: State) -> Sources:
        """Updates `state`."""
        return cls(
            _relevant(snapshot, earlier_studies(snapshot, state)),
            list(_stand_ins(snapshot, options, state)),
        )

    @property
    def all(self) -> list[Source]:
        return self.earlier + self.stand_ins

    @property
    def columns(self) -> list[tuple[Source, str]]:
        """What each mean is of."""
        return [(source, name) for source in self.all for name in source.processes]

    def __call__(self, rows: Array) -> Array:
        means, stds = [], []
        for source in self.all:
            features = source.features(rows)
            means += [source.mean(name, features) for name in source.processes]
            if source.fidelity is not None:
                stds += [gp.predict(features)[1] for gp in source.processes.values()]
        return np.column_stack(means + stds)

    def borrowed(self, start: int) -> dict[str, Borrowed]:
        """For each outcome and for failure, with these features from column `start` on."""
        columns, found = self.columns, {}
        uncertain = [name for source, name in columns if source.fidelity is not None]
        for name in dict.fromkeys(name for _, name in columns):
            places = [place for place, (_, other) in enumerate(columns) if other == name]
            credences = np.array([columns[place][0].credence(name) for place in places]) + 1e-9
            stds = [len(columns) + k for k, other in enumerate(uncertain) if other == name]
            found[name] = Borrowed(
                [start + place for place in places],
                credences / credences.sum(),
                [start + place for place in stds],
            )
        return found


def earlier_studies(snapshot: Snapshot, state: State) -> list[Source]:
    """All that have results. Updates `state`."""
    saved, found = state.pop("sources", {}), []
    for earlier in snapshot.sources:
        source, fitted = _cached(snapshot.study, earlier, saved.get(earlier.name, {}))
        state.setdefault("sources", {})[earlier.name] = fitted
        if source and source.processes:
            found.append(source)
    return found


_CACHE: LRUCache[tuple[str, str], tuple[Source | None, State]] = LRUCache(256)


def _cached(learner: Study, earlier: Earlier, saved: State) -> tuple[Source | None, State]:
    """The key holds all that the answer depends on, so a cache changes only the time."""
    if (key := (earlier.version, json.dumps(saved))) not in _CACHE:
        source, state = None, deepcopy(saved)
        if aligned := Aligned.of(learner, *earlier.contents()):
            source = Source.of(
                earlier.name, aligned.study, aligned.table, aligned.rows, Gp(), state
            )
        # The next job brings the new state, and no fit would be due under it.
        _CACHE[key] = _CACHE[earlier.version, json.dumps(state)] = source, state
    return _CACHE[key]


def _stand_ins(snapshot: Snapshot, options: Gp, state: State) -> Iterable[Source]:
    study, table = snapshot.study, snapshot.table
    if not study.target:
        return
    fidelities = Fidelities(study)
    places = fidelities.nearest(table.rows)
    for place, code in enumerate(fidelities.stand_ins):
        if (own := table.with_results(places == place)).having("completed").any():
            saved = state.setdefault("stand_ins", {}).setdefault(str(code), {})
            translated = partial(fidelities.moved, code=code)
            source = Source.of(str(code), study, own, translated, options, saved)
            if source.outcomes:
                yield replace(source, fidelity=code)


def _is_telling(outcome: OutcomeModel) -> bool:
    low, high = outcome.data.summary.extremes.tolist()
    return len(outcome.data) >= LEAST_RESULTS and low < high


def _relevant(snapshot: Snapshot, sources: list[Source]) -> list[Source]:
    sizes = [max(len(gp.data) for gp in source.processes.values()) for source in sources]
    if len(sources) <= MOST_IN_USE and sum(sizes) <= MOST_RESULTS:
        return sources
    study, table = snapshot.study, snapshot.table.at_target(snapshot.study)
    newest, space = np.flatnonzero(table.having("completed"))[-COMPARED:], Space.of(study)
    spread = space.rows(np.random.default_rng(0).random((COMPARED, len(space.axes))))
    rows, share = np.vstack([spread, table.rows[newest]]), len(newest) / (len(newest) + SETTLED)
    features, relevance = [source.features(rows) for source in sources], np.zeros(len(sources))
    for name in study.measured:
        if having := [place for place, source in enumerate(sources) if name in source.outcomes]:
            means = np.array([sources[place].mean(name, features[place]) for place in having])
            typical = correlations(means[:, :COMPARED], means[:, :COMPARED].mean(axis=0))
            agreeing = correlations(means[:, COMPARED:], table.outcomes[name][newest])
            relevance[having] += (1 - share) * typical + share * np.abs(agreeing)
    order = np.argsort(-relevance, kind="stable")[:MOST_IN_USE]
    return [
        sources[place] for place in sorted(order[np.cumsum(np.take(sizes, order)) <= MOST_RESULTS])
    ]


def correlations(series: Array, values: Array) -> Array:
    """Spearman's, of each row with the values, where those are known. 0 if either does not vary."""
    known = ~np.isnan(values)
    if known.sum() < LEAST_RESULTS:
        return np.zeros(len(series))
    ranks = rankdata(np.vstack([values[known], series[:, known]]), axis=1)
    return np.nan_to_num(np.corrcoef(ranks)[0, 1:])
