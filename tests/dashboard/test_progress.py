"""GET /progress, and the files of the page. These need no browser."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import ok, real, refused

RESULT = st.fixed_dictionaries(
    {
        "parameters": st.fixed_dictionaries({"x": st.sampled_from([0.2, 0.8, 7])}),
        "outcomes": st.fixed_dictionaries(
            {"y": st.none() | st.integers(-3, 3), "limit": st.none() | st.integers(0, 2)}
        ),
        "status": st.sampled_from([None, None, None, "failed", "abandoned"]),
    }
)
LOSSES = {"minimize": lambda y: y, "maximize": lambda y: -y, "target": lambda y: abs(y - 1)}


@settings(max_examples=25)
@given(st.sampled_from(list(LOSSES)), st.lists(RESULT, min_size=1, max_size=12))
def test_the_best_so_far_is_what_best_answered_at_the_time(new, goal, results):
    aim = {"name": "y", "goal": goal, "target": 1 if goal == "target" else None}
    study = new([real("x")], [aim, {"name": "limit"}], constraints=["limit <= 1"])
    leaders = []
    for result in results:
        study.observe(result)
        leaders += [trial["id"] for trial in study.best() if trial["id"] not in leaders]
    progress, trials = study.get("progress"), study.trials()
    assert (progress["improvements"], progress["best"]) == (leaders, leaders[-1:])
    assert progress["ids"] == [trial["id"] for trial in trials]
    assert progress["statuses"] == [trial["status"] for trial in trials]
    counted = [t["outcomes"] if t["status"] == "completed" else {} for t in trials]
    assert progress["goals"] == {"y": [outcomes.get("y") for outcomes in counted]}
    assert progress["feasible"] == [
        outcomes.get("limit", 9) <= 1 and trial["parameters"]["x"] <= 1
        for trial, outcomes in zip(trials, counted, strict=True)
    ]


def test_several_goals_give_the_pareto_set_and_formulas_their_values(new):
    cost = {"name": "cost", "goal": "minimize", "formula": "1 / x"}
    study = new([real("x")], [{"name": "y", "goal": "minimize"}, cost])
    assert study.get("progress")["goals"] == {"y": [], "cost": []}
    study.tell([{"x": x} for x in (1, 0.5, 0.25, 0)], lambda p: abs(p["x"] - 0.5))
    progress = study.get("progress")
    assert progress["goals"]["cost"] == [1, 2, 4, None]
    assert (progress["best"], progress["improvements"]) == ([2, 1], [])


def test_versions_change_with_what_they_cover(new, http):
    study = new([real("x")])
    seen = [study.get("progress")]

    def changed():
        answer = http.get(f"{study.path}/progress", params={"since": seen[-1]["version"]})
        if answer.status_code == 204:
            return None
        seen.append(ok(answer))
        return "trials" if seen[-1]["results_version"] == seen[-2]["results_version"] else "results"

    assert changed() is None
    study.suggest()
    assert changed() == "trials"
    study.observe({"trial": 1, "outcomes": {"y": 1}})
    assert changed() == "results"
    study.recommend()
    assert changed() is None
    for correction in ({"outcomes": {"y": 2}}, {"parameters": {"x": 0}}, {"status": "failed"}):
        ok(study.correct(1, **correction))
        assert changed() == "results"
    ok(http.patch(study.path, json={"constraints": ["x <= 0.5"]}))
    assert changed() == "results"

    http.delete(study.path, params={"force": True})
    refused(http.get(f"{study.path}/progress"), 404, "study-not-found")
    ok(http.post("/studies", json=study.definition), 201)
    assert changed() == "results"


def test_the_page_allows_only_its_own_files_and_they_are_revalidated(http):
    page = http.get("/")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    for path in [*re.findall(r'"(static/[^"]+)"', page.text), "static/plotly.min.js"]:
        file = http.get(path)
        assert (file.status_code, file.headers["cache-control"]) == (200, "no-cache")
        assert http.get(path, headers={"If-None-Match": file.headers["etag"]}).status_code == 304
    refused(http.get("/static/dashboard/nothing.js"), 404, "not-found")
