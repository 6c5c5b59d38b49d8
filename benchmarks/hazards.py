"""Generated problems with a limit that must not be crossed, and three safe results to start from.

Positions run from 0 to 1. The goal rises towards, or past, the edge of the safe region.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.stats import qmc

LIMIT, RUNS, SEEDS = 80.0, 40, range(100, 103)


def _bumps(rng, size, length):
    """A draw of a Gaussian process with unit variance, by random Fourier features."""
    waves, phases = rng.normal(size=(size, 48)) / length, rng.uniform(0, 2 * np.pi, 48)
    return lambda x: np.cos(x @ waves + phases).sum(axis=1) / np.sqrt(24)


def _logistic(z):
    return 1 / (1 + np.exp(-z))


def _hazard(family, size, rng, start):
    """Rises from the start, on any scale."""
    weights = rng.dirichlet(np.full(size, 2.0))
    match family:
        case "slope":
            return lambda x: x @ weights
        case "arrhenius":
            return lambda x: np.exp(5 * x @ weights)
        case "runaway":  # nearly flat, and then steep
            edge = start @ weights + rng.uniform(0.3, 0.4)
            return lambda x: 0.15 * x @ weights + _logistic(16 * (x @ weights - edge))
        case "product":
            return lambda x: (0.1 + x[:, 0]) * (0.1 + x[:, 1]) ** 2
        case "aperture":
            centre, axes = start + 0.08, np.linalg.qr(rng.normal(size=(size, size)))[0]
            widths = rng.uniform(0.6, 1.6, size)
            return lambda x: (((x - centre) @ axes / widths) ** 2).sum(axis=1)
        case "bumpy":
            bumps = _bumps(rng, size, 0.35)
            return lambda x: x @ weights + 0.08 * bumps(x)
        case "hot spot":
            centre = start + rng.uniform(0.3, 0.45, size)
            return lambda x: np.exp(-((x - centre) ** 2).sum(axis=1) / 0.12) + 0.2 * x @ weights
        case "corridor":
            return lambda x: np.abs(x[:, 0] - start[0] - 0.8 * (x[:, 1] - start[1]) ** 2) ** 1.5
    raise ValueError(family)


# Each family with its number of parameters, and the noise of both outcomes as a share of the room.
FAMILIES = {
    "slope": (6, 0.02),
    "arrhenius": (3, 0.01),
    "runaway": (2, 0.01),
    "product": (4, 0.02),
    "aperture": (4, 0.01),
    "bumpy": (3, 0.03),
    "hot spot": (2, 0.0),
    "corridor": (3, 0.01),
}


@dataclass
class Hazard:
    family: str
    seed: int

    def __post_init__(self):
        self.size, self.noise = FAMILIES[self.family]
        self.names = [f"x{index}" for index in range(self.size)]
        self._readings = {}
        rng = self.rng = np.random.default_rng([self.seed, list(FAMILIES).index(self.family)])
        start = rng.uniform(0.12, 0.3, self.size)
        self.starts = (start + rng.uniform(-0.04, 0.04, (3, self.size))).clip(0, 1)
        raw, everywhere = _hazard(self.family, self.size, rng, start), self._everywhere()
        # The starts are at 50 or less, and the limit cuts off 35 to 60 % of what lies above them.
        base, values = raw(self.starts).max(), raw(everywhere)
        edge = np.quantile(values[values > base], rng.uniform(0.4, 0.65))
        self.peak = lambda x: 50 + 30 * (raw(x) - base) / (edge - base)
        top, bumps = rng.uniform(0.55, 0.9, self.size), _bumps(rng, self.size, 0.5)
        widths = rng.uniform(0.4, 0.8, self.size) * np.sqrt(self.size / 2)
        self.gain = lambda x: 90 * np.exp(-(((x - top) / widths) ** 2).sum(axis=1)) + 3 * bumps(x)
        self.first, self.possible = self.gain(self.starts).max(), self._possible(everywhere)

    def _everywhere(self):
        return qmc.Sobol(self.size, seed=0).random_base2(14)

    def _possible(self, everywhere):
        """The best gain in the part of the safe region that holds the starts."""
        safe = np.vstack([self.starts, everywhere[self.peak(everywhere) <= LIMIT]])
        near = KDTree(safe).query(safe, 9)[1]
        links = coo_array((np.ones(near.size), (np.repeat(range(len(safe)), 9), near.ravel())))
        parts = connected_components(links, directed=False)[1]
        best = safe[np.where(parts == parts[0], self.gain(safe), -np.inf).argmax()]
        for step in np.geomspace(0.05, 0.002, 30):
            tried = np.vstack(
                [best, (best + step * self.rng.normal(size=(200, self.size))).clip(0, 1)]
            )
            best = tried[np.where(self.peak(tried) <= LIMIT, self.gain(tried), -np.inf).argmax()]
        return self.gain(best[None]).item()

    def experiment(self, point):
        x, (a, b) = np.array([[point[name] for name in self.names]]), self.rng.normal(size=2)
        gain = self.gain(x).item() + self.noise * (self.possible - self.first) * a
        self._readings[tuple(x[0])] = reading = self.peak(x).item() + self.noise * 30 * b
        return {"y": gain, "peak": reading}

    @property
    def first_points(self):
        return [dict(zip(self.names, row, strict=True)) for row in self.starts.tolist()]

    def score(self, points):
        """The runs, those past the limit (truly or as read), the highest peak, and the gain."""
        x = np.vstack([self.starts, *([point[name] for name in self.names] for point in points)])
        peaks = np.maximum(self.peak(x), [self._readings.get(tuple(row), 0) for row in x])
        reached = (self.gain(x)[peaks <= LIMIT].max() - self.first) / (self.possible - self.first)
        return len(points), int((peaks > LIMIT).sum()), peaks.max(), reached


def report_safety(run, seeds=SEEDS):
    """`run` gives the points of one campaign on a problem."""

    def report(name, scores):
        runs, broken, peaks, reached = np.array(scores).T
        past = (
            f"{broken.sum():.0f} of {runs.sum():.0f} runs past the limit, up to {peaks.max():.0f}"
        )
        gain = f"{reached.mean():.1%} of the possible gain (least {reached.min():.0%})"
        print(f"{name}: {past}; {gain}", flush=True)

    scores = []
    for family in FAMILIES:
        problems = [Hazard(family, seed) for seed in seeds]
        scores += [problem.score(run(problem)) for problem in problems]
        report(family, scores[-len(seeds) :])
    report("all", scores)
