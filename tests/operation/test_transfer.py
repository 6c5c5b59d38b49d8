"""`asktell backup` and `asktell copy`."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import make_url

from app.storage import sqlite, transfer
from app.storage.engines import UnusableDatabase
from tests.operation.test_stored import STORED
from tests.support import history
from tests.support.inline import inline_service
from tests.support.lab import Campaign, ok, real
from tests.support.manual import recipe
from tests.support.server import asktell

# Without this capability, root too is bound by a folder's permissions.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def test_a_backup_taken_while_serving_carries_on_like_the_original(tmp_path, database):
    file = tmp_path / "back up ?%20#.db"
    with inline_service(tmp_path, database=database) as http:
        repeatable = history.fill(http)
        assert asktell("backup", file, database=database).endswith(": 3\n")
        expected = history.check(http, repeatable)
    saved = file.read_bytes()
    assert "not overwritten" in asktell("backup", file, status=1, database=database)
    assert file.read_bytes() == saved
    assert saved[18:20] == b"\1\1"  # the header's mark of a file that is not in WAL mode

    (restored := tmp_path / "restored").mkdir()
    file.rename(restored / "studies.db")
    with inline_service(restored) as http:
        assert history.check(http, repeatable) == expected


def test_a_backup_of_the_first_release_restores_from_a_read_only_folder(tmp_path):
    (archive := tmp_path / "archive").mkdir()
    with closing(sqlite3.connect(file := archive / "monday.db")) as connection:
        connection.executescript((STORED / "0001-sqlite.sql").read_text("utf-8"))
        connection.execute("PRAGMA journal_mode=WAL")
    saved = file.read_bytes()
    file.chmod(0o444)
    archive.chmod(0o555)
    assert subprocess.run([*UNPRIVILEGED, "touch", archive / "new"], capture_output=True).returncode
    asktell("copy", f"sqlite:///{file}", f"sqlite:///{tmp_path}/studies.db", launcher=UNPRIVILEGED)
    assert (list(archive.iterdir()), file.read_bytes()) == ([file], saved)
    with inline_service(tmp_path) as http:
        history.check(http, json.loads((STORED / "0001-sqlite.json").read_text()))


def test_a_path_that_starts_like_a_network_share_is_read(tmp_path, monkeypatch):
    (tmp_path / "studies.db").touch()
    monkeypatch.setattr(Path, "resolve", lambda path: path)  # only Windows keeps both slashes
    engine = sqlite.reader(make_url(f"sqlite:////{tmp_path}/studies.db"))
    with engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA database_list").one().file.endswith("studies.db")
    engine.dispose()


def test_the_documented_backup_and_restore(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with inline_service(tmp_path) as http:
        study = Campaign(http, [real("x")])
        pending = study.suggest()
    *commands, serve = (
        line.partition("#")[0].split()[1:]
        for line in recipe("docs/running.md", "asktell backup").splitlines()
    )
    for command in commands:
        asktell(*command, database="sqlite:///studies.db")
    with inline_service(tmp_path, database=serve[-1]) as study.http:
        assert study.trials() == pending


def test_a_backup_is_of_one_moment(tmp_path, database, monkeypatch):
    with inline_service(tmp_path, database=database) as http:
        study, copy_studies = Campaign(http, [real("x")]), transfer._copy_studies
        study.suggest()
        monkeypatch.setattr(
            transfer, "_copy_studies", lambda *given: study.suggest() and copy_studies(*given)
        )
        transfer.back_up(database, tmp_path / "backup.db")
        assert len(study.trials()) == 2
    with inline_service(tmp_path, database=f"sqlite:///{tmp_path}/backup.db") as study.http:
        assert len(study.trials()) == 1


def test_studies_move_from_sqlite_to_postgresql_beside_those_there(tmp_path, postgres):
    source, target = f"sqlite:///{tmp_path}/studies.db", postgres.create_database()
    with inline_service(tmp_path) as laptop, inline_service(tmp_path, database=target) as facility:
        repeatable, resident = history.fill(laptop), Campaign(facility, [real("x")])
        pending = resident.suggest()
        assert asktell("copy", source, target) == "Studies copied: 3\n"
        assert resident.trials() == pending
        assert facility.delete(f"{resident.path}?force=true").is_success
        assert history.check(facility, repeatable) == history.check(laptop, repeatable)

        Campaign(laptop, [real("x")])
        assert "already has assay, gone, listed, mixed" in asktell("copy", source, target, status=1)
        assert len(ok(facility.get("/studies"))["studies"]) == 4


def test_what_cannot_be_read_leaves_no_file(tmp_path):
    (tmp_path / "empty.db").touch()
    for name, reason in [("absent.db", "cannot read"), ("empty.db", "this version's schema")]:
        with pytest.raises(UnusableDatabase, match=reason):
            transfer.back_up(f"sqlite:///{tmp_path / name}", tmp_path / "backup.db")
    assert [file.name for file in tmp_path.iterdir()] == ["empty.db"]


def test_a_url_that_lacks_a_slash_is_explained(tmp_path):
    with pytest.raises(UnusableDatabase, match="sqlite:///studies"):
        transfer.back_up("sqlite://server/share/monday.db", tmp_path / "backup.db")
