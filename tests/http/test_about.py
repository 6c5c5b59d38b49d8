"""Titles, descriptions and tags."""

import uuid

from tests.support.lab import ok, real, refused

ANY_TEXT = "<b>Pd/C</b> \0 'µ' 100 % \n\U0001f9ea"


def about(study):
    view = study.get()
    return view["title"], view["description"], view["tags"]


def test_they_are_any_text_and_no_part_of_the_definition(new, http):
    tag = ANY_TEXT + uuid.uuid4().hex
    study, other = new([real("x")], title=ANY_TEXT, tags=[tag, "a"]), new([real("x")], tags=[tag])
    assert about(study) == (ANY_TEXT, None, [tag, "a"])

    def tagged(*tags):
        return {each["name"] for each in ok(http.get("/studies", params={"tag": tags}))["studies"]}

    assert tagged(tag) == {study.name, other.name}
    assert (tagged(tag, "a"), tagged(tag[:-1])) == ({study.name}, set())

    ok(http.patch(study.path, json={"description": "Why", "tags": None}))
    assert ok(http.post("/studies", json=study.definition | {"title": "Other"})) == study.get()
    assert (about(study), tagged(tag)) == ((ANY_TEXT, "Why", []), {other.name})
    refused(http.patch(study.path, json={"title": "Half", "constraints": ["z < 1"]}), 422)
    refused(http.patch(study.path, json={"tags": [""]}), 422, at="/tags/0")
    assert about(study)[0] == ANY_TEXT
    ok(http.patch(study.path, json={"title": None, "stop": {"max_trials": 5}}))
    assert (about(study), study.get()["stop"]["max_trials"]) == ((None, "Why", []), 5)


def test_changing_them_disturbs_nothing(new, http):
    study, twin = new([real("x")]), new([real("x")])
    for each in (study, twin):
        each.run(lambda p: (p["x"] - 0.3) ** 2, 1, count=6)
    first, before = ok(study.post("suggest", key="k")), study.get("progress")
    twin.suggest()
    ok(http.patch(study.path, json={"title": "New", "parameters": study.definition["parameters"]}))
    after = study.get("progress", since=before["version"])
    assert after["results_version"] == before["results_version"]
    assert ok(study.post("suggest", key="k")) == first
    assert study.points(2) == twin.points(2)
