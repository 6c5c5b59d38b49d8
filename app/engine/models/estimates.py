"""What users are told: predictions in their own units, with an uncertainty that holds."""

import numpy as np
from scipy.special import expit

from app.domain.errors import shown
from app.domain.study import Constraint
from app.domain.trials import Estimate, Prediction
from app.domain.values import Array
from app.engine.models.formulas import Formula, moments
from app.engine.models.marginals import Normal
from app.engine.models.model import Model, modelled
from app.engine.models.outcome import OutcomeModel
from app.engine.models.posterior import outcome_samples
from app.engine.models.warp import LARGEST
from app.engine.space.fidelity import Fidelities

# The hyperparameters are taken as known, and come from results that crowd around the best point.
# So the model is too sure elsewhere. Tuned for 95 % of true values to lie in their intervals.
STD_INFLATION = 1.3
# Past the range of the results the warp is a guess, to within this share of the way past.
EXTRAPOLATION = 0.2
# Fewer results cannot show that there is no signal, but only leave it in this much doubt.
ENOUGH_TO_TELL = 8
EARLY_DOUBT = 0.2
# A signal of this variance, over the number of results, would hide in noise of variance 1.
HIDDEN_SIGNAL = 5.0
# A best result is unconfirmed if it lies so many of the others' ranges beyond them.
LONE_LEAD = 1.0
INTERVAL = (0.025, 0.975)
DRAWS = 200


def predictions(model: Model, rows: Array) -> list[Prediction]:
    """Of every outcome that can be predicted, each row at its own fidelity."""
    models, places = {} if model.imagined else {-1: model}, np.full(len(rows), -1)
    if model.study.target:
        fidelities = Fidelities(model.study)
        places = fidelities.nearest(rows)
        by_code = {source.fidelity: source for source in model.sources.stand_ins}
        for place, code in enumerate(fidelities.stand_ins):
            if code in by_code:
                models[place] = model.of_stand_in(by_code[code])
    found: dict[int, Prediction] = {}
    for place, each in models.items():
        if len(chosen := np.flatnonzero(places == place)):
            found |= zip(chosen.tolist(), _predictions(each, rows[chosen]), strict=True)
    return [found.get(index, {}) for index in range(len(rows))]


def _predictions(model: Model, rows: Array) -> list[Prediction]:
    features, columns = model.encoding.features(rows), model.study.columns(rows)
    latent = {name: calibrated(outcome, features) for name, outcome in model.outcomes.items()}
    samples, wide = (outcome_samples(model, {n: latent[n][k] for n in latent}) for k in (0, 1))
    likely = {name: _presumed(model.outcomes[name], samples[name]) for name in samples}

    found: list[Prediction] = [{} for _ in rows]
    for name, term in model.study.terms.items():
        if (formula := model.formula(term)).measured <= model.outcomes.keys():
            limits = model.study.outcomes[name].limits
            each = (formula(columns, s).clip(*limits) for s in (samples, likely, wide))
            for prediction, estimate in zip(found, _estimates(formula, *each), strict=True):
                if estimate:
                    prediction[name] = estimate
    return found


def joint_draws(outcome: OutcomeModel, features: Array, rng: np.random.Generator) -> Array:
    """Of the true values, shape (draws, points), each spread as its prediction says."""
    assert outcome.gp
    normals = rng.normal(size=(DRAWS // 2, len(features)))
    standard = outcome.gp.correlated(features, np.vstack([normals, -normals]))
    _, latent = calibrated(outcome, features)
    return outcome.values(latent.mean + latent.std * standard)


def summaries(draws: Array) -> list[Estimate]:
    """Of each column."""
    draws = draws.clip(-LARGEST, LARGEST)
    numbers = np.column_stack([*moments(draws), *_quantiles(draws, INTERVAL)]).tolist()
    return [Estimate(mean=mean, std=std, interval=interval) for mean, std, *interval in numbers]


def chance_of_no_signal(outcome: OutcomeModel) -> float:
    chance = float(expit(-outcome.log_odds_of_signal))
    return chance if len(outcome.data) >= ENOUGH_TO_TELL else min(chance, EARLY_DOUBT)


def predicts_nothing(outcome: OutcomeModel) -> bool:
    low, high = outcome.data.summary.extremes
    return bool(low == high or chance_of_no_signal(outcome) > 0.5)


def calibrated(outcome: OutcomeModel, features: Array) -> tuple[Normal, Normal]:
    """The latent value as the likelier hypothesis has it, signal or noise; and as it may be."""
    likelier = signal = Normal(*outcome.predict(features))
    past = signal.mean - signal.mean.clip(*outcome.surrogate.link(outcome.data.summary.extremes))
    std = np.hypot(STD_INFLATION * signal.std, EXTRAPOLATION * past)
    chance = chance_of_no_signal(outcome)
    if chance < 1e-4 or not outcome.gp:
        return signal, Normal(signal.mean, std)
    level, hidden = outcome.gp.average, min(HIDDEN_SIGNAL / len(outcome.data), 1)
    if chance > 0.5:
        likelier = Normal(signal.mean + chance * (level - signal.mean), signal.std * (1 - chance))
    if_signal = std**2 + (signal.mean - likelier.mean) ** 2
    if_noise = hidden + (STD_INFLATION * (level - likelier.mean)) ** 2
    return likelier, Normal(likelier.mean, np.sqrt((1 - chance) * if_signal + chance * if_noise))


def warnings(model: Model, constraints: list[Constraint]) -> list[str]:
    study, known = model.study, [*model.outcomes, *(goal.outcome.name for goal in model.goals)]
    needed = dict.fromkeys([*modelled(study, constraints), *(goal.name for goal in study.goals)])
    found = [
        f"no trial has a value of {shown(n)} yet, so it is left out"
        for n in needed
        if n not in known
    ]
    for name, outcome in model.outcomes.items():
        found += [
            f"the model leaves out {shown(name)} of trial {trial}, which the other results "
            "contradict; correct it, or repeat the experiment"
            for trial in outcome.doubted
        ]
        if (trial := _unconfirmed(outcome)) is not None:
            found.append(
                f"the best {shown(name)} rests on one unconfirmed result, that of trial {trial}, "
                "far beyond the others; check it, or repeat the experiment"
            )
    return found


def warnings_of_no_signal(model: Model) -> list[str]:
    return [
        f"the model predicts nothing about {shown(name)} yet: its results are all alike, or differ "
        "no more than noise would"
        for name, outcome in model.outcomes.items()
        if predicts_nothing(outcome)
    ]


def _unconfirmed(outcome: OutcomeModel) -> int | None:
    data = outcome.data
    if not outcome.shape.direction or outcome.shape.binary or len(data) < ENOUGH_TO_TELL:
        return None
    losses = outcome.shape.direction * data.values / 2
    best = losses.argmin()
    others = np.delete(losses, best)
    lead = others.min() - losses[best]
    if lead > LONE_LEAD * np.ptp(others) or (
        data.trials[best] in outcome.isolated and lead > np.ptp(others) / 4
    ):
        return int(data.trials[best])
    return None


def _presumed(outcome: OutcomeModel, samples: Array) -> Array:
    """Within the limits that are likely, unless the model is sure that the value lies beyond."""
    low, high = outcome.shape.presumed
    middle, spread = moments(samples)
    sure = (middle + 5 * spread < low) | (middle - 5 * spread > high)
    # A little room for the samples, so that a precise prediction at a limit is not pushed off it.
    room = (high / 2 - low / 2) / 50
    likely = samples.clip(low - room, high + room)
    mean = moments(likely)[0]
    rounding = 1e-12 * np.abs(likely).max(axis=0)
    inside = mean.clip(low + rounding, high - rounding)
    return np.where(sure, samples, (likely + (inside - mean)).clip(*outcome.shape.limits))


def _estimates(
    formula: Formula, samples: Array, likely: Array, wide: Array
) -> list[Estimate | None]:
    low, high = _quantiles(wide, INTERVAL)
    if formula.divisors:  # near a pole a mean does not exist
        (mean,), std = _quantiles(likely, [0.5]), (high / 2 - low / 2) / 1.96
    else:
        mean = moments(likely)[0]
        shift = np.abs(mean / 2 - moments(samples)[0] / 2)
        std = (2 * np.hypot(moments(wide)[1] / 2, shift)).clip(max=LARGEST)
    mean = mean.clip(np.fmin.reduce(likely), np.fmax.reduce(likely))  # against rounding
    numbers = np.column_stack([mean, std, np.minimum(low, mean), np.maximum(high, mean)])
    return [
        Estimate(mean=row[0], std=row[1], interval=row[2:]) if finite else None
        for row, finite in zip(numbers.tolist(), np.isfinite(numbers).all(axis=1), strict=True)
    ]


def _quantiles(samples: Array, shares: tuple[float, ...] | list[float]) -> Array:
    """Of the defined samples in each column, which stand for the middles of equal shares."""
    ordered, count = np.sort(samples, axis=0), (~np.isnan(samples)).sum(axis=0)
    places = (np.outer(shares, count) - 0.5).clip(0, np.maximum(count - 1, 0))
    below, above = (
        np.take_along_axis(ordered, f(places).astype(int), 0) for f in (np.floor, np.ceil)
    )
    return (below * (1 - places % 1) + above * (places % 1)).clip(below, above)
