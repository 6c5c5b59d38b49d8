"""Log weights that multiply a point's worth, and the table that says where each applies."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from app.domain import algorithm as options
from app.domain.costs import costs
from app.domain.values import Array
from app.engine.acquisition.situation import Situation
from app.engine.models.feasibility import log_probability
from app.engine.models.posterior import Posterior
from app.engine.models.sources import COMPARED, correlations
from app.engine.space.belief import Belief

# The least chance of not failing that a point may have: as a rule, and while one of so many latest
# trials has failed. Set so that a search along the edge of a failing region loses under a fifth of
# its runs. Below it, the log worth falls so many times faster, which no promise makes up for.
BOLD, CAREFUL = 0.5, 0.9
LATEST = 6
RISK_AVERSION = 1e6
# What a mean squared distance of 1 from the incumbent costs, in log worth. Tuned.
LOCALITY = 17.0
# And a squared distance of 1 from the centre, over the number of results. Tuned.
CENTRALITY = 6.0
NOVELTY = 1.0  # 0 switches the weight off
# After so many results, a user's prior counts as it is stated. Its log odds fall by so much for
# each standard error by which the first results disagree with it. Tuned.
PRIOR_STRENGTH = 3.0
DISTRUST = 3.0


class Weight(ABC):
    def __init__(self, situation: Situation) -> None:
        self.situation = situation

    @abstractmethod
    def __call__(self, posterior: Posterior) -> Array:
        """The log weight of each row: 0 leaves its worth as it is, and less lowers it."""


class Success(Weight):
    """The chance that a trial does not fail.

    A failure tells the goals' models nothing, so their promise there never fades, and the chance
    alone would not hold it back.
    """

    def __init__(self, situation: Situation) -> None:
        super().__init__(situation)
        table = situation.model.table
        latest = table.having("failed")[table.having("failed", "completed")][-LATEST:]
        # Where runs fail by chance, no point is safer than those that have worked.
        worked = Posterior(situation.model, table.rows[table.having("completed")][-64:])
        usual = np.quantile(worked.log_success(), 0.25)
        self._least = min(np.log(CAREFUL if latest.any() else BOLD), usual)

    def __call__(self, posterior: Posterior) -> Array:
        chance = posterior.log_success()
        return chance + RISK_AVERSION * np.minimum(chance - self._least, 0)


class Feasibility(Weight):
    """The chance that the measured constraints hold (Gardner et al., 2014)."""

    def __call__(self, posterior: Posterior) -> Array:
        return log_probability(posterior, self.situation.limits)


class Locality(Weight):
    """A prior that better points lie near the best one and, early on, near the centre.

    A Gaussian process is most in doubt in the far corners, and expected improvement alone spends
    many experiments there. Distance counts against a gamble, but not against a certain gain.
    """

    def __init__(self, situation: Situation) -> None:
        super().__init__(situation)
        model, encoding = situation.model, situation.model.encoding
        # The search must be free to move to where experiments are cheap.
        names = model.study.parameters.keys() - getattr(model.study.cost, "names", ())
        self._columns = encoding.interior_of(names)
        self._best = encoding.features(situation.incumbents.row[None])[0, self._columns]
        self._near_best = LOCALITY / len(encoding.space.axes)
        centred = np.isin(self._columns, model.centred)
        self._near_centre = centred * CENTRALITY / max(situation.results, 1)

    def __call__(self, posterior: Posterior) -> Array:
        (score,), positions = posterior.scores, posterior.features[:, self._columns]
        gamble = ndtr(1 - (self.situation.incumbents.best - score.expected) / score.std)
        from_best = self._near_best * ((positions - self._best) ** 2).sum(axis=1)
        distance = from_best + (positions - 0.5) ** 2 @ self._near_centre
        return -gamble * distance / (self.situation.explore or 1)


class Novelty(Weight):
    """1 - noise / √(noise² + std²): augmented expected improvement (Huang et al., 2006).

    Where the model is already surer than one measurement, another teaches little.
    """

    def __call__(self, posterior: Posterior) -> Array:
        (noise,), (score,) = self.situation.model.noise_stds, posterior.scores
        return np.log1p(NOVELTY * (1e-12 - noise / np.hypot(noise, score.std)))


class UserPrior(Weight):
    """π(x)^(β/n) after n results: πBO (Hvarfner et al., 2022).

    It counts for less if results are worse where it expects them to be better.
    """

    def __init__(self, situation: Situation) -> None:
        super().__init__(situation)
        self._belief = Belief(situation.model.study, situation.model.encoding.space)
        model, count = situation.model, situation.results
        self._power = PRIOR_STRENGTH / max(count, 1)
        if count and model.goals:
            rows = model.table.rows[model.table.having("completed")][:COMPARED]
            losses = Posterior(model, rows).expected_alone.sum(axis=1)
            (agreement,) = correlations(self._belief.log_density(rows)[None], -losses)
            self._power *= min(2 * expit(DISTRUST * agreement * np.sqrt(len(rows))), 1)

    def __call__(self, posterior: Posterior) -> Array:
        return self._power * self._belief.log_density(posterior.rows)


class Cost(Weight):
    """Worth for each unit of cost (Snoek et al., 2012)."""

    def __call__(self, posterior: Posterior) -> Array:
        return -np.log(costs(self.situation.model.study, posterior.rows) + 1e-300)


class Distance(Weight):
    """Worth for each experiment that it takes to get there."""

    def __call__(self, posterior: Posterior) -> Array:
        assert self.situation.distances
        return -np.log(self.situation.distances(posterior.rows))


class Information(Weight):
    """The share of a real experiment's information that a stand-in gives (Huang et al., 2006)."""

    def __call__(self, posterior: Posterior) -> Array:
        assert self.situation.share
        return np.log(self.situation.share(posterior.rows) + 1e-300)


@dataclass(frozen=True)
class Use:
    weight: Callable[[Situation], Weight]
    when: Callable[[Situation, options.Acquisition | None], bool]
    """Given the base's options, or None while feasibility is all that is sought."""
    is_chance: bool = False
    """A base that is no logarithm cannot be weighted. It is kept to where the chances together are
    at least even, and ignores the other weights."""


WEIGHTS = {
    "success": Use(Success, lambda s, _: s.model.failure is not None, is_chance=True),
    "feasibility": Use(
        Feasibility,
        lambda s, _: bool(s.limits.parts) and isinstance(s.feasibility, options.Probability),
        is_chance=True,
    ),
    # Several goals have no one best point, and the other bases are to be what their names say.
    "locality": Use(
        Locality, lambda s, base: isinstance(base, options.Ei) and not s.model.imagined
    ),
    # Under context, each run has to be good, however well it is known.
    "novelty": Use(
        Novelty, lambda s, base: isinstance(base, options.Ei) and not s.model.study.has_context
    ),
    "prior": Use(UserPrior, lambda s, _: any(p.prior for p in s.model.study.parameters.values())),
    "cost": Use(Cost, lambda s, _: s.model.study.cost is not None),
    "distance": Use(Distance, lambda s, _: s.distances is not None),
    "information": Use(Information, lambda s, _: s.share is not None),
}
