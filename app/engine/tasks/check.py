"""What can be wrong with a definition that only the numerics can see."""

import numpy as np

from app.domain import costs
from app.domain.errors import invalid, shown
from app.engine.jobs import Check, Scope
from app.engine.space.conflict import infeasibility
from app.engine.space.molecules import check_structures
from app.engine.space.region import Region
from app.engine.space.space import Space

COST_SAMPLES = 2048


def check(job: Check) -> None:
    study, rng = job.study, np.random.default_rng(0)
    check_structures(study)
    space, constraints = Space.of(study), study.constraints
    if job.candidates is not None:  # they lack the context, so only a suggest can judge the rest
        context = {name for name, parameter in study.parameters.items() if parameter.context}
        constraints = [c for c in constraints if c.condition.names.isdisjoint(context)]
    region = Region(space, Scope(study.target, constraints), job.candidates)
    if not region.is_feasible(rng):
        raise infeasibility(study, region, rng)
    if study.cost:
        # Half the values are at a bound, where a cost is most often zero.
        rows = space.rows(rng.uniform(-0.5, 1.5, (COST_SAMPLES, len(space.axes))))
        if job.candidates is not None:
            listed = rng.choice(job.candidates, COST_SAMPLES)
            rows = np.where(np.isnan(listed), rows, listed)
        rows = Region(space, Scope({}, constraints), None).valid(rows, rng)
        if len(free := rows[costs.costs(study, rows) <= 0]):
            point = {n: v for n, v in study.point(free[0]).items() if n in study.cost.names}
            raise invalid(f"the cost must be above 0, and is not at {shown(point, 300)}", "cost")
