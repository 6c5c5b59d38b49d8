"""`safe` and `max_move`, and a call's `shared`, `explore` and `seconds`."""

from collections import Counter
from itertools import pairwise, permutations

import pytest

from tests.support.lab import (
    MAXIMISE,
    choice,
    definition,
    distinct,
    ok,
    ordinal,
    real,
    reals,
    refused,
    scattered,
    whole,
)

HOT = [*MAXIMISE, {"name": "peak"}]
SAFE = {"constraints": ["peak <= 80"]}
STARTS = [{"a": 0.1, "b": 0.1}, {"a": 0.15, "b": 0.1}, {"a": 0.1, "b": 0.15}]


def exothermic(point):
    return {"y": point["a"] + point["b"], "peak": 20 + 10 * 8 ** (point["a"] + point["b"])}


def bowl(point):
    return sum((value - 0.3) ** 2 for value in point.values())


def test_a_safe_study_needs_a_safe_result_and_gives_queued_points_meanwhile(new):
    study = new(reals("ab"), HOT, safe=SAFE)
    refused(study.post("suggest"), 409, "no-safe-point", saying=["peak <= 80", "know to be safe"])
    study.tell([{"a": 0.9, "b": 0.9}], exothermic)
    refused(study.post("suggest"), 409, "no-safe-point")
    refused(study.post("recommend", {}), 409, "no-safe-point")
    ok(study.post("trials", {"parameters": STARTS[0]}), 201)
    assert study.run(exothermic, 1, count=3) == STARTS[:1]
    assert all(exothermic(point)["peak"] <= 80 for point in study.points(5))
    assert study.best()[0]["parameters"] == STARTS[0]


def test_a_safe_study_refuses_a_context_or_a_label_that_it_knows_nothing_of(new, http):
    study = new([*reals("ab"), real("room", context=True), choice("k", "mnopq")], HOT, safe=SAFE)
    study.tell([point | {"room": 0.2, "k": k} for point in STARTS for k in "mnop"], exothermic)
    assert study.points(context={"room": 0.22})
    refused(study.post("suggest", {"context": {"room": 0.9}}), 409, "no-safe-point")
    refused(study.post("suggest", {"context": {"room": 0.2, "k": "q"}}), 409, "no-safe-point")
    ok(http.patch(study.path, json={"safe": None}))
    assert study.points(context={"room": 0.9})


@pytest.mark.parametrize(
    "report",
    [
        {"status": "failed"},
        {"outcomes": {"y": 1, "peak": 60}, "censored": {"peak": "above"}},
    ],
)
def test_a_failure_or_a_saturated_sensor_is_not_taken_for_safe(new, report):
    study = new([real("a")], HOT, safe=SAFE)
    study.tell([{"a": a} for a in (0.1, 0.15, 0.2)], lambda p: {"y": p["a"], "peak": 30 + p["a"]})
    study.observe({"parameters": {"a": 0.24}, **report})
    assert max(point["a"] for point in study.points(6)) < 0.22
    refused(study.post("suggest", {"context": {"a": 0.3}}), 409, saying="failed, in trial 4")


def test_a_sensor_that_overflows_elsewhere_does_not_end_the_search(new):
    study = new(reals("ab"), HOT, safe=SAFE)
    study.tell(STARTS, exothermic)
    study.tell([{"a": 0.9, "b": 0.9}], lambda _: {"y": 0, "peak": 9.9e37})
    assert all(exothermic(point)["peak"] <= 80 for point in study.run(exothermic, 2))


def test_a_pending_trial_is_resumed_only_while_it_is_safe(new, http):
    study = new(reals("ab"), HOT, safe=SAFE)
    study.tell(STARTS, exothermic)
    study.run(exothermic, 3)
    request = {"worker": "rig", "resume": True}
    (pending,) = study.suggest(**request)
    assert study.suggest(**request) == [pending]
    assert exothermic(pending["parameters"])["peak"] > 45
    ok(http.patch(study.path, json={"safe": {"constraints": ["peak <= 45"]}}))
    answer = ok(study.post("suggest", request))
    assert "no longer sure enough" in answer["warnings"][0]
    assert exothermic(answer["trials"][0]["parameters"])["peak"] <= 45


@pytest.mark.parametrize("news", ["limit", "result"])
def test_a_lost_answer_is_repeated_only_while_it_is_safe(new, http, news):
    study = new(reals("ab"), HOT, safe=SAFE)
    study.tell(STARTS, exothermic)
    study.run(exothermic, 3)

    def ask():
        return http.post(f"{study.path}/suggest", json={}, headers={"Idempotency-Key": "lost"})

    first = ok(ask())
    assert ok(ask()) == first
    if news == "limit":
        ok(http.patch(study.path, json={"safe": {"constraints": ["peak <= 45"]}}))
    else:
        study.tell([first["trials"][0]["parameters"]], lambda _: {"y": 0, "peak": 120})
    refused(ask(), 409, "suggestion-outdated", saying="no longer sure enough")


def test_a_new_limit_names_the_pending_trials_that_it_makes_unsafe(new, http):
    study = new(reals("ab"), HOT)
    study.tell([*STARTS, {"a": 0.5, "b": 0.5}], exothermic)
    cool, hot = (study.suggest(context={"a": x, "b": x})[0]["id"] for x in (0.12, 0.9))
    for dry_run in (True, False):
        answer = ok(http.patch(study.path, json={"safe": SAFE}, params={"dry_run": dry_run}))
        assert answer["warnings"] == [
            f"pending trial {hot}: it is no longer sure enough to be safe"
        ]
    assert [trial["id"] for trial in study.trials(status="pending")] == [cool, hot]


def moves(points, name):
    return [abs(after[name] - before[name]) for before, after in pairwise(points)]


def test_each_worker_moves_on_from_its_own_point(new):
    study = new([real("a", max_move=0.1), whole("n", 0, 20, max_move=2), real("free")])
    paths = {"left": [{"a": 0.0, "n": 0, "free": 0.0}], "right": [{"a": 1.0, "n": 20, "free": 1.0}]}
    for worker, (start,) in paths.items():
        study.observe({"parameters": start, "outcomes": {"y": bowl(start)}, "worker": worker})
    for count in (1, 3, 2):
        for worker, path in paths.items():
            path += study.run(bowl, 1, count, worker=worker)
    for path in paths.values():
        assert max(moves(path, "a")) <= 0.1
        assert max(moves(path, "n")) <= 2
    held = {"worker": "right", "context": {"n": 0}}
    refused(study.post("suggest", held), 409, "out-of-reach", saying="max_move")


def test_an_abandoned_trial_may_or_may_not_have_moved_the_rig(new):
    study = new([real("a", max_move=0.1)], MAXIMISE)
    study.tell([{"a": a} for a in (0.1, 0.2, 0.3)], lambda point: point["a"])
    (first,) = study.suggest()
    study.observe({"trial": first["id"], "status": "abandoned"})
    assert 0.39 < first["parameters"]["a"] <= 0.4
    assert 0.3 <= study.points()[0]["a"] <= 0.4


@pytest.mark.parametrize("news", ["elsewhere", "off target", "lower limit", "a step ruled out"])
def test_no_trial_is_resumed_or_repeated_beyond_reach(new, http, news):
    study, move, rig = new([real("a", max_move=0.1)], MAXIMISE), 0.1, 0.2
    study.observe([{"parameters": {"a": a}, "outcomes": {"y": a}} for a in (0, 0.1, 0.15, rig)])
    request = {"worker": "rig", "count": 3}
    first = ok(study.post("suggest", request, key="lost"))
    assert ok(study.post("suggest", request, key="lost")) == first
    assert study.suggest(**request, resume=True) == first["trials"]
    (step, *_, last) = (trial["parameters"]["a"] for trial in first["trials"])
    assert last > rig + 1.5 * move

    if news == "lower limit":
        move = 0.01
        ok(http.patch(study.path, json={"parameters": [real("a", max_move=move)]}))
    elif news == "a step ruled out":
        ok(http.patch(study.path, json={"constraints": [f"abs(a - {step}) > 0.001"]}))
    else:
        rig, run = 0.9, {"trial": first["trials"][0]["id"]} if news == "off target" else {}
        study.observe({"parameters": {"a": rig}, "outcomes": {"y": 0}, "worker": "rig", **run})
    refused(study.post("suggest", request, key="lost"), 409, "suggestion-outdated")
    answer = ok(study.post("suggest", request | {"resume": True}))
    assert "beyond max_move" in " ".join(answer["warnings"])
    assert max(moves([{"a": rig}, *(t["parameters"] for t in answer["trials"])], "a")) <= move


def test_batches_in_a_row_are_repeated_and_their_loss_gets_a_warning(new):
    study = new([real("a", max_move=0.1)], MAXIMISE)
    study.tell([{"a": a} for a in (0, 0.1, 0.15, 0.2)], lambda point: point["a"])
    answers = [ok(study.post("suggest", {"count": 2}, key=key)) for key in "1212"]
    assert answers[:2] == answers[2:]
    issued = answers[0]["trials"] + answers[1]["trials"]
    study.observe([{"trial": trial["id"], "status": "abandoned"} for trial in issued])
    answer = ok(study.post("suggest"))
    assert answer["trials"][0]["parameters"]["a"] <= 0.3
    assert "taken to be at trial 4. If it ran trial 8" in answer["warnings"][0]


def test_a_queued_point_waits_until_it_is_within_reach(new):
    study = new([real("a", step=0.1, max_move=0.1)])
    study.tell([{"a": 0.3}], bowl)
    ok(study.post("trials", [{"parameters": {"a": a}} for a in (0.9, 0.4, 0.5)]), 201)
    answer = ok(study.post("suggest", {"count": 3}))
    assert [trial["parameters"]["a"] for trial in answer["trials"]] == [0.4, 0.5, 0.6]
    assert "beyond max_move" in answer["warnings"][0]


def test_a_batch_is_ordered_for_little_travel(new):
    study = new([real("a", max_move=1), real("b")])
    study.tell([{"a": 0.0, "b": 0.0}], bowl)
    points = study.points(6)

    def travel(path):
        return sum(moves([{"a": 0}, *path], "a"))

    assert travel(points) == pytest.approx(min(map(travel, permutations(points))))


@pytest.mark.parametrize(
    "shared", [real("t"), ordinal("t", [0, 0.2, 0.4, 1]), choice("t", [0, 0.2, 0.4, 1])]
)
def test_a_plate_has_at_most_so_many_shared_values_in_whole_lines(new, shared):
    study = new([shared, *reals("ab")])
    for least in (2, 1):  # the model may find one value enough
        answer = ok(study.post("suggest", {"plate": "4x6", "shared": {"t": 2}}))
        points = [trial["parameters"] for trial in answer["trials"]]
        wells = Counter(point["t"] for point in points)
        assert (distinct(points), answer["warnings"]) == (24, [])
        assert least <= len(wells) <= 2
        assert all(count % 4 == 0 for count in wells.values())
        assert all(after - before > 0.03 for before, after in pairwise(sorted(wells)))
        study.observe(
            [{"trial": t["id"], "outcomes": {"y": bowl(t["parameters"])}} for t in answer["trials"]]
        )


def test_a_first_plate_covers_every_value_that_it_has_room_for(new):
    ligands, bases = [f"L{n}" for n in range(50)], [f"B{n}" for n in range(12)]
    parameters = [choice("ligand", ligands), choice("base", bases), ordinal("t", range(8))]
    listed = [
        {"ligand": ligand, "base": base, "t": t}
        for i, ligand in enumerate(ligands)
        for j, base in enumerate(bases)
        for t in range(8)
        if (i + 3 * j + t) % 4
    ]
    for more in ({}, {"candidates": listed}, {"constraints": ["t <= 5 or base == 'B1'"]}):
        study = new(parameters, **more)
        study.tell(listed[:200:40], lambda point: point["t"])
        points = study.points(96, shared={"t": 2})
        assert {point["ligand"] for point in points} | {"L0", "L1", "L2"} == set(ligands)
        assert {point["base"] for point in points + listed[:200:40]} == set(bases)


def test_explore_is_for_one_call(new):
    study = new(reals("abc"))
    study.tell(scattered("abc", 12, high=0.6), bowl)

    def doubt(explore):
        (trial,) = study.suggest(explore=explore)
        study.observe({"trial": trial["id"], "status": "abandoned"})
        return trial["predicted"]["y"]

    greedy, usual, bold = map(doubt, (0, 1, 8))
    assert greedy["mean"] == pytest.approx(study.recommend()[0]["predicted"]["y"]["mean"], abs=2e-3)
    assert bold["std"] > 2 * max(usual["std"], greedy["std"])


@pytest.mark.parametrize(
    "algorithm", [{}, {"type": "evolution"}, {"surrogate": {"type": "neural"}}]
)
def test_a_call_that_is_out_of_time_still_gives_a_whole_valid_batch(new, algorithm):
    study = new(reals("abc"), constraints=["a + b <= 1"], algorithm=algorithm)
    study.tell(scattered("abc", 30, high=0.5), bowl)
    trials = study.suggest(24, seconds=1e-6, shared={"c": 2})
    points = [trial["parameters"] for trial in trials]
    assert (distinct(points), {trial["source"] for trial in trials}) == (24, {"model"})
    assert all(point["a"] + point["b"] <= 1 for point in points)
    assert len({point["c"] for point in points}) <= 2


@pytest.mark.parametrize(
    ("parameter", "more", "at", "saying"),
    [
        (choice("a", "pq", max_move=1), {}, "/parameters/0/max_move", "no quantity"),
        (real("a", context=True, max_move=1), {}, "/parameters/0/max_move", "context"),
        (ordinal("a", [0, 1, 5], max_move=2), {}, "/parameters/0/max_move", "needs 4"),
        (choice("a", "pq", input_noise=1), {}, "/parameters/0/input_noise", "no quantity"),
        (real("a"), {"safe": {"constraints": ["a <= 0.5"]}}, "/safe/constraints/0", "no measured"),
        (real("a"), {"safe": {"constraints": ["y != 2"]}}, "/safe/constraints/0", "inequality"),
        (real("a"), {"safe": {"constraints": ["burst < 1"]}}, "/safe/constraints/0", "no warning"),
        (real("a"), {"safe": {"constraints": ["yy < 1"]}}, "/safe/constraints/0", "not a name"),
    ],
)
def test_limits_that_make_no_sense_are_refused(http, parameter, more, at, saying):
    body = definition([parameter], [*MAXIMISE, {"name": "burst", "type": "binary"}], **more)
    refused(http.post("/studies", json=body), 422, at=at, saying=saying)


def test_options_that_make_no_sense_are_refused(new):
    study = new([real("a")], algorithm={"type": "sobol"})
    refused(study.post("suggest", {"explore": 0}), 422, at="/explore", saying="no model")
    refused(study.post("suggest", {"shared": {"a": 0}}), 422, at="/shared/a")
    refused(study.post("suggest", {"shared": {"b": 2}}), 422, at="/shared/b")
    refused(study.post("suggest", {"shared": [3]}), 422, at="/shared/0")
