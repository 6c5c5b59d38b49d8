"""Which trial a row is about, if any: by its id where that can be trusted, or by its values."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from app.domain import judging
from app.domain.study import Study
from app.domain.trials import Trial
from app.domain.values import Point, Setting
from app.studies.sheets.fields import STAMP
from app.studies.sheets.rows import Row
from app.studies.sheets.versions import Likeness, Version, versions

# Bounds the work for a row, where replicates of one point have blanks in very many patterns.
MAX_PATTERNS = 64

Results = dict[str, Hashable]
"""Outcomes, and under the name "" a status that no outcome implies."""


class Match(NamedTuple):
    trial: Trial
    by_id: bool


class Recogniser:
    """No two rows get the same trial, which is what makes equal rows replicates."""

    def __init__(self, study: Study, trials: Sequence[Trial], rows: Sequence[Row]) -> None:
        self._study, self._rows = study, rows
        self._slack = judging.slack(study, judging.MEASUREMENT_SLACK)
        self.trials = {trial.id: trial for trial in trials}
        self.versions = {trial.id: versions(study, trial) for trial in trials}
        self.likeness = Likeness(rows, chain.from_iterable(self.versions.values()))
        self.matches: dict[int, Match] = {}
        """By row number."""
        self._taken: set[int] = set()
        self._at_point: dict[Hashable, _Replicates] = {}

    def named(self, row: Row, own_stamp: str) -> Trial | None:
        """The trial that has the row's id, unless the row comes from another study."""
        if row.details.get(STAMP.name, own_stamp) != own_stamp:
            return None
        return self.trials.get(row.details.get("id", 0))

    def agrees(self, row: Row, trial: Trial) -> bool:
        """Whether the row has the trial's settings, as nearly as a lab can set or write them."""
        return any(
            all(
                self._near(name, setting, version.parameters[name])
                for name, setting in row.parameters.items()
                if name in version.parameters and name in self._study.parameters
            )
            for version in self.versions[trial.id]
        )

    def _near(self, name: str, given: Setting, held: Setting) -> bool:
        if isinstance(given, str) or isinstance(held, str):
            return given == held
        return abs(float(given) - float(held)) <= self._slack.get(name, 0)

    def match_ids(self, pairs: Sequence[tuple[Row, Trial]]) -> None:
        """Of rows that share an id, the one that the trial already holds comes first."""

        def is_news(pair: tuple[Row, Trial]) -> bool:
            held = [version.outcomes for version in self.versions[pair[1].id]]
            return not pair[0].outcomes or bool(self.likeness.unheard(pair[0].outcomes, held))

        for row, trial in sorted(pairs, key=is_news):
            if trial.id not in self._taken:
                self._take(row, trial, by_id=True)

    def match_values(self, previous: Point) -> None:
        """`previous` has the values that parameters had before the study, or the file, got them."""
        rows = [row for row in self._rows if row.number not in self.matches]
        for trial in self.trials.values() if rows else ():
            for version in self.versions[trial.id] if trial.id not in self._taken else ():
                point = self._point(version.parameters)
                if point not in self._at_point:
                    self._at_point[point] = _Replicates(self._taken)
                self._at_point[point].add(trial, self._results(version))
        waiting = [
            (row, replicates, self._results(row))
            for row in (rows if self._at_point else ())
            if (replicates := self._at_point.get(self._point(previous | row.parameters)))
        ]
        # The fuller a row, the fewer trials it can be, so it chooses first.
        waiting.sort(key=lambda entry: -len(entry[2]))
        for search in (_Replicates.equal, _Replicates.overlapping, _Replicates.blank):
            for row, replicates, results in waiting:
                if row.number not in self.matches and (found := search(replicates, row, results)):
                    self._take(row, found, by_id=False)

    def unclaimed_at(self, point: Point) -> Trial | None:
        """A trial with these settings that no row is about."""
        replicates = self._at_point.get(self._point(point)) if self._at_point else None
        return replicates.any() if replicates else None

    def _take(self, row: Row, trial: Trial, by_id: bool) -> None:
        self.matches[row.number] = Match(trial, by_id)
        self._taken.add(trial.id)

    def _point(self, point: Point) -> Hashable:
        form = self.likeness.form
        return tuple([form(name, point.get(name)) for name in self._study.parameters])

    def _results(self, source: Row | Version) -> Results:
        results: Results = {n: self.likeness.form(n, v) for n, v in source.outcomes.items()}
        if source.status in ("failed", "abandoned"):
            results[""] = source.status
        return results


class _Replicates:
    """The trials at one point, indexed so that a row takes the same time however many they are."""

    def __init__(self, taken: set[int]) -> None:
        self._taken = taken
        self._patterns: dict[frozenset[str], list[tuple[Trial, Results]]] = {}
        self._indices: dict[Hashable, dict[Hashable, list[Trial]]] = {}

    def add(self, trial: Trial, results: Results) -> None:
        self._patterns.setdefault(frozenset(results), []).append((trial, results))

    def equal(self, _: Row, results: Results) -> Trial | None:
        names = frozenset(results)
        return self._sharing(names, names, results) if names in self._patterns else None

    def overlapping(self, _: Row, results: Results) -> Trial | None:
        """One that has some of the row's results, and contradicts none."""
        pairs = [(p, p.intersection(results)) for p in islice(self._patterns, MAX_PATTERNS)]
        pairs.sort(key=lambda pair: -len(pair[1]))
        found = (self._sharing(pattern, common, results) for pattern, common in pairs if common)
        return next(filter(None, found), None)

    def blank(self, row: Row, results: Results) -> Trial | None:
        """Where the row or the trial has no result yet.

        A suggested trial is left to its id: the rig that runs it may be about to report it.
        """
        if not results:
            return self.any()
        if "blank" not in self._indices:
            self._indices["blank"] = _stacks(
                (None if trial.source == "user" else trial.created_at, trial)
                for pattern in (frozenset[str](), frozenset({""}))
                for trial, _ in self._patterns.get(pattern, [])
                if not trial.completed_at
            )
        stacks = self._indices["blank"]
        return self._top(stacks.get(row.details.get("created_at"))) or self._top(stacks.get(None))

    def any(self) -> Trial | None:
        if "any" not in self._indices:
            entries = chain.from_iterable(self._patterns.values())
            self._indices["any"] = _stacks((None, trial) for trial, _ in entries)
        return self._top(self._indices["any"][None])

    def _sharing(
        self, pattern: frozenset[str], names: frozenset[str], results: Results
    ) -> Trial | None:
        order = sorted(names)
        if (pattern, names) not in self._indices:
            self._indices[pattern, names] = _stacks(
                (tuple([held[name] for name in order]), trial)
                for trial, held in self._patterns[pattern]
            )
        return self._top(self._indices[pattern, names].get(tuple([results[n] for n in order])))

    def _top(self, stack: list[Trial] | None) -> Trial | None:
        while stack and stack[-1].id in self._taken:
            stack.pop()
        return stack[-1] if stack else None


def _stacks(entries: Iterable[tuple[Hashable, Trial]]) -> dict[Hashable, list[Trial]]:
    """By key, with the first trial on top."""
    stacks: dict[Hashable, list[Trial]] = {}
    for key, trial in reversed(list(entries)):
        stacks.setdefault(key, []).append(trial)
    return stacks
