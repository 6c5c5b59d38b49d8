"""Generated problems in which a choice decides which further parameters exist."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from tests.support.lab import choice, real

BUDGET = 40
# Each parameter's values, or None for a float, then the parent and the values that activate it.
KINDS = {
    "three catalysts": {
        "k": ("abc",),
        "t": (None,),
        **{f"{k}{n}": (None, "k", k) for k in "abc" for n in range(2)},
    },
    "two additives": {
        **dict.fromkeys("tu", (None,)),
        **dict.fromkeys("km", ("ab",)),
        **{f"{parent}{n}": (None, parent, "a") for parent in "km" for n in range(2)},
    },
    "nested": {
        "k": ("ab",),
        "t": (None,),
        "left": ("pq", "k", "a"),
        "right": ("pq", "k", "b"),
        **{f"{side}_{v}": (None, side, v) for side in ("left", "right") for v in "pq"},
    },
    "overlapping": {
        "k": ("abcd",),
        "t": (None,),
        "ligand": ("pqrs", "k", "ab"),
        **{f"x_{ks}": (None, "k", ks) for ks in ("a", "bc", "cd", "d")},
    },
}


@dataclass
class Branching:
    """To be minimised: a cost for each label, and a dip along each active float."""

    kind: str
    seed: int

    def __post_init__(self):
        self.rng = rng = np.random.default_rng([self.seed, list(KINDS).index(self.kind)])
        self.parameters, self._terms = [], {}
        for name, (values, *where) in KINDS[self.kind].items():
            more = {"active_if": f"{where[0]} in {list(where[1])}"} if where else {}
            self.parameters.append(choice(name, values, **more) if values else real(name, **more))
            self._terms[name] = (
                dict(zip(values, rng.uniform(0, 0.6, len(values)), strict=True))
                if values
                else (rng.uniform(0.1, 0.9), rng.uniform(0.2, 0.5), rng.uniform(0.4, 1))
            )
        best = {name: term[0] for name, term in self._terms.items() if isinstance(term, tuple)}
        labels = {p["name"]: p["values"] for p in self.parameters if "values" in p}
        self._least = min(
            self._truth(best | dict(zip(labels, each, strict=True)))
            for each in product(*labels.values())
        )

    def is_active(self, name, point):
        _, *where = KINDS[self.kind][name]
        return not where or (self.is_active(where[0], point) and point[where[0]] in where[1])

    def _truth(self, point):
        total = 0
        for name in filter(lambda name: self.is_active(name, point), self._terms):
            if isinstance(term := self._terms[name], dict):
                total += term[point[name]]
            else:
                centre, width, depth = term
                total += depth * (0.7 - np.exp(-(((point[name] - centre) / width) ** 2)))
        return total

    def experiment(self, point):
        return float(self._truth(point) + 0.005 * self.rng.normal())

    def curve(self, points):
        """log10 of the regret so far."""
        regrets = np.minimum.accumulate([self._truth(point) - self._least for point in points])
        return np.log10(regrets + 0.005)
