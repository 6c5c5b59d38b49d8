"""What is wrong with a file, gathered so that one answer names many places."""

from app.domain.errors import (
    MAX_FAULTS,
    Fault,
    Invalid,
    Refusal,
    ResultConflict,
    Unlisted,
    pointer,
    shown,
)

_RETIRE = (
    "To import results for a value that is not to be suggested, such as one that the exporting "
    'study had retired, first PATCH this study with the value among "values", and again without it'
)

Remarks = dict[str, list[int]]
"""Warnings, each with the rows that it is about."""


class Faults:
    def __init__(self) -> None:
        self._found: list[Fault] = []

    def add(self, row: int, column: str | None, reason: str) -> None:
        if column is None:
            self._found.append(Fault(pointer("rows", row), f"row {row}: {reason}"))
        else:
            detail = f"row {row}, column {shown(column)}: {reason}"
            self._found.append(Fault(pointer("rows", row, column), detail))
        if len(self._found) == MAX_FAULTS:
            self.refuse_if_any()

    def add_refusal(self, row: int, column: str | None, refusal: Refusal) -> None:
        """With the advice that suits a file."""
        reason = refusal.detail
        if isinstance(refusal, ResultConflict):
            reason = reason.replace('leave out "trial"', "add a row without an id")
        elif isinstance(refusal, Unlisted):
            reason = f"{reason}{'' if reason.endswith('?') else '.'} {_RETIRE}"
        self.add(row, column, reason)

    def refuse_if_any(self) -> None:
        if self._found:
            first, *others = self._found
            more = f" (and {len(others)} more in errors)" if others else ""
            raise Invalid(f"{first.detail}{more}. Nothing was imported", self._found)
