"""Whether points that were safe when they were issued may still be run."""

import numpy as np

from app.domain.values import Mask
from app.engine.jobs import Vet
from app.engine.models.safety import Safety

# They were chosen at the edge of the safe set, which any new result moves a little.
LENIENCE = 10


def vet(job: Vet) -> Mask:
    study = job.snapshot.study
    safety = Safety(study, job.snapshot.table, np.random.default_rng(study.seed), LENIENCE)
    return safety.holds(job.rows)
