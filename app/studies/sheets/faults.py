"""What is wrong with a file, gathered so that one answer names many places."""

from app.domain.errors import Fault, Invalid, pointer, shown

MAX_FAULTS = 50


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

    def refuse_if_any(self) -> None:
        if self._found:
            first, *others = self._found
            more = f" (and {len(others)} more in errors)" if others else ""
            raise Invalid(f"{first.detail}{more}. Nothing was imported", self._found)
