"""Blop, on ophyd's simulated devices."""

import pytest
from blop import ax, optimize, optimize_in_run
from blop.protocols import OptimizationProblem
from bluesky import RunEngine
from ophyd.sim import det, motor1, motor2

import asktell
from asktell.adapters.blop import Optimizer
from asktell.adapters.blop_ax import Agent

X = ax.RangeDOF(actuator=motor1, bounds=(-2, 2), parameter_type="float")
Y = ax.RangeDOF(actuator=motor2, bounds=(0, 2), parameter_type="float", step_size=0.25)
WIDTH = ax.Objective(name="width", minimize=True)
RE = RunEngine()


def evaluate(uid, suggestions):
    return [
        {
            "_id": point["_id"],
            "width": ((point["motor1"] - 1) ** 2 + (point["motor2"] - 1) ** 2, 0.01),
            "BPM1:flux": 10 - point["motor1"],
        }
        for point in suggestions
    ]


def test_the_script(script, run):
    path = script("from blop.ax")
    path.write_text(path.read_text() + "assert abs(motor.position) < 0.1, motor.position")
    study = run(path)
    assert study.info().counts["completed"] == len(study.trials()) == 12


def test_what_an_agent_offers():
    flux = ax.Objective(name="BPM1:flux", minimize=False)
    agent = Agent(
        [det],
        [X, Y],
        [WIDTH],
        evaluate,
        dof_constraints=[ax.DOFConstraint("a + b <= 1.5e0", a=X, b=Y)],
        outcome_constraints=[ax.OutcomeConstraint("f >= 9.5", f=flux)],
        name="KB mirror",
    )
    RE(agent.acquire_baseline())
    RE(agent.sample_suggestions([{"motor1": -1, "motor2": 0.5}]))
    RE(agent.optimize(5, n_points=3))
    baseline, own, *rest = agent.study.trials()
    assert (baseline.metadata, own.outcomes["width"]) == ({"baseline": True}, 4.25)
    assert [(trial.status, trial.noise) for trial in rest] == [("completed", {"width": 0.01})] * 15
    assert all(sum(trial.parameters.values()) <= 1.5 for trial in rest)
    RE(agent.navigate_to_best())
    assert (motor1.position, motor2.position) == pytest.approx((0.4, 1), abs=0.3)

    agent.fixed_dofs = {Y: 0.25}
    agent.reconfigure_search_space({X: (-2, -1)})
    (point,) = agent.suggest()
    assert (point["motor1"] <= -1, point["motor2"]) == (True, 0.25)
    with pytest.raises(asktell.Unsupported, match="#study=KB-mirror"):
        agent.plot_objective("motor1", "motor2", "width")


def test_a_scalarized_objective_until_it_converges():
    total = ax.ScalarizedObjective("w - 0.5 * f", minimize=True, w="width", f="BPM1:flux")
    agent = Agent([det], [X, Y], total, evaluate, stop={"patience": 3, "ftol": 0.05})
    RE(agent.optimize(None))
    ((_, point, outcomes),) = agent.get_best_points()
    assert outcomes["objective"] == pytest.approx(0.5 * outcomes["BPM1:flux"] - outcomes["width"])
    assert point == pytest.approx({"motor1": 0.75, "motor2": 1}, abs=0.5)


def test_dependent_parameters():
    dofs = [
        ax.ChoiceDOF(
            name="filter",
            values=["none", "Al", "Cu"],
            parameter_type="str",
            dependent_parameters={"Al": ["foils"]},
        ),
        ax.RangeDOF(name="foils", bounds=(1, 9), parameter_type="int", scaling="log"),
    ]
    agent = Agent([det], dofs, [WIDTH], evaluate)
    points = agent.suggest(6)
    assert {(p["filter"] == "Al", "foils" in p) for p in points} == {(True, True), (False, False)}
    agent.ingest([{"_id": point["_id"], "width": 1} for point in points])
    assert agent.study.info().counts["completed"] == 6


def test_a_lost_beam_blames_no_point():
    agent = Agent([det], [X], [WIDTH], lambda uid, points: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        RE(agent.optimize(1, n_points=2))
    assert [trial.status for trial in agent.study.trials()] == ["abandoned"] * 2


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"checkpoint_path": "agent.json"}, "study="),
        ({"stopping_strategy": object()}, "patience"),
        ({"outcome_constraints": [ax.OutcomeConstraint("w <= 0.9 * baseline", w=WIDTH)]}, "number"),
    ],
)
def test_what_an_agent_refuses(given, reason):
    with pytest.raises(asktell.Unsupported, match=reason):
        Agent([det], [X], [WIDTH], evaluate, **given)


@pytest.mark.parametrize("plan", [optimize, optimize_in_run])
def test_a_study_of_ones_own(client, plan):
    parameters = [{"name": m.name, "type": "float", "low": -2, "high": 2} for m in (motor1, motor2)]
    ring = {"name": "ring", "type": "float", "low": 0, "high": 500, "context": True}
    goals = [{"name": "width", "goal": "minimize"}]
    study = client.create_study(f"own-{plan.__name__}", [*parameters, ring], goals)
    optimizer = Optimizer(study, context=lambda: {"ring": 400})
    RE(
        plan(
            OptimizationProblem(optimizer, [motor1, motor2], [det], evaluate),
            14,
            checkpoint_interval=5,
        )
    )
    assert study.info().counts["completed"] == 14
    assert study.best()[0].outcomes["width"] < 0.1
