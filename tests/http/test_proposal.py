"""A study guessed from a file, which must then take that file."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import Campaign, ok, refused
from tests.support.sheets import as_csv, counts, export, values, workbook


def propose(http, file, **query):
    return http.post("/proposal", content=file, params=query)


def adopted(http, file, **query):
    """The proposal, and the study that it defines with the file imported."""
    proposal = ok(propose(http, file, **query))
    study = Campaign(http, **proposal["definition"])
    used = {c["header"]: c["name"] for c in proposal["columns"] if c["role"] != "note"}
    assert counts(study, file, columns=used, **query) == (proposal["rows"], 0, 0)
    return proposal, study


def test_a_lab_notebooks_sheet_becomes_a_study(http):
    rows = [
        ["Screen of 3 March"],
        ["Run", "Ligand", "Ligand SMILES", "T", "Pd (mol%)", "n_cycles", "Stirred", "Scale"],
        ["", "", "", "°C", "", "", "", "mmol"],
        [1, "PPh3", "CP", 60, 0.01, 1, "yes", 1, 41.5, "<0.1", 0.5, "ok"],
        [2, "PCy3", "CCP", 80.04, 0.1, 2, "no", 1, "#DIV/0!", 2, 0.5, "spilled"],
        [3, "PPh3", "CP", 100, 10, 4, "yes", 1, 70, 1.5, 0.25],
        ["Average", "", "", 80.01, 3.37, "", "", 1, 55.75],
    ]
    rows[1] += ["Yield /%", "Dimer", "Mass (g)", "Comment"]
    file = workbook(rows, Prices=[["ligand", "price"], ["PPh3", 3]])
    proposal, study = adopted(http, file, sheet="Results")
    assert ok(propose(http, file)) == proposal
    assert proposal["sheets"][-2:] == ["Prices", "Results"]
    assert proposal["definition"] == {
        "parameters": [
            {
                "name": "Ligand",
                "type": "categorical",
                "values": ["PPh3", "PCy3"],
                "smiles": {"PPh3": "CP", "PCy3": "CCP"},
            },
            {"name": "T", "unit": "°C", "type": "float", "low": 60, "high": 100},
            {"name": "Pd", "unit": "mol%", "type": "float", "low": 0.01, "high": 10, "log": True},
            {"name": "n_cycles", "type": "int", "low": 1, "high": 4},
            {"name": "Stirred", "type": "bool"},
        ],
        "outcomes": [{"name": "Yield", "goal": "maximize", "unit": "%"}, {"name": "Dimer"}],
        "constraints": [],
    }
    first = study.trials()[0]
    assert (first["censored"], first["metadata"]["Mass (g)"]) == ({"Dimer": "below"}, "0.5")
    assert "sum up others" in proposal["warnings"][0]

    again, _ = adopted(http, export(study))
    assert [p["name"] for p in again["definition"]["parameters"]] == list(first["parameters"])


def test_a_mixture_is_seen_and_a_guessed_goal_is_pointed_out(http):
    file = "time;CsPbI;FA part;width\n5;0,33;0,66;4\n6;1;0;5\n7;0,5;0,5;6\n"
    proposal, _ = adopted(http, file)
    assert proposal["definition"]["constraints"] == ["CsPbI + `FA part` == 1"]
    assert 'more of "width" is better' in proposal["warnings"][0]
    assert ok(propose(http, file, values=True))["columns"][1]["values"] == [0.33, 1, 0.5]


def test_a_footnote_is_no_value_and_an_untried_setting_is_one(http):
    for file, expected in [
        ("ligand,yield\nA,1\nA,2\nB,3\nC,\n", ["A", "B", "C"]),
        ("ligand,T,yield\nA,1,1\nA,2,2\nB,1,3\nall by GC,,\n", ["A", "B"]),
    ]:
        assert ok(propose(http, file))["definition"]["parameters"][0]["values"] == expected


def test_what_a_file_leaves_open_is_asked_and_not_guessed(http):
    file = "Maß;yield\n1,250;3\n2,500;4\n".encode("windows-1252")
    refused(propose(http, file), 422, saying="encoding")
    refused(propose(http, file, encoding="windows-1252"), 422, saying="decimal=comma")
    _, study = adopted(http, file, encoding="windows-1252", decimal="comma")
    assert values(study) == [{"Maß": 1.25, "yield": 3}, {"Maß": 2.5, "yield": 4}]
    for useless in ("", "a,b\n", "a\n1\n", "a,a\n1,2\n"):
        refused(propose(http, useless), 422)


NUMBERS = st.floats(-1e6, 1e6).map(lambda x: round(x, 2))
WORDS = st.sampled_from(["THF", "2,6-lutidine", "1a", "none", "=A1", 'the "dry" one'])


@settings(max_examples=12)
@given(data=st.data(), size=st.integers(2, 6), separator=st.sampled_from(",;\t"))
def test_the_study_of_any_table_holds_it_and_has_room_for_every_row(http, data, size, separator):
    kinds = data.draw(st.lists(st.sampled_from([NUMBERS, WORDS]), min_size=1, max_size=4))
    columns = [data.draw(st.lists(k, min_size=size, max_size=size, unique=True)) for k in kinds]
    header = [*(f"x {index}" for index in range(len(kinds))), "yield"]
    rows = list(zip(*columns, range(size), strict=True))
    _, study = adopted(http, as_csv([header, *rows], separator))
    assert values(study) == [dict(zip(header, row, strict=True)) for row in rows]
    for parameter, column in zip(study.definition["parameters"], columns, strict=True):
        if "low" in parameter:
            assert parameter["low"] <= min(column) < max(column) <= parameter["high"]


ODD = ["", " ", "a", "yield", "id", "status", "1", "2", "1e308", "-1e308", "5e-324", "9" * 400]
ODD += ["1,5", "45%", "3 g", "<1", "yes", "n/a", "Average", "n_x", "a smiles", "failed", "\x01"]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(ODD), min_size=2, max_size=4), min_size=1, max_size=5))
def test_no_table_is_answered_with_a_server_error(http, rows):
    width = max(map(len, rows))
    file = as_csv([row + [""] * (width - len(row)) for row in rows])
    assert propose(http, file, values=True).status_code in (200, 422)
