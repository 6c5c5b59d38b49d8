"""Which of a study's fields a header names."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from app.domain.definition import Outcome
from app.domain.errors import invalid, not_among
from app.domain.parameters import BoolParameter, ListParameter
from app.domain.study import Study
from app.studies.sheets.cells import Cell
from app.studies.sheets.fields import ID, Field, fields_of, former_names
from app.studies.sheets.spelling import (
    TRUTH,
    VERDICTS,
    folded,
    loosely,
    same_unit,
    squeezed,
    unit_splits,
)


class Reading(NamedTuple):
    field: Field
    unit: str | None = None
    """The one in the header."""


class Column(NamedTuple):
    place: int
    header: str
    field: Field
    unit: str | None


class Vocabulary:
    def __init__(self, study: Study, mapping: dict[str, str | None]) -> None:
        self.study, self.fields = study, fields_of(study)
        self.headers = {field: header for header, field in self.fields.items()}
        aliases = {"trial": ID, "trial id": ID}
        for old, new in former_names(study).items():
            if field := self.fields.get(new):
                aliases[old] = field
                if field.kind == "outcome":
                    aliases[f"{old} noise"] = Field("noise", new)
        names = self.fields | {a: field for a, field in aliases.items() if a not in self.fields}

        # From the strictest way to compare to the loosest. The first that finds anything counts.
        keys: list[Callable[[str], str]] = [str, squeezed, folded]
        self._ways = [(key, _index(aliases, key) | _index(self.fields, key)) for key in keys]
        self._stems: dict[str, list[Field]] = defaultdict(list)
        self._with_unit: dict[str, Field] = {}
        self._units: dict[Field, str] = {}
        for name, field in names.items():
            if field.is_variable:
                self._learn_unit(name, field)
        self.mapping = {
            header: None if name is None else self._target(name) for header, name in mapping.items()
        }
        self._mapped = {folded(header): header for header in mapping}

    def _learn_unit(self, name: str, field: Field) -> None:
        """A study gives a unit in a field of its own, or in the name: `flow (mL/min)`."""
        if field.kind != "noise" and name.endswith(tuple(")]）］】")):
            for stem, unit in unit_splits(name)[:1]:
                self._stems[folded(stem)].append(field)
                self._units.setdefault(field, unit)
        if declared := self.study.inherited[field.name].unit:
            self._units[field] = declared
            self._with_unit[folded(name + declared)] = field

    def _target(self, name: str) -> Field:
        if len(found := self._named(name)) != 1:
            detail = not_among(name, "a column of this study", self.fields)
            raise invalid(detail, "query", "columns")
        return found[0]

    def _named(self, text: str) -> list[Field]:
        return next((found for key, index in self._ways if (found := index.get(key(text)))), [])

    def unit(self, field: Field) -> str | None:
        return self._units.get(field)

    def mapped(self, header: str) -> str | None:
        """The caller's entry for this header."""
        return header if header in self.mapping else self._mapped.get(folded(header))

    def readings(self, header: str) -> list[Reading]:
        """Several, if the study's names differ by less than the header does from them."""
        if (entry := self.mapped(header)) is not None:
            field, splits = self.mapping[entry], unit_splits(header)
            if field and splits and field not in self._named(header):
                return [Reading(field, splits[0][1])]
            return [Reading(field)] if field else []
        found = next(filter(None, self._guesses(header)), [])
        return [r for r in found if not self.contradicts(header, r)] or found

    def _guesses(self, header: str) -> Iterator[list[Reading]]:
        yield [Reading(field) for field in self._named(header)]
        if field := self._with_unit.get(folded(header)):
            yield [Reading(field, header.strip()[-len(self._units[field]) :])]
        yield [Reading(field) for field in self._stems.get(folded(header), [])]
        for stem, unit in unit_splits(header):
            fields = self._named(stem) or self._stems.get(folded(stem), [])
            yield [Reading(field, unit) for field in fields if field.is_variable]

    def contradicts(self, header: str, reading: Reading) -> bool:
        unit, cased = self.unit(reading.field), not (header.isupper() or header.islower())
        return bool(unit and reading.unit and not same_unit(reading.unit, unit, cased))

    def is_listed(self, field: Field, cell: Cell) -> bool:
        """Whether the cell is one of a parameter's words, or a binary outcome's."""
        if field.kind not in ("parameter", "outcome") or self.is_quantity(field):
            return False
        usual = VERDICTS if field.kind == "outcome" else TRUTH
        words = getattr(self.study.inherited[field.name], "values", usual)
        return loosely(cell) in map(loosely, words)

    def is_quantity(self, field: Field) -> bool:
        if not field.is_variable:
            return False
        variable = self.study.inherited[field.name]
        if isinstance(variable, Outcome):
            return not variable.binary
        listed_text = isinstance(variable, ListParameter) and variable.holds_text
        return not (listed_text or isinstance(variable, BoolParameter))


def _index(names: dict[str, Field], key: Callable[[str], str]) -> dict[str, list[Field]]:
    index: dict[str, list[Field]] = defaultdict(list)
    for name, field in names.items():
        if field not in index[key(name)]:
            index[key(name)].append(field)
    return dict(index)
