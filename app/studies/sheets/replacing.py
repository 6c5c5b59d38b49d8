"""Cells that the caller has said were meant otherwise, such as a misspelt category."""

from collections.abc import Mapping

from app.domain.errors import invalid, not_among
from app.studies.sheets.cells import Line


def replaced(
    lines: list[Line], headers: list[str], meant: Mapping[str, Mapping[str, str]]
) -> list[Line]:
    if unknown := sorted(meant.keys() - set(headers)):
        raise invalid(not_among(unknown[0], "a header", filter(None, headers)), "query", "replace")
    if not meant:
        return lines
    by_place = {
        place: {text.strip(): other for text, other in meant[header].items()}
        for place, header in enumerate(headers)
        if header in meant
    }
    return [
        (n, tuple(by_place.get(i, {}).get(str(cell).strip(), cell) for i, cell in enumerate(cells)))
        for n, cells in lines
    ]
