"""Starting on an empty, an older and a newer database."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.script import ScriptDirectory

from app.storage import migrate
from app.storage.database import Database
from tests.support.inline import inline_service
from tests.support.lab import Campaign, real
from tests.support.server import asktell

# A later release that rebuilds the table on which all others hang.
LATER_MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "later", {head!r}
def upgrade():
    with op.batch_alter_table("studies", recreate="always") as table:
        table.add_column(sa.Column("note", sa.Text))
    {ending}
"""


@pytest.fixture
def release_later(tmp_path, monkeypatch):
    def release(ending=""):
        config = migrate.configuration()
        scripts, folder = ScriptDirectory.from_config(config), tmp_path / "migrations"
        shutil.copytree(scripts.dir, folder)
        text = LATER_MIGRATION.format(head=scripts.get_current_head(), ending=ending)
        (folder / "versions" / "later.py").write_text(text)
        config.set_main_option("script_location", str(folder))
        monkeypatch.setattr(migrate, "configuration", lambda: config)

    return release


def filled(folder):
    with inline_service(folder) as http:
        study = Campaign(http, [real("x")])
        study.run(lambda p: p["x"], 3)
        return study, study.trials()


def dump(folder):
    with closing(sqlite3.connect(folder / "studies.db")) as connection:
        return list(connection.iterdump())


def refusal_to_start(database):
    return asktell("serve", "--port", "0", "--database", database, status=1)


def test_the_migrations_make_the_schema_that_the_code_expects(database, monkeypatch):
    url = database.replace("studies.db", "new/folder/studies.db")
    Database(url).close()
    monkeypatch.setenv("ASKTELL_DATABASE", url)
    command.check(migrate.configuration())


def test_an_older_database_opens_whole(tmp_path, release_later):
    study, trials = filled(tmp_path)
    release_later()
    with inline_service(tmp_path) as study.http:
        assert study.trials() == trials
        assert study.suggest()[0]["id"] == 4
    assert any("note TEXT" in line for line in dump(tmp_path))


def test_an_upgrade_that_fails_changes_nothing(tmp_path, release_later):
    filled(tmp_path)
    before = dump(tmp_path)
    release_later(ending="raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        Database(f"sqlite:///{tmp_path}/studies.db")
    assert dump(tmp_path) == before


def test_a_newer_database_is_refused_and_untouched(tmp_path, release_later):
    release_later()
    filled(tmp_path)
    file = tmp_path / "studies.db"
    before = file.read_bytes()
    assert "newer asktell" in refusal_to_start(f"sqlite:///{file}")
    assert file.read_bytes() == before


def test_a_file_in_use_is_refused(server):
    assert "another asktell service" in refusal_to_start(f"sqlite:///{server.folder}/studies.db")


def test_what_is_no_database_is_refused_and_untouched(tmp_path):
    notes = Path(tmp_path / "notes.txt")
    notes.write_text("results of Tuesday\n" * 100)
    assert "not a database" in refusal_to_start(f"sqlite:///{notes}")
    assert notes.read_text() == "results of Tuesday\n" * 100
    assert "path of a file" in refusal_to_start("sqlite://")
    assert "must be a URL" in refusal_to_start("studies.db")
