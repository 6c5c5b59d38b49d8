"""When two ways to write a name, a unit or a word mean the same."""

import re
import unicodedata

from app.domain.trials import Side
from app.studies.sheets.cells import Cell

_TRAILING_UNIT = (
    re.compile(r"(.+?)[\s_/,]*\(([^()]+)\)"),
    re.compile(r"(.+?)[\s_/,]*[\[【]([^\[\]【】]+)[\]】]"),
    re.compile(r"(.+?)\s+(?:/|in\s)\s*(.+)"),
    re.compile(r"(.+?)\s*[/,]\s*(.+)"),
    re.compile(r"(.+?)[\s_]*(%|°\s?\w)"),
)
_LONGEST_NAME = 250
_SAME_UNITS = (
    "°c c degc oc celsius degreec degreesc degreescelsius",
    "k kelvin",
    "% percent pct",
    "s sec secs second seconds",
    "min mins minute minutes",
    "h hr hrs hour hours",
    "eq equiv equivalents",
)
_USUAL_UNIT = {word: words.split()[0] for words in _SAME_UNITS for word in words.split()}
# What Excel, in any language, and LibreOffice show for an error, and what programs write for none.
_MISSING = re.compile(
    r"|#[¡¿]?[^\W\d][\w/ .]{1,20}[!?]?|err:\d+|n/?a|<na>|nan|null|none|[-–—－]{1,3}", re.I
)
_NUMBER_START = re.compile(r"(?!1 ?/)[-+−–<>≤≥≦≧⩽⩾＜＞~≈=' .,]*\d")  # 1/min is a unit
TRUTH = dict.fromkeys(("true", "yes", "y", "on", "1.0", "wahr", "vrai"), True) | (
    dict.fromkeys(("false", "no", "n", "off", "0.0", "falsch", "faux"), False)
)
VERDICTS = (
    TRUTH
    | dict.fromkeys(("pass", "passed", "ok", "success", "positive"), True)
    | dict.fromkeys(("fail", "failed", "nok", "failure", "negative"), False)
)
_BOUND = re.compile(r"\s*'?(?:([<≤≦⩽＜])|[>≥≧⩾＞])=?")


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and _MISSING.fullmatch(cell.strip()) is not None


def starts_as_number(cell: Cell) -> bool:
    return not isinstance(cell, str) or _NUMBER_START.match(cell.strip()) is not None


def split_bound(cell: Cell) -> tuple[Side | None, str]:
    """The side that a sign such as < stands for, and the text without it."""
    if not (sign := _BOUND.match(text := str(cell))):
        return None, text
    return "below" if sign[1] else "above", text[sign.end() :]


def loosely(cell: Cell) -> str:
    """Without case or spacing, and without the zeros that a spreadsheet drops from 007 or 1.50."""
    text = squeezed(str(cell)).casefold()
    return repr(float(text)) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,6})?", text) else text


def squeezed(text: str) -> str:
    """Without what only spaces it out."""
    return re.sub(r'[\s_"\u200b\ufeff]+', "", unicodedata.normalize("NFKC", text))


def folded(name: str) -> str:
    """Without spacing or case. A hyphen or a dot between letters only spaces out words."""
    return re.sub(r"(?<=[^\W\d])[-.](?=[^\W\d])", "", squeezed(name).casefold())


def unit_splits(header: str) -> list[tuple[str, str]]:
    """The ways to read a header as a name and a unit: `T (°C)`, `T [°C]`, `T /°C`, `T, °C`."""
    text = " ".join(unicodedata.normalize("NFKC", header).split())
    found = (p.fullmatch(text) for p in _TRAILING_UNIT if len(text) <= _LONGEST_NAME)
    return [(match[1], match[2]) for match in found if match]


def same_unit(written: str, unit: str, cased: bool = True) -> bool:
    """Case matters only where it tells milli from mega or molar, and only if the text has any."""
    first, second = (squeezed(text).rstrip(".").replace("μ", "u") for text in (written, unit))
    if usual := _USUAL_UNIT.get(first.casefold()):
        return usual == _USUAL_UNIT.get(second.casefold())
    if first.casefold() != second.casefold():
        return False
    return not cased or re.findall("[mM]", first) == re.findall("[mM]", second)
