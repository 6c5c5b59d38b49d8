"""The demo's laboratory: a flow reactor whose feed takes up water as the day goes on."""

import math
import random
from typing import Any

PARAMETERS: list[dict[str, Any]] = [
    {"name": "temperature", "type": "float", "low": 40, "high": 140, "step": 0.5, "unit": "°C"},
    {"name": "minutes", "type": "float", "low": 1, "high": 20, "step": 0.1, "unit": "min"},
    {"name": "catalyst", "type": "categorical", "values": ["Pd", "Ni", "Cu"]},
    {"name": "humidity", "type": "float", "low": 20, "high": 80, "context": True, "unit": "%"},
]
OUTCOMES = [{"name": "yield", "goal": "maximize", "unit": "%"}]
ACTIVITY = {"Pd": 1.0, "Ni": 0.45, "Cu": 0.2}
NOISE = 0.7


def true_yield(point: dict[str, Any]) -> float:
    """B in A → B → C, both first order. Water slows the first step, and heat favours the second.

    B = k₁ (e^(-k₂t) - e^(-k₁t)) / (k₁ - k₂)
    """
    heat, time = point["temperature"] - 90, point["minutes"]
    forming = (
        0.3 * ACTIVITY[point["catalyst"]] * math.exp(heat / 25 - (point["humidity"] - 50) / 45)
    )
    decaying = 0.03 * math.exp(heat / 15)
    if math.isclose(forming, decaying):
        return 100 * forming * time * math.exp(-forming * time)
    gap = math.exp(-decaying * time) - math.exp(-forming * time)
    return 100 * forming * gap / (forming - decaying)


def best_possible(humidity: float) -> float:
    return max(
        true_yield({"temperature": t, "minutes": m / 2, "catalyst": "Pd", "humidity": humidity})
        for t in range(40, 141)
        for m in range(2, 41)
    )


class Reactor:
    def __init__(self) -> None:
        self.runs, self.random = 0, random.Random(1)

    def conditions(self) -> dict[str, float]:
        return {"humidity": round(50 - 22 * math.cos(self.runs / 6), 1)}

    def run(self, point: dict[str, Any]) -> float:
        self.runs += 1
        return round(max(0, self.random.gauss(true_yield(point), NOISE)), 1)
