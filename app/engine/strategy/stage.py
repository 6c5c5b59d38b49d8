"""Where a campaign stands: still in its initial design, on the model, or polishing."""

from functools import cached_property

import numpy as np

from app.domain import judging
from app.domain.algorithm import Modelled, TrustRegion
from app.domain.values import Indices
from app.engine.jobs import Suggest
from app.engine.models.model import Model, modelled
from app.engine.strategy.trust_region import Epoch


class Stage:
    def __init__(self, job: Suggest, algorithm: Modelled) -> None:
        self._job, self._algorithm = job, algorithm
        self._study, self._table = job.snapshot.study, job.snapshot.table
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
        names = modelled(self._study, self._job.scope.constraints)
        return Model.of(self._job.snapshot, names, self._algorithm.surrogate)

    def is_early(self, chosen: int) -> bool:
        """Whether the initial design goes on after so many members of the batch, probes aside."""
        table = self._table
        earlier = (self._members & table.live & ~table.coming_from("probe")).sum()
        unvaried = not chosen and self._shared_never_varied()
        return bool(earlier + chosen < self._algorithm.initial.count or unvaried)

    def is_polishing(self, chosen: int) -> bool:
        stop = self._study.definition.stop
        left = (stop.max_trials or np.inf) - self._table.spent() - chosen
        return left <= stop.polish and self._results_differ

    @property
    def can_model(self) -> bool:
        return self._results_differ and len(self.ranking) > 0

    @cached_property
    def ranking(self) -> Indices:
        """The trials that may be the incumbent, best first. Polishing looks at every restart's."""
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

    def _shared_never_varied(self) -> bool:
        """However many results a plate gave, they say nothing about the settings that it shared."""
        open_ = set(self._job.shared) - self._job.scope.fixed.keys()
        if not open_:
            return False
        settings = self._table.suggested[self._table.live][
            :, [n in open_ for n in self._study.parameters]
        ]
        return bool((settings == settings[:1]).all(axis=0).any())
