"""What a workbook holds beside its values: formulas, formats, and hidden or merged cells."""

import pytest

from tests.support.lab import choice, ok, real, refused
from tests.support.sheets import counts, repacked, send, values, workbook

ROWS = [["x", "y"], [0.1, 60], [0.2, 80], [0.3, 95]]


def results(study):
    return [point.get("y") for point in values(study)]


def with_formula(saved, calculated, column="y", kind=""):
    """A workbook whose last column has a formula, saved with this result."""
    cell = f"{kind}><f>6*10</f><v>{saved}</v>".encode()

    def change(part):
        part = part.replace(b' t="n"><v>777</v>', cell)
        return part.replace(b'fullCalcOnLoad="1"', b"") if calculated else part

    rows = [["x", "y"], [0.1, 777]] if column == "y" else [["x", "y", column], [0.1, 1, 777]]
    return repacked(workbook(rows), change)


@pytest.mark.parametrize(("saved", "calculated"), [(0, False), ("", False), ("", True)])
def test_a_formula_that_was_never_calculated_is_refused_where_it_counts(new, saved, calculated):
    study = new([real("x")])
    refused(send(study, with_formula(saved, calculated)), 422, at="/rows/2/y", saying="save it")
    assert counts(study, with_formula(saved, calculated, "cost")) == (1, 0, 0)
    assert study.trials()[0]["metadata"] == {}


def test_a_formulas_saved_result_is_read(new):
    study = new([real("x")])
    assert ok(send(study, with_formula(0, True)))["warnings"] == []
    assert "out of date" in ok(send(study, with_formula(60, False)))["warnings"][0]
    assert results(study) == [0, 60]
    blank = ok(send(study, with_formula("", True, kind=' t="str"'), dry_run=True))
    assert blank["preview"][0]["outcomes"] == {}


@pytest.mark.parametrize(
    ("shown", "read"),
    [("0.0_%", 45), ('0" %"', 45), (r"0\%", 45), ("0*%", 45), ("[$%-409]0", 45), ("0%_)", 4500)],
)
def test_only_a_real_percent_format_scales_a_number(new, shown, read):
    def formatted(sheet):
        sheet["B2"].number_format = shown

    study = new([real("x")], [{"name": "y", "goal": "maximize", "unit": "%"}])
    counts(study, workbook([["x", "y"], [0.1, 45]], formatted))
    assert results(study) == [read]


def test_hidden_rows_wait_for_a_decision(new):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[9].hidden = True
        sheet.column_dimensions["A"].hidden = True

    study, file = new([real("x")]), workbook(ROWS, hide)
    refused(send(study, file), 422, at="/query/hidden", saying="[3] are hidden")
    warnings = ok(send(study, file, hidden="skip"))["warnings"]
    assert warnings == ['the column "x" is hidden, and was read', "hidden rows were left out: [3]"]
    assert results(study) == [60, 95]
    assert counts(study, file, hidden="read") == (1, 0, 2)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(new, state):
    def hide(sheet):
        sheet.parent["Old"].sheet_state = state

    study, old = new([real("x")]), [["x", "y"], [0.9, 1]]
    refused(send(study, workbook([["x"]], hide, Old=old)), 422, saying='"Old", is hidden')
    assert "Old (hidden)" in ok(send(study, workbook(ROWS, hide, Old=old)))["warnings"][0]
    counts(study, workbook(ROWS, hide, Old=old), sheet="Old")
    assert results(study) == [60, 80, 95, 1]


def test_strict_open_xml_is_named(new):
    usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    strict = repacked(
        workbook(ROWS), lambda p: p.replace(usual, b"purl.oclc.org/ooxml/spreadsheetml/main")
    )
    refused(send(new([real("x")]), strict), 422, saying="Strict Open XML")


def test_a_merged_cell_gives_its_setting_to_each_row_but_not_its_result(new):
    def merged(*ranges):
        rows = [["ligand", "Run"], [None, "x", "y", "day"], ["A", 0.1, 1, "Mon"], ["B", 0.2, 2]]
        return workbook([*rows, ["B", 0.3, 3]], lambda sheet: list(map(sheet.merge_cells, ranges)))

    study = new([choice("ligand", "AB"), real("x")])
    refused(send(study, merged("C3:C4")), 422, at="/rows/4/y", saying="merged cell")
    counts(study, merged("A1:A2", "B1:D1", "A3:A4", "D3:D5"))
    assert [tuple(point.values()) for point in values(study)] == [
        ("A", 0.1, 1),
        ("A", 0.2, 2),
        ("B", 0.3, 3),
    ]
    assert [trial["metadata"] for trial in study.trials()] == [{"day": "Mon"}] * 3
