"""A table of published results as a problem: an experiment is a row, and none is interpolated."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from tests.support.lab import choice, ordinal, real

FLOOR = 0.01
"""Regret below this is of no practical use."""


def tables_in(folder):
    """Each CSV file, with what `tables.json` says of it, by the file's stem."""
    described = Path(folder, "tables.json")
    options = json.loads(described.read_text()) if described.exists() else {}
    return {
        path.stem: Table(pd.read_csv(path, keep_default_na=False), **options.get(path.stem, {}))
        for path in sorted(Path(folder).glob("*.csv"))
    }


@dataclass
class Table:
    """The last column of `frame` is the outcome, and the others are the parameters."""

    frame: pd.DataFrame
    goal: str = "maximize"
    budget: int = 36
    batch: int = 1

    names = ("y0",)

    @cached_property
    def losses(self):
        """By the tuple of settings. Replicates count as their mean."""
        *settings, outcome = self.frame.columns
        means = self.frame.groupby(settings, as_index=False)[outcome].mean()
        sign = -1 if self.goal == "maximize" else 1
        return {row[:-1]: sign * row[-1] for row in means.itertuples(index=False, name=None)}

    @cached_property
    def points(self):
        return [dict(zip(self.frame.columns, row, strict=False)) for row in self.losses]

    @cached_property
    def is_grid(self):
        return len(self.points) == math.prod(self.frame.iloc[:, :-1].nunique())

    @cached_property
    def parameters(self):
        def parameter(name):
            values = sorted(set(self.frame[name].tolist()))
            if isinstance(values[0], str) or len(values) == 1:
                return choice(name, values)
            return ordinal(name, values) if self.is_grid else real(name, values[0], values[-1])

        return [parameter(name) for name in self.frame.columns[:-1]]

    @property
    def options(self):
        """What the study's definition needs beside its parameters."""
        return {} if self.is_grid else {"candidates": self.points}

    def loss(self, point):
        return self.losses[tuple(point[name] for name in self.frame.columns[:-1])]

    def run(self, side, seed):
        points = []
        while len(points) < self.budget:
            batch = side.ask(self.batch, {})
            side.tell([{"y0": self.loss(point)} for point in batch])
            points += batch
        return points

    def curve(self, points):
        """log10 of the regret after each experiment, where the median row's is 1."""
        best, typical = np.quantile(list(self.losses.values()), [0, 0.5])
        regret = (np.minimum.accumulate([self.loss(p) for p in points]) - best) / (typical - best)
        return np.log10(regret.clip(0, 1) + FLOOR)

    def coverage(self, study, tried):
        """The share of untried rows within two standard deviations, noise included."""
        points = [
            point for point in self.points[:: len(self.points) // 1000 + 1] if point not in tried
        ]
        noise = study.get("insights")["outcomes"]["y0"]["noise"]
        return np.mean(
            [
                abs(each["y0"]["mean"] - self.loss(point)) <= 2 * np.hypot(each["y0"]["std"], noise)
                for point, each in zip(points, study.predict(*points), strict=True)
            ]
        )


class Shuffled:
    """Random search over a table's rows."""

    def __init__(self, table, seed):
        self.left = [
            table.points[i] for i in np.random.default_rng(seed).permutation(len(table.points))
        ]

    def ask(self, count, context):
        return [self.left.pop() for _ in range(count)]

    def tell(self, results):
        pass
