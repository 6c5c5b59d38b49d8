"""Commands that speak to a running service."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli.address import Url, connect
from app.cli.terminal import failure, one_line_errors, printable, say
lazy import asktell

commands = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="STUDY", help="The study's name.")]
MOST_CELLS_SHOWN = 10
ROWS_SHOWN = 5  # at each end


@commands.command("list")
def list_studies(
    tag: Annotated[
        list[str] | None, typer.Option(help="Only those with this tag. Repeatable.")
    ] = None,
    url: Url = None,
) -> None:
    """List the studies, with their trials counted by status."""
    with one_line_errors(), connect(url) as client:
        studies = client.studies(tag=tag)
    if not studies:
        none = "with those tags." if tag else "yet. `asktell demo` makes one."
        say(f"{client.url} has no studies {none}")
        return
    statuses = ("completed", "failed", "pending", "queued")
    width = max(len("study"), *(len(study.name) for study in studies))
    say(f"{'study':{width}}  {'  '.join(statuses)}  goals")
    for study in studies:
        counts = "  ".join(f"{study.raw['counts'][status]:{len(status)}}" for status in statuses)
        goals = ", ".join(f"{o['goal']} {o['name']}" for o in study.outcomes if o["goal"])
        goals += " (converged)" * bool(study.convergence)
        say(f"{study.name:{width}}  {counts}  {goals}" + f'  "{study.title}"' * bool(study.title))


@commands.command("import")
def import_file(
    name: Name,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV or xlsx file.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would happen, and change nothing.")
    ] = False,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HEADER=NAME",
            help="Read a column as this parameter or outcome. HEADER= leaves it out. Repeatable.",
        ),
    ] = None,
    decimal: Annotated[
        str | None, typer.Option(help="point or comma: settles 1,234 and 1.234.")
    ] = None,
    percent: Annotated[
        str | None, typer.Option(help="number or fraction: read 45% as 45, or as 0.45.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of a text file that is not UTF-8.")] = None,
    trust_ids: Annotated[
        bool,
        typer.Option("--trust-ids", help="The ids are this study's, even where settings differ."),
    ] = False,
    unmeasured: Annotated[
        str | None, typer.Option(help="pending or skip: what rows without a result become.")
    ] = None,
    hidden: Annotated[
        str | None, typer.Option(help="read or skip: for a workbook's hidden rows.")
    ] = None,
    batch: Annotated[
        int | None, typer.Option(help="The batch that the file's wells are of.")
    ] = None,
    url: Url = None,
) -> None:
    """Add the results in a file to a study, all or nothing. Rows that it has are skipped."""
    columns = dict(map(_column, column or ()))
    with one_line_errors(), connect(url) as client:
        report = client.study(name).import_file(
            file,
            dry_run=dry_run,
            sheet=sheet,
            columns=columns,
            decimal=decimal,
            percent=percent,
            encoding=encoding,
            trust_ids=trust_ids,
            unmeasured=unmeasured,
            hidden=hidden,
            batch=batch,
        )
    _describe(report)


def _column(option: str) -> tuple[str, str | None]:
    # A header is whatever an instrument wrote, so it is likelier than a name to hold a "=".
    header, equals, name = option.rpartition("=")
    if not equals:
        raise failure(f'--column takes "header=name", not "{option}"')
    return header, name or None


def _describe(report: asktell.ImportReport) -> None:
    lead = "Dry run, nothing changed. Would import" if report.dry_run else "Imported"
    say(
        f"{lead}: {report.imported} new, {report.completed} completing a trial, "
        f"{report.skipped} skipped as already there."
    )
    if report.sheet:
        say(f'The sheet is "{report.sheet}".')
    for header, name in report.columns.items():
        if header != name:
            say(f'Column "{header}" is read as "{name}".')
    for header in report.ignored_columns:
        kept = " by the model, and kept as metadata" * (header in report.metadata_columns)
        say(f'Column "{header}" is ignored{kept}.')
    rows = list(report.preview) if report.dry_run else []
    rows[ROWS_SHOWN:-ROWS_SHOWN] = []
    for row in rows:
        signs = {name: "<" if side == "below" else ">" for name, side in row.censored.items()}
        read = (row.parameters | row.outcomes).items()
        values = ", ".join(f"{name}{signs.get(name, '=')}{value}" for name, value in read)
        say(f"Row {row.row} ({row.status}{', skipped' * (row.action == 'skipped')}): {values}")
    for missing in report.missing_values[:MOST_CELLS_SHOWN]:
        say(f'Row {missing.row}, column "{missing.column}" has no value: {missing.cell or "blank"}')
    if (more := report.missing_count - MOST_CELLS_SHOWN) > 0:
        say(f"And {more} more missing values.")
    for warning in report.warnings:
        say(f"Warning: {warning}")


@commands.command()
def export(
    name: Name,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Where to write.", show_default="standard output"),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    status: Annotated[
        Literal["queued", "pending", "completed", "failed", "abandoned"] | None,
        typer.Option(help="Only the trials that have it."),
    ] = None,
    batch: Annotated[int | None, typer.Option(help="Only the trials of this batch.")] = None,
    view: Annotated[
        Literal["bench"] | None,
        typer.Option(help="The short sheet to fill in, by default of the pending trials."),
    ] = None,
    url: Url = None,
) -> None:
    """Write a study's trials as CSV, which `import` takes back."""
    with one_line_errors(), connect(url) as client:
        content = client.study(name).export_csv(status, batch=batch, view=view)
        if file and file.exists() and not force:
            raise failure(f"{file} exists; add --force to replace it")
        if file:
            file.write_bytes(content)
        elif sys.stdout.isatty():
            typer.echo("\n".join(map(printable, content.decode("utf-8-sig").splitlines())))
        else:
            typer.echo(content, nl=False)
