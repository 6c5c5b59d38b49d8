"""The rows below the header."""

from collections.abc import Iterator

from app.domain.errors import invalid, shown
from app.studies.sheets.cells import MAX_CELLS, Line, is_blank, limit
from app.studies.sheets.faults import Faults, Remarks
from app.studies.sheets.layout import Layout
from app.studies.sheets.options import Hidden


def body_of(layout: Layout, hidden: Hidden | None, faults: Faults, remarks: Remarks) -> list[Line]:
    """Those that have something in a column that is read, each at least as wide as the header."""
    lines, sheet = list(_lines(layout, faults, remarks)), layout.sheet
    for place, header, _, _ in layout.columns:
        if any(place in places for places in sheet.hidden_columns):
            layout.warnings.append(f"the column {shown(header)} is hidden, and was read")
        if place in sheet.stale_columns:
            stale = "which the workbook marks as possibly out of date"
            layout.warnings.append(f"{shown(header)} has the saved results of formulas, {stale}")
    unseen = [number for number, _ in lines if number in sheet.hidden_rows]
    if not unseen or hidden == "read":
        return lines
    if hidden is None:  # a filter hides good results, and a person hides bad ones
        advice = "Give hidden=read to import them, or hidden=skip to leave them out"
        raise invalid(f"the rows {shown(unseen)} are hidden. {advice}", "query", "hidden")
    remarks["hidden rows were left out"] = unseen
    return [line for line in lines if line[0] not in sheet.hidden_rows]


def _lines(layout: Layout, faults: Faults, remarks: Remarks) -> Iterator[Line]:
    width, places = len(layout.headers), [column.place for column in layout.columns]
    unnamed = [place for place, header in enumerate(layout.headers) if not header]
    start, repeated = max(layout.header_rows), set(layout.header_rows.values())
    for count, (number, cells) in enumerate(layout.sheet.lines(), start=1):
        limit(count * width, MAX_CELLS, "cells")
        if number <= start or cells in repeated:  # files joined end to end repeat their header
            continue
        beyond = not all(map(is_blank, cells[width:]))
        if beyond and layout.sheet.separator:
            reason = f"it has {len(cells)} cells, and the header has {width}"
            mark = shown(layout.sheet.separator)
            faults.add(number, None, f"{reason}; a cell that holds {mark} needs quotes around it")
            continue
        cells += ("",) * (width - len(cells))
        if not all(is_blank(cells[place]) for place in places):
            if beyond or not all(is_blank(cells[place]) for place in unnamed):
                remarks["cells that have no header were ignored in these rows"].append(number)
            yield number, cells
