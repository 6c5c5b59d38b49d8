"""A round through each adapter, against one through the plain client on an equal study."""

import time

import pytest
from blop import ax
from gest_api.vocs import VOCS

from asktell.adapters import blop_ax, gest, ivoryos, xopt

NAMES = ["a", "b", "c", "d"]
ROUNDS, WARM_UP, TARGET = 40, 5, 1.5


def measure(point):
    return {"y": sum((point[name] - 0.3) ** 2 for name in NAMES)}


def through_generator(kind):
    generator = kind(VOCS(variables={n: [0, 1] for n in NAMES}, objectives={"y": "MINIMIZE"}))
    return generator.study, generator.suggest, generator.ingest


def through_blop():
    dofs = [ax.RangeDOF(name=name, bounds=(0, 1), parameter_type="float") for name in NAMES]
    agent = blop_ax.Agent([], dofs, [ax.Objective(name="y", minimize=True)], None)
    return agent.study, agent.suggest, agent.ingest


def through_ivoryos():
    space = [{"name": name, "type": "range", "bounds": [0, 1]} for name in NAMES]
    optimizer = ivoryos.Optimizer("timed", space, [{"name": "y", "minimize": True}])
    return optimizer.study, optimizer.suggest, optimizer.observe


ADAPTERS = {
    "gest-api": lambda: through_generator(gest.Generator),
    "Xopt": lambda: through_generator(xopt.Generator),
    "Blop": through_blop,
    "IvoryOS": through_ivoryos,
}


@pytest.mark.parametrize("name", ADAPTERS)
def test_a_round(name, client, capsys):
    study, ask, tell = ADAPTERS[name]()
    info = study.info()
    twin = client.create_study(f"{info.name}-plain", info.parameters, info.outcomes, seed=info.seed)

    def adapted():
        tell([point | measure(point) for point in ask(1)])

    def plain():
        (trial,) = twin.suggest()
        twin.observe(trial, measure(trial.parameters))

    spent = {adapted: [], plain: []}
    for turn in range(WARM_UP + ROUNDS):
        for one_round in (adapted, plain) if turn % 2 else (plain, adapted):
            start = time.perf_counter()
            one_round()
            spent[one_round].append(time.perf_counter() - start)
    assert study.progress().goals == twin.progress().goals  # so the service did the same work
    ours, base = (1000 * sum(times[WARM_UP:]) / ROUNDS for times in spent.values())
    with capsys.disabled():
        print(f"\n{name}: {ours:.1f} ms a round, plain client {base:.1f} ms, {ours / base:.2f}")
    assert ours <= TARGET * base
