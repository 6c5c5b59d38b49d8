"""A report that applies only if its trial still holds what the sender saw."""

from app.domain.errors import Fault, ResultConflict, pointer, shown
from app.domain.trials import Report, Trial


def check_expected(trial: Trial, report: Report) -> None:
    """A value that is already what the report makes it passes, so that a repeat is harmless."""
    if (expected := report.expected) is None:
        return
    clashes: dict[tuple[str, ...], tuple[object, object]] = {}
    if expected.status and trial.status not in (expected.status, report.status):
        clashes["status",] = trial.status, expected.status
    for field in ("parameters", "outcomes", "censored", "noise", "metadata"):
        for name, seen in getattr(expected, field).items():
            held = getattr(trial, field).get(name)
            if held not in (seen, getattr(report, field).get(name, seen)):
                clashes[field, name] = held, seen
    faults = [
        Fault(
            pointer("expected", *place),
            f"trial {trial.id} has changed: {shown(place[-1])} is {shown(held)}, not {shown(seen)}",
        )
        for place, (held, seen) in clashes.items()
    ]
    if faults:
        raise ResultConflict(faults[0].detail, faults)
