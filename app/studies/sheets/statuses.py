"""How a file says what became of an experiment."""

import re
from collections.abc import Iterable

from app.domain.trials import STATUSES
from app.studies.sheets.cells import Cell
from app.studies.sheets.spelling import TRUTH, folded, is_missing, loosely, starts_as_number

UNFINISHED = "unfinished"
"""Pending, and any numbers beside it are not results yet."""

_WORDS = {
    "completed": "complete done ok finished success successful succeeded measured pass passed",
    "failed": "fail failure error errored crashed",
    # What a run had reached when it was stopped is not what its settings give.
    "abandoned": "pruned earlystopped stopped stale aborted cancelled canceled skipped",
    UNFINISHED: "running waiting candidate staged dispatched planned scheduled inprogress todo tbd "
    "notrun notyetrun notyet notdone notstarted notmeasured unmeasured untested",
}
_STATUSES = {word: status for status, words in _WORDS.items() for word in words.split()} | {
    status: status for status in STATUSES
}
_HEADER = re.compile(r"(.*[\W_]|trial|run|job)?(status|state)", re.I)
_FLAG = re.compile(r"(\w+_)?(error|failed)", re.I)


def status_of(cell: Cell, header: str = "") -> str | None:
    """True says it too under `xopt_error` or `failed`, and 1 under the last, which is no size."""
    flag = _FLAG.fullmatch(header)
    if flag and (flag[2].lower() == "failed" or not starts_as_number(cell)):
        truth = TRUTH.get(loosely(cell))
        if truth is not None:
            return "failed" if truth else "completed"
    if not isinstance(cell, str) or len(cell) > 30 or cell[-1:].isdigit():
        return None
    return _STATUSES.get(folded(cell).rstrip(".!"))


def is_awaited(cell: Cell) -> bool:
    """Whether it stands for a result to come, as EDBO+'s PENDING does."""
    return status_of(cell) in ("pending", "queued", UNFINISHED)


def could_hold_statuses(header: str) -> bool:
    return bool(_HEADER.fullmatch(header.strip()) or _FLAG.fullmatch(header))


def holds_statuses(header: str, cells: Iterable[Cell]) -> bool:
    """A "state" may be solid or liquid, and an "error" may be 0.3."""
    if not could_hold_statuses(header):
        return False
    found = [status_of(cell, header) for cell in cells if not is_missing(cell)]
    return any(found) and (all(found) or not _FLAG.fullmatch(header))
