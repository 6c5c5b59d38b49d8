"""What tells experiments at the same settings apart, in a form that a row and a trial share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from app.domain.trials import Trial
from app.studies.sheets.fields import STATUS, Field
from app.studies.sheets.notes import common_forms, plain
from app.studies.sheets.rows import Row
from app.studies.sheets.spelling import folded
from app.studies.sheets.versions import Likeness, Version

Known = dict[Field, Hashable]
"""Without the blanks, which contradict nothing."""

_DETAILS = (Field("trial", "worker"), Field("trial", "issued_at"))


def is_result(field: Field) -> bool:
    return field.kind == "outcome" or field == STATUS


class Facts:
    def __init__(
        self, likeness: Likeness, rows: Sequence[Row], held: Iterable[tuple[Trial, Version]]
    ) -> None:
        self._likeness, self._note = likeness, cache(lambda key: Field("note", folded(key)))
        given: dict[Field, set[Hashable]] = defaultdict(set)
        outcomes, noise = set[str](), set[str]()
        for row in rows:
            outcomes.update(row.outcomes)
            noise.update(row.noise)
            for key, note in row.metadata.items():
                given[self._note(key)].add(plain(note))
        stored: dict[Field, set[Hashable]] = {field: set() for field in given}
        for _, version in held:
            outcomes.update(version.outcomes)
            for key, note in version.metadata.items():
                if (field := self._note(key)) in stored:
                    stored[field].add(plain(note))
        self._notes = {field: common_forms(stored[field], given[field]) for field in given}
        self._outcomes = [Field("outcome", name) for name in outcomes]
        self._noise = [Field("noise", name) for name in noise]
        self._details = [f for f in _DETAILS if any(f.name in row.details for row in rows)]
        self.fields = [STATUS, *self._outcomes, *self._noise, *self._details, *self._notes]

    def of_row(self, row: Row) -> Known:
        return self._of(row, row.details)

    def of_trial(self, trial: Trial, version: Version) -> Known:
        return self._of(version, vars(trial))

    def _of(self, source: Row | Version, details: Mapping[str, Any]) -> Known:
        known: Known = {f: details[f.name] for f in self._details if details.get(f.name)}
        if source.status in ("failed", "abandoned"):  # no outcome implies these
            known[STATUS] = source.status
        for field in self._outcomes:
            if field.name in source.outcomes:
                known[field] = self._likeness.result(source, field.name)
        for field in self._noise:
            if field.name in source.noise:
                known[field] = self._likeness.form(field.name, source.noise[field.name])
        for key, note in source.metadata.items() if self._notes else ():
            if (field := self._note(key)) in self._notes:
                known[field] = self._notes[field].get(text := plain(note), text)
        return known
