"""Numbers as people write them. One that can be read in two ways is refused."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property

from app.domain.errors import invalid, shown
from app.domain.values import is_number
from app.studies.sheets.cells import Cell, Share
from app.studies.sheets.headers import Column
from app.studies.sheets.options import Options
from app.studies.sheets.spelling import same_unit, split_bound

LONGEST_NUMBER = 400
_EXPONENT = r"(?:[eE][-+]?[0-9]{1,4})?"
_NUMBER_AND_UNIT = re.compile(rf"([-+]?[0-9.,' ]*[0-9.,]{_EXPONENT}) ?(.*)")
_TYPOGRAPHY = str.maketrans(
    "−–’\u00a0\u202f\u2009０１２３４５６７８９．，－％", "--'   0123456789.,-%"
)
_OTHER = {".": ",", ",": "."}
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+]?(?=[.,]?[0-9])(?:[0-9]*|[1-9][0-9]{{0,2}}([{other}' ])[0-9]{{3}}(?:\1[0-9]{{3}})*)"
        rf"(?:[{mark}][0-9]*)?{_EXPONENT}"
    )
    for mark, other in _OTHER.items()
}
_PLAIN = re.compile(rf"-?[0-9]+(\.[0-9]+)?{_EXPONENT}")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")


class Numbers:
    """Reads the numbers of one file, whose clear cases settle its doubtful ones."""

    def __init__(
        self, cells: Callable[[], Iterable[Cell]], separator: str | None, options: Options
    ) -> None:
        self._cells, self._separator, self._percent = cells, separator, options.percent
        self._marks = {"point": ".", "comma": ",", None: ".,"}[options.decimal]
        self.warnings: dict[str, str] = {}
        """One for each cause."""

    def read(self, cell: Cell, column: Column, bound: bool = False) -> int | float:
        """With `bound`, it may follow a sign such as <."""
        number: float | None
        if isinstance(cell, str):
            number = self._from_text(cell, column.unit, bound)
        else:
            number = self._from_share(cell, column) if isinstance(cell, Share) else cell
        if not is_number(number):
            raise invalid(f"{shown(cell)} is not a finite number")
        return number

    def _from_share(self, cell: Share, column: Column) -> float:
        if self._percent == "number" or (self._percent is None and _is_percent(column.unit)):
            return float(Decimal(repr(cell)).scaleb(2))
        if self._percent is None and column.header not in self.warnings:
            self.warnings[column.header] = (
                f"{shown(column.header)} is shown in percent and was read as it is stored, "
                "45% as 0.45; percent=number reads 45"
            )
        return float(cell)

    def _from_text(self, cell: str, unit: str | None, bound: bool) -> int | float | None:
        if len(cell) > LONGEST_NUMBER:
            return None
        if "." in self._marks and _PLAIN.fullmatch(cell) and cell[-4:-3] != ".":
            return _parsed(cell)
        digits, suffix = _parts(cell)
        marks = [mark for mark in self._marks if _WRITTEN_WITH[mark].fullmatch(digits)]
        if not marks:
            hint = f" with the decimal mark {shown(self._marks)}" * (len(self._marks) == 1)
            raise invalid(f"{shown(cell)} is not a number{hint}")
        if not bound and split_bound(cell)[0]:
            raise invalid(f"{shown(cell)} is not a number, and only an outcome can be a bound")
        doubtful = len(marks) > 1 and _THOUSANDS_OR_DECIMAL.fullmatch(digits)
        mark = self._settle(cell, doubtful[1]) if doubtful else marks[0]
        plain = re.sub(f"[{_OTHER[mark]}' ]", "", digits).replace(",", ".")
        if suffix == "%" and self._is_fraction(cell, unit):
            return float(Decimal(plain).scaleb(-2))
        if suffix not in ("", "%") and not (unit and same_unit(suffix, unit)):
            raise invalid(f"{shown(cell)} is not a number" + (f" of {unit}" if unit else ""))
        return _parsed(plain)

    def _is_fraction(self, cell: str, unit: str | None) -> bool:
        if self._percent is None and not _is_percent(unit):
            raise invalid(
                f"{shown(cell)} is a percentage, and the column's unit is not %. "
                "Give percent=number to read 45% as 45, or percent=fraction for 0.45"
            )
        return self._percent == "fraction"

    def _settle(self, cell: str, mark: str) -> str:
        """The decimal mark, given that `mark` stands before the last three digits of `cell`."""
        decimal, grouping = self._evidence
        if decimal == {mark}:
            return mark
        if mark in grouping and mark not in decimal:
            return _OTHER[mark]
        if not decimal and mark == "." and self._separator != ";":
            if self._separator != "," and "" not in self.warnings:
                self.warnings[""] = f"the point in {shown(cell)} was read as a decimal mark"
            return mark
        raise invalid(
            f"in {shown(cell)}, the {shown(mark)} may mark decimals or thousands. "
            "Name the file's decimal mark with decimal=comma or decimal=point"
        )

    @cached_property
    def _evidence(self) -> tuple[set[str], set[str]]:
        """The marks that the file clearly uses for decimals, and for thousands."""
        decimal, grouping = set(), set()
        for cell in self._cells():
            if not isinstance(cell, str) or len(cell) > LONGEST_NUMBER:
                continue
            if "," in cell or ("." in cell and ("." not in decimal or cell.count(".") > 1)):
                digits = _parts(cell)[0]
                marks = [mark for mark, form in _WRITTEN_WITH.items() if form.fullmatch(digits)]
                if len(marks) == 1:
                    decimal.add(marks[0])
                    grouping |= {_OTHER[marks[0]]} & set(digits)
        return decimal, grouping


def _is_percent(unit: str | None) -> bool:
    return unit is not None and ("%" in unit or same_unit("%", unit))


def _parts(cell: str) -> tuple[str, str]:
    # The apostrophe is how a spreadsheet's user, or an export, marks a cell as text.
    text = split_bound(cell)[1].translate(_TYPOGRAPHY).strip().removeprefix("'")
    match = _NUMBER_AND_UNIT.fullmatch(text)
    return (match[1], match[2]) if match else ("", "")


def _parsed(plain: str) -> int | float:
    return int(plain) if plain.lstrip("+-").isdigit() else float(plain)
