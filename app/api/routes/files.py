"""Spreadsheets in and out."""

import asyncio
from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import TypeAdapter, ValidationError

from app.api.body import read_body
from app.api.roles import needs
from app.api.routes.common import Batch, Key, Name, Running, respond, router
from app.domain.errors import invalid, shown
from app.domain.trials import Status
from app.studies import exporting, importing
from app.studies.sheets.options import DecimalMark, Encoding, Hidden, Options, Percent, Unmeasured
from app.studies.sheets.outline import Outline, outline

routes = router("Files")

_COLUMNS = TypeAdapter(dict[str, str | None])
_CELLS = TypeAdapter(dict[str, dict[str, str]])
_FILE = {"schema": {"type": "string", "format": "binary"}}
UPLOAD = {"required": True, "content": {"application/octet-stream": _FILE}}


class CsvResponse(Response):
    media_type = "text/csv"


@routes.post(
    "/{name}/import", response_model=importing.Imported, openapi_extra={"requestBody": UPLOAD}
)
@needs("run")
async def import_file(
    service: Running,
    name: Name,
    request: Request,
    dry_run: Annotated[bool, Query(description="Only report what would happen.")] = False,
    sheet: Annotated[str | None, Query(description="By default, the one that fits.")] = None,
    columns: Annotated[
        str,
        Query(description='JSON: {"header in the file": "name in the study", "unwanted": null}.'),
    ] = "{}",
    replace: Annotated[
        str,
        Query(description='JSON: {"header": {"text of a cell": "what was meant"}}.'),
    ] = "{}",
    decimal: Annotated[DecimalMark | None, Query(description="Settles 1,234 and 1.234.")] = None,
    percent: Annotated[Percent | None, Query(description="Read 45% as 45, or as 0.45.")] = None,
    encoding: Encoding = "utf-8",
    trust_ids: Annotated[
        bool, Query(description="The ids are this study's, even where the settings differ.")
    ] = False,
    unmeasured: Annotated[
        Unmeasured | None, Query(description="What rows without a result become.")
    ] = None,
    hidden: Annotated[Hidden | None, Query(description="For a workbook's hidden rows.")] = None,
    batch: Annotated[
        int | None, Query(ge=1, le=2**53, description="The batch that the file's wells are of.")
    ] = None,
    key: Key = None,
) -> Response:
    """Add the results in a CSV, TSV or xlsx file, all or nothing. Known rows are skipped."""
    body = await read_body(request)
    options = Options(
        sheet=sheet or None,
        columns=_mapping(_COLUMNS, "columns", columns, {"Temp": "temperature"}),
        replace=_mapping(_CELLS, "replace", replace, {"Ligand": {"Xfos": "XPhos"}}),
        decimal=decimal,
        percent=percent,
        encoding=encoding,
        trust_ids=trust_ids,
        unmeasured=unmeasured,
        hidden=hidden,
        batch=batch,
    )
    return respond(await importing.import_file(service, name, body, options, dry_run, key))


def _mapping[Read](shape: TypeAdapter[Read], option: str, text: str, example: object) -> Read:
    try:
        return shape.validate_json(text or "{}")
    except ValidationError:
        detail = f"{option} must be JSON such as {shown(example)}, not {shown(text)}"
        raise invalid(detail, "query", option) from None


@routes.post("/{name}/import/outline", openapi_extra={"requestBody": UPLOAD})
@needs("run")
async def outline_file(
    service: Running,
    name: Name,
    request: Request,
    sheet: Annotated[str | None, Query(description="By default, the one that fits.")] = None,
    encoding: Encoding = "utf-8",
) -> Outline:
    """A file's sheets and headers, to choose `sheet` and `columns` from. Nothing is stored."""
    body, options = await read_body(request), Options(sheet=sheet or None, encoding=encoding)
    return await asyncio.to_thread(outline, await service.study(name), body, options)


@routes.get("/{name}/trials.csv", response_class=CsvResponse)
async def export_trials(
    service: Running,
    name: Name,
    status: Status | None = None,
    batch: Batch = None,
    view: Annotated[
        exporting.View,
        Query(description="`bench` is a short sheet to fill in, by default of pending trials."),
    ] = "full",
) -> Response:
    """The trials, as a file that imports back whole."""
    content = await exporting.export(service, name, view, status, batch)
    headers = {
        "Content-Disposition": f'attachment; filename="{name}.csv"',
        "X-Content-Type-Options": "nosniff",
    }
    return CsvResponse(content, headers=headers)
