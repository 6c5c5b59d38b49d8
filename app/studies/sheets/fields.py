"""The columns that a study's files can have."""

import hashlib
from typing import Literal, NamedTuple

from app.domain.definition import Outcome
from app.domain.study import Study
from app.domain.values import Point
from app.storage.store import Head
from app.studies.sheets.spelling import folded


class Field(NamedTuple):
    kind: Literal["parameter", "outcome", "computed", "noise", "trial", "note"]
    name: str

    @property
    def is_variable(self) -> bool:
        """Whether it is about a parameter or an outcome, and so may have a unit."""
        return self.kind not in ("trial", "note")


ID, STATUS, METADATA = (Field("trial", name) for name in ("id", "status", "metadata"))
BATCH, WELL, STAMP = (Field("trial", name) for name in ("batch", "well", "study_stamp"))
# A lab's own "source" column is about something else, so these are read from exports alone.
RECORD_KEEPING = (
    "source",
    "created_at",
    "issued_at",
    "completed_at",
    "suggested",
    "predicted",
    "history",
    "reason",
    "batch",
    "well",
    "by",
)


def stamp(head: Head) -> str:
    """Tells this study's exports from those of any other, even one of the same name."""
    birth = hashlib.sha256(head.created_at.isoformat().encode()).hexdigest()
    return f"{head.name}#{birth[:8]}"


def fields_of(study: Study) -> dict[str, Field]:
    """By header, in the order of an export. The study's own names are never altered."""
    variables = {}
    for name in [*study.parameters, *study.outcomes, *study.inherited]:
        variable = study.inherited[name]
        if not isinstance(variable, Outcome):
            variables[name] = Field("parameter", name)
        elif variable.formula is None:
            variables[name] = Field("outcome", name)
        elif name in study.outcomes:
            variables[name] = Field("computed", name)
    labels = {name: Field("note", name) for name in study.definition.candidate_labels}
    # A label may have the name of a parameter that was removed, whose values old trials hold.
    variables = labels | {f"former {n}" if n in labels else n: f for n, f in variables.items()}
    taken = set(map(folded, variables))

    def free(header: str) -> str:
        while folded(header) in taken:
            header = f"trial {header}"
        taken.add(folded(header))
        return header

    measured = [field.name for field in variables.values() if field.kind == "outcome"]
    rest = ("worker", "metadata", "gradients", *RECORD_KEEPING, STAMP.name)
    return (
        {free(field.name): field for field in (ID, STATUS)}
        | variables
        | {free(f"{name} noise"): Field("noise", name) for name in measured}
        | {free(name): Field("trial", name) for name in rest}
    )


def previous_values(study: Study) -> Point:
    """Those that parameters had before the study got them."""
    previous: Point = {}
    for carry in study.carries:
        previous = carry.point(previous)
    return previous


def former_names(study: Study) -> dict[str, str]:
    """Today's name for each that was given up and has not been used again."""
    former: dict[str, str] = {}
    for carry in study.carries:
        former = {old: carry.renames.get(new, new) for old, new in former.items()} | carry.renames
    return {old: new for old, new in former.items() if old not in study.inherited}
