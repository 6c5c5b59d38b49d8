"""The points of one call: probes owed, the initial design, then the model's choices."""

from functools import cached_property, partial

import numpy as np

from app.domain import costs
from app.domain.algorithm import MIN_DISTANCE, Acquisition, Bayes, Evolution, Gp, Mean, Sobol
from app.domain.errors import Refusal
from app.domain.trials import Source
from app.domain.values import Array
from app.engine.jobs import Suggest
from app.engine.models.model import Model
from app.engine.space import probes
from app.engine.space.belief import Belief
from app.engine.space.region import Region
from app.engine.space.space import Space
from app.engine.space.tried import Tried
from app.engine.strategy import trust_region
from app.engine.strategy.design import FEW_POINTS, Design
from app.engine.strategy.planner import Planner
from app.engine.strategy.rules import RULES
from app.engine.strategy.safe_set import SafeSet
from app.engine.strategy.sharing import sharing
from app.engine.strategy.stage import Stage
from app.engine.strategy.stand_ins import StandIns
from app.engine.strategy.travel import Travel

Pick = tuple[Array | None, Source]


class Batch:
    """Space-filling points, taken one by one from what the call allows."""

    def __init__(self, job: Suggest) -> None:
        self.job, self.study, self.table = job, job.snapshot.study, job.snapshot.table
        self.space = Space.of(self.study)
        self.rng = np.random.default_rng([self.study.seed, job.snapshot.turn])
        self.rows: list[Array] = []
        self.sources: list[Source] = []

        table, algorithm = self.table, self.study.definition.algorithm
        moved = table.live & (table.rows != table.suggested).any(axis=1)
        rows = np.vstack([table.rows[table.live], table.suggested[moved]])
        tried = Tried(self.space, rows, getattr(algorithm, "min_distance", MIN_DISTANCE))
        self.region = self.whole = Region(self.space, job.scope, job.snapshot.candidates, tried)
        self.safe = SafeSet(self.study, table, self.rng) if self.study.safe else None
        if self.safe:
            self.region = self.whole.guarded(self.safe)
        self.travel = Travel(self.study, job.position) if self.study.travels else None
        self.rules = [rule(job, self.rng) for rule, applies in RULES.items() if applies(job)]
        for rule in self.rules:
            self.region = rule.before(self.region)

    def fill(self) -> None:
        """With as many points as were asked for, or as are left."""
        pick = partial(self.travel.step, self.pick) if self.travel else self.pick
        while len(self.rows) < self.job.count:
            row, source = pick(self.region)
            if row is None:
                break
            if other := next(filter(None, (r.instead(self.region, row) for r in self.rules)), None):
                self.region = other
                continue
            row = self.at_fidelity(row, source)
            self._verify(row)
            self.rows.append(row)
            self.sources.append(source)
            if len(self.rows) < self.job.count:
                self.take(row, source)
        if self.travel and self.rows:
            order = self.travel.order(np.array(self.rows))
            self.rows, self.sources = (
                [self.rows[k] for k in order],
                [self.sources[k] for k in order],
            )

    def pick(self, region: Region) -> Pick:
        return self.designed(region), "fallback" if self.job.fallback else "sobol"

    def designed(self, region: Region) -> Array | None:
        if self.travel and region is self.region:
            return self.travel.spreading(region, self.design.next, self.rng)
        return self.design.next(region)

    def refusal(self) -> Refusal | None:
        """Why the batch has ended early, if a limit other than the space itself is the cause."""
        limits = (*self.rules, self.travel)
        if refusal := next((each.refusal for each in limits if each and each.refusal), None):
            return refusal
        if self.safe and len(self.region.guarded(None).sample(1, self.rng)):
            return self.safe.refusal()
        return None

    def at_fidelity(self, row: Array, source: Source) -> Array:
        """Without a model, that is the target."""
        return row

    def take(self, row: Array, source: Source) -> None:
        """Let the next members know about this one."""
        self.region.tried.add(row)
        if self.travel:
            self.travel.go(row)
        for rule in self.rules:
            self.region = rule.after(self.region, self.rows)

    @cached_property
    def design(self) -> Design:
        drawn = int((~self.table.having("queued") & ~self.table.coming_from("probe")).sum())
        algorithm = self.study.definition.algorithm
        inner = (
            not isinstance(algorithm, Sobol)
            and max(algorithm.initial.count, drawn + self.job.count) <= FEW_POINTS
        )
        return Design(self.space, Belief(self.study, self.space), self.rng, drawn, inner)

    def _verify(self, row: Array) -> None:
        """The last word on validity, whatever chose the row. A failure leads to the fallback."""
        pairs = zip(self.study.parameters.values(), row, self.whole.free, strict=True)
        allowed = all(parameter.allows(code[None])[0] for parameter, code, free in pairs if free)
        whole = self.whole
        if self.job.scope.picks_fidelity:
            whole = sharing(whole, list(self.study.target), row)
        allowed &= not self.safe or self.safe.holds(row[None])[0]
        allowed &= not self.travel or self.travel.reaches(row)
        if not (allowed and whole.admits(row[None])[0]):
            raise AssertionError(f"the search returned an invalid or repeated point: {row}")


class ModelledBatch(Batch):
    def __init__(self, job: Suggest, algorithm: Bayes | Evolution) -> None:
        super().__init__(job)
        self.algorithm, self.stage = algorithm, Stage(job, algorithm, self.whole)
        self.acquisition = algorithm.acquisition_for(len(self.study.goals))
        if not job.explore:
            self.acquisition = Mean(type="mean")
        self.planner: Planner | None = None
        """Once the model has been asked."""
        self._owed = self._probes(self.table.suggested[probes.anchors(self.table)])
        self._boxes: dict[tuple[Region, float], Region] = {}

    @property
    def model(self) -> Model:
        return self.stage.model

    def pick(self, region: Region) -> Pick:
        stage = self.stage
        if stage.is_polishing(len(self.rows)):
            return self._polished(region), "polish"
        if len(self._owed):
            self._owed = self._owed[region.admits(self._owed)]
            if len(self._owed):
                return self._owed[0], "probe"
        chosen = [row for row, by in zip(self.rows, self.sources, strict=True) if by != "probe"]
        if stage.is_early(chosen) or not stage.can_model:
            row, solving = self.designed(region), self.algorithm.initial.strategy != "sobol"
            if row is not None and solving and stage.can_model:
                row = self._planner().descending_from(row, region, self.acquisition)
            return row, "initial"
        return self._planned(region), "model"

    def at_fidelity(self, row: Array, source: Source) -> Array:
        decided = (self.rows or self.job.ahead) and not self.study.target.keys().isdisjoint(
            self.job.shared
        )
        if decided or source not in ("initial", "model") or not self.job.scope.picks_fidelity:
            return row
        budget = costs.left(self.study, self.table, self.rows)
        region = self.travel.reach(self.region) if self.travel else self.region
        stand_ins = StandIns(self.study, self.table, self.planner, self.acquisition)
        return stand_ins.cheaper(row, region, budget)

    def take(self, row: Array, source: Source) -> None:
        super().take(row, source)
        if self.planner:
            self.planner.believe(row[None])
        if source in ("initial", "model"):
            self._owed = np.vstack([self._owed, self._probes(row[None])])

    def _planned(self, region: Region) -> Array | None:
        if not (epoch := self.stage.epoch):
            return self._first_in([region], self.acquisition)
        box, centre = self._box(region, epoch.length), self._planner().best_row
        moving = trust_region.slice_of(box, centre, self.stage.trust.moves, self.rng)
        return self._first_in([moving, box, region], self.acquisition)

    def _polished(self, region: Region) -> Array | None:
        default = Bayes(surrogate=self.algorithm.surrogate)  # the study's own may only explore
        acquisition = default.acquisition_for(len(self.study.goals))
        return self._first_in([self._box(region, trust_region.POLISH_LENGTH), region], acquisition)

    def _first_in(self, regions: list[Region], acquisition: Acquisition) -> Array | None:
        """The planner's choice in the first of these that has a point left."""
        wanted = self.job.count - len(self.rows)
        for region in dict.fromkeys(regions):
            if (row := self._planner().best_in(region, acquisition, wanted)) is not None:
                return row
        return None

    def _box(self, region: Region, length: float) -> Region:
        if (key := (region, length)) not in self._boxes:
            centre = self._planner().best_row
            self._boxes[key] = trust_region.box(region, self.model, centre, length)
        return self._boxes[key]

    def _planner(self) -> Planner:
        if self.planner is None:
            self.planner = Planner(
                self.model,
                self.algorithm,
                self.whole,
                self.stage.ranking,
                self.rng,
                self.job.explore,
                self.travel.distances if self.travel else None,
            )
            self.planner.believe(np.reshape(self.rows, (-1, len(self.space.axes))))
        return self.planner

    def _probes(self, rows: Array) -> Array:
        surrogate = self.algorithm.surrogate
        if not isinstance(surrogate, Gp) or surrogate.gradient_source != "finite":
            return rows[:0]
        return probes.probes(self.space, rows, surrogate.gradient_step).reshape(-1, rows.shape[1])
