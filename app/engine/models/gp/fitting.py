"""Choose hyperparameters by their posterior density (MAP), with L-BFGS on autograd's gradient."""

import numpy as np
import torch
from scipy.optimize import minimize

from app.domain.values import Array
from app.engine import clock
from app.engine.models.gp.process import GaussianProcess, Hyperparameters, Problem

# In nats, and nats for each standard deviation of the prior: far less than the data can tell.
TOLERANCES = {"ftol": 1e-4, "gtol": 0.15}


def fit(process: GaussianProcess, problem: Problem, starts: list[Hyperparameters]) -> float:
    """Leave the process at the best optimum that any start leads to, and return its log density.

    What a start leaves out begins at the mode of its prior.
    """
    values, priors = zip(*process.hyperparameter_priors.values(), strict=True)
    sizes = [len(value) for value in values]
    # In units of the priors' spread, the curvature is much the same in every direction.
    centre = np.concatenate([prior.centre.numpy() for prior in priors])
    spread = np.concatenate([prior.spread.numpy() for prior in priors])
    bounds = (np.repeat([prior.bounds for prior in priors], sizes, axis=0).T - centre) / spread

    def place(standard: Array) -> None:
        parts = torch.split(torch.from_numpy(centre + spread * standard), sizes)
        for value, part in zip(values, parts, strict=True):
            value.data = part

    def objective(standard: Array) -> tuple[float, Array]:
        place(standard)
        try:
            density = process.log_evidence(problem) + process.log_prior()
        except np.linalg.LinAlgError:  # a line search overshot; this sends it back
            return 1e10, standard
        return -density.item(), -torch.cat(torch.autograd.grad(density, values)).numpy() * spread

    steps, results = process.setting.refit.max_iterations, []
    options = {"maxfun": steps, "maxiter": steps} | TOLERANCES
    for value in values:
        value.requires_grad_(True)
    for start in starts:
        place(np.zeros(len(centre)))
        first = (np.concatenate(list(process.load(start).saved().values())) - centre) / spread
        results.append(
            minimize(
                objective,
                first,
                jac=True,
                method="L-BFGS-B",
                bounds=bounds.T,
                options=options,
                callback=_stop_if_late,
            )
        )
        if clock.is_past(clock.FITTING):
            break
    for value in values:
        value.requires_grad_(False)
    best = min(results, key=lambda result: result.fun)
    place(best.x)
    return -float(best.fun)


def _stop_if_late(_: Array) -> None:
    if clock.is_past(clock.FITTING):
        raise StopIteration
