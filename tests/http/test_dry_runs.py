"""A dry run refuses what the real request would, says what it would do, and stores nothing."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.lab import MAXIMISE, choice, definition, ok, real, refused

DRY = {"dry_run": True}


def test_a_new_study_is_checked_and_not_created(http, new):
    body = definition([real("x")])
    assert http.post("/studies", json=body, params=DRY).status_code == 204
    refused(http.get(f"/studies/{body['name']}"), 404)
    existing = new([real("x")]).definition
    assert http.post("/studies", json=existing, params=DRY).status_code == 204
    for wrong in [
        body | {"parameters": [real("x", 2, 1)]},
        body | {"constraints": ["x >= 2"]},
        body | {"learn_from": ["nosuch"]},
        body | {"candidates": [{"x": 3}]},
        existing | {"parameters": [real("z")]},
    ]:
        dry = http.post("/studies", json=wrong, params=DRY)
        assert dry.is_client_error
        assert dry.json() == http.post("/studies", json=wrong).json()


def test_the_effects_of_a_change_name_each_trial_and_why(http, new):
    study = new([real("x", 0, 10)], [*MAXIMISE, {"name": "z"}], constraints=["z <= 1"])
    for x, z in [(9, 0), (5, 0), (4, 2)]:
        study.observe({"parameters": {"x": x}, "outcomes": {"y": x, "z": z}})
    study.suggest(context={"x": 8})
    ok(study.post("trials", {"parameters": {"x": 7}}), 201)
    change = {"parameters": [real("t", 0, 6, renamed_from="x")], "constraints": ["z <= 3"]}
    preview = ok(http.patch(study.path, json=change, params=DRY))
    assert preview["effects"] == {
        "rewritten": 5,
        "ruled_out": [{"kind": "range", "subject": "t", "ids": [1]}],
        "ruled_in": [3],
        "pending": [{"kind": "range", "subject": "t", "ids": [4]}],
        "best_before": [1],
        "best_after": [2],
    }
    assert "trial 5 is queued, but will not be suggested" in preview["warnings"][0]


SETTINGS = st.tuples(
    st.sampled_from([real("x", 0, 10), real("x", 3, 6), real("t", 0, 4, renamed_from="x")]),
    st.sampled_from([choice("c", "AB"), choice("c", "BC"), real("c")]),
    st.sampled_from([None, real("w", previous_value=0.5), real("w")]),
).map(lambda parameters: list(filter(None, parameters)))
CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "title": st.sampled_from(["Another", None]),
        "tags": st.sampled_from([["old"], None]),
        "parameters": SETTINGS,
        "outcomes": st.sampled_from([[{"name": "y", "goal": "minimize", "high": 5}], MAXIMISE]),
        "constraints": st.sampled_from([["y <= 6"], ["c == 'B'"]]),
    },
)


@settings(max_examples=15)
@given(CHANGES)
@example({"tags": None, "outcomes": [{"name": "y", "goal": "minimize", "high": 5}]})
def test_a_change_does_what_its_dry_run_said(http, new, change):
    study = new([real("x", 0, 10), choice("c", "AB")], MAXIMISE)
    study.tell([{"x": x, "c": "AB"[x % 2]} for x in (1, 4, 5, 8)], lambda point: point["x"])
    before = study.get(), study.trials(), study.get("progress")
    dry = http.patch(study.path, json=change, params=DRY).json()
    assert (study.get(), study.trials(), study.get("progress")) == before
    effects = dry.pop("effects", None)
    assert http.patch(study.path, json=change).json() == dry
    if effects:
        after = study.get("progress")
        assert effects["best_after"] == after["best"]
        out = sorted(id for obstacle in effects["ruled_out"] for id in obstacle["ids"])
        impossible = (
            [4] if change.get("outcomes", MAXIMISE) != MAXIMISE else []
        )  # 8, over a high of 5
        feasible = enumerate(after["feasible"], 1)
        assert out == [id for id, met in feasible if not met or id in impossible]
        assert effects["pending"] == []
