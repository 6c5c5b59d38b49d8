"""What can be wrong with a definition that only the numerics can see."""

from dataclasses import replace

import numpy as np

from app.domain import costs
from app.domain.errors import Fault, Invalid, invalid, shown
from app.domain.expressions.tree import negated
from app.domain.study import Constraint, Study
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
    # Only a suggest can judge what depends on a context without bounds, or that candidates lack.
    context = {name for name, parameter in study.parameters.items() if parameter.context}
    unknown = study.open_ranges if job.candidates is None else context
    constraints = [c for c in constraints if c.condition.names.isdisjoint(unknown)]
    region = Region(space, Scope(study.target, constraints), job.candidates)
    if not region.is_feasible(rng):
        raise infeasibility(study, region, rng)
    _check_branches(study, Region(space, Scope(study.target, constraints), None), unknown, rng)
    if study.cost and study.cost.names.isdisjoint(study.open_ranges):
        # Half the values are at a bound, where a cost is most often zero.
        rows = space.rows(rng.uniform(-0.5, 1.5, (COST_SAMPLES, len(space.axes))))
        if job.candidates is not None:
            listed = rng.choice(job.candidates, COST_SAMPLES)
            rows = np.where(np.isnan(listed), rows, listed)
        rows = Region(space, Scope({}, constraints), None).valid(rows, rng)
        if len(free := rows[costs.costs(study, rows) <= 0]):
            point = {n: v for n, v in study.point(free[0]).items() if n in study.cost.names}
            raise invalid(f"the cost must be above 0, and is not at {shown(point, 300)}", "cost")


def _check_branches(
    study: Study, region: Region, unknown: set[str], rng: np.random.Generator
) -> None:
    """An inactive number counts as 0, so `late >= early + 10` would silently rule out a branch."""
    for name, where in study.conditions.of.items():
        naming = [c for c in region.scope.constraints if name in c.condition.names]
        if not naming or not where.names.isdisjoint(unknown):
            continue
        absent = Constraint("", negated(where), False, None)
        branch = Region(region.space, Scope(study.target, [absent]), None)
        if branch.is_feasible(rng):
            for constraint in naming:
                stated = replace(constraint, condition=constraint.stated or constraint.condition)
                if [branch.requiring([c]).is_feasible(rng) for c in (stated, constraint)] == [
                    True,
                    False,
                ]:
                    text = f"not ({study.parameters[name].active_if}) or ({constraint.text[:300]})"
                    detail = (
                        f"[{constraint.text[:300]}] cannot hold where {shown(name)} is inactive, "
                        f"and so counts as 0 or as none of its values; write {text}"
                    )
                    raise Invalid(detail, [Fault(constraint.pointer or "/constraints", detail)])
