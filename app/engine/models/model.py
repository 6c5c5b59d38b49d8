"""The model of a study: one surrogate for each measured outcome, and one for failure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from app.domain.algorithm import Gp, Neural
from app.domain.expressions.tree import Term
from app.domain.study import Constraint, Study
from app.domain.table import Table
from app.domain.values import Array
from app.engine.jobs import Snapshot, State
from app.engine.models.formulas import Formula
from app.engine.models.goals import Goal
from app.engine.models.gp.separate import Integrated
from app.engine.models.outcome import OutcomeModel, Results
from app.engine.models.sources import Source, Sources
from app.engine.models.state import opened
from app.engine.models.surrogate import Surrogate
from app.engine.space.encoding import Encoding


@dataclass(frozen=True)
class Model:
    study: Study
    table: Table
    encoding: Encoding
    state: State
    """To be saved once the model is no longer used: a network's draws move it on."""
    outcomes: dict[str, OutcomeModel]
    """An outcome that has no result yet is left out."""
    goals: list[Goal]
    """Those that something is known about."""
    failure: Surrogate | None
    sources: Sources
    centred: tuple[int, ...] = ()
    """The features along which better results are expected in the middle than at the ends."""
    imagined: bool = False
    """Its results are those that the sources expect; see `strategy.warm_start`."""
    _formulas: dict[Term, Formula] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        snapshot: Snapshot,
        names: Iterable[str] | None = None,
        options: Neural | Gp | None = None,
    ) -> Self:
        """The one way to build a model. It depends on the snapshot, and not on what is asked of it.

        By default it has a Gaussian process for every measured outcome.
        """
        study, state = snapshot.study, opened(snapshot.state)
        sources = Sources.of(snapshot, gp_options(study), state)
        names = study.measured if names is None else names
        return cls.over(snapshot, sources, state, names, options or gp_options(study))

    @classmethod
    def over(
        cls,
        snapshot: Snapshot,
        sources: Sources,
        state: State,
        names: Iterable[str],
        options: Neural | Gp,
    ) -> Self:
        study, table = snapshot.study, snapshot.table.at_target(snapshot.study)
        # The bounds of a list of candidates only enclose it, and real lists often peak at an edge.
        results = Results.of(study, table, sources, drawn=snapshot.candidates is None)
        outcomes, failure = results.models(names, options, state)
        goals = [goal for each in study.goals if (goal := Goal.of(study, table, each, outcomes))]
        return cls(
            study,
            table,
            results.encoding,
            state,
            outcomes,
            goals,
            failure,
            sources,
            results.centred,
        )

    def of_stand_in(self, source: Source) -> Model:
        """For predictions at its fidelity."""
        table, encoding, outcomes = source.table, source.encoding, source.outcomes
        return Model(self.study, table, encoding, {}, outcomes, [], source.failure, Sources())

    def formula(self, term: Term) -> Formula:
        if term not in self._formulas:
            self._formulas[term] = Formula.of(self.study, self.table, term)
        return self._formulas[term]

    @cached_property
    def noise_stds(self) -> Array:
        """Of each goal's score. A formula's is not known, and counts as none."""
        sources = [goal.source for goal in self.goals]
        return np.array([self.outcomes[s].surrogate.noise_std if s else 0.0 for s in sources])

    def focused(self, rows: Array) -> Self:
        """For a search around these rows, which need not be the study's best."""
        features = self.encoding.features(rows)
        return replace(self, outcomes={n: o.focused(features) for n, o in self.outcomes.items()})

    def believing(self, rows: Array) -> Self:
        """Less uncertain where trials are under way."""
        if not len(rows):
            return self
        features = self.encoding.features(rows)
        return self._with(self.outcomes, lambda outcome: outcome.surrogate.believing(features))

    def drawn(self, support: Array, rng: np.random.Generator) -> Self:
        """With one draw in place of each surrogate that a goal depends on, and no others."""
        features, needed = self.encoding.features(support), modelled(self.study, [])
        names = [name for name in self.outcomes if name in needed]
        return self._with(names, lambda outcome: outcome.surrogate.draw(features, rng))

    def integrated_from(self, anchor: Array) -> Self:
        """With means that follow the separate models of derivatives from this row."""
        if not any(outcome.derivatives for outcome in self.outcomes.values()):
            return self
        start = self.encoding.features(anchor[None])[0]

        def integrated(outcome: OutcomeModel) -> Surrogate:
            value = outcome.surrogate
            return (
                Integrated(value.link, value, outcome.derivatives, start)
                if outcome.derivatives
                else value
            )

        return self._with(self.outcomes, integrated)

    def log_lengthscales(self) -> Array:
        """For each ordered parameter, the shortest among the outcomes. A network has none."""
        fitted = [outcome.gp.log_lengthscales for outcome in self.outcomes.values() if outcome.gp]
        logs, ordered = np.zeros(len(self.study.parameters)), self.encoding.space.ordered
        if fitted:
            logs[ordered] = np.min(fitted, axis=0)[: ordered.sum()]
        return logs

    def _with(self, names: Iterable[str], make: Callable[[OutcomeModel], Surrogate]) -> Self:
        outcomes = {n: replace(self.outcomes[n], surrogate=make(self.outcomes[n])) for n in names}
        return replace(self, outcomes=outcomes)


def gp_options(study: Study) -> Gp:
    own = getattr(study.definition.algorithm, "surrogate", None)
    return own if isinstance(own, Gp) else Gp()


def modelled(study: Study, constraints: list[Constraint]) -> list[str]:
    """The measured outcomes that a goal or a constraint depends on."""
    terms = [study.terms[goal.name] for goal in study.goals] + [c.condition for c in constraints]
    return [name for name in study.measured if any(name in term.names for term in terms)]
