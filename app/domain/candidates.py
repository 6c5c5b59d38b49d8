"""A study's list of candidates, as one array, and their labels."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from app.domain.errors import Invalid, invalid, not_among, shown, within
from app.domain.parameters import FloatParameter, ListParameter, Parameter, RangeParameter
from app.domain.study import Study, disallowed
from app.domain.trials import Trial
from app.domain.values import Array, Indices, Mask, Point, is_number

LONGEST_LABEL = 1000
SAME_SETTING = 1e-9  # a share of the range, by which a value held as context may differ

type Labels = dict[str, str | int | float]


class Listed(NamedTuple):
    points: list[Point]
    """As they were given, labels included."""
    revision: int
    """Of the definition that they were given with."""


@dataclass(frozen=True)
class Candidates:
    """Those that today's parameters allow."""

    rows: Array
    """Distinct, in the order given: (candidates, parameters). Context and fidelity are NaN."""
    places: Indices
    """The row of each entry of the list. Repeated entries share one."""
    labels: dict[str, list[Any]]
    """Of each entry."""

    def labels_of(self, entry: int) -> Labels:
        return {name: of[entry] for name, of in self.labels.items() if of[entry] is not None}

    def point(self, study: Study, entry: int) -> Point:
        """Without what is left open."""
        codes = zip(study.parameters.items(), self.rows[self.places[entry]].tolist(), strict=True)
        point: Point = {name: p.setting(code) for (name, p), code in codes if not is_open(p)}
        return study.conditions.blanked(point)

    def entries(self, study: Study) -> list[Point]:
        return [
            self.point(study, entry) | {name: of[entry] for name, of in self.labels.items()}
            for entry in range(len(self.places))
        ]

    def entry_at(self, study: Study, point: Point) -> int | None:
        """The first entry with these settings."""
        near: Indices | slice = slice(None)
        numbers, distances = np.arange(len(self.rows)), np.zeros(len(self.rows))
        for codes, (name, parameter) in zip(self.rows.T, study.parameters.items(), strict=True):
            if not is_open(parameter) and point.get(name) is not None:
                offsets = np.abs(codes[near] - parameter.code(point[name]))
                kept = np.flatnonzero(offsets <= SAME_SETTING * parameter.span)
                near, distances = numbers[near][kept], distances[kept] + offsets[kept]
        if not len(distances):
            return None
        return int((self.places == numbers[near][distances.argmin()]).argmax())

    def size(self) -> int:
        """In bytes, roughly."""
        texts = sum(len(str(of[0])) + 60 for of in self.labels.values())
        return self.rows.nbytes + self.places.nbytes + texts * len(self.places)


def rows_of(candidates: Candidates | None) -> Array | None:
    return None if candidates is None else candidates.rows


def labels_for(study: Study, candidates: Candidates, points: Sequence[Point]) -> list[Labels]:
    entries = (candidates.entry_at(study, point) for point in points)
    return [{} if entry is None else candidates.labels_of(entry) for entry in entries]


def withdrawn(
    study: Study, candidates: Candidates | None, trials: Sequence[Trial]
) -> dict[int, str]:
    """Why, by id, for each trial that the service chose and that is not on today's list."""
    return {
        trial.id: "it is no longer among the candidates"
        for trial in trials
        if candidates and trial.source not in ("queued", "user")
        if candidates.entry_at(study, trial.suggested or trial.parameters) is None
    }


def read_candidates(study: Study, listed: Listed | None) -> Candidates | None:
    """They must all be valid under the definition that they were given with.

    Those that a later definition rules out are passed over.
    """
    _check_label_names(study, listed)
    if listed is None:
        return None
    points, carries = listed.points, study.carries[listed.revision - 1 :]
    if strict := not carries:
        _check_entries(study, points)
    labels = {name: [p[name] for p in points] for name in study.definition.candidate_labels}
    for carry in filter(None, carries):
        points = [carry.point(point) for point in points]

    rows, valid = _rows(study, points, strict)
    if not valid.any():
        raise invalid("these parameters would leave none of the candidates", "parameters")
    rows = rows[valid] + 0.0  # so that -0.0 equals 0.0
    firsts, places = _distinct(rows)
    rows = rows[firsts]
    rows[:, list(map(is_open, study.parameters.values()))] = np.nan
    kept = np.flatnonzero(valid).tolist()
    return Candidates(rows, places, {name: [of[i] for i in kept] for name, of in labels.items()})


def is_open(parameter: Parameter) -> bool:
    """Whether candidates leave it out."""
    return parameter.context or parameter.fidelity is not None


def _rows(study: Study, points: Sequence[Point], strict: bool) -> tuple[Array, Mask]:
    """With which of them are valid."""
    rows = np.tile([p.filler for p in study.parameters.values()], (len(points), 1))
    blank, wrong = np.zeros((2, *rows.shape), dtype=bool)
    for column, (name, parameter) in enumerate(study.parameters.items()):
        if is_open(parameter):
            continue
        settings = [point.get(name) for point in points]
        codes = _codes(parameter, settings)
        blank[:, column] = [setting is None for setting in settings]
        wrong[:, column] = np.isnan(codes) | ~parameter.allows(np.nan_to_num(codes))
        if isinstance(parameter, RangeParameter) and parameter.grid:
            codes = parameter.grid.nearest(np.nan_to_num(codes))
        rows[:, column] = np.where(wrong[:, column], parameter.filler, codes)

    # Where what is left open decides, a candidate has a value in case it is needed.
    left_open = {name for name, parameter in study.parameters.items() if is_open(parameter)}
    undecided = {name for name, where in study.conditions.of.items() if where.names & left_open}
    needed = study.conditions.active(rows) | [name in undecided for name in study.parameters]
    faulty = wrong & (needed | (strict & ~blank))
    for column in np.flatnonzero(blank.all(axis=0) & faulty.any(axis=0) & (not strict)).tolist():
        name = list(study.parameters)[column]
        detail = f'the candidates have no {shown(name)}, so it needs a "previous_value"'
        raise invalid(detail, "parameters", column, "previous_value")
    if strict and faulty.any():
        index, column = np.argwhere(faulty)[0].tolist()
        name, parameter = list(study.parameters.items())[column]
        with within("candidates", index, name):
            if (setting := points[index].get(name)) is None:
                raise invalid(f"a value is needed for {shown(name)}")
            raise invalid(disallowed(parameter, parameter.read(setting)))
    fillers = [parameter.filler for parameter in study.parameters.values()]
    return np.where(needed, rows, fillers), ~faulty.any(axis=1)


def _codes(parameter: Parameter, settings: list[Any]) -> Array:
    """NaN for what the parameter cannot read."""

    def code(setting: Any) -> float:
        if isinstance(parameter, ListParameter) and not parameter.lists(setting):
            return np.nan  # without the search for a near miss that a refusal makes
        try:
            return parameter.code(parameter.read(setting))
        except Invalid:
            return np.nan

    kinds = set(map(type, settings))
    if isinstance(parameter, FloatParameter) and kinds <= {int, float}:
        with suppress(OverflowError):
            return np.array(settings, dtype=float)
    # A library combines few values, so each is read once.
    read = code if kinds & {list, dict} else lru_cache(maxsize=None, typed=True)(code)
    return np.array([np.nan if setting is None else read(setting) for setting in settings])


def _distinct(rows: Array) -> tuple[Indices, Indices]:
    """The first index of each distinct row, rising, and each row's place among those."""
    numbers: dict[bytes, int] = {}
    places = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows])
    return np.unique(places, return_index=True)[1], places


def _check_label_names(study: Study, listed: Listed | None) -> None:
    names = study.definition.candidate_labels
    if names and listed is None:
        raise invalid('labels are keys of the "candidates", and there are none', "candidate_labels")
    for index, name in enumerate(names):
        if name in names[:index] or name in study.parameters.keys() | study.outcomes:
            detail = f"{shown(name)} is used twice; labels, parameters and outcomes all differ"
            raise invalid(detail, "candidate_labels", index)


def _check_entries(study: Study, points: Sequence[Point]) -> None:
    labels = study.definition.candidate_labels
    settable = {name for name, parameter in study.parameters.items() if not is_open(parameter)}
    allowed = settable.union(labels)
    needed = allowed - study.conditions.of.keys()
    for index, point in enumerate(points):
        if point.keys() != allowed and not needed <= point.keys() <= allowed:
            with within("candidates", index):
                _refuse_keys(study, point, allowed, needed)
        for name in labels:
            label = point[name]
            fits = len(label) <= LONGEST_LABEL if isinstance(label, str) else is_number(label)
            if not fits and label is not None:
                detail = f"a label is a number, null or up to {LONGEST_LABEL} characters of text"
                raise invalid(f"{detail}, not {shown(label)}", "candidates", index, name)


def _refuse_keys(study: Study, point: Point, allowed: set[str], needed: set[str]) -> None:
    for name in sorted(point.keys() - allowed):
        if name in study.target:
            raise invalid(f"{shown(name)} is the fidelity: the optimiser picks it", name)
        if name in study.parameters:
            raise invalid(f"{shown(name)} is context: each suggest gives it", name)
        raise invalid(
            not_among(name, 'a parameter, or in "candidate_labels"', sorted(allowed)), name
        )
    missing = sorted(needed - point.keys())
    raise invalid(f"a value is needed for {shown(missing, 300)}", missing[0])
