"""Find what a row is about by its batch and well, or by the labels of its candidate."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

from app.domain.candidates import Candidates
from app.domain.errors import Invalid, invalid, shown
from app.domain.study import Study
from app.domain.trials import Trial
from app.domain.values import Point
from app.studies.sheets.fields import BATCH, WELL, Field
from app.studies.sheets.notes import plain
from app.studies.sheets.recognising import Recogniser
from app.studies.sheets.rows import Row
from app.studies.sheets.wells import place_in

# Labels that name more points than this, as a supplier's name does, are not searched.
MOST_POINTS = 16
_TRUST = "Give trust_ids=true if the row's settings are those really run"


class _Named(NamedTuple):
    point: Point
    labels: Mapping[str, Any]


def _key(labels: Iterable[object]) -> Hashable:
    """A spreadsheet saves 007 as 7. Case counts, as it does in a SMILES."""
    texts = [str(label).strip() for label in labels]
    return tuple([n if t[-1:].isdigit() and isinstance(n := plain(t), float) else t for t in texts])


class Identifier:
    def __init__(
        self, study: Study, known: Recogniser, candidates: Candidates | None, trust_ids: bool
    ) -> None:
        self._study, self._known, self._candidates = study, known, candidates
        self._names, self._trust_ids = study.definition.candidate_labels, trust_ids
        self._in_wells: dict[Hashable, Trial] = {
            (t.batch, t.well): t for t in known.trials.values() if t.well
        }
        # A row may have only some of the labels, so there is an index for each set of them.
        self._trials_by, self._entries_by = cache(self._index_trials), cache(self._index_entries)

    def labels(self, row: Row) -> dict[str, Any]:
        return {name: row.notes[name] for name in self._names if name in row.notes}

    def bears(self, trial: Trial, row: Row) -> bool:
        """Whether the trial has every label that the row has."""
        labels = self.labels(row)
        return _key(map(trial.metadata.get, labels)) == _key(labels.values())

    def _bearers(self, row: Row) -> Mapping[Hashable, list[Trial]]:
        """The trials that have the row's labels, by their point."""
        labels = self.labels(row)
        return self._trials_by(tuple(labels)).get(_key(labels.values()), {}) if labels else {}

    def trials_at(self, row: Row) -> Iterator[Trial]:
        """Those with its labels and, unless the labels are trusted, its settings."""
        points = list(islice(self._bearers(row).values(), MOST_POINTS))
        for trials in points:
            if (self._trust_ids and len(points) == 1) or self._known.agrees(row, trials[0]):
                yield from trials

    def check(self, row: Row, trial: Trial) -> None:
        """Refuse a row with the id of one trial, and the well, labels or settings of another."""
        for name in (BATCH.name, WELL.name):
            if (held := getattr(trial, name)) and row.details.get(name, held) != held:
                raise _astray(f"trial {trial.id} is in {name} {held}, not {row.details[name]}")
        # A label that no trial has was more likely mangled, as 3-12 is into a date.
        for other, *_ in () if self.bears(trial, row) else self._bearers(row).values():
            raise _astray(f"{shown(self.labels(row))} is trial {other.id}, not {trial.id}")
        if not trial.batch or trial.completed_at or self._known.agrees(row, trial):
            return
        if owner := self._in_batches.get((trial.batch, self._known.point_key(row.parameters))):
            raise _astray(f"the settings are those of trial {owner.id}, not {trial.id}")

    @cached_property
    def _in_batches(self) -> dict[Hashable, Trial]:
        key = self._known.point_key
        return {(t.batch, key(t.parameters)): t for t in self._known.trials.values() if t.batch}

    def in_well(self, row: Row, batch: int | None) -> Trial | None:
        """Every plate has the same wells, so one names a trial only together with its batch."""
        if not self._in_wells:
            return None
        noted = {field.name: place for _, field, place in self._noted_places(row)}
        given = noted | {BATCH.name: batch or noted.get(BATCH.name)} | row.details
        trial = self._in_wells.get((given[BATCH.name], given.get(WELL.name)))
        if not trial or self._known.agrees(row, trial):
            return trial
        if WELL.name not in row.details:
            return None  # the lab has wells and batches of its own
        if not self._trust_ids:
            raise invalid(f"trial {trial.id} is there, with other settings. {_TRUST}", WELL.name)
        return trial

    def without_place(self, row: Row, trial: Trial) -> Row:
        """Without the notes that only repeat the trial's batch and well."""
        places = self._noted_places(row) if trial.batch else ()
        repeated = {key for key, field, place in places if place == getattr(trial, field.name)}
        return replace(row, notes={k: note for k, note in row.notes.items() if k not in repeated})

    def _noted_places(self, row: Row) -> Iterator[tuple[str, Field, str | int]]:
        for key, note in row.notes.items():
            field = Field("trial", key.casefold())
            if (
                field in (BATCH, WELL)
                and key not in self._names
                and (place := place_in(field, note))
            ):
                yield key, field, place

    def completed(self, row: Row, lacks_settings: bool) -> Row:
        """With the settings, and the other labels, of the one point that its labels name."""
        if not (labels := self.labels(row)):
            return row
        first, unique = next(iter(labels)), False
        # Trials come first, for the list may have been replaced since they were issued.
        for source in (self._issued, self._listed):
            found = source(row)
            if len(found) <= MOST_POINTS and not (self._trust_ids and len(found) == 1):
                unique = len(found) == 1 if found else unique
                found = [
                    named for named in found if self._known.is_near(row.parameters, named.point)
                ]
            if len(found) == 1:
                point, held = found[0]
                settings = {name: s for name, s in point.items() if s is not None}
                notes = row.notes | {name: held[name] for name in self._names if name in held}
                return replace(row, parameters=settings | row.parameters, notes=notes)
            if found and lacks_settings:
                advice = "add the trial's id, or the settings"
                raise invalid(f"{shown(labels)} fits several experiments; {advice}", first)
            if found:
                return row
        if unique:
            advice = f"{_TRUST}, or map the column to null with columns="
            raise invalid(f"{shown(labels)} has other settings. {advice}", first)
        if lacks_settings:
            raise invalid(f"no trial or candidate has {shown(labels)}", first)
        return row

    def _issued(self, row: Row) -> list[_Named]:
        """If none of them waits for a result, it may as well be of another point on the list."""
        points = list(islice(self._bearers(row).values(), MOST_POINTS + 1))
        found = [_Named(trial.parameters, trial.metadata) for trial, *_ in points]
        if found and all(trial.completed_at for trials in points for trial in trials):
            issued = [trial.suggested or trial.parameters for trial, *_ in points]
            found += [
                named
                for named in self._listed(row)
                if not any(self._known.is_near(named.point, point) for point in issued)
            ]
        return found

    def _listed(self, row: Row) -> list[_Named]:
        if not (listed := self._candidates):
            return []
        labels = self.labels(row)
        entries = self._entries_by(tuple(labels)).get(_key(labels.values()), {})
        return [
            _Named(listed.point(self._study, entry), listed.labels_of(entry))
            for entry in islice(entries.values(), MOST_POINTS + 1)
        ]

    def _index_trials(self, names: tuple[str, ...]) -> dict[Hashable, dict[Hashable, list[Trial]]]:
        index: dict[Hashable, dict[Hashable, list[Trial]]] = defaultdict(dict)
        for trial in self._known.trials.values():
            if trial.metadata.keys() >= set(names):
                point = tuple(map(trial.parameters.get, self._study.parameters))
                index[_key(map(trial.metadata.get, names))].setdefault(point, []).append(trial)
        return index

    def _index_entries(self, names: tuple[str, ...]) -> dict[Hashable, dict[int, int]]:
        """The first entry at each of the rows that have these labels."""
        index: dict[Hashable, dict[int, int]] = defaultdict(dict)
        if listed := self._candidates:
            columns = zip(
                listed.places.tolist(), *map(listed.labels.__getitem__, names), strict=True
            )
            for entry, (place, *labels) in enumerate(columns):
                if None not in labels:
                    index[_key(labels)].setdefault(place, entry)
        return index


def _astray(detail: str) -> Invalid:
    advice = "If only some columns were sorted, undo that; if the id is right, give trust_ids=true"
    return invalid(f"{detail}. {advice}", "id")
