"""Passes, fails and bounds, and what the model says of its answers."""

import numpy as np

import asktell
from asktell.answers import read
from tests.support.lab import choice, real
from tests.support.server import asktell as command

OUTCOMES = [{"name": "y", "goal": "minimize", "low": 0}, {"name": "solid", "type": "binary"}]


def test_a_campaign_with_bounds_and_verdicts(create):
    def experiment(point):
        y = (point["x"] - 0.4) ** 2 + (point["base"] == "B")
        outcomes = {"y": max(y, 0.05), "solid": np.bool_(point["x"] < 0.7)}
        return asktell.Result(outcomes, censored={"y": "below"} if y < 0.05 else {})

    study = create([real("x"), choice("base", "AB")], OUTCOMES)
    summary = study.optimize(experiment, trials=12, progress=False)
    assert summary.best[0].censored == {"y": "below"}
    assert all(t.outcomes["solid"] == (t.parameters["x"] < 0.7) for t in summary.trials)
    last = summary.trials[-1]
    assert isinstance(last.reason, asktell.Reason)
    assert 0 <= last.reason.chance_of_improvement <= 1
    low, high = last.predicted["y"].interval
    assert 0 <= low <= high

    insight = study.insights()["y"]
    assert insight.levels["base"]["A"].mean < 0 < insight.levels["base"]["B"].mean
    assert insight.headroom.mean >= 0

    own = study.record({"x": 0.9, "base": "B"}, {"y": 1}, censored={"y": "above"})
    assert own.censored == {"y": "above"}
    assert study.correct(own, censored={"y": None}).censored == {}


def test_an_answer_of_an_older_service_is_read(create):
    (trial,) = create([real("x")]).suggest()
    old = {name: value for name, value in trial.raw.items() if name not in ("censored", "reason")}
    assert read(asktell.Trial, old) == trial
    assert read(asktell.Estimate, {"mean": 1, "std": 2}).interval is None


def test_a_dry_run_shows_bounds(create, server, tmp_path):
    study, file = create([real("x")], OUTCOMES), tmp_path / "results.csv"
    file.write_text("x,y,solid\n0.5,<0.1,yes\n")
    output = command("import", study.name, file, "--dry-run", url=server.url)
    assert "x=0.5, y<0.1, solid=1" in output
