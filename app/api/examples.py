"""Request bodies shown in the OpenAPI document. In this order they make one working campaign."""

from typing import Any

from fastapi import Body
from fastapi.openapi.models import Example

NAME = "coupling-7"
_POINT = {"temperature": 60, "loading": 0.01, "ligand": "XPhos", "humidity": 40}


def _body(**examples: Any) -> Any:
    named = {key: Example(summary=key.replace("_", " "), value=v) for key, v in examples.items()}
    return Body(openapi_examples=named)


STUDY = _body(
    a_reaction_under_changing_humidity={
        "name": NAME,
        "parameters": [
            {
                "name": "temperature",
                "type": "float",
                "low": 30,
                "high": 110,
                "step": 0.5,
                "unit": "°C",
            },
            {"name": "loading", "type": "float", "low": 0.001, "high": 0.1, "log": True},
            {"name": "ligand", "type": "categorical", "values": ["XPhos", "SPhos", "RuPhos"]},
            {"name": "humidity", "type": "float", "low": 0, "high": 100, "context": True},
        ],
        "outcomes": [
            {"name": "yield", "goal": "maximize", "low": 0, "high": 100},
            {"name": "impurity", "low": 0},
        ],
        "constraints": ["temperature * loading <= 6", "impurity <= 2"],
    }
)
SUGGEST = _body(
    a_batch={"count": 2, "context": {"humidity": 41.5}, "worker": "rig-1"},
    after_a_reboot={"context": {"humidity": 41.5}, "worker": "rig-1", "resume": True},
)
OBSERVE = _body(
    a_result={"trial": 1, "outcomes": {"yield": 68.4, "impurity": 1.1}},
    a_failure_and_an_experiment_of_your_own=[
        {"trial": 2, "status": "failed"},
        {"parameters": _POINT, "outcomes": {"yield": 40.2}, "noise": {"yield": 1.5}},
    ],
    below_the_detection_limit={
        "parameters": _POINT,
        "outcomes": {"yield": 41.0, "impurity": 0.1},
        "censored": {"impurity": "below"},
    },
)
AMEND = _body(a_tighter_limit={"constraints": ["impurity <= 1.5"], "stop": {"max_trials": 80}})
QUEUE = _body(a_control_and_its_replicate=[{"parameters": _POINT}] * 2)
CORRECT = _body(a_mistyped_value={"outcomes": {"yield": 64.8}})
RECOMMEND = _body(for_today={"context": {"humidity": 41.5}})
PREDICT = _body(one_point={"points": [_POINT]})
SLICES = _body(
    a_curve_and_a_map={"point": _POINT, "along": [["ligand"], ["temperature", "loading"]]}
)
