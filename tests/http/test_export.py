import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import choice, ok, ordinal, real, reals, refused, switch, whole
from tests.support.sheets import as_csv, cells, counts, edited, export, send, values, workbook


def assert_round_trip(study, fresh):
    trials, file = study.trials(), export(study)
    assert counts(study, file) == (0, 0, len(trials))
    assert counts(fresh, file) == (len(trials), 0, 0)
    assert counts(fresh, file) == (0, 0, len(trials))
    # As text, in which 1, 1.0 and true differ.
    for copy in (study.trials(), fresh.trials()):
        assert json.dumps(copy, sort_keys=True) == json.dumps(trials, sort_keys=True)


def assert_no_formula(file):
    for cell in (cell for row in cells(file) for cell in row):
        for part in re.split("[;\t\r\n]", cell):
            assert not part.lstrip().startswith(tuple("=+-@")) or re.fullmatch(r"-[\d.e+-]+", cell)


def test_stepped_values_are_exported_as_the_decimals_they_are(new):
    study = new([real("x", step=0.1)])
    study.suggest(11)
    header, *rows = cells(export(study))
    assert sorted(row[header.index("x")] for row in rows) == [str(n / 10) for n in range(11)]


def test_every_kind_of_trial_comes_back_whole(new):
    parameters = [real("x"), switch("on"), choice("n", [1, 2.5]), real("rh", context=True)]
    outcomes = [{"name": "y", "goal": "minimize"}, {"name": "z"}, {"name": "c", "formula": "2 * y"}]
    study = new(parameters, outcomes)
    study.suggest(6, context={"rh": 0.5}, worker="rig")
    study.observe(
        [
            {"trial": 1, "outcomes": {"y": 1 / 3}, "noise": {"y": 0.1}, "metadata": {"é": [1]}},
            {"trial": 2, "parameters": {"x": 7}, "outcomes": {"y": -999, "z": 1e-300}},
            {"trial": 3, "status": "failed"},
            {"trial": 4, "status": "abandoned"},
            {"trial": 5, "outcomes": {"y": 2}, "gradients": {"y": {"x": -0.5}}},
        ]
    )
    ok(study.correct(2, outcomes={"y": 3}))
    ok(study.correct(5, status="abandoned"))
    ok(study.post("trials", [{"parameters": {"x": 0, "on": False, "n": 1}}] * 2), 201)
    study.observe({"trial": 8, "status": "abandoned"})
    assert_round_trip(study, new(parameters, outcomes))

    header, first, *_ = rows = cells(export(study))
    assert first[header.index("c")] == repr(2 / 3)
    assert counts(study, workbook(rows)) == counts(study, as_csv(rows, ";")) == (0, 0, 8)


def test_predictions_come_back_too(new):
    study = new([real("x")])
    study.tell([{"x": n / 10} for n in range(10)], lambda point: point["x"] ** 2)
    (trial,) = study.suggest()
    assert trial["predicted"]["y"]["interval"]
    assert trial["reason"]
    assert_round_trip(study, new([real("x")]))


def test_an_old_export_adds_nothing_and_takes_late_results(new):
    study = new(reals("ab"))
    study.suggest(4)
    study.observe([{"trial": n, "status": "abandoned"} for n in (2, 3)])
    study.observe({"trial": 4, "outcomes": {"y": -999}})
    old = export(study)
    study.observe([{"trial": n, "parameters": {"a": 1}, "outcomes": {"y": n}} for n in (1, 2)])
    ok(study.correct(4, outcomes={"y": 4}))
    assert counts(study, edited(old, {3: {"y": "3"}})) == (0, 1, 3)
    assert [(t["status"], t["outcomes"]["y"]) for t in study.trials()] == [
        ("completed", n) for n in (1, 2, 3, 4)
    ]


def test_removed_columns_are_exported(new, http):
    study = new(reals("ab"), [{"name": "y", "goal": "minimize"}, {"name": "y (old)"}])
    study.tell([{"a": 0.1, "b": 0.2}], lambda _: {"y": 1, "y (old)": 2})
    fresh = new([real("a")])
    ok(http.patch(study.path, json={k: fresh.definition[k] for k in ("parameters", "outcomes")}))
    file = export(study)
    assert dict(zip(*cells(file), strict=True)).items() >= {("b", "0.2"), ("y (old)", "2.0")}
    assert counts(study, file) == (0, 0, 1)
    assert ok(send(fresh, file))["ignored_columns"] == ["b", "y (old)", "y (old) noise"]
    assert values(fresh) == [{"a": 0.1, "y": 1}]


@pytest.mark.parametrize(("kind", "levels"), [(choice, "pq"), (ordinal, "pq"), (choice, [5, 1])])
def test_a_retired_value_comes_along_once_the_new_study_has_retired_it(new, http, kind, levels):
    before, after = ({"parameters": [kind("c", held), real("x")]} for held in (levels, levels[1:]))
    study, fresh = new(**before), new(**after)
    study.suggest(2, context={"c": levels[0]})
    study.observe({"trial": 1, "parameters": {"c": levels[1]}, "outcomes": {"y": 1}})
    only_suggested = export(study).splitlines()[:2]
    study.observe({"trial": 2, "outcomes": {"y": 0}})
    ok(http.patch(study.path, json=after))
    advice = ["not a value of", "retired", "PATCH"]
    refused(send(fresh, export(study)), 422, at="/rows/3/c", saying=advice)
    refused(send(fresh, b"\n".join(only_suggested)), 422, at="/rows/2/suggested", saying=advice)
    for change in (before, after):
        ok(http.patch(fresh.path, json=change))
    assert "row 3 is kept" in ok(send(fresh, export(study), dry_run=True))["warnings"][0]
    assert_round_trip(study, fresh)
    assert {point["c"] for point in fresh.points(4)} == {levels[1]}


def test_a_spoiled_export_is_refused_by_cell(new):
    study, fresh = new([real("x")]), new([real("x")])
    study.run(lambda point: 1, 1)
    past = {"changed_at": "2026-01-01T00:00:00Z", "status": "pending", "parameters": {"x": []}}
    past |= {name: {} for name in ("outcomes", "noise", "gradients", "metadata")}
    for column, text in [
        ("source", "elsewhere"),
        ("created_at", "0001-01-01T00:00+05:00"),
        ("suggested", '{"x": "hot"}'),
        ("gradients", '{"y": {"x": 1e999}}'),
        ("metadata", '{"a": NaN}'),
        ("metadata", "a" * 70_000),
        ("worker", "a\0"),
        ("history", json.dumps([past])),
        ("history", json.dumps([past | {"parameters": {}, "metadata": {"a": "a" * 70_000}}])),
    ]:
        refused(
            send(fresh, edited(export(study), {1: {column: text}})), 422, at=f"/rows/2/{column}"
        )
    refused(fresh.http.get("/studies/absent/trials.csv"), 404, "study-not-found")


AWKWARD = ["id", "ID", "status", "trial id", "y noise", "y (g)", "=1+1", "'=1+1", "@a", "-", " y"]
TEXT = st.text("=+-@'\",;\t\r\n #aA1.é_", max_size=5) | st.sampled_from(["NA", "#N/A", "1.0", "01"])
LABELS = st.sampled_from(AWKWARD) | TEXT.filter(lambda text: text.strip() and text.isprintable())
NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([1.234, 0.1 + 0.2])


@st.composite
def campaigns(draw):
    names = draw(st.lists(LABELS.filter("y".__ne__), min_size=6, max_size=6, unique=True))
    texts = draw(st.lists(TEXT, min_size=2, max_size=4, unique=True))
    kinds = [
        (real(names[0]), NUMBERS | st.integers(-5, 5)),
        (whole(names[1], 0, 9), st.integers(-(10**15), 10**15)),
        (choice(names[2], texts), st.sampled_from(texts)),
        (ordinal(names[3], [1, 2.0, 2.125]), st.sampled_from([1, 2.0, 2.125, 1.5])),
        (switch(names[4]), st.booleans()),
    ]
    kinds = kinds[draw(st.integers(0, 4)) :]
    result = st.fixed_dictionaries(
        {
            "parameters": st.fixed_dictionaries({p["name"]: settings for p, settings in kinds}),
            "outcomes": st.fixed_dictionaries(
                {"y": NUMBERS | st.none()}, optional={names[5]: NUMBERS}
            ),
        },
        optional={
            "noise": st.fixed_dictionaries({"y": NUMBERS.map(abs)}),
            "status": st.sampled_from(["failed", "abandoned"]),
            "worker": LABELS,
            "metadata": st.dictionaries(TEXT, TEXT | NUMBERS, max_size=2),
        },
    )
    outcomes = [{"name": "y", "goal": "minimize"}, {"name": names[5]}]
    results = draw(st.lists(result, min_size=1, max_size=6))
    return [parameter for parameter, _ in kinds], outcomes, results + results[:1]


@settings(max_examples=25)
@given(campaigns())
def test_any_study_comes_back_whole_and_holds_no_formula(new, campaign):
    parameters, outcomes, results = campaign
    study = new(parameters, outcomes)
    study.observe(results)
    assert_no_formula(export(study))
    assert_round_trip(study, new(parameters, outcomes))
