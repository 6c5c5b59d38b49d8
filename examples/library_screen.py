"""Five plates of 96 from a library of 88,000 reactions, through the bench sheet alone.

Each reaction has a number in the lab's own catalogue. There are two heating blocks, so a plate has
at most two temperatures. The bench never calls the service: it gets a sheet, and gives it back with
yield and selectivity filled in. The library and its chemistry are made up.

    python examples/library_screen.py [plates [ligands]]
"""

import argparse
import csv
import io
import itertools
import math
import random

import asktell

parser = argparse.ArgumentParser()
parser.add_argument("plates", type=int, nargs="?", default=5)
parser.add_argument("ligands", type=int, nargs="?", default=50)
size = parser.parse_args()

draw = random.Random(0)
LIGANDS = {
    f"L{n}": {"cone": round(draw.uniform(120, 220)), "donor": round(draw.random(), 2)}
    for n in range(1, size.ligands + 1)
}
BASES = {f"B{n}": draw.uniform(0.3, 1) for n in range(1, 12)}
SOLVENTS = {f"S{n}": draw.uniform(0.4, 1) for n in range(1, 9)}
CHOICES: dict[str, list[object]] = {
    "ligand": list(LIGANDS),
    "base": list(BASES),
    "solvent": list(SOLVENTS),
    "molarity": [0.025, 0.05, 0.1, 0.2],
    "temperature": [40, 55, 70, 85, 100],
}
LIBRARY = [
    {"rxn_id": f"R{number:05}", **dict(zip(CHOICES, recipe, strict=True))}
    for number, recipe in enumerate(itertools.product(*CHOICES.values()), start=1)
]


def react(recipe: asktell.Point) -> dict[str, float]:
    """Heat raises the yield, and costs selectivity."""
    ligand, heat = LIGANDS[recipe["ligand"]], (float(recipe["temperature"]) - 40) / 60
    fit = math.exp(-(((ligand["cone"] - 185) / 25) ** 2) - ((ligand["donor"] - 0.7) / 0.5) ** 2)
    dilution = 1 - 0.1 * abs(math.log2(float(recipe["molarity"]) / 0.1))
    medium = BASES[recipe["base"]] * SOLVENTS[recipe["solvent"]] * dilution
    return {
        "yield": 100 * fit * medium * (0.5 + 0.5 * heat),
        "selectivity": 60 + 38 * ligand["donor"] - 30 * heat**2,
    }


def bench(sheet: bytes) -> bytes:
    """Stands in for the dispenser, the analysis and whoever fills in the sheet."""
    wells = list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))
    for well in wells:
        if draw.random() < 0.02:
            well["status"] = "abandoned"  # a blocked tip says nothing about the recipe
        else:
            well |= {name: f"{max(0, draw.gauss(v, 1)):.1f}" for name, v in react(well).items()}
    filled = io.StringIO()
    writer = csv.DictWriter(filled, wells[0])
    writer.writeheader()
    writer.writerows(sorted(wells, key=lambda well: well["well"]))
    return filled.getvalue().encode()


study = asktell.Client().create_study(
    "library-screen",
    title=f"Coupling library of {len(LIBRARY):,} reactions",
    parameters=[
        {"name": "ligand", "type": "categorical", "values": list(LIGANDS), "descriptors": LIGANDS},
        {"name": "base", "type": "categorical", "values": list(BASES)},
        {"name": "solvent", "type": "categorical", "values": list(SOLVENTS)},
        {"name": "molarity", "type": "ordinal", "values": CHOICES["molarity"]},
        {"name": "temperature", "type": "ordinal", "values": CHOICES["temperature"], "unit": "°C"},
    ],
    outcomes=[
        {"name": name, "goal": "maximize", "low": 0, "high": 100, "unit": "%"}
        for name in ("yield", "selectivity")
    ],
    candidates=LIBRARY,
    candidate_labels=["rxn_id"],
    seed=1,
)

for _ in range(size.plates):
    plate = study.suggest(plate="8x12", shared={"temperature": 2})
    report = study.import_file(bench(study.export_csv(view="bench", batch=plate[0].batch)))
    blocks = sorted({trial.parameters["temperature"] for trial in plate})
    top = max(trial.outcomes["yield"] for trial in study.best())
    print(f"Plate {plate[0].batch} at {blocks} °C: {report.completed} wells, best yield {top} %")

print(f"The library's best yield is {max(react(recipe)['yield'] for recipe in LIBRARY):.1f} %.")
print("The best trade-offs that were found:")
for trial in sorted(study.best(), key=lambda trial: -trial.outcomes["yield"]):
    print(f"{trial.metadata['rxn_id']}, plate {trial.batch}, well {trial.well}: {trial.outcomes}")
