"""The next points of a study: probes owed, the initial design, then the model's choices."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from app.domain import algorithm as options
from app.domain import judging
from app.domain.errors import SpaceExhausted
from app.domain.trials import Source
from app.domain.values import Array, Indices
from app.engine import probes, trust_region
from app.engine.conflict import infeasibility
from app.engine.design import Design
from app.engine.jobs import Proposal, Proposed, Suggest
from app.engine.model import Model, modelled
from app.engine.outlook import Outlook
from app.engine.planner import Planner
from app.engine.region import Region
from app.engine.space import Space
from app.engine.tried import MIN_DISTANCE, Tried


def suggest(job: Suggest) -> Proposal:
    batch = _Batch(job)
    while len(batch.rows) < job.count and batch.grow():
        pass
    where = (
        " with the shared settings" if job.shared else " for this context" * bool(job.scope.fixed)
    )
    if not batch.rows:
        if not batch.whole.is_feasible(batch.rng):
            raise infeasibility(batch.study, batch.whole, batch.rng)
        raise SpaceExhausted(f"every point{where} has been tried or is pending")
    short = len(batch.rows) < job.count
    return replace(batch.proposal(), shortage=f"the space is exhausted{where}" if short else None)


class _Batch:
    def __init__(self, job: Suggest) -> None:
        self.job, self.study, self.table = job, job.snapshot.study, job.snapshot.table
        self.algorithm = self.study.definition.algorithm
        self.rng = np.random.default_rng([self.study.seed, job.snapshot.turn])
        self.rows: list[Array] = []
        self.sources: list[Source] = []

        table, self.space = self.table, Space.of(self.study)
        moved = table.live & (table.rows != table.suggested).any(axis=1)
        rows = np.vstack([table.rows[table.live], table.suggested[moved]])
        tried = Tried(self.space, rows, getattr(self.algorithm, "min_distance", MIN_DISTANCE))
        self.whole = Region(self.space, job.scope, job.snapshot.candidates, tried)
        self.region = self.whole.with_room(job.shared, job.count)

        self.epoch = None
        if trust := getattr(self.algorithm, "trust_region", False):
            trust = options.TrustRegion() if trust is True else trust
            self.epoch = trust_region.Epoch.of(
                self.study, table, trust, job.snapshot.state.get("trust_region", {})
            )
        self.members = table.ids > (self.epoch.after if self.epoch else 0)
        self._model: Model | None = None
        self._planner: Planner | None = None
        self._boxes: dict[tuple[Region, float], Region] = {}
        self._owed = self._probes(table.suggested[probes.anchors(table)])

    def grow(self) -> bool:
        row, source = self._next()
        if row is None:
            return False
        self._verify(row)
        self.rows.append(row)
        self.sources.append(source)
        if len(self.rows) == self.job.count:
            return True
        self.region.tried.add(row)
        if self._planner:
            self._planner.believe(row[None])
        if source in ("initial", "model"):
            self._owed = np.vstack([self._owed, self._probes(row[None])])
        if self.job.shared and len(self.rows) == 1:
            self.region = self.region.fixing(
                {n: row[self.space.names.index(n)] for n in self.job.shared}
            )
        return True

    def proposal(self) -> Proposal:
        model, rows = self._model, np.array(self.rows)
        predictions = Outlook(model, rows).predictions() if model else [None] * len(rows)
        points = list(map(Proposed, map(self.study.point, rows), self.sources, predictions))
        state = model.state if model else self.job.snapshot.state
        return Proposal(
            points,
            state | ({"trust_region": self.epoch.state()} if self.epoch else {}),
            model.warnings() if model else [],
        )

    def _next(self) -> tuple[Array | None, Source]:
        algorithm, region, stop = self.algorithm, self.region, self.study.definition.stop
        if self.job.fallback:
            return self._design.next(region), "fallback"
        if isinstance(algorithm, options.Sobol):
            return self._design.next(region), "sobol"
        left = (stop.max_trials or np.inf) - self.table.spent() - len(self.rows)
        polishing = left <= stop.polish and self._can_model
        if len(self._owed) and not polishing:
            self._owed = self._owed[region.admits(self._owed)]
            if len(self._owed):
                return self._owed[0], "probe"

        chosen = algorithm.acquisition_for(len(self.study.goals))
        counted = self.members & self.table.live & ~self.table.coming_from("probe")
        early = (
            counted.sum() + len(self.rows) - self.sources.count("probe") < algorithm.initial.count
        )
        early |= self._shared_never_varied()
        if not polishing and (early or not self._can_model or not len(self._ranking)):
            start = self._design.next(region)
            if (
                start is not None
                and algorithm.initial.strategy == "acquisition"
                and self._can_model
                and len(self._ranking)
            ):
                start = self._plan(algorithm).descending_from(start, region, chosen)
            return start, "initial"

        planner, length = self._plan(algorithm), self.epoch and self.epoch.length
        if polishing:
            length = trust_region.POLISH_LENGTH
            chosen = options.Bayes(surrogate=algorithm.surrogate).acquisition_for(
                len(self.study.goals)
            )
        source: Source = "polish" if polishing else "model"
        wanted = self.job.count - len(self.rows)
        if length:
            if (region, length) not in self._boxes:
                self._boxes[region, length] = trust_region.box(
                    region, planner.model, planner.leaders[0], length
                )
            if (row := planner.best_in(self._boxes[region, length], chosen, wanted)) is not None:
                return row, source
        return planner.best_in(region, chosen, wanted), source

    def _shared_never_varied(self) -> bool:
        """However many results a plate gave, they say nothing about the settings that it shared."""
        if not self.job.shared or self.rows:
            return False
        open_ = (
            np.isin(self.space.names, self.job.shared) & self.whole.free & (self.space.sizes > 1)
        )
        settings = self.table.suggested[self.table.live][:, open_]
        return bool((settings == settings[:1]).all(axis=0).any())

    @cached_property
    def _design(self) -> Design:
        issued = ~self.table.having("queued") & ~self.table.coming_from("probe")
        return Design(len(self.space.axes), self.study.seed, self.rng, int(issued.sum()))

    @cached_property
    def _can_model(self) -> bool:
        """A model has nothing to go on until results differ."""
        study, table = self.study, self.table
        columns = [table.values(study, goal.name) for goal in study.goals]
        columns += [table.outcomes[name] for name in modelled(study, self.job.scope.constraints)]
        varied = any(
            np.fmin.reduce(c, initial=np.inf) < np.fmax.reduce(c, initial=-np.inf) for c in columns
        )
        return varied or bool(table.having("failed").any() and table.having("completed").any())

    @cached_property
    def _ranking(self) -> Indices:
        """Since a trust region's last restart, unless the budget is nearly spent."""
        ranking, stop = (
            judging.ranked(self.study, self.table, self.job.scope.constraints),
            self.study.definition.stop,
        )
        ending = (
            stop.polish
            and self.table.spent() + self.job.count > (stop.max_trials or 0) - stop.polish
        )
        return ranking if ending else ranking[self.members[ranking]]

    def _plan(self, algorithm: options.Bayes | options.Evolution) -> Planner:
        if self._planner is None:
            snapshot, outcomes = self.job.snapshot, modelled(self.study, self.job.scope.constraints)
            focus = self.region.pinned(self.table.rows[self._ranking[:100]])
            self._model = Model.fit(snapshot, self.space, outcomes, focus, algorithm.surrogate)
            self._planner = Planner(
                self._model, algorithm, self.whole, self.table, self._ranking, self.rng
            )
            self._planner.believe(np.reshape(self.rows, (-1, len(self.space.axes))))
        return self._planner

    def _probes(self, rows: Array) -> Array:
        surrogate = getattr(self.algorithm, "surrogate", None)
        if not isinstance(surrogate, options.Gp) or surrogate.gradient_source != "finite":
            return rows[:0]
        return probes.probes(self.space, rows, surrogate.gradient_step).reshape(-1, rows.shape[1])

    def _verify(self, row: Array) -> None:
        """The last word on validity, whatever chose the row. A failure leads to the fallback."""
        pairs = zip(self.study.parameters.values(), row, self.whole.free, strict=True)
        allowed = all(parameter.allows(code[None])[0] for parameter, code, free in pairs if free)
        if not (allowed and self.whole.admits(row[None])[0]):
            raise AssertionError(f"the search returned an invalid or repeated point: {row}")
