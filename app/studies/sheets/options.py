"""What a caller may settle about a file."""

from typing import Literal

from app.domain.values import Value

Encoding = Literal["utf-8", "utf-16", "windows-1250", "windows-1252", "shift-jis", "gbk"]
DecimalMark = Literal["point", "comma"]
Percent = Literal["number", "fraction"]


class Options(Value):
    sheet: str | None = None
    columns: dict[str, str | None] = {}
    decimal: DecimalMark | None = None
    percent: Percent | None = None
    encoding: Encoding = "utf-8"
    trust_ids: bool = False
