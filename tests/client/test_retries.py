"""Each call takes effect once, whatever the network and the service do."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asktell
from tests.client.relay import CUT_ANSWER, LOSE_ANSWER, LOSE_REQUEST, PASS, problem
from tests.support.lab import reals
from tests.support.server import Server

BAD_GATEWAY = httpx.Response(502, text="<h1>Bad Gateway</h1>")
BUSY = problem(503, "unavailable")


def test_writes_take_effect_once_through_any_faults(create, relay, monkeypatch):
    monkeypatch.setattr("asktell.connection.FIRST_PAUSE", 0.001)
    faults = st.sampled_from([LOSE_REQUEST, LOSE_ANSWER, CUT_ANSWER, BAD_GATEWAY, BUSY])
    client = relay.client()

    @settings(max_examples=15)
    @given(st.lists(st.lists(faults, max_size=3), min_size=6, max_size=6))
    def check(troubles):
        relay.plan(*(fault for trouble in troubles for fault in [*trouble, PASS]))
        study = create(reals("x"), through=client)
        study.queue([{"x": 0.5}])
        first, _ = study.suggest(2)
        study.observe(first, {"y": 1})
        study.record({"x": 0.1}, {"y": 2})
        assert study.import_file(b"x,y\n0.2,3\n").imported == 1
        assert len(relay.seen) == 6 + sum(map(len, troubles))
        assert len({seen.key for seen in relay.seen}) == 6
        assert [t.status for t in study.trials()] == ["completed", "pending", *["completed"] * 2]

    check()


def test_an_answer_that_comes_too_late_is_asked_for_again(create, relay):
    study = relay.client(timeout=0.5).study(create(reals("x")).name)
    answered = threading.Event()
    relay.plan(lambda _: answered.wait(60) and None)
    study.record({"x": 0.1}, {"y": 2})
    answered.set()
    assert len(relay.seen) >= 2
    assert len(study.trials()) == 1


def test_retry_after_is_kept_but_not_beyond_the_deadline(relay):
    relay.plan(problem(503, "unavailable", **{"Retry-After": "1"}))
    relay.client().wait_until_ready()
    assert relay.seen[1].time - relay.seen[0].time >= 1

    relay.plan(problem(503, "unavailable", **{"Retry-After": "3600"}))
    with pytest.raises(asktell.Unavailable) as caught:
        relay.client().wait_until_ready()
    assert (caught.value.type, len(relay.seen)) == ("urn:asktell:unavailable", 1)


@pytest.mark.parametrize("status", [401, 404, 409, 413, 422, 500])
def test_a_refusal_or_a_crash_is_not_repeated(create, relay, status):
    study = create(reals("x"), through=relay.client())
    relay.plan(problem(status, "reason"))
    with pytest.raises(asktell.Unavailable if status == 500 else asktell.Refused, match="reason"):
        study.suggest()
    assert len(relay.seen) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda study: study.correct(1, {"y": 3}),
        lambda study: study.change(stop={"max_trials": 9}),
        lambda study: study.delete(force=True),
    ],
)
def test_a_change_is_repeated_only_if_it_surely_had_no_effect(create, relay, change):
    study = create(reals("x"), through=relay.client())
    study.record({"x": 0.1}, {"y": 2})
    for faults in ([BAD_GATEWAY], [BUSY, LOSE_ANSWER]):
        relay.plan(*faults)
        with pytest.raises(asktell.Unavailable, match="may have been made"):
            change(study)
        assert len(relay.seen) == len(faults)


def test_an_observe_that_gave_up_can_be_finished_later(create, relay):
    study = create(reals("x"), through=relay.client(retry_for=0.2))
    relay.plan(then=LOSE_ANSWER)
    with pytest.raises(asktell.Unavailable) as caught:
        study.record({"x": 0.1}, {"y": 2})
    assert caught.value.type == "urn:asktell:no-answer"
    relay.plan()
    study.observe_all(caught.value.unsent, key=caught.value.key)
    assert [trial.outcomes for trial in study.trials()] == [{"y": 2}]


def test_a_campaign_outlives_a_killed_service(tmp_path, create, caplog):
    measured = []
    with Server(tmp_path) as server, ThreadPoolExecutor() as background:
        study = create(reals("ab"), through=asktell.Client(server.url))

        def experiment(point):
            measured.append((point, {"y": point["a"]}))
            if len(measured) == 3:
                server.kill()
                background.submit(server.start)
            return point["a"]

        assert study.optimize(experiment, 7, progress=False).reason == "done"
        assert [(trial.parameters, trial.outcomes) for trial in study.trials()] == measured
    assert "trying again" in caplog.text
