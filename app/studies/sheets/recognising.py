"""Which trial a row is about, if any: by its id where that can be trusted, or by its values."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from app.domain import judging
from app.domain.study import Study
from app.domain.trials import Trial
from app.domain.validity import MEASUREMENT_SLACK
from app.domain.values import Point, Setting
from app.studies.sheets.facts import Facts, Known, is_result
from app.studies.sheets.fields import STAMP, STATUS, Field
from app.studies.sheets.rows import Row
from app.studies.sheets.versions import Likeness, Version, versions

# Bounds the work for a row, where replicates of one point have blanks in very many patterns.
MAX_PATTERNS = 64
_BORN = Field("trial", "created_at")


class Match(NamedTuple):
    trial: Trial
    by_id: bool


class _Pattern(NamedTuple):
    """Which facts a trial has."""

    fields: frozenset[Field]
    results: frozenset[Field]
    waiting: bool


Rule = Callable[[_Pattern, frozenset[Field], Known], bool]
"""Whether a row, with these results and facts, can be a trial that contradicts none of them."""


def _equal(pattern: _Pattern, results: frozenset[Field], _: Known) -> bool:
    return pattern.results == results


def _overlapping(pattern: _Pattern, results: frozenset[Field], _: Known) -> bool:
    return not results or not results.isdisjoint(pattern.results)


def _awaited(pattern: _Pattern, results: frozenset[Field], facts: Known) -> bool:
    """A suggested trial is left to its id: the rig that runs it may be about to report it."""
    return bool(results) and pattern.waiting and (_BORN in facts or _BORN not in pattern.fields)


class Recogniser:
    """No two rows get the same trial, which is what makes equal rows replicates."""

    def __init__(self, study: Study, trials: Sequence[Trial], rows: Sequence[Row]) -> None:
        self._study, rows = study, rows if trials else []
        self._slack = judging.slack(study, MEASUREMENT_SLACK)
        self.trials = {trial.id: trial for trial in trials}
        self.likeness = Likeness(rows, chain.from_iterable(map(self.versions, trials)))
        self.matches: dict[int, Match] = {}
        """By row number."""
        self.twins: dict[int, list[Field]] = {}
        """For a row with the settings and results of another trial, the fields that differ."""
        self._taken: set[int] = set()
        self._at_point: dict[Hashable, _Replicates] = {}

    def versions(self, trial: Trial) -> list[Version]:
        return versions(self._study, trial)

    def named(self, row: Row, own_stamp: str) -> Trial | None:
        """The trial that has the row's id, unless the row comes from another study."""
        if row.details.get(STAMP.name, own_stamp) != own_stamp:
            return None
        return self.trials.get(row.details.get("id", 0))

    def agrees(self, row: Row, trial: Trial) -> bool:
        """Whether the row has the trial's settings, as nearly as a lab can set or write them."""
        return any(
            self.is_near(row.parameters, version.parameters) for version in self.versions(trial)
        )

    def is_near(self, given: Point, point: Point) -> bool:
        return all(
            self._near(name, setting, held)
            for name, setting in given.items()
            if setting is not None and (held := point.get(name)) is not None
            if name in self._study.parameters
        )

    def _near(self, name: str, given: Setting, held: Setting) -> bool:
        if isinstance(given, str) or isinstance(held, str):
            return given == held
        return abs(float(given) - float(held)) <= self._slack.get(name, 0)

    def match_ids(self, pairs: Sequence[tuple[Row, Trial]]) -> None:
        """Of rows that share an id, the one that the trial already holds comes first."""

        def is_news(pair: tuple[Row, Trial]) -> bool:
            row, trial = pair
            return not row.outcomes or bool(self.likeness.new_outcomes(row, self.versions(trial)))

        for row, trial in sorted(pairs, key=is_news):
            if trial.id not in self._taken:
                self._take(row, trial, by_id=True)

    def match_awaiting(self, row: Row, trials: Iterable[Trial]) -> None:
        """Take the first of these that has none of the row's results yet."""
        for trial in islice(trials, MAX_PATTERNS):
            waits = not trial.completed_at or (
                row.outcomes and trial.status == "completed" and row.status in (None, "completed")
            )
            if (
                waits
                and trial.id not in self._taken
                and trial.outcomes.keys().isdisjoint(row.outcomes)
            ):
                self._take(row, trial, by_id=True)
                return

    def match_values(self, rows: Sequence[Row], previous: Point) -> None:
        """`previous` has the values that parameters had before the study, or the file, got them."""
        if not (self.trials and (rows := self._unmatched(rows))):
            return
        facts = Facts(self.likeness, rows, self._unclaimed())

        def key(parameters: Point, known: Known) -> Hashable:
            return *self.point_key(parameters), *map(known.get, facts.fields)

        # Nearly every row of a file sent again is a plain copy, which one look-up finds.
        copies = _stacks(
            (key(version.parameters, facts.of_trial(trial, version)), trial)
            for trial, version in self._unclaimed()
        )
        for row in rows:
            stack = copies.get(key(previous | row.parameters, facts.of_row(row)))
            if found := _top(stack, self._taken):
                self._take(row, found, by_id=False)

        points = {
            row.number: self.point_key(previous | row.parameters) for row in self._unmatched(rows)
        }
        wanted = set(points.values())
        for trial, version in self._unclaimed() if wanted else ():
            if (point := self.point_key(version.parameters)) in wanted:
                replicates = self._at_point.setdefault(point, _Replicates(self._taken))
                replicates.add(trial, facts.of_trial(trial, version))
        self._match_rest(
            [
                (row, self._at_point[points[row.number]], facts.of_row(row))
                for row in self._unmatched(rows)
                if points[row.number] in self._at_point
            ],
            facts,
        )

    def _match_rest(self, rest: list[tuple[Row, _Replicates, Known]], facts: Facts) -> None:
        # The fuller a row, the fewer trials it can be, so it chooses first.
        rest.sort(key=lambda entry: (-sum(map(is_result, entry[2])), -len(entry[2])))

        def found(
            rule: Rule, counts: Callable[[Field], bool]
        ) -> Iterator[tuple[Row, Known, Trial]]:
            for row, replicates, known in rest:
                asked = {f: fact for f, fact in known.items() if counts(f)}
                asked |= {_BORN: row.details[_BORN.name]} if _BORN.name in row.details else {}
                if row.number not in self.matches and (trial := replicates.find(rule, asked)):
                    yield row, known, trial

        agreeing = (found(rule, lambda _: True) for rule in (_equal, _overlapping, _awaited))
        # The notes of a plan are often written anew when its result arrives.
        renoted = found(_awaited, lambda field: field.kind != "note")
        for row, _, trial in chain(*agreeing, renoted):
            self._take(row, trial, by_id=False)
        for row, known, trial in found(_equal, is_result):
            held = facts.of_trial(trial, self.versions(trial)[0])
            if fields := [f for f, fact in known.items() if held.get(f, fact) != fact]:
                self.twins[row.number] = fields
                self._taken.add(trial.id)

    def _unmatched(self, rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if row.number not in self.matches]

    def _unclaimed(self) -> Iterator[tuple[Trial, Version]]:
        trials = (trial for trial in self.trials.values() if trial.id not in self._taken)
        return ((trial, version) for trial in trials for version in self.versions(trial))

    def unclaimed_at(self, point: Point) -> Trial | None:
        """A trial with these settings that no row is about."""
        replicates = self._at_point.get(self.point_key(point)) if self._at_point else None
        return replicates.find(_overlapping, {}) if replicates else None

    def _take(self, row: Row, trial: Trial, by_id: bool) -> None:
        self.matches[row.number] = Match(trial, by_id)
        self._taken.add(trial.id)

    def point_key(self, point: Point) -> tuple[Setting | None, ...]:
        form, inactive = self.likeness.form, self._study.conditions.inactive(point)
        names = self._study.parameters
        return tuple([None if name in inactive else form(name, point.get(name)) for name in names])


class _Replicates:
    """The trials at one point, indexed so that a row takes the same time however many they are."""

    def __init__(self, taken: set[int]) -> None:
        self._taken = taken
        self._patterns: dict[_Pattern, list[tuple[Trial, Known]]] = {}
        self._indices: dict[Hashable, dict[Hashable, list[Trial]]] = {}

    def add(self, trial: Trial, facts: Known) -> None:
        waiting = not trial.completed_at
        if waiting and trial.source != "user":
            facts = facts | {_BORN: trial.created_at}
        pattern = _Pattern(frozenset(facts), frozenset(filter(is_result, facts)), waiting)
        self._patterns.setdefault(pattern, []).append((trial, facts))

    def find(self, rule: Rule, facts: Known) -> Trial | None:
        """Of those that the rule allows and that contradict no fact, one that shares the most."""
        results = frozenset(filter(is_result, facts))
        patterns = [p for p in islice(self._patterns, MAX_PATTERNS) if rule(p, results, facts)]
        for pattern in sorted(patterns, key=lambda each: -len(each.fields & facts.keys())):
            # A late result, or word of a failure, may follow "abandoned".
            common = (pattern.fields & facts.keys()) - ({STATUS} if rule is _awaited else set())
            shared = tuple(sorted(common))
            if (pattern, shared) not in self._indices:
                self._indices[pattern, shared] = _stacks(
                    (tuple(map(held.get, shared)), trial) for trial, held in self._patterns[pattern]
                )
            stack = self._indices[pattern, shared].get(tuple(map(facts.get, shared)))
            if found := _top(stack, self._taken):
                return found
        return None


def _top(stack: list[Trial] | None, taken: set[int]) -> Trial | None:
    while stack and stack[-1].id in taken:
        stack.pop()
    return stack[-1] if stack else None


def _stacks(entries: Iterable[tuple[Hashable, Trial]]) -> dict[Hashable, list[Trial]]:
    """By key, with the first trial on top."""
    stacks: dict[Hashable, list[Trial]] = {}
    for key, trial in entries:
        stacks.setdefault(key, []).append(trial)
    for stack in stacks.values():
        stack.reverse()
    return stacks
