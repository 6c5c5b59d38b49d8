"""`asktell keys`, beside running services. `http/test_keys.py` has what each key may do."""

import asyncio
import os
import subprocess
from contextlib import ExitStack, closing

import pytest
from filelock import FileLock
from sqlalchemy import select, text
from typer.testing import CliRunner

from app.cli import commands
from app.domain.errors import Unavailable
from app.storage import sqlite, tables, transfer
from app.storage.database import Database
from app.studies.keys import Lookup
from tests.support.inline import inline_service
from tests.support.keys import add_keys, bearer
from tests.support.lab import Campaign, ok, real, refused
from tests.support.manual import recipe
from tests.support.server import PROGRAMS, clean_environment


def keys(database, *arguments, fails=None):
    """What the command prints on standard output. In this process, which is quicker."""
    result = CliRunner().invoke(commands, ["keys", *arguments, "--database", database])
    assert (fails or "") in result.output, result.output
    assert bool(result.exit_code) == bool(fails), (result.output, result.exception)
    return result.stdout.strip()


def test_a_key_closes_the_service_and_revoking_it_holds_on_every_replica(tmp_path, database):
    with ExitStack() as stack:
        replicas = [
            stack.enter_context(inline_service(tmp_path, caller, database=database))
            for caller in ["127.0.0.1", "192.0.2.7"][: 1 if "sqlite" in database else 2]
        ]

        def statuses(headers, path="/studies"):
            return [http.get(path, headers=headers).status_code for http in replicas]

        everywhere, keyless = len(replicas), [200, 403][: len(replicas)]
        assert statuses(bearer("none")) == statuses({}, "/") == keyless
        secret = keys(database, "add", "rig", "--role", "run")
        assert statuses(bearer(secret)) == statuses({}, "/") == [200] * everywhere
        assert statuses({}) == statuses(bearer(secret[:-1])) == [401] * everywhere
        with replicas[0].app_state["service"].database.engines.reading.begin() as connection:
            (row,) = connection.execute(select(tables.keys))
        assert secret[-20:] not in f"{row} {keys(database, 'list')}"

        keys(database, "add", "rig", "--role", "read", fails="revoke it first")
        keys(database, "reset", fails="still valid")
        keys(database, "revoke", "rigg", fails='Did you mean "rig"?')
        keys(database, "revoke", "rig")
        assert statuses(bearer(secret)) == statuses({}) == [401] * everywhere

        renewed = keys(
            database, "add", "rig", "--role", "read", "--studies", "a*, b", "--studies=c"
        )
        assert statuses(bearer(secret)) == [401] * everywhere
        whoami = {"name": "rig", "role": "read", "studies": "a*,b,c"}
        assert ok(replicas[-1].get("/whoami", headers=bearer(renewed))) == whoami
        keys(database, "revoke", "rig")
        keys(database, "reset")
        assert statuses({}) == keyless


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["asktell_api_key"], "cannot name a key"),
        (["=rig"], "cannot name a key"),
        (["rig", "--studies", ""], "is not a pattern"),
        (["rig", "--studies", "a*,"], "is not a pattern"),
        (["rig", "--studies", "^team.+$"], "is not a pattern"),
    ],
)
def test_a_name_or_pattern_that_would_mislead_is_refused(tmp_path, arguments, why):
    database = f"sqlite:///{tmp_path}/studies.db"
    keys(database, "add", "--role", "run", *arguments, fails=why)
    assert "no named keys" in keys(database, "list")


def test_the_documented_commands_work_from_another_process(tmp_path):
    script = recipe("docs/keys.md", "keys add ana")
    environment = clean_environment(database=f"sqlite:///{tmp_path}/studies.db")
    environment["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ["PATH"]])
    with inline_service(tmp_path) as http:
        said = subprocess.check_output(
            ["sh", "-ec", script], cwd=tmp_path, env=environment, text=True
        )
        assert script.partition("# ")[2].splitlines()[0] in said
        refused(http.get("/whoami", headers=bearer(said.splitlines()[0])), 401)
        rig = bearer((tmp_path / "rig-1.key").read_text().strip())
        assert ok(http.get("/whoami", headers=rig))["name"] == "rig-1"


def test_on_sqlite_a_write_waits_for_its_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "TURN_SECONDS", 0.2)
    with inline_service(tmp_path) as http:
        study = Campaign(http, [real("x")])
        with FileLock(tmp_path / "studies.db.write.lock"):
            refused(study.post("trials", {"parameters": {"x": 0}}), 503, saying="locked")
            assert study.trials() == []
        ok(study.post("trials", {"parameters": {"x": 0}}), 201)


def test_the_commands_do_not_upgrade_a_database_under_an_older_service(tmp_path):
    database = f"sqlite:///{tmp_path}/studies.db"
    with closing(Database(database)) as opened, opened.engines.writing.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '0004'"))
    keys(database, "list", fails="serve it once")


def test_a_request_never_gets_the_answer_of_a_lookup_that_began_before_it(tmp_path, monkeypatch):
    database = f"sqlite:///{tmp_path}/studies.db"
    secret = keys(database, "add", "rig", "--role", "run")

    async def race(opened):
        check, read, release, queries = opened.check, asyncio.Event(), asyncio.Event(), []

        async def slow(work):
            queries.append(await check(work))
            read.set()
            await release.wait()
            return queries[-1]

        monkeypatch.setattr(opened, "check", slow)
        lookup = Lookup(opened)
        early = asyncio.create_task(lookup.find(secret))
        await read.wait()
        await asyncio.to_thread(keys, database, "revoke", "rig")
        late = asyncio.gather(*(lookup.find(secret) for _ in range(50)))
        asyncio.get_running_loop().call_soon(release.set)
        assert (await early).caller.name == "rig"
        assert (set(await late), len(queries)) == ({(None, True)}, 2)

    with closing(Database(database)) as opened:
        asyncio.run(race(opened))


def test_without_the_database_nobody_is_let_in_on_trust(tmp_path, monkeypatch):
    async def away(*_):
        raise Unavailable("the database failed")

    with inline_service(tmp_path) as http:
        with monkeypatch.context() as patch:
            patch.setattr(Database, "check", away)
            assert [http.get(path).status_code for path in ("/studies", "/metrics")] == [503, 200]
        rig = add_keys(f"sqlite:///{tmp_path}/studies.db", rig=("run",))["rig"]
        ok(http.get("/studies", headers=rig))
        monkeypatch.setattr(Database, "check", away)
        refused(http.get("/studies", headers=rig), 503)
        refused(http.get("/metrics"), 401)


def test_keys_are_restored_with_a_backup_but_never_open_anothers_studies(tmp_path, database):
    source, backup = f"sqlite:///{tmp_path}/source.db", tmp_path / "backup.db"
    given = add_keys(source, ana=("manage", "a*"), gone=("read",))
    keys(source, "revoke", "gone")
    with inline_service(tmp_path, database=source) as http:
        http.headers.update(given["ana"])
        study = Campaign(http, [real("x")], name="a1")
        study.tell([{"x": 0}], lambda point: 1)
    transfer.back_up(source, backup)
    assert transfer.copy(f"sqlite:///{backup}", database) == (1, False)
    with inline_service(tmp_path, database=database) as http:
        assert ok(http.get("/studies/a1/trials/1", headers=given["ana"]))["by"] == "ana"
        refused(http.get("/studies", headers=given["gone"]), 401)

    other = f"sqlite:///{tmp_path}/other.db"
    with inline_service(tmp_path, database=other) as http:
        Campaign(http, [real("x")], name="a2")
    assert "keys were not" in CliRunner().invoke(commands, ["copy", source, other]).stdout
    assert "no named keys" in keys(other, "list")
