"""How a file says what became of an experiment."""

import re
from collections.abc import Iterable

from app.domain.trials import STATUSES
from app.studies.sheets.cells import Cell
from app.studies.sheets.spelling import TRUTH, folded, loosely

UNFINISHED = "unfinished"
"""Pending, and any numbers beside it are not results yet."""

_WORDS = {
    "completed": "complete done ok finished success successful succeeded measured",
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
_FLAG = re.compile(r"(?:.*[\W_])?(?:(error|failed|failure)|success|succeeded)\??", re.I)


def status_of(cell: Cell, header: str = "") -> str | None:
    """Under a header such as `xopt_error` or `success`, true and false say it too."""
    if (flag := _FLAG.fullmatch(header)) and (truth := TRUTH.get(loosely(cell))) is not None:
        return "failed" if truth == bool(flag[1]) else "completed"
    return _STATUSES.get(folded(cell)) if isinstance(cell, str) and len(cell) < 30 else None


def is_awaited(cell: Cell) -> bool:
    """Whether it stands for a result to come, as EDBO+'s PENDING does."""
    return status_of(cell) in ("pending", "queued", UNFINISHED)


def could_hold_statuses(header: str) -> bool:
    return bool(_HEADER.fullmatch(header.strip()) or _FLAG.fullmatch(header))


def holds_statuses(header: str, cells: Iterable[Cell]) -> bool:
    """A "state" may be solid or liquid, and an "error" may be 0.3."""
    judge = all if _FLAG.fullmatch(header) else any
    found = [status_of(cell, header) for cell in cells] if could_hold_statuses(header) else []
    return bool(found) and judge(found)
