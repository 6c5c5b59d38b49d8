"""Whether points that were safe when they were issued may still be run."""

import numpy as np

from app.engine.jobs import Vet
from app.engine.models.safety import Safety

# They were chosen at the edge of the safe set, which any new result moves a little.
LENIENCE = 10


def vet(job: Vet) -> list[int]:
    """A point that the user chose is not for the service to judge."""
    study, table = job.snapshot.study, job.snapshot.table
    chosen = np.isin(table.ids, job.ids) & ~table.coming_from("queued", "user")
    safety = Safety(study, table, np.random.default_rng(study.seed), LENIENCE)
    return table.ids[chosen][~safety.holds(table.rows[chosen])].tolist()
