"""Studies as a whole."""

from typing import Annotated

from fastapi import Query, Response

from app.api import examples
from app.api.roles import needs
from app.api.routes.common import Key, Name, Running, respond, router
from app.domain.definition import Amendment, NewStudy
from app.studies import amending, catalogue
from app.studies.messages import CandidateList, StudyList, StudyView

routes = router("Studies")

DryRun = Annotated[bool, Query(description="Check it all, and store nothing.")]


@routes.post(
    "",
    status_code=201,
    response_model=StudyView,
    responses={
        200: {"model": StudyView, "description": "The study exists with this definition"},
        204: {"description": "In a dry run: the definition would be accepted"},
    },
)
@needs("run")  # to post one that exists; a new one needs "manage"
async def create_study(
    service: Running,
    study: Annotated[NewStudy, examples.STUDY],
    dry_run: DryRun = False,
    key: Key = None,
) -> Response:
    """Safe to post at every start-up: the same definition again answers 200, and another 409."""
    if dry_run:
        await catalogue.check(service, study)
        return Response(status_code=204)
    return respond(await catalogue.create(service, study, key))


@routes.get("")
async def list_studies(
    service: Running,
    tag: Annotated[
        list[str] | None, Query(description="Only those with this tag. Several must all be there.")
    ] = None,
) -> StudyList:
    """Every study, by name."""
    return await catalogue.read_all(service, tag or ())


@routes.get("/{name}")
async def read_study(service: Running, name: Name) -> StudyView:
    """The definition, the trials counted by status, and whether the search has converged."""
    return await catalogue.read(service, name)


@routes.patch("/{name}")
async def change_study(
    service: Running,
    name: Name,
    amendment: Annotated[Amendment, examples.AMEND],
    dry_run: DryRun = False,
) -> amending.ChangedStudy:
    """Old trials stay. `renamed_from` and `previous_value` carry them over to new names."""
    return await (amending.preview if dry_run else amending.amend)(service, name, amendment)


@routes.get("/{name}/candidates", response_model=CandidateList)
async def list_candidates(service: Running, name: Name) -> Response:
    """The candidates, under today's names and within today's ranges; empty if there are none."""
    return respond(await catalogue.read_candidate_list(service, name))


@routes.delete("/{name}", status_code=204)
async def delete_study(
    service: Running,
    name: Name,
    force: Annotated[
        bool, Query(description="Needed if there are results or pending trials, or learners.")
    ] = False,
) -> None:
    """Deletes the study and all its trials, for good."""
    await catalogue.delete(service, name, force)
