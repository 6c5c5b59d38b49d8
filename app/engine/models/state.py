"""The layout of the engine's saved state.

    version       2
    outcomes      for each: `fit`, `outliers`, a `fit` for each of its `derivatives`, a `network`
    failure       a `fit`
    sources       for each earlier study, by name: its `outcomes` and `failure`
    stand_ins     the same for each cheaper fidelity, by code
    trust_region  see `strategy.trust_region`
    progress      see `app.domain.stopping`

A `fit` holds the `hyperparameters` by name, and what `gp.training` needs to schedule the next.
"""

from copy import deepcopy

from app.engine.jobs import State

VERSION = 2


def opened(saved: State) -> State:
    """A copy to change, in today's layout. One of an unknown version is started afresh."""
    state = deepcopy(saved)
    if state.get("version") == 1:
        return _from_version_1(state)
    return state if state.get("version") == VERSION else {"version": VERSION}


def _from_version_1(old: State) -> State:
    """The failure model's fit is dropped: it was of a regression, and is now of a classifier."""
    outcomes: dict[str, State] = {}
    for name, gp in old.get("gps", {}).items():
        outliers = [[trial, value, True] for trial, value in gp.get("doubted", [])]
        outcomes[name] = {"fit": _named(gp.get("fit", {})), "outliers": outliers}
    for name, fit in old.get("values", {}).items():
        fits = old.get("derivatives", {}).get(name, {})
        outcomes[name] = {
            "fit": _named(fit),
            "derivatives": {k: _named(f) for k, f in fits.items()},
        }
    for name, chain in old.get("networks", {}).items():
        outcomes[name] = {"network": chain}
    kept = {key: old[key] for key in old.keys() & {"trust_region"}}
    return {"version": VERSION, "outcomes": outcomes, **kept}


def _named(fit: State) -> State:
    if "vector" in fit:
        *lengthscales, amplitude, noise, gradient_noise, curvature = fit.pop("vector")
        fit["hyperparameters"] = {
            "kernel.stationary.log_lengthscale": lengthscales,
            "kernel.stationary.log_amplitude": [amplitude],
            "likelihood.log_noise": [noise],
            "likelihood.log_gradient_noise": [gradient_noise],
            "likelihood.curvature": [curvature],
        }
    return fit
