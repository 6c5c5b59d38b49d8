from playwright.sync_api import expect

from tests.support.lab import whole
from tests.support.sheets import values


def test_a_table_of_all_conditions_is_settled_and_shown_before_it_is_stored(new, tab):
    study = new([whole("n", 1, 3)])
    tab.open(study).click("Upload results")
    file = {"name": "all.csv", "mimeType": "text/csv", "buffer": b"n;y\n1;0,123456789\n2;\n3;\n"}
    tab.dialog.get_by_label("File", exact=True).set_input_files(file)
    tab.click("Check the file")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("nothing to suggest")
    tab.enter(tab.dialog, {"unmeasured": "skip"})
    tab.click("Check the file")
    tab.dialog.get_by_text("The values as they were read").click()
    expect(tab.dialog.get_by_role("cell")).to_have_text(["2", "completed", "1", "0.123456789"])
    tab.save("Import 1 row")
    assert values(study) == [{"n": 1, "y": 0.123456789}]
    tab.expect_refusals(422)
