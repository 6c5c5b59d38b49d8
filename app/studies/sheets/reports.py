"""Turn a row into a new trial, or into what it adds to one, by the rules of any other report."""

from collections.abc import Container, Sequence
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from app.domain import reporting
from app.domain.errors import invalid, shown, within
from app.domain.queue import read_queued
from app.domain.study import Study
from app.domain.trials import Gradients, Observation, Source, Trial
from app.domain.values import Point, is_number
from app.studies.sheets.fields import STAMP, former_names, previous_values
from app.studies.sheets.recognising import Match
from app.studies.sheets.rows import Row
from app.studies.sheets.versions import Likeness, Version


class Reports:
    def __init__(self, study: Study, now: datetime) -> None:
        self._study, self._now, self._former = study, now, former_names(study)
        self._previous = previous_values(study)

    def needed(self, row: Row) -> list[str]:
        """A point that never left the queue may leave its context open."""
        unissued = row.details.get("source") == "queued" and "issued_at" not in row.details
        waits = not row.outcomes and (
            row.status == "queued" or (row.status == "abandoned" and unissued)
        )
        inactive = self._study.conditions.inactive(self._previous | row.parameters)
        return [
            name
            for name, parameter in self._study.parameters.items()
            if not (name in inactive or (waits and parameter.context))
        ]

    def new_trial(self, row: Row, point: Point, trial_id: int) -> Trial:
        details, queued = row.details, row.status == "queued"
        source: Source = "queued" if queued else details.get("source", "user")
        if queued and STAMP.name not in details:  # an export may be older than the bounds
            with within("parameters"):
                read_queued(self._study, point)
        fields = {"created_at": details.get("created_at", self._now)}
        if source != "user" and not queued:
            fields |= self._as_issued(row, point)
        if history := details.get("history"):
            fields["history"] = history
            for setting in (s for past in history for s in past.parameters.values()):
                if not (isinstance(setting, str | bool | None) or is_number(setting)):
                    raise invalid(f"{shown(setting)} is not a setting", "history")
        trial = self._observed(
            Trial(
                id=trial_id,
                status="queued" if queued else "pending",
                source=source,
                parameters=point,
                worker=details.get("worker"),
                by=details.get("by"),
                **fields,
            ),
            outcomes=row.outcomes,
            censored=row.censored,
            noise={name: sd for name, sd in row.noise.items() if name in row.outcomes},
            gradients=self._gradients(row),
            status=row.status if row.status in ("failed", "abandoned") else None,
            metadata=row.metadata,
        )
        if "completed_at" in details and trial.status not in ("queued", "pending"):
            return trial.model_copy(update={"completed_at": details["completed_at"]})
        return trial

    def _as_issued(self, row: Row, point: Point) -> dict[str, Any]:
        fields = {
            "issued_at": row.details.get("issued_at"),
            "batch": row.details.get("batch"),
            "well": row.details.get("well"),
            "reason": row.details.get("reason"),
            "expires_at": self._study.definition.expiry(self._now),
        }
        if suggested := row.details.get("suggested"):
            with within("suggested"):
                settings = self._known(suggested, self._study.parameters)
                fields["suggested"] = point | self._study.read_point(settings)
        if (predicted := row.details.get("predicted")) is not None:
            fields["predicted"] = self._known(predicted, self._study.inherited)
        return fields

    def filled(self, row: Row, match: Match, held: Sequence[Version], likeness: Likeness) -> Trial:
        """The very same trial if the row has no news. No value that it ever held is news."""
        trial, by_id = match
        outcomes = likeness.new_outcomes(row, held)
        noise = {
            name: sd
            for name, sd in likeness.unheard(row.noise, [v.noise for v in held]).items()
            if name in outcomes.keys() | trial.outcomes and (by_id or name not in trial.noise)
        }
        gradients = {
            name: slopes
            for name, slopes in self._gradients(row).items()
            if name in outcomes.keys() | trial.outcomes and name not in trial.gradients
        }
        status = row.status if row.status in ("failed", "abandoned") else None
        overtaken = status == "abandoned" and trial.completed_at and not row.outcomes
        if overtaken or any(version.status == status for version in held):
            # An outcome typed beside "abandoned" in an export is a result that came late.
            stays = outcomes and status == trial.status and (status == "failed" or not by_id)
            status = status if stays else None
        parameters = {}
        if by_id:
            settings = {n: s for n, s in row.parameters.items() if n in self._study.parameters}
            parameters = likeness.unheard(settings, [version.parameters for version in held])
        notes = row.details.get("metadata", {}) if by_id else {}
        notes = {key: note for key, note in notes.items() if key not in trial.metadata}
        if outcomes or status:  # those that come with a first result replace those of the plan
            kept = trial.metadata if by_id or trial.completed_at else {}
            notes = {key: note for key, note in row.metadata.items() if key not in kept}
        return self._observed(
            trial,
            parameters=parameters,
            outcomes=outcomes,
            censored={name: side for name, side in row.censored.items() if name in outcomes},
            noise=noise,
            gradients=gradients,
            status=status,
            metadata=notes,
            worker=row.details.get("worker") if outcomes or status else None,
        )

    def _gradients(self, row: Row) -> Gradients:
        if "gradients" not in row.details:
            return {}
        given = self._known(row.details["gradients"], row.outcomes)
        known = {name: self._known(s, self._study.parameters) for name, s in given.items()}
        return {name: slopes for name, slopes in known.items() if slopes}

    def _known(self, values: dict[str, Any], names: Container[str]) -> dict[str, Any]:
        """Under today's names, and without those that only the exporting study has."""
        renamed = {self._former.get(name, name): value for name, value in values.items()}
        return {name: value for name, value in renamed.items() if name in names}

    def _observed(self, trial: Trial, **report: Any) -> Trial:
        if not (news := {field: value for field, value in report.items() if value}):
            return trial
        try:
            observation = Observation(trial=trial.id, **news)
        except ValidationError as error:
            first = error.errors()[0]
            raise invalid(first["msg"].removeprefix("Value error, "), *first["loc"]) from None
        return reporting.observed(self._study, trial, observation, self._now)
