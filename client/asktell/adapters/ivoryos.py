"""An optimiser for IvoryOS: `ivoryos.OPTIMIZER_REGISTRY["asktell"] = Optimizer`."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from ivoryos.optimizer.base_optimizer import OptimizerBase

from asktell.adapters.defining import Fields, choice, create, goal, interval, merged
from asktell.adapters.rows import ID, Row, Rows
from asktell.errors import Unsupported
from asktell.tables import records

if TYPE_CHECKING:
    from pandas import DataFrame

SOBOL, GAUSSIAN_PROCESS = "Sobol", "Gaussian process"


class Optimizer(OptimizerBase):  # type: ignore[misc]
    """IvoryOS makes one for each campaign. ASKTELL_URL and ASKTELL_API_KEY name the service.

    `additional_params` may hold a `study` to carry on with, and any other field of a definition.
    """

    def __init__(
        self,
        experiment_name: str,
        parameter_space: Sequence[Row],
        objective_config: Sequence[Row],
        optimizer_config: Mapping[str, Row] | None = None,
        parameter_constraints: Sequence[str] | None = None,
        datapath: str | None = None,
        additional_params: Row | None = None,
    ) -> None:
        super().__init__(
            experiment_name,
            parameter_space,
            objective_config,
            optimizer_config,
            parameter_constraints,
            datapath,
            additional_params,
        )
        if len({objective.get("weight", 1) for objective in objective_config}) > 1:
            raise Unsupported("asktell seeks the Pareto front of objectives, and takes no weights")
        # The form's field "x_value_type" also arrives as a parameter "x_value" of that type.
        echoes = {(f"{p['name']}_value", p.get("value_type")) for p in parameter_space}
        parameter_space = [p for p in parameter_space if (p["name"], p["type"]) not in echoes]
        self._fixed = {
            p["name"]: _given(p, "value") for p in parameter_space if p["type"] == "fixed"
        }
        definition = {
            "parameters": [_parameter(p) for p in parameter_space if p["type"] != "fixed"],
            "outcomes": [goal(o["name"], o.get("minimize", True)) for o in objective_config],
            "constraints": parameter_constraints or [],
            "algorithm": _algorithm(optimizer_config or {}),
        }
        more = dict(additional_params or {})
        name = str(more.pop("study")) if "study" in more else None  # the form reads 7 as a number
        self.study = create(None, name, experiment_name, definition, more)
        self._rows = Rows(self.study, script=merged(definition, more))

    def suggest(self, n: int = 1) -> list[dict[str, Any]]:
        self._rows.abandon(self._rows.pending)
        return [trial.parameters | self._fixed for trial in self._rows.ask(n)]

    def observe(self, results: Sequence[Row]) -> None:
        """In the order suggested. A run that was stopped before it had a result is abandoned."""
        if len(results) != len(self._rows.pending):
            raise Unsupported(f"{len(results)} results came for {len(self._rows.pending)} points")
        self._rows.tell(
            {**result, ID: trial}
            for trial, result in zip(self._rows.pending, results, strict=True)
            if any(name in result for name in self._rows.measured)
        )
        self._rows.abandon(self._rows.pending)

    def append_existing_data(self, existing_data: DataFrame, file_path: str | None = None) -> None:
        texts = [p["name"] for p in self.parameter_space if p.get("value_type") == "str"]
        # pandas has read a label such as 10 as a number.
        rows = [
            row | {name: str(row[name]) for name in texts if name in row}
            for row in records(existing_data)
        ]
        self._rows.load(rows, self._fixed)

    def get_plots(self, plot_type: str) -> dict[str, str]:
        link = f'<a href="{escape(self.study.dashboard_url)}" target="_blank">Open the plots</a>'
        return {"Best results": f"{self.study.best()._repr_html_()}<p>{link}</p>"}

    @staticmethod
    def get_schema() -> Fields:
        return {
            "parameter_types": ["range", "choice", "fixed"],
            "multiple_objectives": True,
            "supports_continuous": True,
            "supports_constraints": True,
            "optimizer_config": {
                "step_1": {"model": [SOBOL], "num_samples": 3},
                "step_2": {"model": [GAUSSIAN_PROCESS]},
            },
            # A list is the only type for which the form has a text field. One item arrives bare.
            "additional_field": {"study": {"type": "list[str]", "required": False}},
        }


def _given(parameter: Row, field: str) -> Any:
    if field not in parameter:
        raise Unsupported(f"the parameter {parameter['name']!r} has no {field}")
    return parameter[field]


def _parameter(given: Row) -> Fields:
    name, bounds = given["name"], _given(given, "bounds")
    if given["type"] == "range":
        return interval(name, bounds[:2], given.get("value_type") == "int", *bounds[2:])
    if given["type"] == "choice":
        return choice(name, bounds)
    raise Unsupported(
        f"the parameter {name!r} must be a range, a choice or fixed, not a {given['type']}"
    )


def _algorithm(steps: Mapping[str, Row]) -> Fields:
    offered = Optimizer.get_schema()["optimizer_config"]
    for key, step in steps.items():
        if key not in offered:
            raise Unsupported(f"asktell has the steps {list(offered)}, and no {key}")
        if step.get("model") not in (None, *offered[key]["model"]):
            raise Unsupported(f"{key} takes {offered[key]['model']}, not {step['model']!r}")
    count = steps.get("step_1", {}).get("num_samples")
    return {} if count is None else {"initial": {"count": max(count, 1)}}
