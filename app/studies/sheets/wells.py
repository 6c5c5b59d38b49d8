"""Tell the service's own `batch` and `well` columns from a lab's, which are only notes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from app.domain.errors import invalid, shown
from app.studies.sheets.cells import Cell, Line
from app.studies.sheets.fields import BATCH, ID, STAMP, WELL, Field, previous_values
from app.studies.sheets.headers import Column, Reading, Vocabulary
from app.studies.sheets.layout import Layout
from app.studies.sheets.spelling import is_missing

_WELL = re.compile(r"([A-Z]{1,2})[ :_-]?0{0,2}([1-9][0-9]?)")
_BATCH = re.compile(r"([1-9][0-9]{0,14})([.,]0+)?")


def place_in(field: Field, cell: Cell) -> str | int | None:
    """Plate readers write B7 as B07 too. None for anything that is no such value."""
    text = str(cell).strip().upper()
    if field == WELL:
        return (match := _WELL.fullmatch(text)) and match[1] + match[2]
    return (match := _BATCH.fullmatch(text)) and int(match[1])


def read_place(field: Field, cell: Cell) -> str | int | None:
    if (place := place_in(field, cell)) or is_missing(cell):
        return place
    raise invalid(f"{shown(cell)} is not a {field.name} such as {'B7' if field == WELL else 3}")


def with_wells(
    layout: Layout, lines: Sequence[Line], vocabulary: Vocabulary, batch: int | None
) -> Layout:
    """They are ours in a file that we wrote, or where nothing else says what a row is about."""
    columns, spare = list(layout.columns), dict(layout.spare)
    wanted = layout.column(STAMP) or batch or _is_anonymous(layout, vocabulary)
    for field in (WELL, BATCH) if wanted else ():
        own = vocabulary.headers[field]
        named = (place for place in spare if vocabulary.readings(spare[place]) == [Reading(field)])
        place = min(named, key=lambda place: spare[place] != own, default=None)
        if place is None or layout.column(field):
            continue
        cells = [cells[place] for _, cells in lines if not is_missing(cells[place])]
        if 2 * sum(place_in(field, cell) is not None for cell in cells) >= len(cells):
            columns.append(Column(place, spare.pop(place), field, None))
    layout = replace(layout, columns=columns, spare=spare)
    if batch and (layout.column(ID) or layout.column(BATCH) or not layout.column(WELL)):
        detail = 'batch= is for a file with a "well" column, and none for the id or the batch'
        raise invalid(detail, "query", "batch")
    return layout


def _is_anonymous(layout: Layout, vocabulary: Vocabulary) -> bool:
    study, read = vocabulary.study, {column.field for column in layout.columns}
    needed = study.parameters.keys() - previous_values(study) - study.conditions.of.keys()
    lacks_settings = any(Field("parameter", name) not in read for name in needed)
    return lacks_settings and not any(field == ID or field.kind == "note" for field in read)
