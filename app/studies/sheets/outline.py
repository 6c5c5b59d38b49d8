"""A file's sheets and headers, to choose from before it can be imported."""

from contextlib import suppress
from itertools import islice

from app.domain.errors import Refusal
from app.domain.study import Study
from app.domain.values import Value
from app.studies.sheets.headers import Vocabulary
from app.studies.sheets.layout import HEADER_WITHIN, headers_in
from app.studies.sheets.opening import sheets
from app.studies.sheets.options import Options
from app.studies.sheets.spelling import starts_as_number


class Outline(Value):
    sheets: list[str]
    """A workbook's. Empty for text."""
    headers: list[str]
    """Of the row that names the most of the study's columns, or else has the most words."""


def outline(study: Study, body: bytes, options: Options) -> Outline:
    found, vocabulary = (
        sheets(body, options.model_copy(update={"sheet": None})),
        Vocabulary(study, {}),
    )
    rows = []
    for sheet in found:
        with suppress(Refusal):  # a wrong separator, or the import will say what is wrong
            if options.sheet in (None, sheet.name):
                for line in islice(sheet.lines(), HEADER_WITHIN):
                    rows.append([header for header in headers_in(line) if header])

    def fit(headers: list[str]) -> tuple[int, int]:
        named = sum(bool(vocabulary.readings(header)) for header in headers)
        return named, sum(not starts_as_number(header) for header in headers)

    return Outline(
        sheets=[sheet.name for sheet in found if sheet.name is not None],
        headers=list(dict.fromkeys(max(rows, key=fit, default=[]))),
    )
