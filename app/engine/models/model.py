"""One posterior for each measured outcome, and one for failure."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Self, cast

import numpy as np

from app.domain.algorithm import Gp, HyperparameterBounds, Neural, Refit
from app.domain.definition import Outcome
from app.domain.errors import NoModel, shown
from app.domain.study import Constraint, Study
from app.domain.table import Table
from app.domain.values import Array
from app.engine.jobs import Snapshot, State
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import GaussianProcess
from app.engine.models.gp.separate import (
    Derivatives,
    Integrated,
    train_derivatives,
    without_slopes,
)
from app.engine.models.gp.training import CAPACITY, Trainer
from app.engine.models.neural.network import Network
from app.engine.models.outliers import Robust
from app.engine.models.subset import reduced
from app.engine.models.surrogate import Posterior
from app.engine.models.warp import Warp
from app.engine.space import probes
from app.engine.space.space import Space

STATE_VERSION = 1
# How many rows a large study is modelled most closely around.
FOCUS = 100
# Success and failure meet in a step, which a smooth model can follow only if it need not pass
# through the verdicts. Trials that crowd the step must not shrink it until it forgets far ones.
VERDICT_NOISE = 0.5
VERDICTS = Gp(refit=Refit(bounds=HyperparameterBounds(lengthscale=[0.3, 1e3])))


@dataclass(frozen=True)
class Model:
    study: Study
    space: Space
    state: State
    """To be saved once the model is no longer used: a network's draws move it on."""
    posteriors: dict[str, Posterior] = field(default_factory=dict)
    """An outcome that has no result yet has no posterior."""
    derivatives: dict[str, Derivatives] = field(default_factory=dict)
    scales: dict[str, Warp] = field(default_factory=dict)
    """The latent scale of every goal."""
    failure: Posterior | None = None
    """Of a quantity that is 1 where trials failed and -1 where they completed."""

    @classmethod
    def fit(
        cls,
        snapshot: Snapshot,
        space: Space,
        outcomes: Iterable[str],
        leaders: Array,
        options: Gp | Neural,
    ) -> Self:
        """`leaders` are the rows around which a large study is modelled most closely."""
        study, table, saved = snapshot.study, snapshot.table, snapshot.state
        state: State = (
            deepcopy(saved) if saved.get("version") == STATE_VERSION else {"version": STATE_VERSION}
        )
        features, focus = space.features(table.rows), space.features(leaders)
        model = cls(study, space, state)
        for name in outcomes:
            if not np.isnan(table.outcomes[name]).all():
                model._add(name, table, features, options, focus)
        for goal in study.goals:
            if goal.name in model.posteriors:
                model.scales[goal.name] = model.posteriors[goal.name].warp
            elif not np.isnan(values := table.values(study, goal.name)).all():
                model.scales[goal.name] = Warp.of(values[~np.isnan(values)])
        if not (failed := table.having("failed")).any():
            return model
        verdicts = np.where(failed, 1.0, np.where(table.having("completed"), -1.0, np.nan))
        data = Data.of(features, verdicts, np.full(len(table), VERDICT_NOISE))
        # A bowl would take failures near the middle as a sign that the corners are safe.
        trainer = Trainer(space, VERDICTS, focus, study.seed, bowl=False)
        return replace(model, failure=trainer(data, (0, 0), state.setdefault("failure", {})))

    def _add(
        self, name: str, table: Table, features: Array, options: Gp | Neural, focus: Array
    ) -> None:
        def state(kind: str) -> State:
            return self.state.setdefault(kind, {}).setdefault(name, {})

        seed, bends = self.study.seed, _bends(self.study, self.study.outcomes[name])
        data = _data(self.space, table, features, name, options)
        if isinstance(options, Neural):
            data = reduced(data, CAPACITY, focus, np.random.default_rng([seed, len(data)]))
            self.posteriors[name] = Network(data, bends, options, state("networks"), seed)
            return
        trainer = Trainer(self.space, options, focus, seed)
        if options.gradients == "separate":
            self.posteriors[name] = value = trainer(without_slopes(data), (0, 0), state("values"))
            self.derivatives[name] = train_derivatives(trainer, data, value, state("derivatives"))
        else:
            known = ~np.isnan(table.outcomes[name])
            lean = _lean(self.space, self.study.outcomes[name], data)
            robust = Robust(
                replace(trainer, lean=lean),
                bends,
                table.ids[known],
                table.coming_from("model")[known],
            )
            self.posteriors[name] = robust(data, state("gps"))

    def doubted(self, outcome: str) -> list[int]:
        """The trials whose value of this outcome was left out as a mistake."""
        return [trial for trial, _ in self.state.get("gps", {}).get(outcome, {}).get("doubted", [])]

    def warnings(self, constraints: list[Constraint]) -> list[str]:
        needed = [*modelled(self.study, constraints), *(goal.name for goal in self.study.goals)]
        unknown = [n for n in dict.fromkeys(needed) if n not in self.posteriors | self.scales]
        return [f"no trial has a value of {shown(n)} yet, so it is left out" for n in unknown] + [
            f"the model leaves out {shown(name)} of trial {trial}, which the other results "
            "contradict; correct it, or repeat the experiment"
            for name in self.posteriors
            for trial in self.doubted(name)
        ]

    @property
    def goals(self) -> list[Outcome]:
        """Those that something is known about."""
        return [goal for goal in self.study.goals if goal.name in self.scales]

    def believing(self, rows: Array) -> Self:
        """Less uncertain where trials are under way: the kriging believer (Ginsbourger, 2010)."""
        if not len(rows):
            return self
        features = self.space.features(rows)
        return replace(
            self, posteriors={n: p.believing(features) for n, p in self.posteriors.items()}
        )

    def drawn(self, rng: np.random.Generator) -> Self:
        """With one draw in place of each posterior that a goal depends on."""
        needed = modelled(self.study, [])
        return replace(
            self, posteriors={n: p.draw(rng) for n, p in self.posteriors.items() if n in needed}
        )

    def integrated_from(self, anchors: Array) -> Self:
        """With means that follow the separate models of derivatives from the first anchor."""
        if not any(self.derivatives.values()):
            return self
        anchor = self.space.features(anchors)[0]
        guided = {
            name: cast(Posterior, Integrated(value, derivatives, anchor))
            for name, derivatives in self.derivatives.items()
            if derivatives and isinstance(value := self.posteriors[name], GaussianProcess)
        }
        return replace(self, posteriors=self.posteriors | guided)

    def log_lengthscales(self) -> Array:
        """For each ordered parameter, the shortest among the outcomes. A network has none."""
        fitted = [
            p.hyperparameters.log_lengthscales
            for p in self.posteriors.values()
            if isinstance(p, GaussianProcess)
        ]
        logs, ordered = np.zeros(len(self.space.axes)), self.space.ordered
        if fitted:
            logs[ordered] = np.min(fitted, axis=0)[: ordered.sum()]
        return logs


def fit_for_questions(snapshot: Snapshot, space: Space, focus: Array) -> Model:
    """Gaussian processes of every measured outcome. Their state is not saved."""
    if not snapshot.table.having("completed").any():
        raise NoModel("no trial has been completed with an outcome yet; observe one first")
    own = getattr(snapshot.study.definition.algorithm, "surrogate", None)
    options = own if isinstance(own, Gp) else Gp()
    return Model.fit(snapshot, space, snapshot.study.measured, focus, options)


def modelled(study: Study, constraints: list[Constraint]) -> list[str]:
    """The measured outcomes that a goal or a constraint depends on."""
    terms = [study.terms[goal.name] for goal in study.goals] + [c.condition for c in constraints]
    return [name for name in study.measured if any(name in term.names for term in terms)]


def _data(space: Space, table: Table, features: Array, name: str, options: Gp | Neural) -> Data:
    values, noise, gradients = table.outcomes[name], table.noise[name], table.gradients.get(name)
    if isinstance(options, Neural):
        return Data.of(features, values, noise)
    if options.noise != "learned":
        noise = np.where(np.isnan(noise), options.noise, noise)
    # A joint model needs no differences: it has the probes' own results.
    if (options.gradients, options.gradient_source) == ("separate", "finite"):
        probed = probes.differences(space, table, name, options.gradient_step)
        gradients = (
            probed if gradients is None else np.where(np.isnan(gradients), probed, gradients)
        )
    if gradients is None or options.gradients == "none":
        return Data.of(features, values, noise)
    scales = space.units_per_position(table.rows)[:, space.ordered]
    given = np.nan if options.gradient_noise == "learned" else options.gradient_noise
    return Data.of(features, values, noise, (gradients[:, space.ordered] * scales, given * scales))


def _lean(space: Space, outcome: Outcome, data: Data) -> int:
    """Better values are expected inside the box, unless it was drawn after results outside it."""
    if (np.abs(data.features[:, space.placed] - 0.5) > 0.6).any():
        return 0
    return {"minimize": 1, "maximize": -1}.get(outcome.goal or "", 0)


def _bends(study: Study, outcome: Outcome) -> tuple[float, float]:
    """The warp may magnify the good end of an outcome a great deal, and the bad end a little."""
    # Each context has a best value of its own, which a close-up of the overall best would distort.
    good, bad = (2.0, 2.0) if study.has_context else (7.0, 3.0)
    return {"minimize": (-bad, good), "maximize": (-good, bad)}.get(
        outcome.goal or "", (-good, good)
    )
