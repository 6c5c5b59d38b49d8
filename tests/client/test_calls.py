"""Every call of the client, against the real service."""

import json
import pickle
import re
from datetime import UTC, date, datetime
from decimal import Decimal

import httpx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asktell
from tests.client.relay import Relay
from tests.support.lab import choice, real, reals, switch, whole
from tests.support.server import Server


def test_a_campaign_uses_every_route(create, relay, http):
    client = relay.client()
    client.wait_until_ready()
    assert (client.whoami().name, client.whoami().role) == (None, "manage")
    points = [{"x": n / 10} for n in range(11)]
    study = create(reals("x"), candidates=points, through=client)
    assert study.name in [info.name for info in client.studies()]
    assert study.candidates() == points
    assert client.study(study.name).info().candidate_count == 11

    assert study.queue([{"x": 0.5}], {"role": "control"})[0].status == "queued"
    control, *others = study.suggest(6, worker="rig")
    assert (control.source, control.metadata) == ("queued", {"role": "control"})
    assert study.suggest(worker="rig", resume=True).trials == [control, *others]
    study.observe_all({"trial": t, "outcomes": {"y": 1 + t.parameters["x"]}} for t in others)
    told = study.observe(control, {"y": -999}, noise={"y": 0.01})
    assert told.created_at <= told.completed_at <= datetime.now(UTC)
    assert study.best().trials == [told]
    assert study.correct(control.id, {"y": 1.5}).history[0]["outcomes"] == {"y": -999}
    assert study.trial(control).outcomes == {"y": 1.5}
    assert study.record({"x": 0.25}, {"y": 1.25}).source == "user"
    assert [trial.id for trial in study.trials("completed", worker="rig", after=4)] == [5, 6]

    assert study.predict([{"x": 0.4}])[0]["y"].mean == pytest.approx(1.4, abs=0.1)
    assert study.recommend(constraints=["x >= 0.3"])[0].parameters == {"x": 0.3}
    curve = study.slice({"x": 0.4}, "x")
    assert curve.predictions[-1]["y"].mean == pytest.approx(1 + curve.values[0][-1], abs=0.2)
    assert study.name.encode() in study.report()
    solvents = create([choice("solvent", "AB", smiles={"A": "CCO", "B": "CC#N"})], through=client)
    assert list(solvents.structures("solvent", "B")) == ["B"]
    insight = study.insights()["y"]
    assert (insight.importance, len(insight.fit.points)) == ({"x": 1}, 7)
    assert study.progress().goals["y"] == [trial.outcomes["y"] for trial in study.trials()]
    assert "asktell_" in client.metrics()
    assert study.preview(constraints=["x <= 0.45"]).effects["ruled_out"][0]["kind"] == "constraint"
    assert study.info().constraints == []
    assert client.propose(b"x,cost\n1,2\n3,4\n").definition["outcomes"][0]["goal"] == "minimize"
    assert study.change(stop={"max_trials": 50}).stop["max_trials"] == 50
    assert study.outline_file(b"x;Yield\n1;2\n").headers == ["x", "Yield"]
    assert study.import_file(b"x,y\n0.75,?!\n", replace={"y": {"?!": "1.75"}}).imported == 1
    assert study.import_file(study.export_csv()).skipped == 8
    study.delete(force=True)

    used = {f"{seen.method} {seen.path.partition('?')[0]}" for seen in relay.seen}
    for path, methods in http.get("/openapi.json").json()["paths"].items():
        for method in methods:
            route = f"{method.upper()} {re.sub('{.*?}', '[^/]+', path)}"
            assert any(re.fullmatch(route, request) for request in used), route


def test_trials_come_from_every_page(create):
    study = create(reals("x"))
    study.observe_all({"parameters": {"x": n / 2100}, "outcomes": {"y": n}} for n in range(2100))
    assert [trial.id for trial in study.trials()] == list(range(1, 2101))


def test_numpy_pandas_decimals_and_dates_are_taken_as_they_are(create):
    study = create([real("x", np.float32(0), np.int64(1)), whole("n", 1, 9), switch("on")])
    trial = study.record(
        {"x": np.float32(0.5), "n": np.uint8(3), "on": np.True_},
        pd.Series({"y": np.longdouble(2.5)}),
        noise={"y": Decimal("0.1")},
        metadata={"trace": np.arange(3), "day": date(2027, 1, 4), "peak": np.array(7.5)},
    )
    assert json.dumps(trial.parameters) == '{"x": 0.5, "n": 3, "on": true}'
    assert (trial.outcomes, trial.noise) == ({"y": 2.5}, {"y": 0.1})
    assert trial.metadata == {"trace": [0, 1, 2], "day": "2027-01-04", "peak": 7.5}
    assert study.trial(np.int64(1)) == trial


def test_an_error_carries_the_problem(create):
    study = create([choice("ligand", "AB")])
    (trial,) = study.suggest()
    with pytest.raises(asktell.Refused, match="/outcomes/y") as caught:
        study.observe(trial, {"y": float("nan")})
    error = pickle.loads(pickle.dumps(caught.value))  # as when it leaves a process pool
    assert (error.type, error.status) == ("urn:asktell:invalid-request", 422)
    assert [fault.pointer for fault in error.errors] == ["/0/outcomes/y"]
    assert "finite" in error.detail

    with pytest.raises(asktell.Refused, match="cannot be written as JSON") as caught:
        study.observe(trial, {"y": 1j})
    assert caught.value.unsent == [{"trial": 1, "outcomes": {"y": 1j}}]

    assert "only 1" in study.suggest(3).warnings[0]
    with pytest.raises(asktell.Finished):
        study.suggest()


def test_warnings_are_logged(create, caplog):
    create(reals("x")).record({"x": 5}, {"y": 1})
    assert "trial 1" in caplog.text


def test_no_name_reaches_another_study_or_route(client, create):
    name = create(reals("x")).name
    tails = st.sampled_from(["/", "/best", "?", "#", "%2Fbest", "/../", " ", "\n", "\ud800"])

    @settings(max_examples=60)
    @given(st.sampled_from(["", ".", ".."]) | (tails | st.text(min_size=1)).map(name.__add__))
    def check(other):
        with pytest.raises(asktell.Refused) as caught:
            client.study(other)
        assert caught.value.type == "urn:asktell:study-not-found"

    check()


def test_fields_of_a_newer_service_are_kept_in_raw(create, relay):
    def add_fields(answer):
        body = answer.json() | {"news": 1}
        body["trials"][0] |= {"news": 2, "source": "oracle"}
        return httpx.Response(200, json=body)

    study = create(reals("x"), through=relay.client())
    relay.plan(add_fields)
    suggestion = study.suggest()
    assert (suggestion.raw["news"], suggestion[0].raw["news"]) == (1, 2)
    assert suggestion[0].source == "oracle"


@pytest.mark.parametrize("status", [200, 302, 404, 500])
@pytest.mark.parametrize("body", [b"<html>", b"[]", b'{"detail": "Not Found"}', b"\xff"])
def test_another_program_at_the_address_is_named_as_such(relay, status, body):
    relay.plan(httpx.Response(status, content=body))
    with pytest.raises(asktell.Unavailable, match="not as an asktell service"):
        relay.client().studies()


@pytest.mark.parametrize(
    "url", ["localhost:8000", "ftp://x", "http://", "http://x:y", "http://a..b"]
)
def test_a_bad_url_is_refused_at_once(url):
    with pytest.raises(asktell.Refused, match="URL"):
        asktell.Client(url)


def test_url_and_key_come_from_the_environment(tmp_path, monkeypatch):
    with Server(tmp_path, api_key="sésame") as server:
        monkeypatch.setenv("ASKTELL_URL", server.url + "/")
        monkeypatch.setenv("ASKTELL_API_KEY", "sésame\n")
        assert asktell.Client().studies() == []
        with pytest.raises(asktell.Refused) as caught:
            asktell.Client(api_key="wrong").studies()
        assert caught.value.type == "urn:asktell:unauthorised"
    with pytest.raises(asktell.Refused) as caught:
        asktell.Client(api_key="top\nsecret")
    assert "secret" not in str(caught.value)


def test_a_proxy_is_used_for_other_machines_only(server, monkeypatch):
    with Relay(server.url) as proxy:
        proxy.plan(then=httpx.Response(200, json={"status": "ok"}))
        for name in ("http_proxy", "all_proxy", "no_proxy"):
            for spelling in (name, name.upper()):
                monkeypatch.setenv(spelling, "" if name == "no_proxy" else proxy.url)
        for host in ("127.0.0.1", "localhost"):
            asktell.Client(f"http://{host}:{server.port}").wait_until_ready()
        assert proxy.seen == []
        asktell.Client("http://lab.invalid", retry_for=0).wait_until_ready()
        assert [seen.path for seen in proxy.seen] == ["http://lab.invalid/health"]
