"""Every fault of a file is put in plain words, beside a control that mends it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.lab import choice, ok, real, whole
from tests.support.sheets import edited, values, workbook

FOR_PROGRAMS = re.compile(r"\w=|PATCH|JSON|null|[{\[]")


def choose(tab, content, name="runs.csv"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    tab.dialog.get_by_label("File", exact=True).set_input_files(file)


def mend(tab, *steps):
    """Only controls that are in sight can be filled in."""
    for words, remedy in steps:
        tab.click("Check the file")
        alert = tab.dialog.get_by_role("alert")
        expect(alert).to_contain_text(words)
        expect(alert).not_to_contain_text(FOR_PROGRAMS)
        tab.enter(tab.dialog, remedy)
    tab.click("Check the file")


@pytest.mark.firefox
def test_a_file_is_stored_only_as_it_was_checked_and_confirmed(new, tab):
    outcomes = [{"name": "y", "goal": "maximize"}, {"name": "z"}]
    study = new([real("x", 0, 2), choice("ligand", ["SPhos", "XPhos"])], outcomes)
    text = "Maß;ligand;y;z;<b>by</b>\n1,250;Xfos;3;9;Ann\n1;SPhos;#DIV/0!;8;Bo\n0;Xfos;5;7;Cy\n"
    tab.open(study).click("Upload results")
    choose(tab, text.encode("windows-1252"))
    mend(
        tab,
        ("letters that cannot be read", {"Saved on a computer set to": "Western European"}),
        ('Did you mean "XPhos"?', {'ligand: read "Xfos" as': "XPhos"}),
        ('no column for "x"', {"Maß": "x"}),
        ('Row 2, column "Maß"', {"Decimal mark": "comma: 1,5"}),
    )
    expect(tab.dialog).to_contain_text("Ignored columns: <b>by</b>")
    expect(tab.dialog.get_by_role("table")).to_contain_text("3y#DIV/0!")
    assert study.trials() == []

    tab.enter(tab.dialog, {"z": "(leave it out)"})
    expect(tab.dialog.get_by_role("button", name="Import")).to_have_count(0)
    tab.click("Check the file")
    tab.save("Import 3 rows")
    expect(tab.region("Trials")).to_contain_text("1–3 of 3")
    assert values(study) == [
        {"x": 1.25, "ligand": "XPhos", "y": 3},
        {"x": 1, "ligand": "SPhos"},
        {"x": 0, "ligand": "XPhos", "y": 5},
    ]
    tab.expect_refusals(422)


def test_a_workbook_is_settled_and_shown_before_it_is_stored(new, tab):
    def hide(sheet):
        sheet.row_dimensions[5].hidden = True

    study = new([whole("n", 1, 3)])
    rows = [["n", "y"], [1, 0.123456789], [2, None], [3, None], [1, 9], [1, "12 g"]]
    tab.open(study).click("Upload results")
    choose(tab, workbook(rows, hide, Monday=[["n", "y"], [2, 7]]), "runs.xlsx")
    mend(
        tab,
        ("all fit", {"Sheet": "Results"}),
        ("are hidden", {"Hidden rows": "leave them out"}),
        ('"12 g"', {'y: read "12 g" as': "12"}),
        ("nothing to suggest", {"Rows without a result": "leave them out"}),
    )
    tab.dialog.get_by_text("The values as they were read").click()
    expect(tab.dialog.get_by_role("row").nth(1)).to_have_text("2completed10.123456789")
    tab.save("Import 2 rows")
    assert values(study) == [{"n": 1, "y": 0.123456789}, {"n": 1, "y": 12}]
    tab.expect_refusals(422)


def test_the_upload_can_give_every_option_of_the_import(new, http, tab):
    route = ok(http.get("/openapi.json"))["paths"]["/studies/{name}/import"]["post"]
    tab.open(new([whole("n", 1, 3)])).click("Upload results")
    choose(tab, workbook([["n", "y"], [1, 2]]), "runs.xlsx")
    tab.click("Check the file")
    tab.dialog.get_by_role("button", name="Import 1 row").wait_for()
    tab.dialog.get_by_text("How to read it").click()
    tab.enter(tab.dialog, {"Batch that the wells are of": "1"})
    for menu in tab.dialog.locator("details select").all():
        menu.select_option(index=1)
    with tab.page.expect_response(lambda response: "/import?" in response.url) as answer:
        tab.click("Check the file")
    given = set(re.findall(r"[?&](\w+)=", answer.value.url))
    assert given == {p["name"] for p in route["parameters"] if p["in"] == "query"}
    expect(tab.dialog.get_by_role("alert").first).not_to_be_empty()
    tab.expect_refusals(422)


def test_a_batch_takes_back_its_own_sheet_and_a_list_of_its_wells(new, tab):
    study = new([real("x")])
    wells = [trial["well"] for trial in study.suggest(2, plate="2x3")]
    tab.page.goto(f"{tab.url}/#study={study.name}&batch=1")
    sheet = edited(tab.download("Download for the robot")[1], {1: {"y": "4"}})
    for file in (sheet, f"well,y\n{wells[1]},5\n"):
        tab.click("Upload results")
        choose(tab, file.encode())
        tab.click("Check the file")
        tab.save("Import 1 row")
    assert [trial["outcomes"] for trial in study.trials()] == [{"y": 4}, {"y": 5}]
    tab.expect_refusals(422)
