"""The default's heuristics, and how to switch each off in an engine that runs in this process."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

NEVER = 10**9
HEURISTICS = {
    "central initial design": {"strategy.design.INNER_SHARE": 1},
    "quadratic prior mean": {"models.gp.means.BOWL_DEPTH": 0},
    "hierarchical lengthscale prior": {"models.gp.kernels.SHARED_SPREAD": 0},
    "output warping": {
        f"models.shape.{end}": 0 for end in ("GOOD_END", "BAD_END", "UNDER_CONTEXT")
    },
    "censoring at a floor": {"models.shape.LEAST_PILE": NEVER},
    "outlier filter": {"models.outliers.LEAST_RESULTS": NEVER},
    "scaled standard deviation": {
        "acquisition.bases.STD_SCALE": 1,
        "acquisition.bases.STD_SCALE_UNDER_CONTEXT": 1,
    },
    "improvement margin": {"acquisition.bases.NOISE_MARGIN": 0},
    "location prior": {"acquisition.weights.LOCALITY": 0, "acquisition.weights.CENTRALITY": 0},
    "augmented EI": {"acquisition.weights.NOVELTY": 0},
}


@contextmanager
def without(*names):
    with ExitStack() as stack:
        for name in names:
            for constant, value in HEURISTICS[name].items():
                stack.enter_context(patch(f"app.engine.{constant}", value))
        yield
