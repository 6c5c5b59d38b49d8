"""The adapters against the real service. `tests/hosts` runs them inside the programs themselves."""

import copy
import math

import numpy as np
import pandas as pd
import pytest
from gest_api.vocs import VOCS, ContextualVariable, ContinuousVariable
from hypothesis import given, settings
from hypothesis import strategies as st

import asktell
from asktell.adapters import blop, gest, xopt
from tests.support.lab import real

BOWL = {"variables": {"x": [0, 1]}, "objectives": {"y": "MINIMIZE"}}
SOBOL = {"type": "sobol"}


def test_a_generator_keeps_to_the_standard(client):
    vocs = VOCS(
        variables={
            "x (mm)": [0, 1],
            "n": ContinuousVariable(domain=[1, 9], dtype=int),
            "gap": {10, 2.5},
            "gas": {"Xe", "Ar"},
            "on": {True, False},
            "drift": ContextualVariable(domain=[0, 1]),
        },
        objectives={"y": "MAXIMIZE"},
        constraints={"loss": ["LESS_THAN", 1], "x (mm)": ["BOUNDS", 0.25, 0.5]},
        constants={"gain": 2},
    )
    generator = copy.deepcopy(gest.Generator(vocs, client=client, constraints=["n >= 3"]))
    with pytest.raises(ValueError, match="drift"):
        generator.suggest(1)
    own = {"x (mm)": 0.3, "n": 4, "gap": 10, "gas": "Ar", "on": np.True_, "drift": 0.7}
    generator.ingest([own | {"y": 1, "loss": 0}])

    first, second, third = points = generator.suggest(3)
    for point in points:
        assert list(point) == ["x (mm)", "n", "gap", "gas", "on", "gain", "_id"]
        assert (0.25 <= point["x (mm)"] <= 0.5, point["n"] in range(3, 10)) == (True, True)
    result = {"y": np.float32(2), "loss": 3, "image": np.eye(2), "shot": np.int64(7)}
    generator.ingest([second | result, first | {"xopt_error": True}])
    with pytest.raises(ValueError, match="99") as caught:
        generator.ingest([third | result, third | result | {"_id": 99}])
    assert len(caught.value.unsent) == 2
    generator.finalize()
    trials = generator.study.trials()
    assert [trial.status for trial in trials] == ["completed", "failed", "completed", "abandoned"]
    assert (trials[2].parameters["drift"], trials[2].metadata) == (0.7, {"gain": 2, "shot": 7})
    assert generator.study.best().trials == trials[:1]


def test_a_generator_gives_the_count_or_nothing(client):
    generator = gest.Generator(VOCS(**BOWL | {"variables": {"x": {1, 2}}}), client=client)
    with pytest.raises(ValueError, match="only 2 are left"):
        generator.suggest(3)
    assert (generator.suggest(0), len(generator.suggest(2))) == ([], 2)
    with pytest.raises(ValueError, match="every") as caught:
        generator.suggest()
    assert caught.value.type == "urn:asktell:space-exhausted"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"objectives": {}}, "needs an objective"),
        ({"objectives": {"y": "EXPLORE"}}, "sigma"),
        ({"variables": {"x": [0, math.inf]}}, "finite bounds"),
        ({"variables": {"x": {1, "a"}}}, "all numbers"),
        ({"variables": {"x": ContinuousVariable(domain=[0, 1], dtype=(float, 3))}}, "array"),
    ],
)
def test_a_problem_that_cannot_be_expressed_is_refused(client, fields, reason):
    with pytest.raises(asktell.Unsupported, match=reason):
        gest.Generator(VOCS(**BOWL | fields), client=client)


READINGS = st.sampled_from([1.5, -2, None, math.nan, math.inf])
NOTES = st.dictionaries(
    st.sampled_from(["a", "b", "_c"]), st.floats() | st.sampled_from(["é" * 70_000, [1], None])
)


@settings(max_examples=15)
@given(st.lists(st.tuples(READINGS, NOTES), min_size=1, max_size=5), st.randoms())
def test_results_without_ids_reach_their_trials_once(client, results, random):
    generator = xopt.Generator(VOCS(**BOWL), client=client, algorithm=SOBOL)
    points = generator.generate(len(results))
    rows = [point | notes | {"y": y} for point, (y, notes) in zip(points, results, strict=True)]
    generator.ingest(random.sample(rows, len(rows)))
    restarted = xopt.Generator(VOCS(**BOWL), generator.study.name, client=client, algorithm=SOBOL)
    restarted.add_data(pd.DataFrame([*rows, rows[0]]))  # only the replicate is new
    for trial, row in zip(restarted.study.trials(), [*rows, rows[0]], strict=True):
        expected = ("completed", {"y": row["y"]}) if row["y"] in (1.5, -2) else ("failed", {})
        assert (trial.parameters["x"], trial.status, trial.outcomes) == (row["x"], *expected)


def test_a_misnamed_or_misshapen_outcome_is_no_failure(client, caplog):
    generator = gest.Generator(VOCS(**BOWL), client=client)
    (point,) = generator.suggest()
    for result, reason in [({"Y": 1}, "none of the outcomes"), ({"y": [1, 2]}, "one number")]:
        with pytest.raises(asktell.Unsupported, match=reason):
            generator.ingest([point | result])
    assert generator.study.trial(1).status == "pending"
    assert "'y': [1, 2]" in caplog.text


def test_a_generator_follows_its_vocs_and_keeps_the_users_fields(client):
    more = {"parameters": [{"name": "x", "step": 0.5}], "constraints": ["x != 2.5"]}
    generator = xopt.Generator(VOCS(**BOWL), client=client, **more)
    generator.ingest([generator.suggest()[0] | {"y": 1}])
    generator.vocs.variables["x"] = [2, 3]
    generator.vocs.constraints["loss"] = ["LESS_THAN", 1]
    points = generator.suggest(2)
    generator.ingest([point | {"y": point["x"], "loss": 3 - point["x"]} for point in points])
    assert sorted(point["x"] for point in points) == [2, 3]
    assert generator.study.best()[0].outcomes == {"y": 3, "loss": 0}

    restarted = xopt.Generator(VOCS(**BOWL), generator.study.name, client=client, **more)
    generator.study.change(parameters=[real("x", 2, 3)])
    with pytest.raises(asktell.Unsupported, match="this script does not allow"):
        restarted.suggest()
    assert generator.study.trials()[-1].status == "abandoned"


def test_limits_outlast_an_edit_and_a_restart(client):
    def vocs():
        return VOCS(**BOWL, constraints={"c": ["LESS_THAN", 0.3]})

    def run(generator, count):
        for _ in range(count):
            (point,) = generator.suggest()
            generator.ingest([point | {"y": -point["x"], "c": point["x"]}])
        return point["x"]

    generator = xopt.Generator(vocs(), client=client)
    study, (limit,) = generator.study, generator.study.info().constraints
    study.change(parameters=[real("x", step=0.01)], constraints=[limit, "x <= 0.9"])
    generator.vocs.constraints["c"] = ["LESS_THAN", 2]
    generator.vocs.variables["x"] = [0.1, 1]
    run(generator, 6)
    (held,) = study.info().parameters
    assert (held["low"], held["step"]) == (0.1, 0.01)
    assert study.info().constraints == ["x <= 0.9", "`c` < 2.0"]
    assert run(xopt.Generator(vocs(), study.name, client=client), 2) < 0.35
    generator.vocs.constraints["y"], generator.vocs.objectives = ["LESS_THAN", 0], {"c": "MINIMIZE"}
    run(generator, 1)
    assert [(o["name"], o["goal"]) for o in study.info().outcomes] == [
        ("y", None),
        ("c", "minimize"),
    ]


def test_earlier_data_may_have_gaps_but_no_other_constant(client):
    vocs = VOCS(**BOWL, constraints={"c": ["LESS_THAN", 1]}, constants={"gain": 2})
    generator = xopt.Generator(vocs, client=client)
    earlier = pd.DataFrame({"x": [0.1, 0.2], "y": [1, None], "c": None, "gain": [2, None]})
    with pytest.raises(asktell.Unsupported, match="fixed at 2"):
        generator.add_data(earlier.fillna({"gain": 9}))
    generator.add_data(earlier)
    assert [trial.status for trial in generator.study.trials()] == ["completed", "failed"]


def test_the_optimizer_for_blop(create):
    study = create([real("x"), real("z"), real("ring", context=True)])
    optimizer = blop.Optimizer(study, context=lambda: {"ring": 0.4})
    optimizer.ingest([{"_id": "baseline", "x": 0, "z": 0, "y": 5}])
    (own,) = optimizer.register_suggestions([{"x": 1, "z": 1}])
    optimizer.fixed_parameters = {"z": 0.5}
    run, lost = optimizer.suggest(2)
    optimizer.ingest([{"_id": run["_id"], "y": (1, 0.1)}, {"_id": own["_id"], "y": 3}])
    optimizer.register_failures([lost])
    assert optimizer.get_best_points() == [(3, {"x": run["x"], "z": 0.5, "ring": 0.4}, {"y": 1})]
    assert [trial.status for trial in study.trials()] == [*["completed"] * 3, "abandoned"]
    assert study.trial(3).noise == {"y": 0.1}
