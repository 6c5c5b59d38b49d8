"""Insights: what matters, how well the model predicts, and how much there may be left to gain."""

import numpy as np
from scipy.special import ndtr
from scipy.stats import qmc

from app.domain import judging
from app.domain.insights import HeldOut, Insight, Insights, LeaveOneOut, SourceInsight
from app.domain.parameters import BoolParameter, CategoricalParameter
from app.domain.trials import Estimate
from app.domain.values import Array
from app.engine.jobs import Explain, Scope, Snapshot
from app.engine.models import estimates
from app.engine.models.formulas import moments, standard_normals
from app.engine.models.gp.conditioned import ConditionedGP
from app.engine.models.gp.training import CAPACITY
from app.engine.models.model import Model
from app.engine.models.outcome import OutcomeModel
from app.engine.models.posterior import Posterior
from app.engine.models.sources import correlations, earlier_studies
from app.engine.models.state import opened
from app.engine.models.warp import LARGEST
from app.engine.space.space import Space
from app.engine.strategy.optimum import Optimum, region_to_recommend_from

SOBOL_SAMPLES = 256
# The most rows in one joint draw, and the most settings that a category value's effect is
# averaged over.
JOINT_ROWS = 256
BACKGROUND = 32
# With fewer results, a model mostly repeats its sources.
ENOUGH_TO_TRUST = 5


def explain(job: Explain) -> Insights:
    snapshot, rng = job.snapshot, np.random.default_rng(job.snapshot.study.seed)
    if not snapshot.table.at_target(snapshot.study).having("completed").any():
        return Insights(outcomes={}, sources=_sources(snapshot, None))
    model = Model.of(snapshot)
    space, headrooms = Space.of(model.study), _headrooms(model, job.snapshot.candidates, rng)
    insights = {}
    for name, outcome in model.outcomes.items():
        assert outcome.gp
        gp = outcome.gp
        if len(outcome.data) > CAPACITY:  # the model's own results are merged, and not typical
            chosen = np.sort(rng.permutation(len(outcome.data))[:CAPACITY])
            gp = ConditionedGP.of(gp.process, outcome.data.subset(chosen).without_gradients())
        nothing = estimates.predicts_nothing(outcome)
        shares = np.zeros(len(space.axes)) if nothing else _importance(outcome.gp, model, space)
        insights[name] = Insight(
            results=len(outcome.data) + len(outcome.doubted),
            doubted=outcome.doubted,
            importance=dict(zip(space.names, shares.tolist(), strict=True)),
            noise=_noise(outcome, gp),
            fit=_leave_one_out(outcome, gp, model.table.outcomes[name], model),
            levels=_levels(outcome, model, space, rng),
            headroom=headrooms.get(name),
        )
    warnings = estimates.warnings(model, model.study.constraints)
    warnings += estimates.warnings_of_no_signal(model)
    return Insights(outcomes=insights, sources=_sources(snapshot, model), warnings=warnings)


def _sources(snapshot: Snapshot, model: Model | None) -> dict[str, SourceInsight]:
    """Each is compared with the model all over the space, and averaged over the outcomes."""
    space, found = Space.of(snapshot.study), {}
    rows = space.rows(qmc.Sobol(len(space.axes), seed=0).random(SOBOL_SAMPLES))
    own = {
        name: outcome.gp.mean(model.encoding.features(rows))
        for name, outcome in (model.outcomes.items() if model else ())
        if model and outcome.gp and len(outcome.data) >= ENOUGH_TO_TRUST
    }
    for source in earlier_studies(snapshot, opened(snapshot.state)):
        features = source.features(rows)
        each = [
            source.credence(name) * correlations(source.mean(name, features)[None], own[name])
            for name in own.keys() & source.outcomes.keys()
        ]
        found[source.name] = SourceInsight(
            results=int(source.table.having("completed").sum()),
            trust=float(np.mean(each)) if each else None,
        )
    return found


def _importance(gp: ConditionedGP, model: Model, space: Space) -> Array:
    """Total-effect Sobol indices of the latent mean, by Jansen's estimator (1999), as shares."""
    width = len(space.axes)
    draws = qmc.Sobol(2 * width, seed=0).random(SOBOL_SAMPLES)
    first, second = space.rows(draws[:, :width]), space.rows(draws[:, width:])

    def mean(rows: Array) -> Array:
        return gp.mean(model.encoding.features(rows))

    base = mean(first)
    swapped = (np.where(np.arange(width) == index, second, first) for index in range(width))
    effects = np.array([np.mean((mean(rows) - base) ** 2) for rows in swapped]) + 1e-12
    return effects / effects.sum()


def _noise(outcome: OutcomeModel, gp: ConditionedGP) -> float:
    """The root mean square over the results that are no mere bounds, in the outcome's units."""
    data = gp.data
    if outcome.shape.binary:
        mean, std = gp.predict(data.features)
        chance = ndtr(mean / np.sqrt(1 + std**2))
        return float(np.sqrt(np.mean(chance * (1 - chance))))
    if estimates.predicts_nothing(outcome) and not data.summary.all_stated:
        return moments(data.values[:, None])[1].item()
    exact = (data.censoring == 0) | (data.censoring != 0).all()
    unit = data.summary.scale.half_range
    stds = np.sqrt(gp.noise[exact]) / gp.link.width(data.values[exact], np.array([unit]))
    return min(float(np.sqrt(np.mean(stds**2)) * unit), LARGEST)


def _leave_one_out(
    outcome: OutcomeModel, gp: ConditionedGP, measured: Array, model: Model
) -> LeaveOneOut:
    mean, std = gp.leave_one_out()
    if outcome.shape.binary:
        means = ndtr(mean / std)
        stds = np.sqrt(means * (1 - means))
    else:
        means, stds = moments(outcome.values(mean + std * standard_normals(1).T))
    values = measured[np.searchsorted(model.table.ids, gp.data.trials)]
    unit = np.abs(np.append(values, means)).max() or 1
    error, variance = np.mean((means / unit - values / unit) ** 2), np.var(values / unit)
    rows = zip(gp.data.trials.tolist(), values.tolist(), means.tolist(), stds.tolist(), strict=True)
    return LeaveOneOut(
        r2=float(1 - error / variance) if variance > 1e-30 else None,
        rmse=min(float(np.sqrt(error) * unit), LARGEST),
        points=[HeldOut(trial=n, measured=v, mean=m, std=s) for n, v, m, s in rows],
    )


def _levels(
    outcome: OutcomeModel, model: Model, space: Space, rng: np.random.Generator
) -> dict[str, dict[str, Estimate]]:
    """The outcome with each category value, less its mean over them, at settings that were run."""
    levels = {}
    for index, parameter in enumerate(model.study.parameters.values()):
        if parameter.fidelity or not isinstance(parameter, CategoricalParameter | BoolParameter):
            continue
        codes = parameter.named_codes
        count = min(BACKGROUND, max(JOINT_ROWS // len(codes), 1))
        run = model.table.rows[
            np.searchsorted(model.table.ids, rng.permutation(outcome.data.trials))
        ]
        if not len(background := run[space.conditions.active(run)[:, index]][:count]):
            continue
        rows = np.tile(background, (len(codes), 1))
        rows[:, index] = np.repeat(list(codes.values()), len(background))
        parts = np.split(rows, range(JOINT_ROWS, len(rows), JOINT_ROWS))
        draws = np.hstack(
            [estimates.joint_draws(outcome, model.encoding.features(part), rng) for part in parts]
        )
        means = (draws / 2 / len(background)).reshape(len(draws), len(codes), -1).sum(axis=2)
        effects = 2 * (means - (means / len(codes)).sum(axis=1, keepdims=True))
        levels[parameter.name] = dict(zip(codes, estimates.summaries(effects), strict=True))
    return levels


def _headrooms(
    model: Model, candidates: Array | None, rng: np.random.Generator
) -> dict[str, Estimate]:
    """By how much a posterior draw's optimum beats the recommendation, in the newest context."""
    study, table = model.study, model.table
    newest = table.rows[table.having("completed")][-1].tolist()
    fixed = {
        p.name: code for p, code in zip(study.parameters.values(), newest, strict=True) if p.context
    }
    region = region_to_recommend_from(
        model, Scope(fixed | study.target, study.constraints), candidates
    )
    if not (model.goals and len((optimum := Optimum(model, region, rng)).pool)):
        return {}
    pool = optimum.pool[rng.permutation(len(optimum.pool))[: 16 * JOINT_ROWS]]
    pool = pool[optimum.columns(pool)[:, -1] >= np.log(0.5)]
    posterior, headrooms = Posterior(model, pool), {}
    for index, goal in enumerate(model.goals):
        if outcome := model.outcomes.get(goal.outcome.name):
            rows = optimum.of_goal(index)[None]
            if len(pool):
                hopes = posterior.expected[:, index] - 2 * posterior.stds[:, index]
                rows = np.vstack([rows, pool[np.argsort(hopes)[: JOINT_ROWS - 1]]])
            draws = estimates.joint_draws(outcome, model.encoding.features(rows), rng)
            losses = judging.loss(goal.outcome, draws) / 2
            gains = 2 * (losses[:, :1] - losses.min(axis=1, keepdims=True))
            (headrooms[goal.outcome.name],) = estimates.summaries(gains)
    return headrooms
