"""When two ways to write a name or a unit mean the same."""

import re
import unicodedata

_TRAILING_UNIT = (
    re.compile(r"(.+?)[\s_/,]*\(([^()]+)\)"),
    re.compile(r"(.+?)[\s_/,]*\[([^\[\]]+)\]"),
    re.compile(r"(.+?)\s+(?:/|in\s)\s*(.+)"),
    re.compile(r"(.+?)\s*[/,]\s*(.+)"),
    re.compile(r"(.+?)[\s_]*(%|°\s?\w)"),
)
_LONGEST_NAME = 250
_SAME_UNITS = (
    "°c c degc oc celsius",
    "% percent pct",
    "s sec secs second seconds",
    "min mins minute minutes",
    "h hr hrs hour hours",
    "eq equiv equivalents",
)
_USUAL_UNIT = {word: words.split()[0] for words in _SAME_UNITS for word in words.split()}


def squeezed(text: str) -> str:
    """Without what only spaces it out."""
    return re.sub(r'[\s_"\u200b\ufeff]+', "", unicodedata.normalize("NFKC", text))


def folded(name: str) -> str:
    """Without spacing or case. A hyphen or a dot between letters only spaces out words."""
    return re.sub(r"(?<=[^\W\d])[-.](?=[^\W\d])", "", squeezed(name).casefold())


def unit_splits(header: str) -> list[tuple[str, str]]:
    """The ways to read a header as a name and a unit: `T (°C)`, `T [°C]`, `T /°C`, `T, °C`."""
    text = " ".join(header.split())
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
