"""The database under a running service holds other data than the service wrote."""

import json
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, insert, select, update

from app.storage.database import Database
from app.storage.tables import metadata, trials
from app.storage.transfer import back_up
from app.studies import importing
from tests.support.inline import inline_service
from tests.support.lab import Campaign, ok, real
from tests.support.sheets import send, values


def test_metadata_that_is_stored_above_the_limits_stays_readable(tmp_path, database):
    deep = json.loads('{"k":' * 199 + "1" + "}" * 199) | {"a": "m" * 70_000, "long": "m" * 61_000}
    with inline_service(tmp_path, database=database) as http:
        study = Campaign(http, [real("x")])
        study.tell([{"x": 0}], lambda _: 1)
    with closing(Database(database)) as opened, opened.engines.writing.begin() as connection:
        connection.execute(update(trials).values(metadata=deep))
    with inline_service(tmp_path, database=database) as study.http:
        ok(study.correct(1, outcomes={"y": 2}, metadata={"long": "m" * 60_000}))
        (trial,) = study.best()
        assert study.trials() == [trial]
        assert trial["history"][0]["metadata"] == deep
        assert study.http.get(f"{study.path}/trials.csv").status_code == 200
    assert back_up(database, tmp_path / "backup.db") == 1


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    """Two services, and a function that saves their database and returns one that restores it."""
    folder, url = tmp_path_factory.mktemp("restored"), postgres.create_database()

    def save():
        with opened.engines.writing.begin() as connection:
            dump = {
                t: connection.execute(select(t)).mappings().all() for t in metadata.sorted_tables
            }
            last_id = connection.exec_driver_sql("SELECT nextval('studies_id_seq')").scalar()

        def restore():
            with opened.engines.writing.begin() as connection:
                for table, rows in dump.items():
                    connection.execute(delete(table))
                    for row in rows:
                        connection.execute(insert(table), dict(row))
                connection.exec_driver_sql(f"SELECT setval('studies_id_seq', {last_id})")

        return restore

    with (
        inline_service(folder, database=url) as first,
        inline_service(folder, database=url) as second,
        closing(Database(url)) as opened,
    ):
        yield first, second, save


def test_a_study_is_not_taken_for_a_lost_one_that_had_its_id(site):
    http, _, save = site
    restore = save()
    Campaign(http, [real("T", 800, 900)]).suggest()
    restore()
    assert Campaign(http, [real("T", 20, 40)]).points() == [{"T": 30}]


def test_a_change_is_not_taken_for_a_lost_one(site):
    http, _, save = site
    study = Campaign(http, [real("T")])
    restore = save()
    for low in (800, 20):
        restore()
        ok(http.patch(study.path, json={"parameters": [real("T", low, low + 20)]}))
        assert study.points() == [{"T": low + 10}]


def test_an_import_is_not_written_under_a_lost_change(site, monkeypatch):
    first, second, save = site
    study = Campaign(first, [real("T")])
    restore, draft = save(), importing._draft

    def rename(http, name):
        ok(http.patch(study.path, json={"parameters": [real(name, renamed_from="T")]}))

    def overtaken(*given):
        monkeypatch.undo()
        restore()
        rename(second, "kept")
        return draft(*given)

    rename(first, "lost")
    monkeypatch.setattr(importing, "_draft", overtaken)
    ok(send(study, "T,y\n0.5,1\n"))
    assert values(study) == [{"kept": 0.5, "y": 1}]


def test_results_that_were_lost_leave_the_cache_whoever_writes_next(site):
    first, second, save = site
    writes = st.lists(st.integers(0, 3), max_size=4)

    @settings(max_examples=15)
    @given(writes, writes, writes)
    def check(kept, lost, later):
        study, values = Campaign(first, [real("x")]), iter(range(99))

        def write(steps):
            """0 is a new result, and any other number corrects that trial if it exists."""
            for step in steps:
                if not (step and study.correct(step, outcomes={"y": next(values)}).is_success):
                    study.tell([{"x": 0}], lambda _: next(values))

        write(kept)
        restore = save()
        write(lost)
        study.get("progress")
        restore()
        study.http = second
        write(later)
        study.http = first
        assert study.get("progress")["goals"]["y"] == [t["outcomes"]["y"] for t in study.trials()]

    check()
