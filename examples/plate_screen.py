"""A coupling screen on 96-well plates.

A plate sits on one heating block, so its wells share a temperature. The first plate runs at the
lab's usual one, and the service chooses for the others. Some recipes precipitate; those wells are
told as failed, and the search steers away from them.
"""

import math
import random

import asktell

PLATES = 3
WELLS = 96
CONE_ANGLES = {"L1": 132, "L2": 145, "L3": 160, "L4": 170, "L5": 182, "L6": 194, "L7": 210}
BASES = {"K2CO3": 0.7, "K3PO4": 1.0, "Cs2CO3": 0.85, "KOtBu": 0.4}
SOLVENTS = {"dioxane": 1.0, "toluene": 0.6, "DMF": 0.8, "ethanol": 0.45}
noise = random.Random(0)


def read_well(recipe: asktell.Point) -> float | asktell.Result:
    """Stands in for the dispenser and the plate reader."""
    if recipe["solvent"] == "toluene" and recipe["molarity"] > 0.1:
        return asktell.Result(status="failed", metadata={"note": "precipitate"})
    fit = math.exp(-(((CONE_ANGLES[recipe["ligand"]] - 182) / 30) ** 2))
    heat = math.exp(-(((recipe["temperature"] - 85) / 50) ** 2))
    dilution = 1 - 0.1 * abs(math.log2(recipe["molarity"] / 0.1))
    truth = 95 * fit * heat * dilution * BASES[recipe["base"]] * SOLVENTS[recipe["solvent"]]
    return round(max(0, noise.gauss(truth, 1)), 1)


def run_plate(recipes: list[asktell.TrialPoint]) -> list[float | asktell.Result]:
    """A dispenser would put each recipe into its `recipe.trial.well`."""
    return [read_well(recipe) for recipe in recipes]


study = asktell.Client().create_study(
    "plate-screen",
    parameters=[
        {
            "name": "ligand",
            "type": "categorical",
            "values": list(CONE_ANGLES),
            "descriptors": {ligand: {"cone": angle} for ligand, angle in CONE_ANGLES.items()},
        },
        {"name": "base", "type": "categorical", "values": list(BASES)},
        {"name": "solvent", "type": "categorical", "values": list(SOLVENTS)},
        {"name": "molarity", "type": "ordinal", "values": [0.025, 0.05, 0.1, 0.2]},
        {"name": "temperature", "type": "int", "low": 40, "high": 100, "step": 10, "unit": "°C"},
    ],
    outcomes=[{"name": "yield", "goal": "maximize", "unit": "%"}],
    constraints=["not (solvent == 'ethanol' and temperature > 70)"],  # it would boil
    stop={"max_trials": PLATES * WELLS},
    seed=1,
)
summary = study.optimize_batches(
    run_plate, size=WELLS, plate="8x12", shared=["temperature"], worker="robot"
)

(best,) = summary.best
print(f"Best: {best.outcomes['yield']} % in well {best.well}, with {best.parameters}")
print(f"{study.info().counts['failed']} wells precipitated.")
for name, share in study.insights()["yield"].importance.items():
    print(f"{name:12} explains {share:4.0%}")
