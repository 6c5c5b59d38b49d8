"""A first definition, from a spreadsheet."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.api.body import JsonRoute, read_body
from app.api.routes.common import Running, respond
from app.api.routes.files import UPLOAD
from app.studies import proposals
from app.studies.sheets.options import DecimalMark, Encoding, Hidden, Options
from app.studies.sheets.proposing import Proposal

routes = APIRouter(tags=["Files"], route_class=JsonRoute)


@routes.post("/proposal", response_model=Proposal, openapi_extra={"requestBody": UPLOAD})
async def propose_study(
    service: Running,
    request: Request,
    sheet: Annotated[str | None, Query(description="By default, the fullest.")] = None,
    decimal: DecimalMark | None = None,
    encoding: Encoding = "utf-8",
    hidden: Hidden | None = None,
    values: Annotated[bool, Query(description="Also give every column's values.")] = False,
) -> Response:
    """Guess a definition from the columns of a CSV, TSV or xlsx file. Nothing is stored."""
    options = Options(sheet=sheet or None, decimal=decimal, encoding=encoding, hidden=hidden)
    return respond(await proposals.from_file(service, await read_body(request), options, values))
