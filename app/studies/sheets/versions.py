"""Everything that a trial has ever held, for a file may be older than its corrections."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from app.domain.study import Study
from app.domain.trials import Side, Trial
from app.domain.values import Point, Setting
from app.studies.sheets.rounding import representatives
from app.studies.sheets.rows import Row


class Version(NamedTuple):
    status: str
    parameters: Point
    outcomes: dict[str, float]
    censored: dict[str, Side]
    noise: dict[str, float]
    metadata: dict[str, Any]


def versions(study: Study, trial: Trial) -> list[Version]:
    """Today's first. An earlier one also has the values that arrived after it."""
    today = Version(
        trial.status, trial.parameters, trial.outcomes, trial.censored, trial.noise, trial.metadata
    )
    found = [today]
    if trial.suggested:
        found.append(today._replace(parameters=trial.parameters | trial.suggested))
    for past in trial.history:
        metadata = trial.metadata | past.metadata
        # A first result that came with other notes was never the result of the earlier ones.
        later = trial.outcomes if past.outcomes or metadata == trial.metadata else {}
        parameters = trial.parameters | _renamed(study, past.parameters)
        earlier = _renamed(study, past.outcomes)
        censored = {name: side for name, side in trial.censored.items() if name not in earlier}
        censored |= _renamed(study, past.censored)
        noise = trial.noise | _renamed(study, past.noise)
        found.append(Version(past.status, parameters, later | earlier, censored, noise, metadata))
    return found


def _renamed[Item](study: Study, values: dict[str, Item]) -> dict[str, Item]:
    """History keeps the names of its day."""
    for carry in study.carries:
        if values.keys().isdisjoint(carry.renames.values()):
            values = carry.renamed(values)
    return values


class Likeness:
    """Gives values that differ only by a spreadsheet's rounding one form, so that they hash."""

    def __init__(self, rows: Sequence[Row], held: Iterable[Version]) -> None:
        numbers: dict[str, list[float]] = defaultdict(list)
        for each in chain[Row | Version](rows, held):
            for values in (each.parameters, each.outcomes, each.noise):
                for name, value in values.items():
                    if not isinstance(value, str | None):
                        numbers[name].append(value)
        self._forms: Mapping[str, Mapping[Any, float]] = defaultdict(
            dict, {name: representatives(values) for name, values in numbers.items()}
        )

    def form(self, name: str, value: Setting | None) -> Setting | None:
        return self._forms[name].get(value, value)

    def result(self, source: Row | Version, name: str) -> Hashable:
        """<0.1 is another result than 0.1."""
        return self.form(name, source.outcomes.get(name)), source.censored.get(name)

    def new_outcomes(self, row: Row, held: Sequence[Version]) -> dict[str, float]:
        return {
            name: value
            for name, value in row.outcomes.items()
            if all(self.result(row, name) != self.result(old, name) for old in held)
        }

    def unheard[Item: Setting | None](
        self, given: Mapping[str, Item], held: Sequence[Mapping[str, Item]]
    ) -> dict[str, Item]:
        """The given values that were never held."""
        return {
            name: value
            for name, value in given.items()
            if all(self.form(name, value) != self.form(name, old.get(name)) for old in held)
        }
