"""The loop that runs a user's function."""

import itertools
import signal
import time
from types import SimpleNamespace

import numpy as np
import pytest

import asktell
from tests.client.relay import LOSE_REQUEST, PASS
from tests.support.lab import choice, real, reals, whole

HUMID = [real("x"), real("humidity", 0, 100, context=True)]
TWO_GOALS = [{"name": "y", "goal": "minimize"}, {"name": "z", "goal": "minimize"}]


def statuses(study):
    return [trial.status for trial in study.trials()]


def crash(_):
    raise OSError("the pump is jammed")


def test_it_finds_the_best_and_shows_progress(create, capsys):
    summary = create(reals("x")).optimize(lambda point: np.float32(point["x"] - 0.3) ** 2, 10)
    assert (summary.reason, len(summary.trials)) == ("done", 10)
    assert summary.best[0].parameters["x"] == pytest.approx(0.3, abs=0.05)
    shown = capsys.readouterr().err
    assert "10/10" in shown
    assert f"best {summary.best[0].outcomes['y']:.4g}" in shown


def test_every_kind_of_result_under_a_context_that_moves(create):
    results = iter(
        [
            1.5,
            {"y": 2},
            asktell.FAILED,
            asktell.Result({"y": 3}, {"x": 0.5}, {"y": 0.1}, metadata={"vial": "B4"}),
        ]
    )
    readings = itertools.count(40)
    study = create(HUMID, [*TWO_GOALS[:1], {"name": "cost", "formula": "2 * y"}])
    trials = study.optimize(
        lambda _: next(results), 4, context=lambda: {"humidity": next(readings)}
    ).trials
    assert trials == study.trials()
    assert [trial.parameters["humidity"] for trial in trials] == [40, 41, 42, 43]
    assert [trial.outcomes.get("y") for trial in trials] == [1.5, 2, None, 3]
    assert trials[2].status == "failed"
    last = trials[3]
    assert (last.parameters["x"], last.noise, last.metadata) == (0.5, {"y": 0.1}, {"vial": "B4"})


@pytest.mark.parametrize(
    ("parameters", "stop", "reason", "count"),
    [
        ([choice("x", [1, 2, 3])], {}, "space-exhausted", 3),
        (reals("x"), {"max_trials": 4}, "budget-spent", 4),
    ],
)
def test_it_ends_when_nothing_is_left(create, parameters, stop, reason, count):
    study = create(parameters, stop=stop)
    summary = study.optimize(lambda point: point["x"], 10)
    assert (summary.reason, statuses(study)) == (reason, ["completed"] * count)


def test_convergence_ends_only_a_loop_without_a_count(create):
    study = create([whole("x", 0, 30)], stop={"patience": 2})
    assert study.optimize(lambda point: point["x"]).reason == "converged"
    assert len(study.optimize(lambda point: point["x"], 2).trials) == 2
    assert set(statuses(study)) == {"completed"}


def test_batches_share_a_value_and_the_last_is_short(create):
    batches = []

    def plate(points):
        batches.append(points)
        return np.array([point["a"] for point in points])

    study = create(reals("ab"))
    study.optimize_batches(plate, 7, size=4, shared=["b"], constraints=["a <= 0.5"])
    assert [(len(batch), len({p["b"] for p in batch})) for batch in batches] == [(4, 1), (3, 1)]
    assert all(trial.outcomes["y"] == trial.parameters["a"] <= 0.5 for trial in study.trials())


def test_a_crash_keeps_what_was_yielded_and_frees_the_rest(create):
    def plate(points):
        yield 1
        crash(points)

    study = create(reals("x"))
    with pytest.raises(OSError, match="jammed"):
        study.optimize_batches(plate, size=3)
    assert statuses(study) == ["completed", "abandoned", "abandoned"]


def test_a_worker_runs_what_it_left_pending_first(create):
    study = create(reals("x"))
    study.suggest(worker="another rig")
    with pytest.raises(OSError, match="jammed"):
        study.optimize_batches(crash, size=2, worker="rig")
    assert statuses(study) == ["pending"] * 3
    summary = study.optimize(lambda point: point["x"], 3, worker="rig")
    assert [trial.id for trial in summary.trials] == [2, 3, 4]


@pytest.mark.parametrize(
    ("now", "expected"), [(40, ["completed"]), (70, ["abandoned", "completed"])]
)
def test_a_trial_is_resumed_only_under_its_own_context(create, now, expected):
    study = create(HUMID)
    study.suggest(context={"humidity": 40}, worker="rig")
    study.optimize(lambda point: point["humidity"], 1, context={"humidity": now}, worker="rig")
    assert statuses(study) == expected
    assert study.best()[0].outcomes == {"y": now}


def test_a_left_over_trial_is_run_only_if_it_is_valid_when_its_turn_comes(create):
    def experiment(point):
        study.change(constraints=["x >= 0.3"])
        return point["x"]

    study = create(reals("x"))
    study.queue([{"x": x} for x in (0.9, 0.1, 0.2, 0.4)])
    study.suggest(4, worker="rig")
    summary = study.optimize(experiment, 3, constraints=["x <= 0.5"], worker="rig")
    assert [trial.id for trial in summary.trials] == [2, 4, 5]
    assert statuses(study) == ["abandoned", "completed", "abandoned", "completed", "completed"]


def test_a_left_over_trial_whose_outcome_comes_later_is_run_once(create):
    study = create(reals("x"))
    study.suggest(2, worker="rig")
    summary = study.optimize(lambda _: {"y": None}, 3, worker="rig")
    assert [trial.id for trial in summary.trials] == [1, 2, 3]


@pytest.mark.parametrize(
    ("result", "saying"),
    [(None, "returned None"), (2.5, "dict of y, z"), ({"yy": 1}, "yy"), ({"y": np.inf}, "finite")],
)
def test_a_result_that_cannot_be_taken_is_handed_back(create, result, saying):
    study = create(reals("x"), TWO_GOALS)
    with pytest.raises(asktell.Refused, match=saying) as caught:
        study.optimize(lambda _: result, 3)
    assert caught.value.unsent == [{"trial": 1, "outcomes": result}]
    assert statuses(study) == ["pending"]


def test_results_are_not_guessed_onto_trials(create):
    study = create(reals("x"))
    with pytest.raises(asktell.Refused, match="2 results for 3 points") as caught:
        study.optimize_batches(lambda _: [1, 2], size=3)
    assert caught.value.unsent == [{"outcomes": {"y": 1}}, {"outcomes": {"y": 2}}]
    assert statuses(study) == ["abandoned"] * 3

    with pytest.raises(asktell.Refused, match="no result for 1 of"):
        study.optimize_batches(lambda _: iter([1]), size=2)
    with pytest.raises(asktell.Refused, match="1 results for 0 points") as caught:
        study.optimize_batches(lambda _: iter([1, 7]), size=1)
    assert caught.value.unsent == [{"outcomes": {"y": 7}}]


def test_a_result_outlives_a_service_that_stays_down(create, relay, caplog):
    def experiment(_):
        relay.plan(then=LOSE_REQUEST)
        return 68.4

    study = create(reals("x"), through=relay.client(retry_for=0.2))
    with pytest.raises(asktell.Unavailable, match=r"Not recorded.*68\.4") as caught:
        study.optimize(experiment, 3)
    assert "68.4" in caplog.text
    relay.plan()
    assert study.observe_all(caught.value.unsent)[0].outcomes == {"y": 68.4}


@pytest.fixture
def ctrl_c():
    # A process that was started in the background inherits a deaf ear for it.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("last_try", [PASS, LOSE_REQUEST])
def test_ctrl_c_while_waiting_to_tell_loses_nothing(create, relay, monkeypatch, ctrl_c, last_try):
    def experiment(_):
        relay.plan(LOSE_REQUEST, last_try)
        return 68.4

    clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: ctrl_c())
    monkeypatch.setattr("asktell.connection.time", clock)
    study = create(reals("x"), through=relay.client())
    with pytest.raises(KeyboardInterrupt) as caught:
        study.optimize(experiment, 3)
    if last_try == PASS:
        assert study.trial(1).outcomes == {"y": 68.4}
    else:
        assert caught.value.unsent == [{"trial": 1, "outcomes": {"y": 68.4}}]
        assert statuses(study) == ["pending"]
