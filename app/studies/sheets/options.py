"""What a caller may settle about a file."""

from typing import Literal

from app.domain.values import Value

Encoding = Literal["utf-8", "utf-16", "windows-1250", "windows-1252", "cp932", "shift-jis", "gbk"]
DecimalMark = Literal["point", "comma"]
Percent = Literal["number", "fraction"]
Unmeasured = Literal["pending", "skip"]
Hidden = Literal["read", "skip"]


class Options(Value):
    sheet: str | None = None
    columns: dict[str, str | None] = {}
    replace: dict[str, dict[str, str]] = {}
    """By header: the text of a cell, and what to read in its place."""
    decimal: DecimalMark | None = None
    percent: Percent | None = None
    encoding: Encoding = "utf-8"
    trust_ids: bool = False
    unmeasured: Unmeasured | None = None
    hidden: Hidden | None = None
    batch: int | None = None
