"""One method for each thing that can be asked of a study."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, SupportsFloat, SupportsIndex, TypedDict, Unpack
from urllib.parse import quote

from asktell.answers import (
    Best,
    Changed,
    Drawing,
    Estimate,
    ImportReport,
    Insight,
    Outline,
    Point,
    Progress,
    Recommendation,
    Side,
    Slice,
    SourceInsight,
    Status,
    StudyInfo,
    Suggestion,
    Trial,
    TrialPage,
    TrialPoint,
)
from asktell.connection import Connection, encode, new_key
from asktell.errors import Error, Refused
from asktell.loop import Context, Ending, Loop, Measured, Numbers, Summary
from asktell.tables import (
    SHOWN_ROWS,
    Table,
    as_csv,
    html_table,
    is_frame,
    prediction_rows,
    recommendation_rows,
    records,
    trial_rows,
)

if TYPE_CHECKING:
    from pandas import DataFrame


class Report(TypedDict, total=False):
    """What may be said of an experiment, beside its parameters and outcomes."""

    status: Ending
    censored: Mapping[str, Side | None]
    """For an outcome whose number is only a bound, the side on which the true value lies."""
    noise: Numbers
    gradients: Mapping[str, Mapping[str, SupportsFloat | None]]
    metadata: Mapping[str, Any]
    expected: Mapping[str, Any]
    """What the trial must still hold, such as `{"outcomes": {"yield": 64.8}}`."""


class Options(TypedDict, total=False):
    """More for `suggest`, each for that call alone."""

    shared: Sequence[str] | Mapping[str, int]
    """Parameters that take one value in the batch or, as a dict, at most so many."""
    explore: float
    """0 only exploits, 1 is the default, and more is bolder."""
    seconds: float
    """Answer within this time, with the best that was found by then."""
    plate: str
    """Rows by columns, such as `8x12`, to give each trial a `well`."""


class Reading(TypedDict, total=False):
    """For a file that could be read in two ways. The refusal says which to give."""

    decimal: str | None
    """`point` or `comma`."""
    percent: str | None
    """`number` or `fraction`."""
    encoding: str | None
    trust_ids: bool
    unmeasured: str | None
    """`pending` or `skip`, for rows that have no result."""
    hidden: str | None
    """`read` or `skip`, for a workbook's hidden rows."""
    batch: int | None
    """The batch whose trials the file names by their wells alone."""


class Study:
    """Get one from `Client.create_study` or `Client.study`. It holds no state but its name."""

    def __init__(self, connection: Connection, name: str) -> None:
        # Even when quoted, these would be read as the path of something else.
        if "/" in name or not name.strip(".") or not name.isprintable():
            raise Refused(f"no study can be named {name!r}", "urn:asktell:study-not-found")
        self.name, self._connection = name, connection
        self._path, self._call = f"/studies/{quote(name, safe='')}", connection.call

    def __repr__(self) -> str:
        return f"<Study {self.name!r} at {self._connection.url}>"

    def _repr_html_(self) -> str:
        """For a notebook: the best trials, and the latest."""
        hurried = Study(self._connection.hurried(), self.name)
        info, ids = hurried.info(), hurried.progress().ids
        best = hurried.best().trials[:SHOWN_ROWS]
        latest = hurried.trials(after=ids[-SHOWN_ROWS - 1] if len(ids) > SHOWN_ROWS else 0)
        counts = ", ".join(f"{count} {status}" for status, count in info.counts.items() if count)
        caption = f"{info.title or info.name}: {counts or 'no trials yet'}"
        if len(ids) > SHOWN_ROWS:
            caption += f". The latest {len(latest)}"
        tables = html_table(trial_rows(latest), caption)
        return tables + html_table(trial_rows(best), "Best") if best else tables

    @property
    def dashboard_url(self) -> str:
        return f"{self._connection.url}/#study={quote(self.name)}"

    def optimize(
        self,
        function: Callable[[TrialPoint], Measured],
        trials: int | None = None,
        *,
        context: Context | None = None,
        constraints: Sequence[str] = (),
        worker: str | None = None,
        progress: bool = True,
        **options: Unpack[Options],
    ) -> Summary:
        """Ask for a point, run `function` on it and tell the result, `trials` times.

        `function` returns a number, a dict of outcomes, a `Result`, or `FAILED`. `context` is a
        dict, or a function that measures it before each suggestion. With a `worker` label, the
        trials that a crash left pending are run first. The loop ends early when the space or the
        budget is used up; without `trials`, also when the search has converged.
        """
        return self.optimize_batches(
            lambda points: [function(points[0])],
            trials,
            size=1,
            context=context,
            constraints=constraints,
            worker=worker,
            progress=progress,
            **options,
        )

    def optimize_batches(
        self,
        function: Callable[[list[TrialPoint]], Iterable[Measured]],
        trials: int | None = None,
        *,
        size: int,
        context: Context | None = None,
        constraints: Sequence[str] = (),
        worker: str | None = None,
        progress: bool = True,
        **options: Unpack[Options],
    ) -> Summary:
        """Like `optimize`, but `function` takes up to `size` points and returns their results in
        order. If it yields them, each is recorded as it comes."""
        hurried = Study(self._connection.hurried(), self.name)
        loop = Loop(self, hurried, function, size, options, context, constraints, worker)
        return loop.run(trials, progress)

    def suggest(
        self,
        count: int | None = None,
        *,
        context: Mapping[str, Any] | None = None,
        constraints: Sequence[str] = (),
        worker: str | None = None,
        resume: bool = False,
        **options: Unpack[Options],
    ) -> Suggestion:
        """The next experiments: by default one, or a full `plate`. May raise `Finished`."""
        request = _scope(context, constraints)
        request |= {"worker": worker, "resume": resume, **options}
        if count is not None:
            request["count"] = count
        return self._call(Suggestion, "POST", f"{self._path}/suggest", request, key=new_key())

    def observe(
        self,
        trial: Trial | SupportsIndex,
        outcomes: Numbers | None = None,
        *,
        parameters: Mapping[str, Any] | None = None,
        **report: Unpack[Report],
    ) -> Trial:
        """Tell a trial's result. `parameters` are the values really run, where they differ."""
        return self.observe_all([{"trial": trial, **_told(parameters, outcomes), **report}])[0]

    def record(
        self,
        parameters: Mapping[str, Any],
        outcomes: Numbers | None = None,
        **report: Unpack[Report],
    ) -> Trial:
        """Tell the result of an experiment of your own, or of a replicate."""
        return self.observe_all([{**_told(parameters, outcomes), **report}])[0]

    def observe_all(
        self, observations: Iterable[Mapping[str, Any]], *, key: str | None = None
    ) -> Changed:
        """Tell many results, all or nothing, each like `{"trial": 12, "outcomes": {...}}`.

        After a failure, `observe_all(error.unsent, key=error.key)` records them exactly once.
        """
        if is_frame(observations):
            raise Refused("give a data frame of results to import_frame")
        body = [
            {**told, "trial": told["trial"].id} if isinstance(told.get("trial"), Trial) else told
            for told in observations
        ]
        try:
            return self._call(Changed, "POST", f"{self._path}/observe", body, key=key or new_key())
        except Error as error:
            error.unsent = body
            raise

    def queue(
        self,
        points: Iterable[Mapping[str, Any]] | DataFrame,
        metadata: Mapping[str, Any] | None = None,
    ) -> Changed:
        """Have your own points suggested next. Repeat a point to ask for replicates."""
        body = [{"parameters": point, "metadata": metadata or {}} for point in records(points)]
        return self._call(Changed, "POST", f"{self._path}/trials", body, key=new_key())

    def correct(
        self,
        trial: Trial | SupportsIndex,
        outcomes: Numbers | None = None,
        *,
        parameters: Mapping[str, Any] | None = None,
        **report: Unpack[Report],
    ) -> Trial:
        """Overwrite values, which stay in `history`. `status="abandoned"` sets a result aside."""
        body = {**_told(parameters, outcomes), **report}
        return self._call(Trial, "PATCH", self._path_of(trial), body)

    def trial(self, trial: Trial | SupportsIndex) -> Trial:
        return self._call(Trial, "GET", self._path_of(trial))

    def trials(
        self,
        status: Status | None = None,
        *,
        worker: str | None = None,
        batch: int | None = None,
        after: int = 0,
    ) -> Table[Trial]:
        """Every trial that matches, by rising id."""
        found: Table[Trial] = Table([], trial_rows)
        while True:
            query = {"status": status, "worker": worker, "batch": batch, "after": after}
            page = self._call(TrialPage, "GET", f"{self._path}/trials", query=query)
            found += page.trials
            if page.next is None:
                return found
            after = page.next

    def best(self) -> Best:
        """The best feasible measured trial or, with several goals, the Pareto set."""
        return self._call(Best, "GET", f"{self._path}/best")

    def progress(self) -> Progress:
        """Every trial's goals and standing, far more briefly than `trials` gives them."""
        return self._call(Progress, "GET", f"{self._path}/progress")

    def recommend(
        self, *, context: Mapping[str, Any] | None = None, constraints: Sequence[str] = ()
    ) -> Table[Recommendation]:
        """The settings that the model expects to be best, or several along the Pareto front."""
        path, request = f"{self._path}/recommend", _scope(context, constraints)
        points = self._call(list[Recommendation], "POST", path, request, field="points")
        return Table(points, recommendation_rows)

    def predict(
        self, points: Iterable[Mapping[str, Any]] | DataFrame
    ) -> Table[dict[str, Estimate]]:
        """For each point, what the model expects of every outcome."""
        path, request = f"{self._path}/predict", {"points": records(points)}
        found = self._call(list[dict[str, Estimate]], "POST", path, request, field="predictions")
        return Table(found, prediction_rows, points.index if is_frame(points) else None)

    def insights(self) -> dict[str, Insight]:
        """For each measured outcome: what matters, the fit, the noise and the headroom."""
        return self._call(dict[str, Insight], "GET", f"{self._path}/insights", field="outcomes")

    def slice(self, point: Mapping[str, Any], *along: str) -> Slice:
        """Predictions along one parameter or over two, with the others as in `point`."""
        path, request = f"{self._path}/slices", {"point": dict(point), "along": [along]}
        return self._call(list[Slice], "POST", path, request, field="slices")[0]

    def structures(self, parameter: str, *values: str) -> dict[str, Drawing]:
        """Drawings of up to 100 of a category's molecules, by default the first."""
        path, query = f"{self._path}/structures", {"parameter": parameter, "value": values}
        return self._call(dict[str, Drawing], "GET", path, query=query, field="structures")

    def report(self) -> bytes:
        """One HTML page on the study, which opens with no service behind it."""
        return self._connection.send("GET", f"{self._path}/report.html").content

    def sources(self) -> dict[str, SourceInsight]:
        """How far each study of `learn_from` is trusted."""
        path = f"{self._path}/insights"
        return self._call(dict[str, SourceInsight], "GET", path, field="sources")

    def import_file(
        self,
        file: str | PathLike[str] | bytes,
        *,
        dry_run: bool = False,
        sheet: str | None = None,
        columns: Mapping[str, str | None] | None = None,
        replace: Mapping[str, Mapping[str, str]] | None = None,
        **reading: Unpack[Reading],
    ) -> ImportReport:
        """Add the results in a CSV, TSV or xlsx file, given by its path or content.

        `columns` maps a header to a name in the study, or to None to leave the column out.
        `replace` gives, by header, what to read in the place of a cell's text.
        """
        query = {"dry_run": dry_run, "sheet": sheet, "columns": encode(columns or {}), **reading}
        query["replace"] = encode(replace) if replace else None
        path = f"{self._path}/import"
        return self._call(ImportReport, "POST", path, content_of(file), query=query, key=new_key())

    def outline_file(
        self,
        file: str | PathLike[str] | bytes,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> Outline:
        """A file's sheets and headers, as `import_file` would find them."""
        path, query = f"{self._path}/import/outline", {"sheet": sheet, "encoding": encoding}
        return self._call(Outline, "POST", path, content_of(file), query=query)

    def import_frame(
        self,
        frame: DataFrame,
        *,
        dry_run: bool = False,
        columns: Mapping[str, str | None] | None = None,
        replace: Mapping[str, Mapping[str, str]] | None = None,
        **reading: Unpack[Reading],
    ) -> ImportReport:
        """Add the results in a data frame, which is read as a file with its columns would be."""
        reading.setdefault("decimal", "point")
        file = as_csv(frame, encode)
        return self.import_file(file, dry_run=dry_run, columns=columns, replace=replace, **reading)

    def export_csv(
        self,
        status: Status | None = None,
        *,
        batch: int | None = None,
        view: Literal["bench"] | None = None,
    ) -> bytes:
        """The trials that match, as a file that `import_file` takes back.

        `view="bench"` is the short sheet, with blank columns for the results.
        """
        query = {"status": status, "batch": batch, "view": view}
        return self._connection.send("GET", f"{self._path}/trials.csv", query=query).content

    def info(self) -> StudyInfo:
        return self._call(StudyInfo, "GET", self._path)

    def candidates(self) -> Table[Point]:
        path = f"{self._path}/candidates"
        return Table(self._call(list[Point], "GET", path, field="candidates"), records)

    def change(self, **fields: Any) -> StudyInfo:
        """Replace fields of the definition, each one whole, such as `candidates` or `tags`."""
        return self._call(StudyInfo, "PATCH", self._path, fields)

    def preview(self, **fields: Any) -> StudyInfo:
        """What `change` would give, with its `effects` on the trials. Nothing is changed."""
        return self._call(StudyInfo, "PATCH", self._path, fields, query={"dry_run": True})

    def delete(self, *, force: bool = False) -> None:
        """Delete the study for good. One with results or pending trials needs `force`."""
        self._connection.send("DELETE", self._path, query={"force": force})

    def _path_of(self, trial: Trial | SupportsIndex) -> str:
        return f"{self._path}/trials/{trial.id if isinstance(trial, Trial) else trial.__index__()}"


def content_of(file: str | PathLike[str] | bytes) -> bytes:
    return file if isinstance(file, bytes) else Path(file).read_bytes()


def _scope(context: Mapping[str, Any] | None, constraints: Sequence[str]) -> dict[str, Any]:
    return {"context": {} if context is None else context, "constraints": constraints}


def _told(parameters: Mapping[str, Any] | None, outcomes: Numbers | None) -> dict[str, Any]:
    given = {"parameters": parameters, "outcomes": outcomes}
    return {name: values for name, values in given.items() if values is not None}
