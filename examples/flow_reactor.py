"""Yield against throughput in a flow reactor, with runs that overlap.

Analysis takes longer than a run, so three samples are always on their way through the
chromatograph when the next point is asked for. The service keeps new points clear of them.
"""

import math
import random
from collections import deque

import asktell

RUNS, IN_ANALYSIS = 24, 3
noise = random.Random(0)


def analyse(point: asktell.Point) -> dict[str, float]:
    """Stands in for the reactor and the chromatograph."""
    rate = 0.25 * point["equivalents"] * math.exp((point["temperature"] - 90) / 30)
    decay = 0.02 * math.exp((point["temperature"] - 90) / 16)
    converted = 1 - math.exp(-rate * point["minutes"])
    kept = math.exp(-decay * point["minutes"])
    return {"yield": round(max(0, noise.gauss(100 * converted * kept, 0.5)), 1)}


study = asktell.Client().create_study(
    "flow-reactor",
    parameters=[
        {"name": "temperature", "type": "float", "low": 50, "high": 140, "step": 1, "unit": "°C"},
        {"name": "minutes", "type": "float", "low": 0.5, "high": 15, "step": 0.1},
        {"name": "equivalents", "type": "float", "low": 1, "high": 3, "step": 0.05},
    ],
    outcomes=[
        {"name": "yield", "goal": "maximize", "unit": "%"},
        {"name": "throughput", "goal": "maximize", "formula": "0.6 * yield / minutes"},
    ],
    constraints=["temperature + 20 * equivalents <= 180"],  # more would overpressure the coil
    stop={"max_trials": RUNS},
    seed=1,
)

# After a crash, the samples that were in analysis are still pending under this label.
samples = deque(study.trials("pending", worker="coil-1"))
while True:
    try:
        samples.extend(study.suggest(worker="coil-1"))
    except asktell.Finished:
        break
    if len(samples) > IN_ANALYSIS:
        oldest = samples.popleft()
        study.observe(oldest, analyse(oldest.parameters))
for trial in samples:
    study.observe(trial, analyse(trial.parameters))

print("The Pareto front:\n yield  throughput  settings")
for trial in sorted(study.best(), key=lambda trial: trial.outcomes["yield"]):
    print(
        f"{trial.outcomes['yield']:6.1f}  {trial.outcomes['throughput']:10.1f} ", trial.parameters
    )
