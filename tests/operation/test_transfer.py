"""`asktell backup` and `asktell copy`."""

import pytest

from app.storage import transfer
from app.storage.engines import UnusableDatabase
from tests.support import history
from tests.support.inline import inline_service
from tests.support.lab import Campaign, ok, real
from tests.support.server import asktell


def test_a_backup_taken_while_serving_carries_on_like_the_original(tmp_path, database):
    file = tmp_path / "back up ?%20#.db"
    with inline_service(tmp_path, database=database) as http:
        repeatable = history.fill(http)
        assert asktell("backup", file, database=database).endswith(": 2\n")
        expected = history.check(http, repeatable)
    saved = file.read_bytes()
    assert "not overwritten" in asktell("backup", file, status=1, database=database)
    assert file.read_bytes() == saved

    (restored := tmp_path / "restored").mkdir()
    file.rename(restored / "studies.db")
    with inline_service(restored) as http:
        assert history.check(http, repeatable) == expected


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
        assert asktell("copy", source, target) == "Studies copied: 2\n"
        assert resident.trials() == pending
        assert facility.delete(f"{resident.path}?force=true").is_success
        assert history.check(facility, repeatable) == history.check(laptop, repeatable)

        Campaign(laptop, [real("x")])
        assert "already has gone, listed, mixed" in asktell("copy", source, target, status=1)
        assert len(ok(facility.get("/studies"))["studies"]) == 3


def test_what_cannot_be_read_leaves_no_file(tmp_path):
    (tmp_path / "empty.db").touch()
    for name, reason in [("absent.db", "cannot read"), ("empty.db", "this version's schema")]:
        with pytest.raises(UnusableDatabase, match=reason):
            transfer.back_up(f"sqlite:///{tmp_path / name}", tmp_path / "backup.db")
    assert [file.name for file in tmp_path.iterdir()] == ["empty.db"]
