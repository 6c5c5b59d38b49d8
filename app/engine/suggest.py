"""The next points of a study."""

from typing import Protocol

import numpy as np

from app.domain import judging
from app.domain.errors import SpaceExhausted
from app.domain.study import Study
from app.domain.trials import Source
from app.domain.values import Array
from app.engine.bayes_opt import BayesOpt
from app.engine.conflict import infeasibility
from app.engine.design import Design
from app.engine.jobs import Proposal, Proposed, Suggest
from app.engine.model import Model, modelled, ranked
from app.engine.outlook import Outlook
from app.engine.region import Region
from app.engine.space import Space


class Picker(Protocol):
    def next(self) -> Array | None: ...
    def restrict(self, region: Region) -> None: ...


def suggest(job: Suggest) -> Proposal:
    snapshot = job.snapshot
    study, table, state = snapshot.study, snapshot.table, snapshot.state
    rng = np.random.default_rng([study.seed, snapshot.turn])
    space, live = Space(study), table.live
    moved = live & (table.rows != table.suggested).any(axis=1)
    tried = np.vstack([table.rows[live], table.suggested[moved]])
    whole = Region(space, job.scope, snapshot.candidates, tried)
    region = _with_room(whole, job.shared, job.count)

    unmodelled = job.count if job.fallback else _initial_count(job)
    design = (
        Design(region, study.seed, rng, issued=int((~table.having("queued")).sum()))
        if unmodelled
        else None
    )
    model = optimiser = None
    if unmodelled < job.count:
        ranking = ranked(study, table, judging.feasible(study, table, job.scope.constraints))
        outcomes = modelled(study, job.scope.constraints)
        model, state = Model.fit(
            snapshot, space, outcomes, region.pinned(table.rows[ranking[:100]])
        )
        optimiser = BayesOpt(model, region, table, ranking, job.count - unmodelled, rng)

    rows: list[Array] = []
    while len(rows) < job.count:
        picker: Picker | None = design if len(rows) < unmodelled else optimiser
        if picker is None or (row := picker.next()) is None:
            break
        _verify(study, region, row)
        rows.append(row)
        region.take(row)
        if optimiser and len(rows) < job.count:
            optimiser.believe(row[None])
        if job.shared and len(rows) == 1:
            region = region.fixing({name: row[space.names.index(name)] for name in job.shared})
            for each in (design, optimiser):
                if each:
                    each.restrict(region)
    if not rows:
        if not whole.is_feasible(rng):
            raise infeasibility(study, whole, rng)
        raise SpaceExhausted(f"every point{_where(job)} has been tried or is pending")

    predictions = Outlook(model, np.array(rows)).predictions() if model else [None] * len(rows)
    early: Source = "fallback" if job.fallback else "initial"
    points = [
        Proposed(study.point(row), early if index < unmodelled else "model", prediction)
        for index, (row, prediction) in enumerate(zip(rows, predictions, strict=True))
    ]
    short = f"the space is exhausted: only {len(rows)} of {job.count} points were left{_where(job)}"
    return Proposal(points, state, [short] if len(rows) < job.count else [])


def _initial_count(job: Suggest) -> int:
    """How many of the batch come before the model: all of it, until results differ."""
    study, table = job.snapshot.study, job.snapshot.table
    columns = [table.values(study, goal.name) for goal in study.goals]
    columns += [table.outcomes[name] for name in modelled(study, job.scope.constraints)]
    varied = any(len(np.unique(column[~np.isnan(column)])) > 1 for column in columns)
    if not varied and not (table.having("failed").any() and table.having("completed").any()):
        return job.count
    missing = study.definition.algorithm.initial.count - int(table.live.sum())
    return min(max(missing, 0), job.count)


def _with_room(region: Region, shared: list[str], count: int) -> Region:
    """Leave out shared values that have too few points left to fill the batch."""
    if not shared or region.listing is None:
        return region
    rows = region.listing[region.untried(region.listing)]
    if not len(rows):
        return region
    keys = rows[:, np.isin(region.space.names, shared)]
    _, group, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    roomy = rows[sizes[group] >= min(count, sizes.max())]
    return Region(region.space, region.scope, roomy, region.tried)


def _verify(study: Study, region: Region, row: Array) -> None:
    """The last word on validity, whatever chose the row. A failure here leads to the fallback."""
    pairs = zip(study.parameters.values(), row, region.free, strict=True)
    allowed = all(parameter.allows(code[None])[0] for parameter, code, free in pairs if free)
    if not (allowed and region.repair.holds(row[None])[0] and region.untried(row[None])[0]):
        raise AssertionError(f"the search returned an invalid or repeated point: {row}")


def _where(job: Suggest) -> str:
    if job.shared:
        return " with the shared settings"
    return " for this context" if job.scope.fixed else ""
