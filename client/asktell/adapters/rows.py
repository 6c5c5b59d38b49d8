"""Ask and tell in flat dicts, where one row holds an experiment's id, settings and results."""

import json
import logging
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from asktell.answers import Advice, Point, StudyInfo, Trial
from asktell.errors import Error, Unsupported
from asktell.loop import Context
from asktell.study import Study

log = logging.getLogger("asktell")

ID = "_id"
Row = Mapping[str, Any]
# Of a row's other fields. The service takes 65,536 characters, and must not refuse a result.
LONGEST_NOTE, ALL_NOTES = 1000, 30_000


class Rows:
    """`context` is a dict, or a function that measures it. What it lacks is as last told.

    `script` is the definition as the script has it. The study's may have been loosened since.
    """

    def __init__(
        self, study: Study, context: Context | None = None, script: Row | None = None
    ) -> None:
        self.study, self.context = study, context
        self.latest: Point = {}
        self.pending: dict[int, Point] = {}
        """Issued here, and not yet told."""
        self.stop: Advice | None = None
        self.follow(study.info(), script or {})

    def follow(self, info: StudyInfo, script: Row) -> None:
        self.ranges: Sequence[Row] = script.get("parameters", ())
        self._limits = [c for c in script.get("constraints", ()) if c not in info.constraints]
        self.parameters = [each["name"] for each in info.parameters]
        self.settable = [each["name"] for each in info.parameters if not each["context"]]
        self.measured = [each["name"] for each in info.outcomes if not each["formula"]]
        self.unsettable = [name for name in self.parameters if name not in self.settable]

    def ask(self, count: int) -> list[Trial]:
        if count == 0:
            return []
        given = self.context() if callable(self.context) else self.context or {}
        context = {n: v for n, v in self.latest.items() if n in self.unsettable} | dict(given)
        if unknown := [name for name in self.unsettable if name not in context]:
            raise Unsupported(
                f"the present value of {unknown} is unknown: give context=, or one result first"
            )
        suggestion = self.study.suggest(count, context=context, constraints=self._limits)
        self.stop = suggestion.stop
        self.pending |= {trial.id: trial.parameters for trial in suggestion}
        for trial, each in product(suggestion, self.ranges):
            if not _allows(each, value := trial.parameters.get(each["name"])):
                self.abandon(trial.id for trial in suggestion)
                raise Unsupported(
                    f"study {self.study.name} was changed, and suggests {each['name']} = {value!r},"
                    " which this script does not allow. Make the two agree"
                )
        return suggestion.trials

    def tell(self, rows: Iterable[Row]) -> None:
        """All or nothing. A row with no id belongs to a pending trial at its settings, if any."""
        rows = list(rows)
        try:
            self._send(self._matched([self._observation(row) for row in rows]))
        except Error:
            # The program may swallow the exception, and the results with it.
            log.error("study %s has not recorded these results: %r", self.study.name, rows)
            raise

    def load(self, rows: Iterable[Row], constants: Row) -> None:
        """Tell earlier results, less those that the study has. Each trial accounts for one row."""

        def content(parameters: Row, outcomes: Row) -> tuple[Any, ...]:
            return (*map(parameters.get, self.parameters), *map(outcomes.get, self.measured))

        held = Counter(
            content(t.parameters, t.outcomes) for t in self.study.trials() if t.completed_at
        )
        new = []
        for row in rows:
            for name, value in constants.items():
                if _present(other := row.get(name)) and other != value:
                    raise Unsupported(
                        f"{name!r} is fixed at {value!r}, but the existing data has {other!r} too"
                    )
            told = self._observation({**row, ID: None})
            if told["outcomes"]:  # in a table, a gap beside a result was not measured
                told["status"] = "completed"
            held[key := content(told["parameters"], told["outcomes"])] -= 1
            if held[key] < 0:
                new.append(told)
            self._remember(told["parameters"])
        self._send(new)

    def abandon(self, trials: Iterable[int]) -> None:
        """A late result still completes them."""
        self._send([{"trial": trial, "status": "abandoned"} for trial in trials])

    def _matched(self, told: list[dict[str, Any]]) -> list[dict[str, Any]]:
        named = {each.get("trial") for each in told}
        waiting: dict[tuple[Any, ...], list[int]] = {}
        for trial, point in self.pending.items():
            if trial not in named:
                waiting.setdefault(self._settings(point), []).append(trial)
        for each in told:
            if "trial" not in each and (found := waiting.get(self._settings(each["parameters"]))):
                each["trial"] = found.pop(0)
        return told

    def _send(self, told: list[dict[str, Any]]) -> None:
        for trial in self.study.observe_all(told) if told else ():
            self.pending.pop(trial.id, None)
        for each in told:
            self._remember(each.get("parameters", {}))

    def _remember(self, parameters: Row) -> None:
        self.latest |= {name: parameters[name] for name in self.unsettable if name in parameters}

    def _settings(self, point: Row) -> tuple[Any, ...]:
        return tuple(map(point.get, self.settable))

    def _observation(self, row: Row) -> dict[str, Any]:
        """An outcome that is None, NaN or infinite is how these programs say that a run failed."""
        given = {name: _measurement(name, row[name]) for name in self.measured if name in row}
        outcomes = {name: value for name, (value, _) in given.items() if math.isfinite(value)}
        if not given:
            raise Unsupported(f"a result has none of the outcomes {self.measured}: {dict(row)}")
        if lacking := [name for name in self.measured if name not in given]:
            log.warning("a result lacks %s, and is recorded without", lacking)
        told = {
            "parameters": {name: row[name] for name in self.parameters if _present(row.get(name))},
            "outcomes": outcomes,
            "noise": {name: given[name][1] for name in outcomes if math.isfinite(given[name][1])},
            "status": "completed" if len(outcomes) == len(given) else "failed",
            "metadata": _notes(row, {*self.parameters, *outcomes}),
        }
        return told | {"trial": row[ID]} if _present(row.get(ID)) else told


def _allows(parameter: Row, value: Any) -> bool:
    if value is None or parameter.get("context") or parameter["type"] == "bool":
        return True
    if "values" in parameter:
        return value in parameter["values"]
    return parameter["low"] <= value <= parameter["high"]


def _present(value: Any) -> bool:
    """A data frame has NaN in place of None."""
    return value is not None and not (isinstance(value, float) and math.isnan(value))


def _measurement(name: str, given: Any) -> tuple[float, float]:
    """The value and its standard deviation. Ax gives both as a tuple."""
    pair = given if isinstance(given, tuple) else (given, None)
    try:
        value, noise = (math.nan if part is None else float(part) for part in pair)
    except TypeError, ValueError:
        raise Unsupported(f"the outcome {name!r} must be one number, not {given!r}") from None
    return value, noise


def _notes(row: Row, used: set[str]) -> dict[str, Any]:
    """The other numbers and texts. Arrays and private fields stay with the program."""
    notes, size = {}, 0
    for name, given in row.items():
        value = given.item() if getattr(given, "ndim", None) == 0 else given
        if name in used or str(name).startswith("_") or not _present(value):
            continue
        if isinstance(value, str):
            value = value[-LONGEST_NOTE:]  # a traceback ends with its cause
        elif not isinstance(value, int | float):
            continue
        elif isinstance(value, float) and math.isinf(value):
            value = str(value)
        size += len(json.dumps([str(name), value]))
        if size <= ALL_NOTES:
            notes[str(name)] = value
    return notes
