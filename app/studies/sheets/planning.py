"""What a file's rows do to a study's trials."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache

import numpy as np

from app.domain import judging, measurements
from app.domain.candidates import Candidates
from app.domain.errors import Refusal, invalid, pointer, shown
from app.domain.queue import stranded
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Trial
from app.storage.store import Head
from app.studies.sheets.faults import Faults
from app.studies.sheets.fields import BATCH, ID, STAMP, WELL, Field, previous_values, stamp
from app.studies.sheets.identifying import Identifier
from app.studies.sheets.layout import no_column
from app.studies.sheets.options import Options
from app.studies.sheets.recognising import Match, Recogniser
from app.studies.sheets.reports import Reports
from app.studies.sheets.rows import Contents, Row
from app.studies.sheets.spelling import folded

COINCIDENCES = 10
_PLACES = {"parameter": "parameters", "outcome": "outcomes", "noise": "noise"}
_NO_BATCH = '. To find trials by their wells, give batch= or add a "batch" column'
_TRUST = "give trust_ids=true if the ids are this study's and the settings are those really run"


@dataclass
class Plan:
    """Trials by the number of their row."""

    new: dict[int, Trial] = field(default_factory=dict)
    filled: dict[int, Trial] = field(default_factory=dict)
    skipped: int = 0
    unrun: list[int] = field(default_factory=list)
    """Rows left out because their run ended, or has not begun, with its settings unchosen."""
    warnings: list[str] = field(default_factory=list)


def _settings_in(trial: Trial) -> int:
    return sum(setting is not None for setting in trial.parameters.values())


class Planner:
    def __init__(
        self,
        study: Study,
        head: Head,
        trials: Sequence[Trial],
        candidates: Candidates | None,
        contents: Contents,
        options: Options,
    ) -> None:
        self._study, self._head = study, head
        self._trust_ids, self._batch = options.trust_ids, options.batch
        self._rows, self._layout = contents.rows, contents.layout
        self._known = Recogniser(study, trials, contents.rows)
        self._identifier = Identifier(study, self._known, candidates, options.trust_ids)
        self._reports = Reports(study, datetime.now(UTC))
        self._plan, self._faults = Plan(), Faults()
        self._previous = previous_values(study)
        self._absent = [
            name for name in study.parameters if not self._layout.column(Field("parameter", name))
        ]
        self._assumed: dict[str, int] = {}
        self._rounded: set[int] = set()
        """Rows that only round a finished trial's settings, which is no correction of them."""

    def plan(self) -> Plan:
        doubtful, ours = self._match_ids()
        self._match_rest()
        for row in self._rows:
            match, namesake = self._known.matches.get(row.number), doubtful.get(row.number)
            try:
                if match:
                    self._fill(row, match)
                elif namesake and ours:
                    advice = f"Clear the id, or map the column to null with columns=, or {_TRUST}"
                    reason = f"trial {namesake.id} has other settings. {advice}"
                    self._faults.add(row.number, self._layout.column(ID), reason)
                elif self._is_unrun(row):
                    self._plan.unrun.append(row.number)
                elif self._is_complete(row, namesake):
                    self._add(row, namesake)
            except Refusal as refusal:
                self._blame(row, refusal)
        self._faults.refuse_if_any()
        self._check_twins()
        self._warn()
        return self._plan

    def _match_ids(self) -> tuple[dict[int, Trial], bool]:
        """Returns the rows whose id is a trial unlike them, and whether other ids were right.

        A lab numbers its own rows from 1 too, so an id counts only with some proof.
        """
        own_stamp, known = stamp(self._head), self._known
        sure, likely, unproven, doubtful = [], [], [], {}
        for row in self._rows:
            if not (trial := known.named(row, own_stamp)):
                continue
            born = row.details.get("created_at", trial.created_at)
            if self._trust_ids or (STAMP.name in row.details and born == trial.created_at):
                sure.append((row, trial))
            elif trial.source == "user" and not self._lacking(row):
                continue  # its values say all that its id could
            elif self._lacking(row) and not self._identifier.bears(trial, row):
                continue  # its labels say more
            elif not known.agrees(row, trial):
                doubtful[row.number] = trial
            elif len(row.parameters.keys() & self._study.parameters) < _settings_in(trial) / 2:
                unproven.append((row, trial))
            else:
                likely.append((row, trial))
        # Ignored columns may be the settings under other names, which would give the ids the lie.
        hidden = self._absent and len(self._layout.ignored) >= len(self._absent)
        if doubtful or hidden:
            doubtful |= {row.number: trial for row, trial in unproven if not likely}
        if likely or not (doubtful or hidden):
            likely += unproven
        pairs = sure + likely + self._in_wells()
        exact = sure if self._layout.is_export or self._trust_ids else []
        self._rounded = {
            row.number
            for row, trial in pairs[len(exact) :]
            if trial.completed_at and known.agrees(row, trial)
        }
        for row, trial in () if self._trust_ids else pairs:
            with self._blaming(row):
                self._identifier.check(row, trial)
        known.match_ids(pairs)
        return doubtful, bool(likely)

    def _in_wells(self) -> list[tuple[Row, Trial]]:
        pairs = []
        for row in () if self._layout.column(ID) else self._rows:
            with self._blaming(row):
                if trial := self._identifier.in_well(row, self._batch):
                    pairs.append((row, trial))
        return pairs

    def _match_rest(self) -> None:
        """By values, once labels have given theirs. An export's labels may be of another list."""
        known, identifier = self._known, self._identifier
        labelled = bool(self._study.definition.candidate_labels) and not self._layout.is_export
        self._rows = list(self._rows)
        for index, row in enumerate(self._rows if labelled else ()):
            if row.number not in known.matches:
                with self._blaming(row):
                    self._rows[index] = identifier.completed(row, bool(self._lacking(row)))
        self._faults.refuse_if_any()
        known.match_values(self._rows, self._previous)
        for row in sorted(self._rows, key=lambda row: not row.outcomes) if labelled else ():
            if row.number not in known.matches:
                known.match_awaiting(row, identifier.trials_at(row))

    @contextmanager
    def _blaming(self, row: Row) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._blame(row, refusal)

    def _lacking(self, row: Row) -> list[str]:
        if row.parameters.keys() >= self._study.parameters.keys():
            return []
        given = self._previous | row.parameters
        return [name for name in self._reports.needed(row) if name not in given]

    def _is_unrun(self, row: Row) -> bool:
        """As in Optuna's tables, where a trial gets its settings one by one as it runs."""
        if row.outcomes or row.status in (None, "completed", "queued") or "id" in row.details:
            return False
        return not self._absent and bool(self._lacking(row))

    def _is_complete(self, row: Row, namesake: Trial | None) -> bool:
        if not (lacking := self._lacking(row)):
            return True
        hint = ""
        if namesake:
            hint = f". To complete trial {namesake.id} with row {row.number}, {_TRUST}"
        elif WELL.name in row.details and self._identifier.in_well(row, self._batch):
            hint = f". Well {row.details[WELL.name]} is in another row too"
        elif WELL.name in row.details:
            batch = row.details.get(BATCH.name, self._batch)
            hint = (
                f". Batch {batch} has no trial in {row.details[WELL.name]}" if batch else _NO_BATCH
            )
        elif "id" in row.details:
            hint = f". The id {row.details['id']} in row {row.number} names no other trial here"
        if absent := [name for name in lacking if name in self._absent]:
            self._faults.add(self._layout.number, None, no_column(self._layout, absent) + hint)
            self._faults.refuse_if_any()
        for name in lacking:
            column = self._layout.column(Field("parameter", name))
            self._faults.add(row.number, column, f"a value is needed for {shown(name)}{hint}")
        return False

    def _fill(self, row: Row, match: Match) -> None:
        held = self._known.versions(match.trial)
        if row.number in self._rounded:
            row = replace(row, parameters={})
        if row.details.get("id") == match.trial.id:
            header = self._layout.column(ID) or ""
            row = replace(row, notes={k: v for k, v in row.notes.items() if k != header.strip()})
        row = self._identifier.without_place(row, match.trial)
        trial = self._reports.filled(row, match, held, self._known.likeness)
        if trial is match.trial:
            self._plan.skipped += 1
            return
        self._plan.filled[row.number] = trial
        if trial.status == "abandoned" and row.status != "abandoned":
            self._plan.warnings.append(f"trial {trial.id} was set aside, and stays so")

    def _add(self, row: Row, namesake: Trial | None) -> None:
        point = row.parameters
        for name in self._previous.keys() - point.keys():
            if name in self._reports.needed(row):
                point = point | {name: self._previous[name]}
                self._assumed.setdefault(name, row.number)
        point = {name: point[name] for name in self._study.parameters if name in point} | point
        point = self._study.conditions.blanked(point, kept=row.parameters)
        trial_id = self._head.last_trial_id + len(self._plan.new) + 1
        self._plan.new[row.number] = self._reports.new_trial(row, point, trial_id)

        added = f"row {row.number} is a new trial"
        if namesake and namesake.status == "pending":
            reason = f"the pending trial {namesake.id} has its id but other settings"
            self._plan.warnings.append(f"{added}, because {reason}; {_TRUST}")
        elif twin := self._known.unclaimed_at(point):
            if twin.status == "pending":
                advice = "a row with that id would complete it"
            elif twin.status == "completed" and self._known.matches:
                advice = "if the row was corrected, set that trial aside"
            else:
                return
            self._plan.warnings.append(f"{added} with the settings of trial {twin.id}; {advice}")

    def _check_twins(self) -> None:
        """A control gives 0 again, but many different results do not all come out the same."""
        twins = self._known.twins
        if not (
            rows := [r for r in self._rows if r.number in twins and r.number in self._plan.new]
        ):
            return
        differing = {field for row in rows for field in twins[row.number]}
        keys = {key for row in rows for key in row.notes}
        columns = sorted(key for key in keys if Field("note", folded(key)) in differing)
        if columns and len({tuple(row.outcomes.items()) for row in rows}) >= COINCIDENCES:
            raise invalid(
                f"{len(rows):,} rows have the settings and results of earlier trials, but differ "
                f"in {shown(columns, 300)}. With columns=, map those to null if the experiments "
                'are the same, or to "metadata" if they are new',
                "query",
                "columns",
            )
        names = shown(columns or sorted(field.name for field in differing), 300)
        numbers = shown([row.number for row in rows])
        self._plan.warnings.append(
            f"rows that differ from a trial only in {names} are new: {numbers}"
        )

    def _blame(self, row: Row, refusal: Refusal) -> None:
        """Name the column that the refusal's pointer into a report comes from."""
        place = refusal.faults[0].pointer + "/"
        if place.startswith("/rows/"):
            raise refusal
        headers = (
            header
            for _, header, (kind, name), _ in self._layout.columns
            if place.startswith(pointer(*filter(None, [_PLACES.get(kind)]), name, ""))
        )
        self._faults.add_refusal(row.number, next(headers, None), refusal)

    def _has_moved(self, filled: Trial) -> bool:
        """On a bench sheet, where nobody had to ask for its ids to be trusted."""
        asked = self._trust_ids or self._layout.is_export
        return not asked and not self._known.is_near(
            filled.parameters, self._known.trials[filled.id].parameters
        )

    def _warn(self) -> None:
        plan, notes = self._plan, []
        for name, number in self._assumed.items():
            taken = f"its previous value, {shown(self._previous[name])}"
            notes.append(f"new rows without {shown(name)} take {taken}; the first is row {number}")
        if blank := [number for number, trial in plan.new.items() if trial.status == "pending"]:
            notes.append(f"rows without an outcome are kept as pending trials: {shown(blank)}")
        stamps = {row.details.get(STAMP.name, "") for row in self._rows} - {"", stamp(self._head)}
        if stamps and not self._layout.is_export:
            notes.append(
                f"the sheet is another study's, so its ids do not count: {shown(sorted(stamps))}"
            )
        if moved := [n for n, trial in plan.filled.items() if self._has_moved(trial)]:
            notes.append(
                f"rows with other settings than were issued are kept as run: {shown(moved)}"
            )
        if plan.unrun:
            notes.append(f"rows that lack settings and outcomes were left out: {shown(plan.unrun)}")
        written = plan.new | plan.filled
        queued = {number: trial for number, trial in written.items() if trial.status == "queued"}
        run = {number: trial for number, trial in written.items() if number not in queued}
        table = replace(Table.of(self._study, list(run.values())), ids=np.array(list(run)))
        odd = judging.oddities(self._study, table, "row") + stranded(self._study, queued, "row")
        held = cache(lambda: Table.of(self._study, list(self._known.trials.values())))
        odd += measurements.warnings(self._study, table, held, "row")
        plan.warnings = notes + plan.warnings + odd
