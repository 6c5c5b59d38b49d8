"""Files as labs save them give what a clean one gives, or a message that names the cause."""

import random
from datetime import date

import pytest

from tests.support.lab import choice, ok, ordinal, real, reals, refused, switch, whole
from tests.support.sheets import counts, repacked, send, values, workbook

PARAMETERS = [
    real("temperature", 0, 2000, unit="°C"),
    real("flow rate (mL/min)", 0, 5),
    choice("ligand", ["XPhos", "None"]),
    switch("stirred"),
]
OUTCOMES = [{"name": "yield", "goal": "maximize", "unit": "%"}]
NAMES = [variable["name"] for variable in PARAMETERS + OUTCOMES]
ROWS = [[60.5, 0.25, "XPhos", True, 41.5], [1200, 1.125, "None", False, -3]]
HEADER = ",".join(NAMES)
BODY = "60.5,0.25,XPhos,true,41.5\n1200,1.125,None,false,-3\n"


def show_percent(sheet):
    for cell in sheet["E"]:
        cell.number_format = "0.0%"


SAVED = {
    "clean": f"{HEADER}\n{BODY}",
    "semicolons and decimal commas": f"{HEADER}\n{BODY}".replace(",", ";").replace(".", ","),
    "tabs": f"{HEADER}\n{BODY}".replace(",", "\t"),
    "byte order mark and CRLF": f"\ufeff{HEADER}\n{BODY}".replace("\n", "\r\n"),
    "titles and empty rows": f"Screen 4; yield\n,,Results\n\n{HEADER}\n,,,,\n{BODY}\n \n",
    "separator line": "sep=;\n" + f"{HEADER}\n{BODY}".replace(",", ";"),
    "case and spacing": f" TEMPERATURE ,Flow_Rate,Ligand,stirred ,Yield\n{BODY.upper()}",
    "units": f"Temperature /degC,flow rate [ml/min],ligand,stirred,Yield %\n{BODY}",
    "a row of units": f"{HEADER}\n(°C),mL/min,,,%\n{BODY}",
    "units with dashes": f"{HEADER}\n[degC],ml/min,-,y/n,percent\n{BODY}",
    "roles and units": f"{HEADER}\ninput,input,input,input,output\n℃,,,,％\n{BODY}",
    "full width": f"temperature（°C）,flow rate（mL/min）,ligand,stirred,yield【％】\n{BODY}",
    "names in two rows": f"temperature,Feed,,,Results\n,{HEADER.partition(',')[2]}\n{BODY}",
    "joined files with units": f"{HEADER}\n°C,,,,%\n".join(["", *BODY.splitlines(True)]),
    "headings and a footnote": f"{HEADER}\n" + BODY.replace("\n", "\nBy Ada\n"),
    "joined files": f"{HEADER}\n" + BODY.replace("\n", f"\n{HEADER}\n", 1),
    "typed by hand": f'{HEADER}\n60.5 °C, .25, xphos ,yes,41.5%\n"1,200.0",1125e-3,none,0,−3\n',
    "grouped": f"{';'.join(NAMES)}\n60,5;0,25;XPhos;WAHR;41,5\n1.200,0;1,125;None;FALSCH;-3\n",
    "workbook": workbook([["Screen 4"], [], NAMES, *ROWS], Notes=[["made by", "Ada"]]),
    "workbook of text": workbook([NAMES, *([str(cell) for cell in row] for row in ROWS)]),
    "workbook in percent": workbook(
        [NAMES, [*ROWS[0][:4], 0.415], [*ROWS[1][:4], -0.03]], show_percent
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_to_save_gives_the_same_trials(new, form):
    study = new(PARAMETERS, OUTCOMES)
    assert counts(study, SAVED[form]) == (2, 0, 0)
    assert values(study) == [dict(zip(NAMES, row, strict=True)) for row in ROWS]
    assert counts(study, SAVED["clean"]) == (0, 0, 2)


def test_wrong_cells_are_all_named_and_nothing_is_imported(new):
    study = new([whole("n", 1, 8), choice("ligand", ["XPhos"]), ordinal("m", [0.1, 0.2])])
    file = "Run 4\nn,ligand,m,Y\n1,XPhos,0.1,5\n\n2.5,XPhos,0.1,trace\n3,XPos,0.1,1e999\n"
    problem = refused(send(study, file), 422, saying=['row 5, column "Y": "trace"', '"XPhos"?'])
    places = [error["pointer"] for error in problem["errors"]]
    assert places == ["/rows/5/n", "/rows/5/Y", "/rows/6/ligand", "/rows/6/Y"]
    assert len(refused(send(study, file + "x,x,x,x\n" * 500), 422)["errors"]) == 50
    assert study.trials() == []


def test_blank_and_error_cells_are_missing_and_reported(new):
    study = new([real("x")], [{"name": "y", "goal": "minimize"}, {"name": "z"}])
    answer = ok(send(study, "x,y,z,note\n0.1,1,#DIV/0!,a\n0.2,,NaN\n7,#WERT!,3\n,,,the end\n"))
    assert [tuple(cell.values()) for cell in answer["missing_values"]] == [
        (2, "z", "#DIV/0!"),
        (3, "y", ""),
        (3, "z", "NaN"),
        (4, "y", "#WERT!"),
    ]
    assert answer["ignored_columns"] == ["note"]
    assert "pending trials: [3]" in answer["warnings"][0]
    assert answer["warnings"][1].startswith('row 4 is kept, but "x" is 7')
    assert values(study) == [{"x": 0.1, "y": 1}, {"x": 0.2}, {"x": 7, "z": 3}]
    refused(send(study, "x,y\n#N/A,1\n"), 422, at="/rows/2/x", saying="a value is needed")


@pytest.mark.parametrize(
    ("file", "saying", "query", "y"),
    [
        ("x;y\n1;1,234\n", "decimal=comma", {"decimal": "comma"}, 1.234),
        ("x;y\n1;1.234\n", "decimal=comma", {"decimal": "comma"}, 1234),
        ("x;y\n0,5;1.234\n", "thousands", {"decimal": "comma"}, 1234),
        ('x,y\n0.5,"1,234"\n', "thousands", {"decimal": "point"}, 1234),
        ("x,y\n1,45%\n", "percent=number", {"percent": "number"}, 45),
        ("x,y\n1,0.7%\n", "percent=fraction", {"percent": "fraction"}, 0.007),
        ("x,y,Y (g)\n1,2,3\n", '"y" is "y" too', {"columns": {"Y (g)": "y"}}, 3),
        ("x,y,Y (g)\n1,2,3\n", '"y" is "y" too', {"columns": {"Y (g)": None}}, 2),
        ("x (MM),y\n1,2\n", 'in "MM", but "x" is in "mM"', {"columns": {"x (MM)": "x"}}, 2),
        ("x,y\nM,%\n1,2\n", 'in "M", but "x" is in "mM"', {"columns": {"x": "x"}}, 2),
        ("x (mM),y\n[g/L],-\n1,2\n", 'in "g/L"', {"columns": {"x (mM)": "x"}}, 2),
        ("x（M）,y\n1,2\n", 'in "M"', {"columns": {"x（M）": "x"}}, 2),
        ("x,y,①㎎\n1,2,髙\n".encode("cp932"), "cp932", {"encoding": "cp932"}, 2),
        ("x,y,①㎎\n1,2,髙\n".encode("cp932"), "cp932", {"encoding": "shift-jis"}, 2),
        ("x,yeild\n1,2\n", '["yeild"]', {"columns": {"yeild": "y"}}, 2),
        ("a,b\n1,2\n", "no header names any", {"columns": {"A": "x", "b": "y"}}, 2),
        ("x,y,status\n1,2,odd\n", "not a status", {"columns": {"status": None}}, 2),
        ("x,y,µ\n1,2,3\n".encode("cp1252"), "CSV UTF-8", {"encoding": "windows-1252"}, 2),
        (
            workbook([["x", "y"], [1, 2]], Old=[["x", "y"], [1, 3]]),
            '["Old", "Results"]',
            {"sheet": "Old"},
            3,
        ),
    ],
    ids=lambda value: "workbook" if isinstance(value, bytes) else None,
)
def test_a_doubtful_file_is_refused_until_the_caller_settles_it(new, file, saying, query, y):
    study = new([real("x", unit="mM")])
    refused(send(study, file), 422, saying=saying)
    ok(send(study, file, **query))
    assert [point["y"] for point in values(study)] == [y]


@pytest.mark.parametrize(
    ("file", "query", "saying"),
    [
        ("", {}, "empty"),
        ("x,y\n0,5,1\n", {}, "row 2: it has 3 cells"),
        ('x,y,note\n0.5,1,"open\n0.6,2,\n', {}, "row 2: a quoted cell"),
        ("x,yeild,status\n0.5,1,done\n", {}, 'no column for ["y"]'),
        ("x,y,status\n7,,queued\n", {}, 'row 2, column "x"'),
        ("x,y\n0.5,1.234 567\n", {}, "not a number"),
        ("y\n1\n", {}, 'no column for ["x"]'),
        ("x,y\n<0.1,0.5\n", {}, '"<0.1" is not a number'),
        ("x,y\n0.5,3 kg\n", {}, '"3 kg" is not a number'),
        ("x,y\n0.5,1\n", {"decimal": "comma"}, 'decimal mark ","'),
        ("x,y,y noise\n0.5,1,-1\n", {}, 'row 2, column "y noise"'),
        ("x,y\n0.5,1\n", {"columns": "[1]"}, "must be JSON"),
        ("x,y\n0.5,1\n", {"columns": {"w": "x"}}, '"w" is not a header'),
        ("x,y\n0.5,1\n", {"columns": {"x": "w"}}, '"w" is not a column'),
        ("x,y\n0.5,1\n", {"sheet": "A"}, "only a workbook"),
        (workbook([["x", "y"]]), {"sheet": "results"}, 'Did you mean "Results"'),
        (workbook([["x", "y"], [0.5, date(2026, 1, 2)]]), {}, "2026-01-02"),
        (workbook([["x", "y"], [0.5, True]]), {}, "not a number"),
        (workbook([["x", "y"]])[:900], {}, "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", {}, ".xls"),
    ],
    ids=lambda value: "workbook" if isinstance(value, bytes) else None,
)
def test_a_wrong_file_is_refused_with_its_cause(new, file, query, saying):
    study = new([real("x")])
    refused(send(study, file, **query), 422, saying=saying)
    assert study.trials() == []


def test_a_workbooks_percentages_are_its_stored_numbers_unless_the_unit_is_percent(new):
    study, file = new(PARAMETERS, [{"name": "yield", "goal": "maximize"}]), "workbook in percent"
    assert "45% as 0.45" in ok(send(study, SAVED[file]))["warnings"][0]
    ok(send(study, SAVED[file], percent="number"))
    assert [point["yield"] for point in values(study)] == [0.415, -0.03, 41.5, -3]


def test_whatever_is_passed_over_is_pointed_out(new):
    study = new([real("x")], [{"name": "y", "goal": "minimize"}, {"name": "z"}, {"name": "w"}])
    rows = [["x", "y"], [0.1, 1], ["x", "y", "z"], [0.2, "1.234", 2, "stray"]]
    warnings = ok(send(study, workbook(rows, Plan=[["x"], [0.3]])))["warnings"]
    expected = ['not ["Plan"]', "above row 3", '["w"]', "as a decimal mark", "no header"]
    assert all(words in warning for words, warning in zip(expected, warnings, strict=True))
    assert "nothing below the header" in ok(send(study, "x,y,z,w\n"))["warnings"][0]


def test_a_row_of_units_serves_a_study_that_states_none(new):
    study = new([real("T", 0, 99), choice("ligand", "AB")])
    answer = ok(send(study, "T,ligand,y\n°C,-,%\n60 °C,A,45%\n"))
    assert values(study) == [{"T": 60, "ligand": "A", "y": 45}]
    assert "row 2" in answer["warnings"][0]
    refused(send(new([choice("ligand", "AB")]), "ligand,y\nA,trace\nB,1\n"), 422, at="/rows/2/y")


def test_a_dry_run_shows_the_values_as_they_were_read(new):
    study = new(PARAMETERS, OUTCOMES)
    counts(study, f"{HEADER}\n{BODY.splitlines()[0]}")
    preview = ok(send(study, SAVED["typed by hand"], dry_run=True))["preview"]
    assert [(row["row"], row["action"]) for row in preview] == [(2, "skipped"), (3, "imported")]
    assert [[*row["parameters"].values(), *row["outcomes"].values()] for row in preview] == ROWS
    long = ok(send(new([real("x")]), "x,y\n" + "0.5,1\n" * 120, dry_run=True))["preview"]
    assert [row["row"] for row in long] == [*range(2, 52), *range(72, 122)]


def test_close_names_go_to_the_right_columns(new):
    study = new([*reals("Tt", 0, 400), choice("Ligand", "AB"), real("p", 0, 9, unit="bar")])
    file = "t,T /K,Ligand /g,ligand,p (psi),P_bar,Source,Vial,y\n1,300,0.2,B,29,2,Acme,B4,5\n"
    answer = ok(send(study, file, columns={"Vial": "metadata"}))
    assert answer["ignored_columns"] == ["Ligand /g", "p (psi)", "Source"]
    assert answer["columns"]["T /K"] == "T"
    assert values(study) == [{"T": 300, "t": 1, "Ligand": "B", "p": 2, "y": 5}]
    kept = {"Ligand /g": "0.2", "p (psi)": "29", "Source": "Acme", "Vial": "B4"}
    assert study.trials()[0]["metadata"] == kept
    refused(send(new(reals(["Ab", "aB"])), "ab,y\n1,2\n"), 422, saying='any of ["Ab", "aB"]')


def test_a_workbook_that_understates_its_size_is_read_whole(new):
    file = workbook([["x", "y"], [0.1, 1], [0.2, 2]])
    understated = repacked(file, lambda part: part.replace(b'ref="A1:B3"', b'ref="A1:B2"'))
    assert counts(new([real("x")]), understated) == (2, 0, 0)


def test_files_past_the_limits_are_refused(new):
    study, small = new([real("x")]), workbook([["x", "y"], [0.1, 1]])
    padding = b" " * 2**23 + b"<sheetData"
    for file, saying in [
        (repacked(small, lambda part: part.replace(b"<sheetData", padding)), "unpacks"),
        (repacked(small, lambda part: part.replace(b'r="2"', b'r="2000000000"')), "rows"),
        (workbook([["x", "y"]], lambda sheet: sheet.cell(9, 16384, 1)), "1,000 columns"),
        ("x,y\n" + "1,1\n" * 250_001, "250,000 rows"),
        ("x,y\n" + "," * 10_000_001, "cells"),
        ("x,y" + ",z" * 998 + "\n1,1" * 10_001, "cells"),
    ]:
        refused(send(study, file), 413, "too-large", saying=saying)


def test_damaged_files_never_cause_a_server_error(new):
    study, rng = new(PARAMETERS, OUTCOMES), random.Random(0)

    def damaged(data):
        place = rng.randrange(len(data))
        return data[:place] + bytes([rng.choice(b'\0\n",;.<9e-')]) + data[place + 1 :]

    files = [damaged(SAVED["typed by hand"].encode()) for _ in range(80)] + [
        repacked(SAVED["workbook"], lambda part: damaged(part) if rng.random() < 0.2 else part)
        for _ in range(40)
    ]
    assert {send(study, file, dry_run=True).status_code for file in files} == {200, 422}
