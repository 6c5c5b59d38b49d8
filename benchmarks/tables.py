"""How many experiments the default settings need on a folder of real tables.

python -m benchmarks.tables FOLDER [--seeds 12] [--first-seed 0] [--peers]

Each CSV file has the parameters and then the outcome. `FOLDER/tables.json` may give a table's
`goal`, `budget` and `batch`, as in {"thin_film": {"goal": "minimize", "budget": 20}}.
"""

import argparse

import numpy as np

from benchmarks.experiments import speed_up
from benchmarks.harness import Ours, print_table, service
from benchmarks.peer import Optuna
from benchmarks.table import Shuffled, tables_in

RANDOM_SEEDS = 200


def measure(http, table, seeds, peers):
    """The speed-ups over random search and over Optuna, which takes no candidates, and coverage."""
    curves, covered = [], []
    for seed in seeds:
        ours = Ours(http, table.parameters, table.names, seed=seed, **table.options)
        points = table.run(ours, seed)
        curves.append(table.curve(points))
        covered.append(table.coverage(ours.study, points))

    def over(sides):
        return speed_up(curves, [table.curve(table.run(side, 0)) for side in sides], table.batch)

    optuna = (Optuna(table.parameters, table.names, seed) for seed in seeds)
    return [
        over(Shuffled(table, seed) for seed in range(RANDOM_SEEDS)),
        over(optuna) if peers and table.is_grid else np.nan,
        np.mean(covered),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--peers", action="store_true", help="run Optuna too, on full grids")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    with service(workers=1) as server:
        rows = {
            name: measure(server.http, table, seeds, options.peers)
            for name, table in tables_in(options.folder).items()
        }
    figures = np.array(list(rows.values()))
    means = np.ma.log(np.ma.masked_invalid(figures[:, :2])).mean(axis=0)
    rows["**all**"] = [*np.exp(means.filled(np.nan)), figures[:, 2].mean()]
    cells = {
        name: [f"{random:.2f}", "" if np.isnan(optuna) else f"{optuna:.2f}", f"{share:.0%}"]
        for name, (random, optuna, share) in rows.items()
    }
    print_table(["Table", "Over random", "Over Optuna", "Coverage"], cells)


if __name__ == "__main__":
    main()
