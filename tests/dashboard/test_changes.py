"""Changing, finding and deleting studies, and the key that allows it."""

import re

import pytest
from playwright.sync_api import expect
from pydantic import TypeAdapter

from app.domain.algorithm import Algorithm
from tests.dashboard.browser import Tab
from tests.dashboard.designer import Designer
from tests.support.lab import MAXIMISE, choice, ok, real, refused
from tests.support.server import Server


@pytest.mark.firefox
def test_a_change_shows_its_effects_first_and_touches_nothing_else(new, http, tab):
    odd = choice("lot", ["007", " a, b "], unit="no.", prior={"weights": {"007": 1 / 3}})
    study = new(
        [real("x", 0, 10), odd],
        [*MAXIMISE, {"name": "heat"}],
        constraints=["x  <=  9.5 or lot == '007'"],
        safe={"constraints": ["heat<=80"], "confidence": 0.9},
        algorithm={"trust_region": True, "acquisition": {"type": "pi"}},
    )
    points = [{"x": x, "lot": "007"} for x in (9, 5)]
    study.tell(points, lambda point: {"y": point["x"], "heat": 1})
    ok(study.post("trials", {"parameters": {"x": 8, "lot": "007"}}), 201)
    study.suggest()
    before = study.get()
    tab.open(study).page.get_by_role("link", name="Change").click()
    form = Designer(tab, f"change={study.name}")
    form.enter("Setting 1", {"Name": "time", "Highest": "6"})
    form.enter("Setting 2", {"Values": "007, 9\na, b\n8"})
    form.add("Add a setting", "Setting 3", {"Name": "dry", "Kind": "Yes or no"})
    form.expect_fault(
        form.field("Setting 3", "Its value in the trials so far"), re.compile("so far")
    )
    form.enter("Setting 3", {"Its value in the trials so far": "no"})
    tab.click("Remove limit 2")
    tab.click("Review and save")
    for words in [
        "x · Highest: 10 → 6",
        "lot · Values: adds 9 · 8",
        "Removes the safety limit heat<=80",
        "1 pending trial should then not be run",
        "time is out of range: trial 3",
        "The best changes from trial 1 to trial 2",
    ]:
        expect(tab.dialog).to_contain_text(words)
    tab.page.keyboard.press("Escape")
    assert study.get() == before

    ok(http.patch(study.path, json={"stop": {"max_trials": 9}, "constraints": []}))
    tab.click("Review and save")
    expect(tab.dialog).to_contain_text("Someone else has changed")
    tab.save("Save the change")
    after, (x, lot) = study.get(), before["parameters"]
    assert after["parameters"][:2] == [
        x | {"name": "time", "high": 6, "renamed_from": "x"},
        lot | {"values": ["007", "9", " a, b ", "8"]},
    ]
    assert (after["safe"], after["constraints"]) == (None, ["time  <=  9.5 or lot == '007'"])
    assert (after["algorithm"], after["stop"]["max_trials"]) == (before["algorithm"], 9)
    assert study.get("trials/1")["parameters"] == {"time": 9, "lot": "007", "dry": False}

    form = Designer(tab, f"change={study.name}")
    form.enter("Setting 1", {"Highest": "7"})
    tab.page.once("dialog", lambda asked: asked.accept())
    tab.click("Discard")
    expect(form.field("Setting 1", "Highest")).to_have_value("6")
    tab.forgive(422)


ROUND_TRIP = """async (name) => {
    const load = (module) => import(`${location.origin}/static/dashboard/js/${module}.js`);
    const [{ call }, { textsOf }, { STUDY }, drafts] = await Promise.all(
        ["api", "design/items", "design/whole", "design/draft"].map(load),
    );
    const study = await call("GET", `studies/${name}`);
    const draft = drafts.draftOf(drafts.definitionIn(study), true);
    const amendment = () => drafts.amendmentOf(draft, drafts.assemble(draft).definition);
    const untouched = amendment();
    for (const [list, form] of [["study", STUDY], ...Object.entries(drafts.FORMS)])
        for (const item of [draft[list]].flat())
            for (const { key } of form.fields) item.typed[key] = textsOf(form, item)(key);
    const retyped = amendment();
    const switched = [];
    for (const { key, kind } of STUDY.fields.filter(({ key }) => key.endsWith(".type"))) {
        const text = draft.study.typed[key];
        for ([draft.study.typed[key]] of kind.options) switched.push(amendment().algorithm ?? {});
        draft.study.typed[key] = text;
    }
    return { untouched, retyped, switched };
}"""


def test_every_field_reads_back_what_it_shows_and_no_option_outlives_its_method(new, tab):
    table = {"a;b": {"p K": 1e-7}, "7": {"p K": -2}}
    parameters = [
        real("x", 1e-9, 1e21, log=True, prior={"mean": 0.1 + 0.2, "std": 1}),
        choice("c", ["a;b", "7"], descriptors=table, smiles={"a;b": "C", "7": "c1ccccc1"}),
        choice("n", [1250, 0.5], unit="g"),
        {"name": "on", "type": "bool", "prior": {"weights": {"true": 2}}},
    ]
    outcomes = [*MAXIMISE, {"name": "ok", "type": "binary"}, {"name": "f`", "formula": "2*y"}]
    refit = {"bounds": {"noise": [0.1, 1]}, "every": 2}
    tab.open()
    for algorithm in [
        {"surrogate": {"refit": refit, "noise": 0.5}, "trust_region": {"moves": 1}},
        {"type": "evolution", "surrogate": {"refit": "never"}, "acquisition": {"type": "mace"}},
        {"surrogate": {"type": "neural"}, "feasibility": {"type": "optimistic"}},
    ]:
        given = parameters[1:3] if "feasibility" in algorithm else parameters
        more = {"constraints": ["`f```<=3.50"], "tags": ["a, b"], "expire_after": 1800}
        study = new(given, outcomes, algorithm=algorithm, **more)
        found = tab.page.evaluate(ROUND_TRIP, study.name)
        assert found["untouched"] == {}
        before = study.get()
        assert ok(study.http.patch(study.path, json=found["retyped"])) == before
        assert len({str(each) for each in found["switched"]}) > 10
        TypeAdapter(list[Algorithm]).validate_python(found["switched"])


def test_studies_are_retitled_tagged_found_and_deleted_by_keyboard(new, http, tab):
    study = new([real("x")], algorithm={"type": "sobol"})
    study.tell([{"x": 0.5}], lambda _: 1)
    heir = new([real("x")], learn_from=[study.name], title="Its heir", tags=["<b>7</b>"])
    before, keys = study.get(), tab.page.keyboard
    tab.open().page.get_by_label(f"Change {study.name}").press("Enter")
    tab.page.get_by_label("Title").press_sequentially("Éther")
    keys.press("Tab")
    keys.type("<b>7</b>, done")
    tab.page.get_by_role("button", name="Review and save").press("Enter")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Éther")
    assert study.get() == before | {"title": "Éther", "tags": ["<b>7</b>", "done"]}

    titles = tab.open().page.locator(".studies h2")
    tab.page.get_by_label("Tag <b>7</b>").press("Space")
    expect(titles).to_have_text(["Éther", "Its heir"])
    tab.page.get_by_label("Search").fill("DONE ether")
    expect(titles).to_have_text(["Éther"])
    tab.page.get_by_label("Delete Éther").press("Enter")
    expect(tab.dialog).to_contain_text("1 result")
    expect(tab.dialog).to_contain_text("carry on without it: Its heir")
    tab.page.get_by_role("button", name="Delete for good").press("Enter")
    assert study.get()
    tab.dialog.get_by_role("checkbox").press("Space")
    keys.press("Tab")
    keys.press("Enter")
    expect(tab.page.locator(".studies")).to_have_text("No study matches.")
    refused(http.get(study.path), 404)
    http.delete(heir.path).raise_for_status()  # the other browser looks for that title too


def test_a_key_is_asked_for_when_needed_and_a_mistyped_one_replaces_nothing(browser, tmp_path):
    with Server(tmp_path, api_key="sésame", read_only_key="look") as server:
        tab = Tab(browser, server.url).open()
        tab.dialog.get_by_label("Close").click()
        expect(tab.page.locator("#trouble")).to_contain_text("needs a key")
        with tab.page.expect_response(lambda response: response.status == 401):
            tab.page.evaluate("dispatchEvent(new Event('written'))")
        tab.click("Enter key")
        tab.save("Continue", {"API key": "look"})
        tab.click("Create the first one")
        form = Designer(tab)
        form.enter("Setting 1", {"Name": "x", "Lowest": "0", "Highest": "1"})
        form.enter("Result 1", {"Name": "y"})
        expect(form.status).to_contain_text("can only read")
        tab.click("Create the study")
        tab.enter(tab.dialog, {"API key": "sesame"})
        tab.click("Continue")
        expect(tab.dialog.get_by_role("alert")).to_contain_text("not accepted")
        tab.page.keyboard.press("Escape")
        tab.page.reload()
        tab.click("Create the study")
        expect(tab.dialog).to_contain_text("can only read")
        tab.save("Continue", {"API key": "sésame"})
        expect(tab.region("Trials")).to_contain_text("No trial yet")

        tab.page.reload()
        tab.click("Get a suggestion")
        expect(tab.region("Trials")).to_contain_text("1–1 of 1")
        served = server.http.get(
            "/studies/study/trials.csv", headers={"Authorization": "Bearer look"}
        )
        assert b"pending" in served.content
        assert tab.download("Export CSV") == ("study.csv", served.content)
        assert not any("same" in request.url for request in tab.requests)
        assert tab.page.evaluate("localStorage.length + document.cookie.length") == 0
        tab.click("Forget key")
        expect(tab.dialog).to_contain_text("needs a key")
        tab.forgive(401, 403, 422)
        tab.close()
