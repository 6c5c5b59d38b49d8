"""Databases that earlier versions wrote, which every later one must open whole.

After adding a migration, or something new to store, add this version's with
`python -m tests.operation.test_stored`. It overwrites none.
"""

import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from string import ascii_lowercase

import psycopg
import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import make_url

from app.storage import migrate
from tests.support import history
from tests.support.inline import inline_service
from tests.support.keys import add_keys, bearer
from tests.support.postgres import Postgres

STORED = Path(__file__).with_name("stored")
SCRIPTS = ScriptDirectory.from_config(migrate.configuration())
# Every schema has one, and a later one of the same schema has a letter.
NAMES = {script.revision for script in SCRIPTS.walk_revisions()}
NAMES |= {file.name.partition("-")[0] for file in STORED.glob("*.sql")}


@pytest.mark.parametrize("name", sorted(NAMES))
def test_a_stored_database_opens_whole(tmp_path, database, name):
    url = make_url(database)
    file = STORED / f"{name}-{url.drivername}.sql"
    if url.drivername == "sqlite":
        with closing(sqlite3.connect(url.database)) as connection:
            connection.executescript(file.read_text("utf-8"))
    else:
        with psycopg.connect(database) as connection:
            connection.execute(file.read_text("utf-8"))
    with inline_service(tmp_path, database=database, api_key="sesame") as http:
        http.headers.update(bearer("sesame"))
        history.check(http, json.loads(file.with_suffix(".json").read_text()))


def store(folder, postgres):
    def sqlite_lines(url):
        with closing(sqlite3.connect(make_url(url).database)) as connection:
            return list(connection.iterdump())

    def postgres_lines(url):
        command = [postgres.programs / "pg_dump", "--inserts", "--no-owner", url]
        lines = subprocess.check_output(command, encoding="utf-8").splitlines()
        return [line for line in lines if line and not line.startswith(("--", "\\"))]

    names = (SCRIPTS.get_current_head() + letter for letter in ["", *ascii_lowercase[1:]])
    name = next(name for name in names if not any(STORED.glob(f"{name}-*")))
    for url, dump in [
        (f"sqlite:///{folder}/studies.db", sqlite_lines),
        (postgres.create_database(), postgres_lines),
    ]:
        key = add_keys(url, ana=("manage",))["ana"]
        with inline_service(folder, database=url) as http:
            http.headers.update(key)
            whoami = {"method": "GET", "url": "/whoami", "headers": key}
            known = {"request": whoami, "answer": http.request(**whoami).json()}
            exchanges = ",\n".join(map(json.dumps, [*history.fill(http), known]))
        file = STORED / f"{name}-{make_url(url).drivername}.sql"
        file.write_text("\n".join(dump(url)) + "\n", "utf-8")
        file.with_suffix(".json").write_text(f"[{exchanges}]\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Postgres() as server:
        store(Path(scratch), server)
