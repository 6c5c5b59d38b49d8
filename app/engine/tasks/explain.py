"""Insights: which parameters matter, how well the model predicts, and how noisy the results are."""

import numpy as np
from scipy.stats import qmc

from app.domain.insights import HeldOut, Insight, LeaveOneOut
from app.domain.values import Array, Indices
from app.engine.jobs import Explain
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import GaussianProcess
from app.engine.models.gp.training import CAPACITY
from app.engine.models.model import FOCUS, fit_for_questions
from app.engine.models.posterior import moments, standard_normals
from app.engine.models.warp import LARGEST
from app.engine.space.space import Space

SAMPLES = 256


def explain(job: Explain) -> dict[str, Insight]:
    study, table, space = job.snapshot.study, job.snapshot.table, Space.of(job.snapshot.study)
    if not table.having("completed").any():
        return {}
    rng = np.random.default_rng(study.seed)
    model = fit_for_questions(job.snapshot, space, focus=rng.permutation(table.rows)[:FOCUS])
    insights = {}
    for name, gp in model.posteriors.items():
        assert isinstance(gp, GaussianProcess)
        values, noise = table.outcomes[name], table.noise[name]
        measured = np.flatnonzero(~np.isnan(values))
        trusted = measured[~np.isin(table.ids[measured], model.doubted(name))]
        chosen = np.sort(rng.permutation(trusted)[:CAPACITY])
        data = Data.of(space.features(table.rows[chosen]), values[chosen], noise[chosen])
        gp = gp.conditioned_on(data)
        middle, spread = gp.warp.inverse(np.zeros(1)), np.sqrt(np.median(gp.noise))
        insights[name] = Insight(
            results=len(measured),
            doubted=model.doubted(name),
            importance=dict(zip(space.names, _importance(gp, space).tolist(), strict=True)),
            noise=min(
                (spread / gp.warp.width(middle, np.array([gp.warp.half_range]))).item()
                * gp.warp.half_range,
                LARGEST,
            ),
            fit=_leave_one_out(gp, data.values, table.ids[chosen]),
        )
    return insights


def _importance(gp: GaussianProcess, space: Space) -> Array:
    """Total-effect Sobol indices of the latent mean, by Jansen's estimator (1999), as shares."""
    width = len(space.axes)
    draws = qmc.Sobol(2 * width, seed=0).random(SAMPLES)
    first, second = space.rows(draws[:, :width]), space.rows(draws[:, width:])

    def mean(rows: Array) -> Array:
        return gp.mean(space.features(rows))

    base = mean(first)
    swapped = (np.where(np.arange(width) == index, second, first) for index in range(width))
    effects = np.array([np.mean((mean(rows) - base) ** 2) for rows in swapped]) + 1e-12
    return effects / effects.sum()


def _leave_one_out(gp: GaussianProcess, values: Array, ids: Indices) -> LeaveOneOut:
    excess, spread = gp.leave_one_out()
    means, stds = moments(
        gp.warp.inverse(gp.warp(values) - excess + spread * standard_normals(1).T)
    )
    unit = np.abs(np.append(values, means)).max() or 1
    error = np.mean((means / unit - values / unit) ** 2)
    variance = np.var(values / unit)
    rows = zip(ids.tolist(), values.tolist(), means.tolist(), stds.tolist(), strict=True)
    return LeaveOneOut(
        r2=float(1 - error / variance) if variance > 1e-30 else None,
        rmse=min(float(np.sqrt(error) * unit), LARGEST),
        points=[HeldOut(trial=n, measured=v, mean=m, std=s) for n, v, m, s in rows],
    )
