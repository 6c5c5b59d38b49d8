"""Xopt, Optimas and libEnsemble."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from xopt import VOCS, AsynchronousXopt, Evaluator, Xopt

import asktell
from asktell.adapters import gest
from asktell.adapters.xopt import Generator

BOWL = {"variables": {"x": [-1, 2]}, "objectives": {"y": "MINIMIZE"}}


def bowl(inputs):
    return {"y": inputs["x"] ** 2}


def test_the_xopt_script(script, run):
    study = run(script("import VOCS, Evaluator"))
    assert study.info().counts["completed"] == len(study.trials()) == 20
    assert study.best()[0].outcomes["size"] == pytest.approx(0.25, abs=0.15)


@pytest.mark.parametrize("package", ["from optimas", "from libensemble"])
def test_the_scripts_for_simulations(script, run, package):
    study = run(script(package))
    counts = study.info().counts
    assert counts["completed"] == len(study.trials()) == 12
    assert all(trial.source != "user" for trial in study.trials())
    assert study.best()[0].outcomes["energy"] > 9.95


def test_optimas_reports_crashes_and_constraints(script, run):
    path = script("from optimas")
    text = path.read_text().replace("12, sim_workers=2", "8, sim_workers=1")
    limit = 'constraints={"heat": ["LESS_THAN", 2]}, observables=["heat"], objectives='
    body = """outputs["heat"] = inputs["density"]
    outputs["energy"] = float("nan") if inputs["density"] == 2.5 else 10"""
    path.write_text(text.replace("objectives=", limit).replace('outputs["energy"] = 10', body))
    study = run(path)
    assert study.trial(1).status == "failed"
    assert study.best()[0].outcomes["heat"] < 2


@pytest.mark.parametrize("kind", [Generator, gest.Generator])
def test_xopt_with_every_kind_of_field(kind):
    def measure(inputs):
        assert set(inputs) - {"_id"} == {"x", "n", "valve", "gain"}
        if inputs["valve"]:
            raise RuntimeError("arcing")
        return {"a": inputs["x"] * inputs["gain"], "b": inputs["n"], "drift": 0.5, "note": "ok"}

    vocs = VOCS(
        variables={"x": [0, 1], "n": {1, 2, 4}, "valve": {True, False}, "drift": "CONTEXTUAL"},
        objectives={"a": "MAXIMIZE", "b": "MINIMIZE"},
        constraints={"a": ["BOUNDS", 0.1, 1.9]},
        constants={"gain": 2},
        observables=["note"],
    )
    generator = kind(vocs, context={"drift": 0.4})
    X = Xopt(
        generator=generator,
        evaluator=Evaluator(function=measure, executor=ThreadPoolExecutor(), max_workers=3),
        strict=False,
    )
    for _ in range(4):
        X.step()
    trials = generator.study.trials()
    assert len(trials) == len(X.data) == 12
    for trial, (_, row) in zip(trials, X.data.iterrows(), strict=True):
        assert trial.parameters["x"] == row["x"]
        if row["valve"]:
            assert trial.status == "failed"
            assert "arcing" in trial.metadata["xopt_error_str"]
        else:
            assert trial.outcomes == {"a": row["a"], "b": row["b"]}
            assert (trial.parameters["drift"], trial.metadata["note"]) == (0.5, "ok")


def test_xopt_dumps_restarts_and_runs_asynchronously(tmp_path):
    first = Xopt(
        generator=Generator(VOCS(**BOWL)),
        evaluator=Evaluator(function=bowl),
        xopt_dump_file=str(tmp_path / "dump.yaml"),
    )
    first.random_evaluate(3)
    first.step()
    study = first.generator.study
    assert "asktell" in repr(first)
    assert (tmp_path / "dump.yaml").exists()
    assert len(study.trials()) == 4

    with ThreadPoolExecutor(2) as pool:
        second = AsynchronousXopt(
            generator=Generator(VOCS(**BOWL), study.name),
            evaluator=Evaluator(function=bowl, executor=pool, max_workers=2),
            data=first.data,
        )
        assert len(study.trials()) == 4
        for _ in range(5):
            second.step()
    assert len(study.trials("completed")) == len(second.data) > 8
    assert math.isclose(study.best()[0].outcomes["y"], second.data["y"].min())
    first.vocs.variables["x"] = [5, 6]
    first.step()
    assert 5 <= first.data["x"].iloc[-1] <= 6
    with pytest.raises(asktell.Unsupported, match="on the service"):
        first.remove_data([0])
