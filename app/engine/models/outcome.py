"""From a study's trials to the model of one outcome."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol, Self

import numpy as np

from app.domain import judging, measurements
from app.domain.algorithm import Gp, Neural
from app.domain.expressions.evaluate import value
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array, Indices
from app.engine.jobs import State
from app.engine.models.data import Data, Gradients
from app.engine.models.gp.conditioned import ConditionedGP
from app.engine.models.gp.neighbours import Neighbourhoods
from app.engine.models.gp.separate import Derivatives, train_derivatives
from app.engine.models.gp.setting import Borrowed, Setting
from app.engine.models.gp.training import CAPACITY, FIT_CAPACITY, Trainer
from app.engine.models.neural.network import Network
from app.engine.models.outliers import OutlierFilter
from app.engine.models.shape import Shape
from app.engine.models.subset import nearest, reduced
from app.engine.models.surrogate import Surrogate
from app.engine.space import probes
from app.engine.space.encoding import Encoding
from app.engine.space.space import Space

# So many more results of a large study join its model for a search that looks somewhere else.
EXTRA = 150
# Stands for the failure of a trial among the names of outcomes, none of which is blank.
FAILURE = ""


@dataclass(frozen=True)
class OutcomeModel:
    shape: Shape
    data: Data
    """All the results that are trusted."""
    surrogate: Surrogate
    gp: ConditionedGP | None = None
    """The surrogate as it was built, if it is a Gaussian process."""
    neighbourhoods: Neighbourhoods | None = None
    """In a study with more results than the process has room for."""
    derivatives: Derivatives = field(default_factory=dict)
    log_odds_of_signal: float = np.inf
    doubted: list[int] = field(default_factory=list)
    isolated: list[int] = field(default_factory=list)

    def predict(self, features: Array) -> tuple[Array, Array]:
        """From every result, which takes longer than the search's `surrogate` may."""
        return (self.neighbourhoods or self.gp or self.surrogate).predict(features)

    def values(self, latent: Array) -> Array:
        """In the outcome's own units."""
        return self.surrogate.link.inverse(latent).clip(*self.shape.limits)

    def focused(self, features: Array) -> OutcomeModel:
        """With a surrogate that has the results around these points."""
        if not (self.neighbourhoods and self.gp):
            return self
        rest, encoding = self.neighbourhoods.rest, self.gp.process.setting.encoding
        more = rest.subset(nearest(rest, features, EXTRA, encoding))
        return replace(self, surrogate=self.gp.including(more))


class Further(Protocol):
    """Features beyond the parameters': see `sources.Sources`."""

    def __call__(self, rows: Array) -> Array: ...

    def borrowed(self, start: int) -> dict[str, Borrowed]: ...


@dataclass(frozen=True)
class Results:
    """A study's trials, ready to be modelled."""

    study: Study
    table: Table
    encoding: Encoding
    features: Array
    leaders: Indices
    """The ids of the completed trials, best first."""
    borrowed: dict[str, Borrowed]
    impossible: dict[str, list[int]]
    """For each outcome, the trials whose result is left out of `table` for lying out of range."""
    centred: tuple[int, ...]
    """See `Setting`."""

    @classmethod
    def of(
        cls, study: Study, table: Table, sources: Further | None = None, drawn: bool = False
    ) -> Self:
        """`drawn` says that the bounds were drawn around where the optimum is expected."""
        encoding, borrowed = Encoding.of(study, table.rows[table.having("completed", "failed")]), {}
        if sources is not None:
            # Only the target's results are modelled, so other fidelities under way count as it.
            encoding, borrowed = encoding.holding(study.target), sources.borrowed(encoding.width)
            encoding = encoding.followed_by(sources) if borrowed else encoding
        large = len(table) * (1 + len(study.parameters) * bool(table.gradients)) > FIT_CAPACITY / 2
        leaders = table.ids[judging.ranked(study, table, study.constraints) if large else []]
        odd = {name: measurements.impossible(study, table, name) for name in study.measured}
        possible = {name: np.where(odd[name], np.nan, table.outcomes[name]) for name in odd}
        impossible = {name: table.ids[odd[name]].tolist() for name in odd}
        table, features = replace(table, outcomes=possible), encoding.features(table.rows)
        centred = tuple(encoding.interior_of(study.parameters if drawn else ()))
        return cls(study, table, encoding, features, leaders, borrowed, impossible, centred)

    def models(
        self, names: Iterable[str], options: Gp | Neural, state: State
    ) -> tuple[dict[str, OutcomeModel], ConditionedGP | None]:
        """Of those outcomes that have a result, and of failure if there is any. Updates `state`."""
        saved = state.setdefault("outcomes", {})
        outcomes = {
            name: self._model(name, options, saved.setdefault(name, {}))
            for name in names
            if not np.isnan(self.table.outcomes[name]).all()
        }
        if not (self.table.having("failed").any() or FAILURE in self.borrowed):
            return outcomes, None
        return outcomes, self._model_of_failure(state.setdefault("failure", {}))

    def _model(self, name: str, options: Gp | Neural, state: State) -> OutcomeModel:
        shape = Shape.of(self.study, self.table, name)
        if isinstance(options, Neural):
            data = self._data(name, shape, Gp(gradients="none"))
            some = reduced(data, CAPACITY, self.leaders, self.encoding)
            chain = state.setdefault("network", {})
            network = Network(
                some, self.encoding, shape.curvatures, options, chain, self.study.seed
            )
            return OutcomeModel(shape, data, network, doubted=self.impossible[name])

        setting = Setting(
            self.encoding,
            options,
            shape.direction,
            shape.curvatures,
            shape.binary,
            borrowed=self.borrowed.get(name),
            centred=self.centred,
        )
        trainer, data = Trainer(setting, self.leaders), self._data(name, shape, options)
        joint = data if options.gradients == "joint" else data.without_gradients()
        screened = OutlierFilter(trainer, partial(self._is_best, name))(joint, state)
        gp, rest = screened.trainer.conditioned(screened.process, screened.data)
        derivatives = {}
        if options.gradients == "separate":
            trusted = data.subset(~np.isin(data.trials, screened.doubted))
            derivatives = train_derivatives(
                trainer, trusted, gp, state.setdefault("derivatives", {})
            )
        return OutcomeModel(
            shape,
            screened.data,
            gp,
            gp,
            Neighbourhoods(gp, rest) if len(rest) else None,
            derivatives,
            state["fit"].get("signal", np.inf),
            sorted(screened.doubted + self.impossible[name]),
            screened.isolated,
        )

    def _model_of_failure(self, state: State) -> ConditionedGP:
        """A classifier, whose pass is a failed trial."""
        failed, completed = (self.table.having(status) for status in ("failed", "completed"))
        verdicts = np.where(failed | completed, 1.0 * failed, np.nan)
        data = Data.of(self.features, verdicts, None, 2 * verdicts - 1, trials=self.table.ids)
        setting = Setting(self.encoding, Gp(), binary=True, borrowed=self.borrowed.get(FAILURE))
        trainer = Trainer(setting, self.leaders)
        return trainer.conditioned(trainer.process(data, state), data)[0]

    def _data(self, name: str, shape: Shape, options: Gp) -> Data:
        table = self.table
        values, noise = table.outcomes[name].clip(*shape.limits), table.noise[name]
        if options.noise != "learned":
            noise = np.where(np.isnan(noise), options.noise, noise)
        censoring = shape.censoring(values, table.censored.get(name))
        gradients = None if shape.binary else self._gradients(name, options)
        return Data.of(self.features, values, noise, censoring, gradients, table.ids)

    def _gradients(self, name: str, options: Gp) -> Gradients | None:
        """By the features."""
        table, gradients = self.table, self.table.gradients.get(name)
        # A joint model needs no differences: it has the probes' own results.
        if (options.gradients, options.gradient_source) == ("separate", "finite"):
            probed = probes.differences(Space.of(self.study), table, name, options.gradient_step)
            given = probed if gradients is None else gradients
            gradients = np.where(np.isnan(given), probed, given)
        if gradients is None or options.gradients == "none":
            return None
        scales = self.encoding.units_per_position(table.rows)
        noise = np.nan if options.gradient_noise == "learned" else options.gradient_noise
        slopes = gradients[:, self.encoding.space.ordered] * scales
        return Gradients(slopes, noise * scales, self.encoding.tangents(table.rows))

    def _is_best(self, name: str, trial: int) -> bool:
        study, table, index = self.study, self.table, np.searchsorted(self.table.ids, trial)
        columns = study.columns(table.rows, table.outcomes)
        ordinary = columns | {name: np.full(len(table), np.nanmedian(table.outcomes[name]))}
        for goal in study.goals:
            if name in (term := study.terms[goal.name]).names:
                losses, otherwise = (
                    judging.loss(goal, value(term, c)) for c in (columns, ordinary)
                )
                if losses[index] < otherwise[index] and not (losses < losses[index]).any():
                    return True
        return False
