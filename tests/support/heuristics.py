"""The default's heuristics, and how to switch each off in an engine that runs in this process."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

NEVER = 10**9
HEURISTICS = {
    "inner design": {"strategy.design.INNER_SHARE": 1},
    "bowl-shaped mean": {"models.gp.means.BOWL_DEPTH": 0},
    "shared lengthscale prior": {"models.gp.kernels.SHARED_SPREAD": 0},
    "warp": {f"models.shape.{end}": 0 for end in ("GOOD_END", "BAD_END", "UNDER_CONTEXT")},
    "floors": {"models.shape.LEAST_PILE": NEVER},
    "outlier filter": {"models.outliers.LEAST_RESULTS": NEVER},
    "scaled uncertainty": {
        "acquisition.bases.STD_SCALE": 1,
        "acquisition.bases.STD_SCALE_UNDER_CONTEXT": 1,
    },
    "noise margin": {"acquisition.bases.NOISE_MARGIN": 0},
    "locality": {"acquisition.weights.LOCALITY": 0, "acquisition.weights.CENTRALITY": 0},
    "novelty": {"acquisition.weights.NOVELTY": 0},
}


@contextmanager
def without(*names):
    with ExitStack() as stack:
        for name in names:
            for constant, value in HEURISTICS[name].items():
                stack.enter_context(patch(f"app.engine.{constant}", value))
        yield
