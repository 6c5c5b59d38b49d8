"""One posterior for each measured outcome, and one for failure."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from app.domain import judging
from app.domain.definition import Outcome
from app.domain.errors import NoModel
from app.domain.study import Constraint, Study
from app.domain.table import Table
from app.domain.values import Array, Indices
from app.engine.jobs import Snapshot, State
from app.engine.space import Space
from app.engine.surrogates.base import Data, Posterior
from app.engine.surrogates.fitting import Prior
from app.engine.surrogates.training import train
from app.engine.surrogates.warp import Warp

STATE_VERSION = 1
FAILURE = ""  # no outcome has this name
# Verdicts are a step, which a smooth model can follow only if it need not pass through them.
VERDICT_NOISE = 0.5
# Trials that crowd the step would otherwise shrink it until distant failures were forgotten.
VERDICT_LENGTHSCALE = 0.15


@dataclass(frozen=True)
class Model:
    study: Study
    space: Space
    posteriors: dict[str, Posterior]
    """An outcome that has no result yet has no posterior."""
    failure: Posterior | None
    """Of a quantity that is 1 where trials failed and -1 where they completed."""
    scales: dict[str, Warp]
    """The latent scale of every goal."""

    @classmethod
    def fit(
        cls, snapshot: Snapshot, space: Space, outcomes: Iterable[str], leaders: Array
    ) -> tuple[Self, State]:
        """`leaders` are the rows around which a large study is modelled most closely."""
        study, table = snapshot.study, snapshot.table
        saved = snapshot.state if snapshot.state.get("version") == STATE_VERSION else {}
        states = dict(saved.get("surrogates", {}))
        features, focus = space.features(table.rows), space.features(leaders)

        def trained(name: str, values: Array, noise: Array, prior: Prior) -> Posterior:
            data = Data.of(features, values, noise)
            rng = np.random.default_rng([study.seed, len(data)])
            posterior, states[name] = train(space, data, prior, focus, states.get(name, {}), rng)
            return posterior

        posteriors = {
            name: trained(
                name,
                table.outcomes[name],
                table.noise[name],
                Prior.of(space, _bends(study.outcomes[name])),
            )
            for name in outcomes
            if not np.isnan(table.outcomes[name]).all()
        }
        failure = None
        if (failed := table.having("failed")).any():
            verdicts = np.where(failed, 1.0, np.where(table.having("completed"), -1.0, np.nan))
            failure = trained(
                FAILURE,
                verdicts,
                np.full(len(table), VERDICT_NOISE),
                Prior.of(space, (0, 0), VERDICT_LENGTHSCALE),
            )

        scales = {}
        for goal in study.goals:
            values = table.values(study, goal.name)
            if goal.name in posteriors:
                scales[goal.name] = posteriors[goal.name].warp
            elif not np.isnan(values).all():
                scales[goal.name] = Warp.of(values[~np.isnan(values)])
        state = saved | {"version": STATE_VERSION, "surrogates": states}
        return cls(study, space, posteriors, failure, scales), state

    @property
    def goals(self) -> list[Outcome]:
        """Those that something is known about."""
        return [goal for goal in self.study.goals if goal.name in self.scales]

    def believing(self, rows: Array) -> Self:
        """Less uncertain where trials are under way: the kriging believer (Ginsbourger, 2010)."""
        if not len(rows):
            return self
        features = self.space.features(rows)
        posteriors = {name: p.believing(features) for name, p in self.posteriors.items()}
        return replace(self, posteriors=posteriors)


def fit_for_questions(snapshot: Snapshot, space: Space, focus: Array) -> Model:
    """A model of every measured outcome. Its state is dropped, so asking changes nothing."""
    if not snapshot.table.having("completed").any():
        raise NoModel("the study has no result yet; observe one first")
    return Model.fit(snapshot, space, snapshot.study.measured, focus)[0]


def modelled(study: Study, constraints: list[Constraint]) -> list[str]:
    """The measured outcomes that a goal or a constraint depends on."""
    terms = [study.terms[goal.name] for goal in study.goals] + [c.condition for c in constraints]
    return [name for name in study.measured if any(name in term.names for term in terms)]


def ranked(study: Study, table: Table, feasible: np.ndarray) -> Indices:
    """Completed trials, best first: the Pareto set, other feasible ones, then the rest."""
    losses = np.nan_to_num(judging.losses(study, table), nan=np.inf)
    ranks = losses.argsort(axis=0, kind="stable").argsort(axis=0).sum(axis=1)
    leading = np.zeros(len(table), dtype=bool)
    leading[feasible] = judging.pareto(losses[feasible])
    order = np.lexsort((ranks, ~leading, ~feasible))
    return order[table.having("completed")[order]]


def _bends(outcome: Outcome) -> tuple[float, float]:
    """The warp may magnify the good end of an outcome a great deal, and the bad end a little."""
    good, bad = 7.0, 3.0
    return {"minimize": (-bad, good), "maximize": (-good, bad)}.get(
        outcome.goal or "", (-good, good)
    )
