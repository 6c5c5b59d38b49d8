"""The sheet that goes to the bench, and the ways in which it comes back."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import choice, ok, real, refused
from tests.support.sheets import as_csv, cells, counts, export, send, workbook

OUTCOMES = [
    {"name": "y", "goal": "maximize"},
    {"name": "purity"},
    {"name": "twice", "formula": "2 * y"},
]
HEADER = ["id", "batch", "well", "T", "base", "y", "purity", "status", "study_stamp"]


@pytest.fixture
def study(new):
    study = new([real("T", 20, 120), choice("base", ["=K2CO3", "Et₃N"])], OUTCOMES)
    study.suggest(6, plate="2x3")
    return study


def sheet(study, **query):
    response = study.http.get(f"{study.path}/trials.csv", params={"view": "bench", **query})
    header, *rows = cells(response.content)
    return [dict(zip(header, row, strict=True)) for row in rows]


def table(rows, without=()):
    header = [name for name in rows[0] if name not in without]
    return [header, *([row.get(name, "") for name in header] for row in rows)]


def results(study):
    return {t["id"]: t["outcomes"].get("y", t["status"]) for t in study.trials()}


@pytest.mark.parametrize("without", [(), ("study_stamp",), ("id",)])
def test_it_comes_back_in_parts_sorted_rounded_and_twice(study, without):
    rows, issued = sheet(study), study.trials()
    assert [list(row) for row in rows] == [HEADER] * 6
    assert counts(study, as_csv(table(rows, without))) == (0, 0, 6)

    rows[0]["y"], rows[1]["status"], rows[2]["y"] = "12.5", "failed", "<0.1"
    assert counts(study, as_csv(table(rows, without))) == (0, 3, 3)
    assert [row["id"] for row in sheet(study)] == ["4", "5", "6"]
    assert sheet(study, batch=1) == rows

    rows[0]["purity"], rows[3]["y"] = "99", "40"
    random.Random(0).shuffle(rows)
    for row in rows:  # as Excel saves it in German
        row |= {"T": f"{float(row['T']):.10g}".replace(".", ","), "y": row["y"].replace(".", ",")}
    saved = as_csv(table(rows, without), ";")
    assert [counts(study, saved), counts(study, saved)] == [(0, 2, 4), (0, 0, 6)]
    assert results(study) == {1: 12.5, 2: "failed", 3: 0.1, 4: 40, 5: "pending", 6: "pending"}
    for trial, before in zip(study.trials(), issued, strict=True):
        assert (trial["parameters"], trial["metadata"]) == (before["parameters"], {})


def test_what_people_add_to_it(study):
    rows = [row | {"y": n, "T": float(row["T"]), "note": ""} for n, row in enumerate(sheet(study))]
    rows[0] |= {"T": 33.0, "note": "block ran cold"}
    own = {"T": 50, "base": "Et₃N", "y": 2.5}
    book = workbook([["Plate 1"], *table([*rows, own, {"id": "Average", "y": 2.5}])])
    assert "kept as run: [3]" in ok(send(study, book, dry_run=True))["warnings"][-1]
    assert counts(study, book) == (1, 6, 0)
    first, *_, added = study.trials()
    assert (first["parameters"]["T"], first["metadata"]) == (33, {"note": "block ran cold"})
    assert (first["suggested"]["T"] != 33, added["source"], added["batch"]) == (True, "user", None)

    for row in rows:  # shown with one decimal, and so saved
        row["T"] = round(row["T"], 1)
    assert counts(study, as_csv(table(rows))) == (0, 0, 6)
    refused(send(study, as_csv(table([rows[0] | {"y": 9}]))), 422, saying="PATCH")


def test_it_is_not_filed_under_the_wrong_trials(study, new):
    rows = [row | {"y": row["id"]} for row in sheet(study)]
    half_sorted = [row | {"id": other["id"]} for row, other in zip(rows, rows[::-1], strict=True)]
    refused(send(study, as_csv(table(half_sorted))), 422, at="/rows/2/id", saying="B3, not A1")
    swapped = [rows[0] | {name: rows[1][name] for name in ("T", "base")}]
    refused(send(study, as_csv(table(swapped))), 422, saying="those of trial 2, not 1")
    assert set(results(study).values()) == {"pending"}

    other = new(study.definition["parameters"], OUTCOMES, seed=2)
    other.suggest(6, plate="2x3")
    answer = ok(send(other, as_csv(table(rows)), dry_run=True))
    assert (answer["imported"], answer["completed"]) == (6, 0)
    assert "another study's" in answer["warnings"][0]


def test_a_reader_names_trials_by_their_wells(study):
    study.suggest(2, plate="2x3")
    readings = "Well,y\n-,-\nA01,1.5\nb 2,2.5\n"
    refused(send(study, readings), 422, saying="batch=")
    refused(send(study, readings, batch=2), 422, saying="Batch 2 has no trial in B2")
    refused(send(study, "well,y\nA1,1\nA1,2\n", batch=1), 422, saying="A1 is in another row")
    refused(send(study, "id,y\n1,1\n", batch=1), 422, at="/query/batch")
    assert [counts(study, readings, batch=1) for _ in "12"] == [(0, 2, 0), (0, 0, 2)]
    columns = {"Plate": "batch", "Position": "well"}
    assert counts(study, "Plate,Position,y\n2,A1,3.5\n", columns=columns) == (0, 1, 0)
    refused(send(study, "batch,well,T,y\n2,A2,500,1\n"), 422, saying="other settings")
    assert {n: y for n, y in results(study).items() if y != "pending"} == {1: 1.5, 5: 2.5, 7: 3.5}

    assert counts(study, "Batch,Well,T,base,y\n1,A2,50,Et₃N,1\n") == (1, 0, 0)  # a lab's own
    assert study.trials()[-1]["metadata"] == {"Batch": "1", "Well": "A2"}


def test_inactive_settings_and_open_context_pass_through_files(new):
    parameters = [
        choice("metal", ["Pd", "Ni"]),
        real("zinc", active_if="metal == 'Ni'"),
        choice("salt", "pq", active_if="zinc > 0.5"),
        real("x"),
        {"name": "room", "type": "float", "context": True},
    ]
    study = new(parameters)
    issued = study.points(8, context={"room": -1e6})
    rows = [row | {"y": row["id"]} for row in sheet(study)]
    assert {row["zinc"] for row in rows if row["metal"] == "Pd"} == {""}
    answer = ok(send(study, as_csv(table(rows, ["study_stamp"]))))
    assert (answer["completed"], answer["missing_count"]) == (8, 0)

    own = "who,metal,zinc,x,room,y\nAda,Ni,0.2,0.1,5,1\nMax,Pd,,0.3,7e9,2\n"
    assert [counts(study, own) for _ in "12"] == [(2, 0, 0), (0, 0, 2)]
    last = {"metal": "Pd", "zinc": None, "salt": None, "x": 0.3, "room": 7e9}
    points = [trial["parameters"] for trial in study.trials()]
    assert (points[:8], points[-1]) == (issued, last)
    refused(send(study, "metal,zinc,x,room,y\nNi,,0,0,1\n"), 422, at="/rows/2/zinc")
    refused(send(study, "metal,zinc,x,room,y\nNi,0.9,0,0,1\n"), 422, saying='column for ["salt"]')

    ok(study.correct(10, outcomes={"y": 3}))
    copy = new(parameters)
    assert [counts(each, export(study)) for each in (study, copy)] == [(0, 0, 10), (10, 0, 0)]
    assert [counts(copy, export(study)), counts(copy, own)] == [(0, 0, 10), (0, 0, 2)]
    assert [trial["parameters"] for trial in copy.trials()] == points


NAMING = [["id"], ["id", "study_stamp"], ["batch", "well"], ["rxn"], ["rxn", "id", "well"]]


@settings(max_examples=6)
@given(st.randoms(use_true_random=True))
def test_every_result_reaches_its_trial_however_it_is_named(new, draw):
    parameters = [
        choice("metal", ["Pd", "Ni"]),
        real("zinc", 1e-4, 1, log=True, active_if="metal == 'Ni'"),
        real("x"),
        real("room", context=True),
    ]
    listed = [
        {"rxn": draw.choice([n, f"{n:04}", f"-{n}", f"=R{n}"]), "metal": draw.choice(["Pd", "Ni"])}
        | {"zinc": 10 ** draw.uniform(-4, 0), "x": draw.random()}
        for n in range(1, 13)
    ]
    study = new(parameters, OUTCOMES, candidates=listed, candidate_labels=["rxn"])
    issued = [t for _ in "12" for t in study.suggest(4, plate="2x2", context={"room": 0.5})]
    ok(study.http.patch(study.path, json={"candidates": listed[draw.randrange(12) :]}))
    rows, told = sheet(study), {trial["id"]: {} for trial in issued}
    for _ in range(4):
        for row in draw.sample(rows, 3):
            name = draw.choice(["y", "purity"])
            row[name] = told[int(row["id"])].setdefault(name, draw.choice([0, 0, draw.random()]))
        settings_given = draw.sample([p["name"] for p in parameters], draw.choice([0, 2, 4]))
        kept = {*draw.choice(NAMING), *settings_given, "y", "purity"}
        file = as_csv(table(draw.sample(rows, 8), rows[0].keys() - kept))
        assert counts(study, file)[0] == 0
        assert counts(study, file)[:2] == (0, 0)
        for trial, before in zip(study.trials(), issued, strict=True):
            trial["outcomes"].pop("twice", None)
            assert trial["outcomes"] == told[trial["id"]]
            assert (trial["parameters"], trial["metadata"]) == (
                before["parameters"],
                before["metadata"],
            )
