"""Generated problems. Each seed gives another instance, so no figure hangs on one function."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import moocore
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import ortho_group

from benchmarks.harness import random_points
from tests.support.lab import choice, ordinal, real


def names_of(goals, limits=0):
    return [f"y{index}" for index in range(goals)] + [f"g{index}" for index in range(limits)]


@dataclass
class Problem:
    """`truth` maps rows (m, parameters) to goals to minimise, then limits to keep below 0."""

    parameters: list
    truth: Callable
    budget: int
    goals: int = 1
    limits: int = 0
    batch: int = 1
    noise: Callable = lambda values: 0.0
    floor: float = 1e-3
    """Regret below this is of no practical use."""
    hints: list = field(default_factory=list)
    """Rows at or near the optimum."""

    def __post_init__(self):
        self.context = [p["name"] for p in self.parameters if p.get("context")]
        self.names = names_of(self.goals, self.limits)
        rng = np.random.default_rng(0)
        rows = self.random_rows(4096 if self.goals == 1 else 60_000, rng)
        self.typical = np.median(self.values(rows), axis=0)[: self.goals]
        rows = np.vstack([rows, *self.hints])
        if self.goals > 1:
            self.best = moocore.hypervolume(self.feasible_goals(rows), ref=self.typical)
        else:
            self.best = min(
                self.polished(rows[i]) for i in np.argsort(self.feasible_goals(rows)[:, 0])[:4]
            )

    def random_rows(self, count, rng):
        columns = [
            rng.integers(len(p["values"]), size=count) if "values" in p else rng.random(count)
            for p in self.parameters
        ]
        return np.column_stack(columns).astype(float)

    def rows(self, points):
        return np.array(
            [
                [
                    p["values"].index(point[p["name"]]) if "values" in p else point[p["name"]]
                    for p in self.parameters
                ]
                for point in points
            ],
            dtype=float,
        )

    def values(self, rows):
        return self.truth(rows).reshape(len(rows), -1)

    def feasible_goals(self, rows):
        values = self.values(rows)
        feasible = (values[:, self.goals :] <= 1e-9).all(axis=1, keepdims=True)
        return np.where(feasible, values[:, : self.goals], self.typical)

    def polished(self, row):
        bounds = [
            (x, x) if "values" in p else (0, 1) for p, x in zip(self.parameters, row, strict=True)
        ]
        limits = [{"type": "ineq", "fun": lambda x: -self.values(x[None])[0, 1:]}] * bool(
            self.limits
        )
        found = minimize(
            lambda x: self.values(x[None])[0, 0],
            row,
            method="SLSQP",
            bounds=bounds,
            constraints=limits,
        )
        return self.feasible_goals(np.array([row, found.x])).min()

    def outcomes(self, point, rng):
        values = self.values(self.rows([point]))[0]
        values = values + self.noise(values) * rng.normal(size=len(values))
        return dict(zip(self.names, values.tolist(), strict=True))

    def run(self, side, seed, distort=lambda number, outcomes: outcomes):
        """One campaign's points. `distort` may spoil the outcomes of the numbered experiment."""
        rng, points = np.random.default_rng([seed, 1]), []
        while len(points) < self.budget:
            batch = side.ask(self.batch, {name: rng.random() for name in self.context})
            side.tell([distort(n, self.outcomes(p, rng)) for n, p in enumerate(batch, len(points))])
            points += batch
        return points

    def coverage(self, study, seed):
        """The share of true values at fresh random points within two predicted deviations."""
        points = random_points(self.parameters, 200, np.random.default_rng([seed, 2]))
        pairs = zip(study.predict(*points), self.values(self.rows(points))[:, 0], strict=True)
        return np.mean([abs(p["y0"]["mean"] - truth) <= 2 * p["y0"]["std"] for p, truth in pairs])

    def curve(self, points):
        """log10 of the noise-free regret after each experiment, where a typical point's is 1."""
        goals = self.feasible_goals(self.rows(points))
        if self.goals > 1:
            volumes = [
                moocore.hypervolume(goals[: i + 1], ref=self.typical) for i in range(len(goals))
            ]
            regret = 1 - np.array(volumes) / self.best
        else:
            regret = (goals[:, 0] - self.best) / (self.typical[0] - self.best)
            # Under context every run counts, so the score is that of the last eight.
            recent = np.convolve(np.append(np.ones(7), regret), np.ones(8) / 8, "valid")
            regret = recent if self.context else np.minimum.accumulate(regret)
        return np.log10(regret.clip(0, 1) + self.floor)


def unit_floats(count):
    return [real(f"x{index}") for index in range(count)]


def tilted(rng, size, low=0.15, high=0.85, stretch=3.0):
    """A centre, and a map from rows to offsets from it along random axes of unequal length."""
    centre = rng.uniform(low, high, size)
    axes = ortho_group.rvs(size, random_state=rng) * stretch ** rng.uniform(-0.5, 0.5, size)
    return centre, lambda rows: (rows[:, :size] - centre) @ axes


def waves(rng, size, length):
    """A random smooth function of about unit variance, from heavy-tailed Fourier features."""
    lengths = length * np.exp(rng.normal(0, 0.5, size))
    frequencies = (
        rng.normal(size=(size, 200)) / np.sqrt(rng.chisquare(5, 200) / 5) / lengths[:, None]
    )
    phases = rng.uniform(0, 2 * np.pi, 200)
    return lambda rows: np.cos(rows[:, :size] @ frequencies + phases).sum(axis=1) / 10


def bowl(rng, idle=0, **more):
    size, power = rng.integers(3, 7), rng.choice([0.5, 1, 1, 2])
    centre, offsets = tilted(rng, size, stretch=8)
    hints = [np.append(centre, np.zeros(idle))]
    return Problem(
        unit_floats(size + idle),
        lambda x: (offsets(x) ** 2).sum(axis=1) ** power,
        48,
        hints=hints,
        **more,
    )


def valley(rng):
    size = rng.integers(2, 6)
    centre, offsets = tilted(rng, size)

    def truth(rows):
        z = offsets(rows)
        return z[:, 0] ** 2 + 20 * ((z[:, 1:] - 2 * z[:, :-1] ** 2) ** 2).sum(axis=1)

    return Problem(unit_floats(size), truth, 42, hints=[centre])


def peaks(rng, **more):
    size = rng.integers(3, 7)
    hills = [(height, *tilted(rng, size)) for height in (1, *rng.uniform(0.3, 0.8, 3))]

    def truth(rows):
        return -sum(
            h * np.exp(-36 / size * (offsets(rows) ** 2).sum(axis=1)) for h, _, offsets in hills
        )

    return Problem(unit_floats(size), truth, 50, hints=[centre for _, centre, _ in hills], **more)


def ripples(rng):
    size = rng.integers(2, 6)
    centre, offsets = tilted(rng, size)

    def truth(rows):
        z = offsets(rows)
        return np.linalg.norm(z, axis=1) + 0.15 * (np.sin(18 * z) ** 2).mean(axis=1)

    return Problem(unit_floats(size), truth, 50, hints=[centre], floor=1e-2)


def landscape(rng):
    size = rng.integers(2, 7)
    return Problem(unit_floats(size), waves(rng, size, 0.25 * np.sqrt(size)), 45, floor=1e-2)


def edge(rng):
    """Mostly trends, so that the optimum has several parameters at a bound."""
    size = rng.integers(3, 8)
    _, offsets = tilted(rng, size, -0.4, 1.4, stretch=2)
    bumps = waves(rng, size, 0.8)
    return Problem(
        unit_floats(size),
        lambda x: (offsets(x) ** 2).sum(axis=1) + 0.3 * bumps(x),
        30,
        noise=lambda _: 0.02,
        floor=1e-2,
    )


def plateau(rng):
    """A yield that is exactly zero over much of the box, and noisier where it is high."""
    size = rng.integers(3, 6)
    centre, offsets = tilted(rng, size, 0.05, 0.95)

    def truth(rows):
        return -100 * (1.1 * np.exp(-20 / size * (offsets(rows) ** 2).sum(axis=1)) - 0.15).clip(0)

    return Problem(
        unit_floats(size), truth, 40, noise=lambda y: 0.03 * y, hints=[centre], floor=1e-2
    )


def mixed(rng):
    centre, offsets = tilted(rng, 3)
    shifts, levels = rng.normal(0, 0.08, (5, 3)), rng.uniform(0, 0.5, (2, 5))

    def truth(rows):
        p, q = rows[:, 3:].T.round().astype(int)
        distance = np.linalg.norm(offsets(rows[:, :3] + shifts[p]), axis=1)
        return distance**1.5 + levels[0, p] + levels[1, q] / 2

    hints = [[*(centre - shifts[p]).clip(0, 1), p, q] for p in range(5) for q in range(3)]
    return Problem(
        [*unit_floats(3), choice("p", "abcde"), choice("q", "abc")], truth, 45, hints=hints
    )


def screen(rng, **more):
    """Yields over ligands, bases, solvents and two ordered settings, with pairwise interactions."""
    sizes = [rng.integers(6, 13), rng.integers(3, 7), rng.integers(3, 5), 3, 3]
    weights = np.array([1.4, 0.8, 0.7, 0.5, 0.3]) * np.exp(rng.normal(0, 0.4, 5))
    levels = np.indices(sizes)
    effects = [
        rng.normal(size=n) if i < 3 else rng.normal(size=n).cumsum() for i, n in enumerate(sizes)
    ]
    logit = sum(w * (e - e.mean())[k] for w, e, k in zip(weights, effects, levels, strict=True))
    for i, j in itertools.combinations(range(5), 2):
        pair = rng.normal(size=(sizes[i], sizes[j]))[levels[i], levels[j]]
        logit = logit + 0.5 * np.sqrt(weights[i] * weights[j]) * pair * rng.random()
    table = -(105 * expit(logit + rng.normal(-2, 0.25, sizes)) - 5).clip(0)
    parameters = [choice(f"c{i}", [f"v{k}" for k in range(n)]) for i, n in enumerate(sizes[:3])]
    parameters += [ordinal(name, [1, 2, 3]) for name in ("t", "m")]
    return Problem(
        parameters,
        lambda x: table[tuple(x.T.round().astype(int))],
        40,
        floor=1e-2,
        hints=[np.unravel_index(table.argmin(), sizes)],
        **more,
    )


def limited(rng):
    size = rng.integers(2, 5)
    (_, offsets), walls = tilted(rng, size), [waves(rng, size, 0.7) for _ in range(2)]
    sample = rng.random((500, size))
    edges = [np.quantile(wall(sample), 0.45) for wall in walls]

    def truth(rows):
        limits = [wall(rows) - edge for wall, edge in zip(walls, edges, strict=True)]
        return np.column_stack([(offsets(rows) ** 2).sum(axis=1) - 2 * sum(limits), *limits])

    problem = Problem(unit_floats(size), truth, 35, limits=2)
    # The unconstrained median may beat every feasible point, so the worst value is regret 1.
    problem.typical = truth(sample)[:, :1].max(axis=0)
    problem.best = min(
        map(problem.polished, sample[np.argsort(problem.feasible_goals(sample)[:, 0])[:8]])
    )
    return problem


def trade_off(rng):
    size, goals = rng.integers(2, 5), rng.choice([2, 2, 3])
    parts = [(tilted(rng, size)[1], rng.choice([0.5, 1])) for _ in range(goals)]

    def truth(rows):
        return np.column_stack(
            [(offsets(rows) ** 2).sum(axis=1) ** power for offsets, power in parts]
        )

    return Problem(unit_floats(size), truth, 40, goals=goals, floor=1e-2)


def drift(rng):
    """The best settings move with the last parameter, which the lab cannot set."""
    size = rng.integers(2, 5)
    centre, offsets = tilted(rng, size, 0.3, 0.7)
    sway = rng.normal(0, 0.15, (2, size))

    def truth(rows):
        room = 2 * rows[:, -1:] - 1
        moved = rows[:, :size] - room * sway[0] - (room**2 - 0.5) * sway[1] / 2
        return -np.exp(-4 * (offsets(moved) ** 2).sum(axis=1))

    parameters = [*unit_floats(size), real("room", context=True)]
    return Problem(parameters, truth, 45, noise=lambda _: 0.02, floor=1e-2, hints=[[*centre, 0.5]])


FAMILIES = {
    "bowl": bowl,
    "valley": valley,
    "peaks": peaks,
    "ripples": ripples,
    "landscape": landscape,
    "edge": edge,
    "plateau": plateau,
    "noisy": partial(peaks, noise=lambda _: 0.06, floor=2e-2),
    "idle": partial(bowl, idle=12),
    "mixed": mixed,
    "screen": screen,
    "screen in fours": partial(screen, batch=4),
    "batches of 6": partial(bowl, batch=6),
    "limited": limited,
    "trade-off": trade_off,
    "drift": drift,
}


def instance(family, seed):
    return FAMILIES[family](np.random.default_rng([seed, *family.encode()]))
