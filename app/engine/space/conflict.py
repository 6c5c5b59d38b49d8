"""Name the constraints that cannot hold together."""

from dataclasses import replace

import numpy as np

from app.domain.errors import Fault, Infeasible, shown
from app.domain.study import Constraint, Study
from app.engine.space.region import Region


def infeasibility(study: Study, region: Region, rng: np.random.Generator) -> Infeasible:
    """The refusal for a region in which no feasible point was found."""

    def feasible(constraints: list[Constraint]) -> bool:
        scope = replace(region.scope, constraints=constraints)
        return Region(region.space, scope, region.candidates).is_feasible(rng)

    def needed(kept: list[Constraint], suspects: list[Constraint]) -> list[Constraint]:
        """The fewest suspects that conflict with `kept`: QuickXplain (Junker, 2004)."""
        if not feasible(kept):
            return []
        if len(suspects) <= 1:
            return suspects
        first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
        second = needed(kept + first, second)
        return needed(kept + second, first) + second

    culprits = needed([], [c for c in region.scope.constraints if not c.measured])
    named = {name for constraint in culprits for name in constraint.condition.names}
    fixed = {
        name: study.parameters[name].setting(code)
        for name, code in region.scope.fixed.items()
        if name in named or region.candidates is not None
    }
    if not culprits:
        detail = f"no candidate matches the context {shown(fixed, 300)}"
        return Infeasible(detail, [Fault("/context", detail)])

    texts = " together with ".join(dict.fromkeys(f"[{c.text[:300]}]" for c in culprits))
    where = (
        "no candidate" if region.candidates is not None else "found no point within the bounds that"
    )
    detail = f"{where} meets {texts}" + (f" under the context {shown(fixed, 300)}" if fixed else "")
    places = dict.fromkeys(c.pointer or "/context" for c in culprits)
    return Infeasible(detail, [Fault(place, detail) for place in places])
