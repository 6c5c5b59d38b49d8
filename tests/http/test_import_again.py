"""Which rows are new, which fill in a trial, and which the study already has."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.studies.sheets.planning import Planner
from tests.support.inline import inline_service
from tests.support.lab import Campaign, ok, real, reals, refused, switch
from tests.support.sheets import as_csv, counts, edited, export, send, values, workbook

TWO = [{"name": "y", "goal": "minimize"}, {"name": "z"}]


def test_yesterdays_sheet_plus_five_rows_adds_five(new):
    study, rng = new(reals("ab", 0, 1000)), random.Random(0)
    rows = [[rng.random() * 10 ** rng.randint(-3, 3) for _ in "aby"] for _ in range(45)]
    assert counts(study, as_csv([list("aby"), *rows[:40]])) == (40, 0, 0)
    assert counts(study, workbook([list("aby"), *sorted(rows)])) == (5, 0, 40)

    def as_excel_writes(number):
        return f"{number:.5E}" if number < 1e-4 else f"{number:.{10 - len(str(int(number)))}f}"

    shortened = [[as_excel_writes(number) for number in row[::-1]] for row in rows]
    assert counts(study, as_csv([list("yba"), *shortened], ";")) == (0, 0, 45)


def test_equal_rows_are_replicates_and_close_ones_differ(new):
    study = new([real("x")])
    assert counts(study, "x,y\n" + "0.5,0\n" * 2) == (2, 0, 0)
    assert counts(study, "x,y\n" + "0.5,0\n" * 3) == (1, 0, 2)
    assert counts(study, "x,y\n0.5,1e-12\n0.5000001,0\n") == (2, 0, 0)
    assert [counts(study, f"x,y\n0,{2**53 + 1}") for _ in "12"] == [(1, 0, 0), (0, 0, 1)]
    assert counts(study, "x,y,status\n0.5,,failed\n") == (1, 0, 0)
    assert counts(study, "x,y,status\n0.5,,failed\n") == (0, 0, 1)


@pytest.mark.parametrize(
    ("header", "monday", "tuesday"),
    [
        ("Date", "2026-01-02", "2026-02-01"),
        ("Date", "01/02/2026", "02/01/2026"),
        ("time", "2026-01-05 14:30:01", "2026-01-05 14:30:02"),
        ("ID", 11, 21),
        ("plate", 20260105001, 20260105002),
        ("metadata", '{"lot": [1]}', '{"lot": [2]}'),
        ("worker", "Ada", "Bo"),
        ("y noise", 0.1, 0.2),
    ],
)
def test_a_row_that_differs_in_any_column_is_another_experiment(new, header, monday, tuesday):
    study = new([real("x")])
    files = [as_csv([["x", "y", header], [0, 0, cell]]) for cell in (monday, tuesday)]
    assert counts(study, files[0]) == (1, 0, 0)
    answer = ok(send(study, files[1]))
    assert (answer["imported"], "are new: [2]" in answer["warnings"][0]) == (1, True)
    assert [counts(study, file) for file in [*files, "x,y\n0,0"]] == [(0, 0, 1)] * 3


def test_the_last_of_very_many_columns_tells_rows_apart_too(new):
    study, headers = new([real("x")]), [f"descriptor {n}" * 9 for n in range(900)]
    files = [as_csv([["x", "y", *headers], [0, 0, *["a" * 99] * 899, last]]) for last in "ABA"]
    assert [counts(study, file) for file in files] == [(1, 0, 0), (1, 0, 0), (0, 0, 1)]


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%Y", "%d-%b-%y"])
def test_notes_that_are_only_saved_differently_are_the_same(new, spelling):
    study, days = new([real("x")]), [date(2026, 1, 2), date(2026, 3, 4)]
    counts(
        study,
        workbook([["x", "y", "Date", "mass", "by"], *([0, 0, d, 1 / 3, "Ada"] for d in days)]),
    )
    rows = [[0, 0, day.strftime(spelling), "0,333333333", "ADA "] for day in days]
    assert counts(study, as_csv([["x", "y", "date", "Mass", "By"], *rows], ";")) == (0, 0, 2)
    assert counts(study, "x,y,date,by\n0,0,46024,Ａda\n") == (0, 0, 1)


def test_a_column_that_was_rewritten_does_not_double_a_study(new):
    study = new([real("x")])
    first, second = (
        as_csv([["x", "y", "Rank"], *([n / 12, n, n + shift] for n in range(12))])
        for shift in (0, 1)
    )
    counts(study, first)
    refused(send(study, second), 422, at="/query/columns", saying='differ in ["Rank"]')
    assert counts(study, second, columns={"Rank": None}) == (0, 0, 12)
    assert counts(study, second, columns={"Rank": "metadata"}) == (12, 0, 0)


def test_a_result_fills_its_planned_row_even_under_new_notes(new):
    study, header = new([real("x")]), "x,y,day\n"
    counts(study, f"{header}0,,Mon\n0,,Tue\n")
    assert counts(study, f"{header}0,2,Tue\n") == counts(study, f"{header}0,0,Wed\n") == (0, 1, 0)
    assert [(t["outcomes"]["y"], t["metadata"]["day"]) for t in study.trials()] == [
        (0, "Wed"),
        (2, "Tue"),
    ]
    assert counts(study, f"{header}0,,Mon\n0,,Tue\n") == (0, 0, 2)
    assert counts(study, f"{header}0,0,Wed\n0,0,Mon\n") == (1, 0, 1)


RUNS = st.tuples(st.sampled_from([0, 1]), st.sampled_from([0, 5]), st.sampled_from(["Mon", "Tue"]))


@settings(max_examples=15)
@given(st.lists(st.lists(RUNS, min_size=1, max_size=6), min_size=2, max_size=3))
def test_a_study_holds_each_row_as_often_as_any_one_file_had_it(new, files):
    study, expected = new([real("x")]), Counter()
    for rows in files:
        counts(study, as_csv([["x", "y", "day"], *rows]))
        expected |= Counter(rows)
    held = [
        (t["parameters"]["x"], t["outcomes"]["y"], t["metadata"]["day"]) for t in study.trials()
    ]
    assert Counter(held) == expected


def test_outcomes_filled_in_later_go_to_their_trials(new):
    study = new([switch("on")], TWO)
    assert counts(study, "on,y,z\n1,,\n1,1,\n1,2,\n0,,\n", unmeasured="pending") == (4, 0, 0)
    assert counts(study, "on,y,z\n1,3,30\n1,2,20\n1,1,\n0,,\n1,4,\n") == (1, 2, 2)
    assert [trial["outcomes"] for trial in study.trials()] == [
        {"y": 3, "z": 30},
        {"y": 1},
        {"y": 2, "z": 20},
        {},
        {"y": 4},
    ]
    assert counts(study, "on,y,z\n1,,\n1,1,\n1,2,\n0,,\n") == (0, 0, 4)


def test_an_old_sheet_undoes_no_correction_or_change(new, http):
    study, file = new([real("x")], TWO), "x,y,z\n0.1,-999,\n0.2,2,\n0.3,3,\n"
    counts(study, file)
    ok(study.correct(1, outcomes={"y": 1}))
    ok(study.correct(2, parameters={"x": 0.25}))
    ok(study.correct(3, status="abandoned"))
    parameters = [real("u", renamed_from="x"), real("w", previous_value=0.5)]
    ok(http.patch(study.path, json={"parameters": parameters}))
    before = study.trials()
    assert counts(study, file) == (0, 0, 3)
    assert study.trials() == before

    later = file.replace("-999,", "-999,7") + "0.4,4,\n"
    assert 'without "w" take its previous value' in ok(send(study, later))["warnings"][0]
    assert values(study)[::3] == [
        {"u": 0.1, "w": 0.5, "y": 1, "z": 7},
        {"u": 0.4, "w": 0.5, "y": 4},
    ]
    assert counts(study, later) == (0, 0, 4)


def test_a_value_changed_in_the_sheet_is_pointed_out(new):
    study = new([real("x")])
    counts(study, "x,y\n0.1,1\n0.2,-999\n")
    (warning,) = ok(send(study, "x,y\n0.1,1\n0.2,2\n"))["warnings"]
    assert "row 3 is a new trial with the settings of trial 2" in warning


def test_a_row_with_a_pending_id_completes_it(new):
    study = new(reals("ab"))
    points = study.points(4)
    assert counts(study, "id,y,status\n1,5,\n2,,failed\n") == (0, 2, 0)
    rounded = as_csv([["Trial", "a", "b", "y"], [3, *(round(v, 3) for v in points[2].values()), 6]])
    assert counts(study, rounded) == (0, 1, 0)
    assert counts(study, rounded) == (0, 0, 1)
    assert counts(study, edited(export(study), {4: {"a": "7", "y": "8"}})) == (0, 1, 3)
    trials = study.trials()
    assert [t["outcomes"].get("y", t["status"]) for t in trials] == [5, "failed", 6, 8]
    assert (trials[3]["parameters"]["a"], trials[3]["suggested"]) == (7, points[3])
    refused(send(study, "id,y\n1,9\n"), 422, at="/rows/2/y", saying="PATCH")
    refused(send(study, "id,y\n99,9\n"), 422, saying="id 99")


def test_a_sheets_own_ids_land_on_no_trial(new):
    study = new(reals("ab"))
    pending = study.suggest(2)
    own = "ID,a,b,y\n1,0,0,1\n2,1,1,2\nB4,1,0,3\n"
    assert "trust_ids" in ok(send(study, own))["warnings"][0]
    assert counts(study, own + "3,0,1,4\n") == (1, 0, 3)
    refused(send(study, "id,first,second,y\n1,0,0,1\n"), 422, saying="no column for")
    refused(send(study, "id,a,second,y\n1,0,0,1\n"), 422, saying="no column for")
    mixed = as_csv([["id", *"aby"], [1, *pending[0]["parameters"].values(), 1], [2, 0, 0, 9]])
    refused(send(study, mixed), 422, at="/rows/3/id", saying="trust_ids")
    assert study.trials()[:2] == pending
    assert counts(study, mixed, trust_ids=True) == (0, 2, 0)


def test_another_studys_export_lands_on_no_trial(new):
    first, twin = new(reals("ab")), new(reals("ab"))
    points, pending = first.run(lambda point: point["a"], 1, count=2), twin.suggest(2)
    assert points == [trial["parameters"] for trial in pending]
    first.suggest()
    assert counts(twin, export(first)) == (3, 0, 0)
    first.observe({"trial": 3, "outcomes": {"y": 3}})
    assert counts(twin, export(first)) == (0, 1, 2)
    assert twin.trials()[:2] == pending


def test_dry_runs_and_errors_change_nothing_and_use_up_no_key(new):
    study, file = new([real("x")]), "x,y\n0.1,1\n"
    dry = ok(send(study, file, "k", dry_run=True))
    refused(send(study, "x,y\n0.1,one\n", "k"), 422, "invalid-request")
    assert study.trials() == []
    assert ok(send(study, file, "k")) == ok(send(study, file, "k")) == dry | {"dry_run": False}
    refused(send(study, file + "0.2,2\n", "k"), 422, "idempotency-key-reused")
    refused(send(study, file, "k", decimal="point"), 422, "idempotency-key-reused")
    assert len(study.trials()) == 1


def test_a_file_sent_several_times_at_once_is_imported_once(new):
    study, file = new([real("x")]), as_csv([["x", "y"], *([n / 500, n] for n in range(500))])
    with ThreadPoolExecutor(4) as pool:
        answers = sorted(pool.map(lambda _: counts(study, file), range(4)))
    assert answers == [(0, 0, 500)] * 3 + [(500, 0, 0)]


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (
            lambda study: study.tell([{"x": 0.9}], lambda _: 9),
            [{"x": 0.1, "y": 1}, {"x": 0.9, "y": 9}, {"x": 0.2, "y": 2}],
        ),
        (
            lambda study: study.tell([{"x": 0.2}], lambda _: 2),
            [{"x": 0.1, "y": 1}, {"x": 0.2, "y": 2}],
        ),
        (
            lambda study: study.observe({"trial": 1, "outcomes": {"z": 5}}),
            [{"x": 0.1, "y": 1, "z": 5}, {"x": 0.2, "y": 2}],
        ),
        (
            lambda study: study.http.patch(
                study.path, json={"parameters": [real("u", renamed_from="x")]}
            ),
            [{"u": 0.1, "y": 1}, {"u": 0.2, "y": 2}],
        ),
    ],
)
def test_a_write_while_the_file_is_read_is_kept(tmp_path, monkeypatch, write, expected):
    with inline_service(tmp_path) as http:
        study, plan = Campaign(http, [real("x")], TWO), Planner.plan
        study.observe({"parameters": {"x": 0.1}})

        writes = [write]

        def interrupted(planner):
            assert not threading.current_thread().name.startswith("write")
            if writes:
                writes.pop()(study)
            return plan(planner)

        monkeypatch.setattr(Planner, "plan", interrupted)
        ok(send(study, "id,x,y\n1,0.1,1\n,0.2,2\n", trust_ids=True))
        assert values(study) == expected
