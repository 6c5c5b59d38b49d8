"""Designing a study in the form, from nothing, from a spreadsheet or from another study."""

import re

import pytest
from playwright.sync_api import expect

from app.domain.definition import NewStudy
from tests.dashboard.designer import Designer
from tests.support.lab import MAXIMISE, choice, ok, real
from tests.support.sheets import workbook

JARGON = re.compile(r'JSON|PATCH|POST|pointer|\w_\w|\["|null|Input should')


def same_definition(study, **expected):
    """With the service's defaults filled in."""
    whole = NewStudy.model_validate({"name": study["name"], "seed": study["seed"], **expected})
    wanted = whole.model_dump(mode="json", exclude={"candidates"})
    assert {field: study[field] for field in wanted} == wanted


def test_the_form_can_say_all_that_a_definition_can(new, http, tab):
    source = new([real("T", 0, 200)], [{"name": "yield", "goal": "maximize"}], title="Last year")
    form = Designer(tab)
    form.enter(
        tab.region("About"), {"Title": "Kupplung Nº 7: Größe/β?", "Tags": "pd, 2,6-lutidine"}
    )
    rare = {"Best value that you expect": "80", "Give or take": "10"}
    rare |= {"Largest move between runs": "20", "Scatter in production": "0,5"}
    line = {"Name": "T", "Lowest": "30", "Highest": "110", "Step": "5", "Unit": "°C"}
    form.enter("Setting 1", line | {"More": rare})
    rare = {"Favourites": "Ni cat 3", "Structures": "Ni cat\tCP\nPd: CCP"}
    rare |= {"Properties": "metal; mass\nNi cat; 58,7\nPd; 106"}
    for number, values in enumerate(
        [
            {"Name": "catalyst", "Kind": "Choice", "Values": "Ni cat, Pd\n", "More": rare},
            {"Name": "zinc dust", "Lowest": "0.01", "Highest": "3"}
            | {"More": {"Logarithmic scale": True}},
            {"Name": "humidity", "Measured, not set": True},
            {"Name": "scale", "Kind": "Ordered levels", "Values": "0,1; 1"}
            | {"More": {"Value for the real experiment": "1"}},
            {"Name": "dry", "Kind": "Yes or no", "More": {"Favourites": "yes 2"}},
        ],
        start=2,
    ):
        form.add("Add a setting", f"Setting {number}", values)
    form.field("Setting 3", "Used only if").focus()
    form.enter("Setting 3", {"Condition to insert in Used only if": "catalyst is Ni cat"})
    form.row("Setting 3").get_by_role("button", name="Insert").click()
    form.enter("Result 1", {"Name": "yield", "More": {"Least possible": "0"}})
    form.add("Add a result", "Result 2", {"Name": "clear", "Kind": "Pass or fail"})
    formula = {"Name": "gain", "Kind": "Calculated", "Formula": "yield / T"}
    form.add("Add a result", "Result 3", formula | {"Goal": "Hit a target", "Target": "1"})
    form.add("Add a result", "Result 4", {"Name": "peak", "More": {"Tolerance": "2"}})
    form.add("Add a limit on a result", "Limit 1", {"Limit": "80", "Safety: never risk it": True})
    tab.click("Add a rule")
    expect(form.field("Limit 2", "Rule")).to_be_focused()
    form.enter("Limit 2", {"Rule": "150 >= T * ", "Name to insert in Rule": "zinc dust"})
    form.row("Limit 2").get_by_role("button", name="Insert").click()
    form.enter("Setting 3", {"Name": "Zn"})
    form.enter("Result 4", {"Name": "peak heat"})
    form.enter(tab.region("Limits"), {"Certainty of the safety limits (%)": "99,9"})
    budget = {"Experiments allowed": "40", "Give up on a run after (hours)": "1.1", "Budget": "99"}
    method = {"Search near the best so far": True, "Settings changed at once": "2"}
    form.enter(
        tab.region("More options"),
        {
            "Budget and stopping": budget | {"Cost of an experiment": "1 + scale"},
            "Earlier studies": {"Last year": True},
            "Search method": method | {"Never refit": True, "Kernel": "Gaussian (RBF)"},
        },
    )
    study = form.created(http)
    assert study["name"] == "kupplung-no-7-grosse"
    catalyst = {"smiles": {"Ni cat": "CP", "Pd": "CCP"}, "prior": {"weights": {"Ni cat": 3}}}
    catalyst["descriptors"] = {"Ni cat": {"mass": 58.7}, "Pd": {"mass": 106}}
    limits = {"prior": {"mean": 80, "std": 10}, "max_move": 20, "input_noise": 0.5}
    expected = {
        "tags": ["pd", "2,6-lutidine"],
        "parameters": [
            real("T", 30, 110, step=5, unit="°C", **limits),
            choice("catalyst", ["Ni cat", "Pd"], **catalyst),
            real("Zn", 0.01, 3, log=True, active_if="catalyst == 'Ni cat'"),
            {"name": "humidity", "type": "float", "context": True},
            {"name": "scale", "type": "ordinal", "values": [0.1, 1], "fidelity": {"target": 1}},
            {"name": "dry", "type": "bool", "prior": {"weights": {"true": 2}}},
        ],
        "outcomes": [
            {"name": "yield", "goal": "maximize", "low": 0},
            {"name": "clear", "type": "binary"},
            {"name": "gain", "formula": "yield / T", "goal": "target", "target": 1},
            {"name": "peak heat", "tolerance": 2},
        ],
        "constraints": ["150 >= T * Zn"],
        "safe": {"constraints": ["`peak heat` <= 80"], "confidence": 0.999},
        "cost": "1 + scale",
        "stop": {"max_trials": 40, "max_cost": 99},
        "expire_after": 3960,
        "algorithm": {
            "surrogate": {"kernel": "rbf", "refit": "never"},
            "trust_region": {"moves": 2},
        },
    }
    title = "Kupplung Nº 7: Größe/β?"
    same_definition(study, **expected, title=title, learn_from=[source.name])

    tab.page.get_by_role("link", name="Copy").click()
    copy = form.created(http)
    sources = [study["name"], source.name]
    same_definition(copy, **expected, title=f"{title} (copy)", learn_from=sources)
    for name in (copy["name"], *sources):  # the other browser uses these titles too
        http.delete(f"/studies/{name}").raise_for_status()
    tab.forgive(422)


def test_every_field_of_a_definition_has_a_place_in_the_form(http, tab):
    schemas = ok(http.get("/openapi.json"))["components"]["schemas"]

    def paths(schema, path):
        schema = schemas[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
        parts = [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
        parts += [schema["items"]] if "items" in schema else []
        inner = {found for part in parts for found in paths(part, path)}
        for name, part in schema.get("properties", {}).items():
            inner |= paths(part, f"{path}.{name}")
        return inner - {path} or {path}

    offered = tab.open().page.evaluate(
        """async () => {
            const folder = `${location.origin}/static/dashboard/js/design`;
            const { STUDY } = await import(`${folder}/whole.js`);
            const { FORMS } = await import(`${folder}/draft.js`);
            const keys = (form, prefix) => form.fields.map(({ key }) => `${prefix}.${key}`);
            const rows = Object.entries(FORMS).flatMap(([list, form]) => keys(form, `.${list}`));
            return [...keys(STUDY, ""), ...rows];
        }"""
    )
    body = next(name for name in schemas if name.startswith("NewStudy"))
    worked_out = {".constraints", ".safe.constraints", ".candidates", ".candidate_labels"}
    worked_out |= {".parameters.renamed_from", ".outcomes.renamed_from", ".outcomes.type"}
    assert paths(schemas[body], "") - set(offered) == worked_out


@pytest.mark.firefox
def test_mistakes_are_explained_at_their_field_and_nothing_typed_is_lost(http, tab):
    form = Designer(tab)
    form.enter("Setting 1", {"Name": "T", "Lowest": "110"})
    expect(form.status).to_have_text("Not complete yet")
    for values, label, words in [
        ({"Highest": "30"}, "Lowest", "110 must be below the highest value, 30"),
        ({"Highest": "1,250"}, "Highest", 'not "1,250"'),
        ({"Highest": "150", "Step": "-1"}, "Step", "must be greater than 0"),
        ({"Kind": "Choice", "Values": "a, b, a"}, "Values", "listed twice"),
        ({"Values": "a, b", "More": {"Structures": "a C"}}, "Structures", 'yet for "b"'),
        ({"Structures": "a C\nb C("}, "Structures", "cannot be read"),
    ]:
        form.enter("Setting 1", values)
        form.expect_fault(form.field("Setting 1", label), re.compile(words))
        expect(form.status).to_have_text("1 thing to mendShow")
        assert not JARGON.search(tab.page.locator("main").inner_text())
    form.enter("Setting 1", {"Kind": "Number", "Step": ""})
    form.enter("Result 1", {"Name": "T"})
    form.expect_fault(form.field("Result 1", "Name"), re.compile("used twice"))
    form.enter("Result 1", {"Name": "y"})
    form.add("Add a rule", "Limit 1", {"Rule": "T < 100"})
    form.add("Add a setting", "Setting 2", {"Name": "time"})

    tab.page.keyboard.press("Escape")
    tab.page.reload()
    tab.click("Create the study")
    expect(form.field("Setting 2", "Lowest")).to_be_focused()
    tab.click("Remove setting 1")
    tab.page.keyboard.press("Enter")  # on Undo
    tab.click("Remove setting 2")
    form.expect_fault(form.field("Limit 1", "Rule"), re.compile("No experiment within the ranges"))
    tab.page.get_by_role("link", name="Back to the studies").click()
    tab.click("New study")
    form.enter("Limit 1", {"Rule": "T < 120"})
    expect(form.status).to_have_text("No mistakes found")
    before = len(ok(http.get("/studies"))["studies"])
    tab.lose_answer("studies")
    tab.click("Create the study")
    expect(tab.page.locator(".footer")).to_contain_text("cannot be reached")
    study = form.created(http)
    same_definition(
        study, parameters=[real("T", 110, 150)], outcomes=MAXIMISE, constraints=["T < 120"]
    )
    assert len(ok(http.get("/studies"))["studies"]) == before + 1
    tab.page.goto(f"{tab.url}/#new")
    expect(form.field("Setting 1", "Name")).to_have_value("")
    tab.forgive(422)


def test_a_spreadsheet_proposes_a_study_and_is_imported_into_it(http, tab):
    rows = [["Entry", "Solvent", "Temp /°C", "Lot", "Yield /%", "Mass"]]
    rows += [
        [1, "THF", 40, 7, 12.5, 1],
        [2, "DMF", 60, 8, "trace", 2],
        [3, "thf", 60, 9, "n.d.", 3],
    ]
    form = Designer(tab)
    form.choose("A spreadsheet of results", "old_runs.xlsx", workbook(rows))
    expect(form.field("Setting 2", "Highest")).to_have_value("60")
    form.enter(tab.page, {'Yield /%: read "trace" as': "<1"})
    expect(tab.page.locator("main")).to_contain_text('has the values "THF", "thf"')
    form.enter("Setting 1", {"Values": "THF,DMF"})
    tab.page.reload()
    form.enter(tab.page, {"Column Lot": "A note", "Column Mass": "A result"})
    form.enter("Setting 2", {"Name": "T", "Kind": "Ordered levels"})
    study = form.created(http)
    levels = {"name": "T", "type": "ordinal", "values": [40, 60], "unit": "°C"}
    outcomes = [{"name": "Yield", "goal": "maximize", "unit": "%"}, {"name": "Mass"}]
    parameters = [choice("Solvent", ["THF", "DMF"]), levels]
    same_definition(study, title="old runs", parameters=parameters, outcomes=outcomes)
    first, second, third = ok(http.get(f"/studies/{study['name']}/trials"))["trials"]
    assert (first["parameters"]["T"], first["outcomes"]["Yield"]) == (40, 12.5)
    assert first["metadata"] == {"Entry": "1", "Lot": "7"}
    assert (second["outcomes"]["Yield"], second["censored"]) == (1, {"Yield": "below"})
    assert (third["parameters"]["Solvent"], third["outcomes"]) == ("THF", {"Mass": 3})


def test_a_list_of_experiments_is_read_and_rows_that_do_not_fit_go_to_the_upload(http, tab):
    text = "ID;Base;Maß;yield\nr1;KOH;1,5;3\nr2;TEA;1,5;\nr3;TEA;2,5;\nr4;DBU;2,5;7\n"
    form = Designer(tab)
    form.choose("A spreadsheet of results", "stock.csv", text.encode("windows-1252"))
    start = tab.region("Start from what you have")
    expect(start.get_by_role("alert")).to_contain_text("Line 1 has letters")
    form.enter(start, {"Saved on a computer set to": "Western European"})
    form.enter(start, {"Suggest only experiments that are rows of it": True})
    form.enter("Setting 1", {"Name": "base", "Values": "KOH, TEA"})
    options = tab.region("More options")
    expect(options).to_contain_text('Entry 4: "DBU" is not a value of "base"')
    form.choose("File with the list", "list.csv", "ID,BASE,Maß\nr1,KOH,1.5\nr2,TEA,2\n".encode())
    expect(options).to_contain_text("2 experiments from list.csv")
    study = form.created(http)
    expect(tab.dialog.get_by_role("alert")).to_contain_text('"DBU" is not a value')
    listed = ok(http.get(f"/studies/{study['name']}/candidates"))["candidates"]
    assert listed == [
        {"ID": "r1", "base": "KOH", "Maß": 1.5},
        {"ID": "r2", "base": "TEA", "Maß": 2},
    ]
    assert study["candidate_labels"] == ["ID"]
    tab.forgive(422)
