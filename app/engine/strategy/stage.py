"""Where a campaign stands: still in its initial design, on the model, or polishing."""

from functools import cached_property

import numpy as np

from app.domain import judging
from app.domain.algorithm import Modelled, TrustRegion
from app.domain.values import Array, Indices
from app.engine.jobs import Suggest
from app.engine.models.model import Model, modelled
from app.engine.space.region import Region
from app.engine.strategy.pool import has_new_branches
from app.engine.strategy.trust_region import Epoch
from app.engine.strategy.warm_start import warm_start

# A cheaper stand-in counts for this share of a trial of the initial design.
STAND_IN_SHARE = 1 / 3


class Stage:
    def __init__(self, job: Suggest, algorithm: Modelled, region: Region) -> None:
        self._job, self._algorithm, self._region = job, algorithm, region
        self._study = job.snapshot.study
        self._table = job.snapshot.table.at_target(self._study)
        self._names = modelled(self._study, job.scope.constraints)
        trust, self.epoch = algorithm.trust_region, None
        self.trust = trust if isinstance(trust, TrustRegion) else TrustRegion()
        if trust:
            saved = job.snapshot.state.get("trust_region", {})
            self.epoch = Epoch.of(self._study, self._table, self.trust, saved, lambda: self.model)
        # A trust region starts afresh at each restart.
        self._members = self._table.ids > (self.epoch.after if self.epoch else 0)

    @cached_property
    def model(self) -> Model:
        """Of the outcomes that the call depends on."""
        return self._warm or Model.of(self._job.snapshot, self._names, self._algorithm.surrogate)

    @cached_property
    def _warm(self) -> Model | None:
        snapshot = self._job.snapshot
        if not (snapshot.sources or self._study.target):
            return None
        # Results that are all alike, where the sources expected the best, speak against them.
        if self._table.having("completed").sum() > 1:
            return None
        return warm_start(snapshot, self._region, self._names, self._algorithm.surrogate)

    def is_early(self, chosen: list[Array]) -> bool:
        """Whether the initial design goes on after these members of the batch, probes aside."""
        table, initial = self._job.snapshot.table, self._algorithm.initial
        rows = np.vstack(
            [table.rows[self._members & table.live & ~table.coming_from("probe")], *chosen]
        )
        done = np.where(self._study.is_at_target(rows), 1, STAND_IN_SHARE).sum() + 1e-9
        if not self._job.explore or not (
            done < initial.count
            or (not (chosen or self._job.ahead) and self._shared_never_varied())
            or self._lacks_a_branch(done)
        ):
            return False
        # Earlier studies take its place, unless the user has asked for one.
        informed = self._job.snapshot.sources and self.can_model and self.model.sources.earlier
        return not informed or "count" in initial.model_fields_set

    def is_polishing(self, chosen: int) -> bool:
        stop = self._study.definition.stop
        left = (stop.max_trials or np.inf) - self._job.snapshot.table.spent() - chosen
        return left <= stop.polish and self._results_differ

    @property
    def can_model(self) -> bool:
        return self._warm is not None or (self._results_differ and len(self.ranking) > 0)

    @cached_property
    def ranking(self) -> Indices:
        """The trials that may be the incumbent, best first. Polishing looks at every restart's."""
        if self._warm:
            return judging.ranked(self._study, self._warm.table, self._job.scope.constraints)
        ranking = judging.ranked(self._study, self._table, self._job.scope.constraints)
        return (
            ranking if self.is_polishing(self._job.count - 1) else ranking[self._members[ranking]]
        )

    @cached_property
    def _results_differ(self) -> bool:
        study, table = self._study, self._table
        if table.having("failed").any() and table.having("completed").any():
            return True
        columns = [table.values(study, goal.name) for goal in study.goals]
        columns += [table.outcomes[name] for name in modelled(study, self._job.scope.constraints)]
        return any(
            np.fmin.reduce(column, initial=np.inf) < np.fmax.reduce(column, initial=-np.inf)
            for column in columns
        )

    def _lacks_a_branch(self, done: float) -> bool:
        """A design of the default size goes on until each conditional parameter has had a turn."""
        initial = self._algorithm.initial
        return (
            "count" not in initial.model_fields_set
            and done < initial.count + 2 * len(self._study.conditions.of)
            and has_new_branches(self._region, np.random.default_rng(self._study.seed))
        )

    def _shared_never_varied(self) -> bool:
        """However many results a plate gave, they say nothing about the settings that it shared."""
        open_ = set(self._job.shared) - self._job.scope.fixed.keys()
        if not open_:
            return False
        settings = self._table.suggested[self._table.live][
            :, [n in open_ for n in self._study.parameters]
        ]
        return bool((settings == settings[:1]).all(axis=0).any())
