"""The options of an import reach the service from the client and from the command line."""

import subprocess

from tests.support.lab import reals
from tests.support.server import PROGRAMS, clean_environment
from tests.support.sheets import workbook


def hide_second_run(sheet):
    sheet.row_dimensions[3].hidden = True


FILE = workbook([["x", "y", "by"], [0.1, "1,5", "Ada"], [0.2, 2], [0.3]], hide_second_run)


def test_the_client_shows_what_it_would_import(create):
    study = create(reals("x"))
    report = study.import_file(FILE, dry_run=True, unmeasured="skip", hidden="read")
    assert [(row.row, row.outcomes) for row in report.preview] == [(2, {"y": 1.5}), (3, {"y": 2})]
    assert report.metadata_columns == ["by"]


def test_the_command_shows_what_it_would_import(create, server, tmp_path):
    (path := tmp_path / "runs.xlsx").write_bytes(FILE)
    options = ["--dry-run", "--unmeasured", "skip", "--hidden", "skip"]
    output = subprocess.check_output(
        [PROGRAMS / "asktell", "import", create(reals("x")).name, path, *options],
        env=clean_environment(url=server.url),
        text=True,
    )
    assert "Would import: 1 new" in output
    assert "Row 2 (completed): x=0.1, y=1.5" in output
