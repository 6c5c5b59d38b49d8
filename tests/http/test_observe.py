import pytest

from tests.support.lab import choice, ok, ordinal, real, refused, whole

OUTCOMES = [{"name": "y", "goal": "minimize"}, {"name": "z"}]


@pytest.fixture
def study(new):
    study = new([real("x", 0, 10, step=0.5), choice("c", "ab")], OUTCOMES)
    study.suggest(2)
    return study


@pytest.mark.parametrize(
    "number", ["NaN", "Infinity", "-Infinity", "1e999", "true", '"1"', "9" * 400]
)
@pytest.mark.parametrize("field", ["outcomes/y", "noise/y", "parameters/x"])
def test_what_is_not_a_finite_number_is_refused(study, http, number, field):
    group, name = field.split("/")
    body = f'{{"trial": 1, "{group}": {{"{name}": {number}}}}}'
    refused(http.post(f"{study.path}/observe", content=body), 422, at=f"/{field}")
    assert study.get("trials/1")["status"] == "pending"


@pytest.mark.parametrize(
    ("bad", "status", "pointer"),
    [
        ({"trial": 2, "outcomes": {"Y": 1}}, 422, "/1/outcomes/Y"),
        ({"trial": 2, "outcome": {"y": 1}}, 422, "/1/outcome"),
        ({"trial": 2}, 422, "/1"),
        ({"trial": 2, "status": "completed"}, 422, "/1/status"),
        ({"trial": 2, "outcomes": {"y": 1}, "noise": {"z": 1}}, 422, "/1/noise/z"),
        ({"trial": 2, "outcomes": {"y": 1}, "noise": {"y": -1}}, 422, "/1/noise/y"),
        ({"trial": 2, "parameters": {"c": "q"}}, 422, "/1/parameters/c"),
        ({"parameters": {"x": 1}, "outcomes": {"y": 1}}, 422, "/1/parameters/c"),
        ({"trial": 2**63, "outcomes": {"y": 1}}, 422, "/1/trial"),
        ({"trial": 3, "outcomes": {"y": 1}}, 404, "/1/trial"),
        ({"trial": 1, "outcomes": {"y": 2}}, 409, "/1/outcomes/y"),
    ],
)
def test_an_array_is_all_or_nothing(study, bad, status, pointer):
    before = study.trials()
    refused(study.post("observe", [{"trial": 1, "outcomes": {"y": 1}}, bad]), status, at=pointer)
    assert study.trials() == before


def test_outcomes_may_come_late_and_again_but_never_differ(study):
    waiting = study.observe({"trial": 1, "outcomes": {"y": None}})
    assert waiting["trials"][0]["status"] == "pending"
    assert "still pending" in waiting["warnings"][0]
    (first,) = study.observe({"trial": 1, "outcomes": {"y": 1.5, "z": None}})["trials"]
    assert (first["status"], first["outcomes"]) == ("completed", {"y": 1.5})
    (second,) = study.observe({"trial": 1, "outcomes": {"y": 1.5, "z": 2}})["trials"]
    assert second == first | {"outcomes": {"y": 1.5, "z": 2}}
    assert study.observe({"trial": 1, "outcomes": {"y": None, "z": 2}})["trials"] == [second]
    for other in (
        {"outcomes": {"z": 3}},
        {"status": "failed"},
        {"status": "abandoned"},
        {"parameters": {"x": 9.9}},
    ):
        refused(
            study.post("observe", {"trial": 1, **other}), 409, "result-conflict", saying="PATCH"
        )
    assert study.get("trials/1") == second


def test_values_really_run_replace_the_suggested_ones(study):
    issued = study.get("trials/1")["parameters"]
    answer = study.observe({"trial": 1, "parameters": {"x": 10.2}, "outcomes": {"y": 0}})
    assert answer["trials"][0]["parameters"] == issued | {"x": 10.2}
    assert answer["trials"][0]["suggested"] == issued
    assert answer["warnings"] == []
    assert study.best()[0]["id"] == 1


def test_own_points_and_replicates_become_trials(study):
    metadata = {"vial": "B4", "nul": "\0", "big": 2**70, "nested": [{"é": None}]}
    own = {
        "parameters": {"c": "a", "x": 1},
        "outcomes": {"y": 3},
        "noise": {"y": 0.5},
        "metadata": metadata,
    }
    assert [trial["id"] for trial in study.observe([own, own])["trials"]] == [3, 4]
    assert (own | {"source": "user", "status": "completed"}).items() <= study.get(
        "trials/4"
    ).items()


def test_a_point_far_out_of_bounds_informs_the_model_but_is_not_the_best(new):
    study = new([real("x", 1, 11, log=True), whole("n", 0, 4), ordinal("m", [1, 2])])
    results = {0: -9, 3: 3, 11.05: 1, 13: -5}
    answer = study.tell([{"x": x, "n": 2, "m": 1.5} for x in results], lambda p: results[p["x"]])
    assert [warning[:7] for warning in answer["warnings"]] == ["trial 1", "trial 4"]
    assert study.best()[0]["parameters"]["x"] == 11.05
    assert study.predict({"x": 0, "n": 2, "m": 1.5})[0]["y"]["mean"] < -2


def test_a_failure_is_a_result_and_is_not_overwritten(study):
    (failed,) = study.observe({"trial": 1, "status": "failed"})["trials"]
    assert failed["completed_at"] >= failed["created_at"]
    assert study.observe({"trial": 1, "status": "failed"})["trials"] == [failed]
    refused(study.post("observe", {"trial": 1, "outcomes": {"y": 1}}), 409, "result-conflict")
    assert study.get("best") == {"trials": [], "closest": None}


def test_a_trial_that_was_set_aside_stays_so_until_it_is_brought_back(study):
    result = {"trial": 1, "outcomes": {"y": 1}}
    study.observe(result)
    ok(study.correct(1, status="abandoned"))
    again = study.observe(result | {"outcomes": {"y": 1, "z": 2}})
    assert (again["trials"][0]["status"], study.best()) == ("abandoned", [])
    assert "set aside" in again["warnings"][0]
    ok(study.correct(1, status="completed"))
    assert study.best()[0]["outcomes"] == {"y": 1, "z": 2}


def test_best_and_model_follow_a_correction(new):
    study = new([real("x")])
    study.tell(
        [{"x": x / 8} for x in range(9)], lambda p: -999 if p["x"] == 1 else (p["x"] - 0.25) ** 2
    )
    study.suggest()
    assert study.best()[0]["id"] == 9
    corrected = ok(study.correct(9, outcomes={"y": 0.5625}))
    assert [revision["outcomes"] for revision in corrected["history"]] == [{"y": -999}]
    assert study.get("trials/9") == corrected
    assert study.best()[0]["id"] == 3
    assert study.recommend()[0]["parameters"]["x"] == pytest.approx(0.25, abs=0.03)
    assert ok(study.correct(9, outcomes={"y": None}))["status"] == "pending"


def test_changed_notes_keep_their_old_values(study):
    study.observe({"trial": 1, "metadata": {"vial": "A1", "by": "rig"}})
    (trial,) = study.observe({"trial": 1, "outcomes": {"y": 1}, "metadata": {"vial": "A2"}})[
        "trials"
    ]
    assert trial["metadata"] == {"vial": "A2", "by": "rig"}
    assert trial["history"][0]["metadata"]["vial"] == "A1"


@pytest.mark.parametrize(
    ("x", "can_be_best"),
    [(0.009, False), (1e-9, False), (-0.005, False), (1.05e-4, True), (0.95e-6, True)],
)
def test_slack_on_a_log_parameter_is_a_share_of_its_decades(new, x, can_be_best):
    study = new([real("x", 1e-6, 1, log=True)], constraints=["x <= 1e-4"])
    study.tell([{"x": 1e-5}, {"x": x}], lambda p: -float(p["x"] == x))
    assert (study.best()[0]["id"] == 2) == can_be_best
