"""Ask, run and tell, without losing a measurement."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, SupportsFloat

from tqdm.auto import tqdm

from asktell.answers import Best, Side, Trial, TrialPoint
from asktell.errors import Error, Finished, Interrupted, Refused

if TYPE_CHECKING:
    from asktell.study import Options, Study

log = logging.getLogger("asktell")

Numbers = Mapping[str, SupportsFloat | None]
Ending = Literal["completed", "failed", "abandoned"]
Context = Mapping[str, Any] | Callable[[], Mapping[str, Any]]


@dataclass(frozen=True)
class Result:
    """What an experiment returns when it has more to tell than its outcomes."""

    outcomes: Numbers = field(default_factory=dict)
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The values really run, where they differ."""
    noise: Numbers = field(default_factory=dict)
    gradients: Mapping[str, Numbers] = field(default_factory=dict)
    status: Ending | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    censored: Mapping[str, Side | None] = field(default_factory=dict)
    """For an outcome whose number is only a bound, the side on which the true value lies."""


FAILED = Result(status="failed")
"""The recipe does not work, and the search should steer away from it."""

Measured = SupportsFloat | Numbers | Result


@dataclass(frozen=True)
class Summary:
    reason: str
    """Why the loop ended: `done`, `converged`, `space-exhausted` or `budget-spent`."""
    best: Best
    """Of the whole study."""
    trials: list[Trial] = field(repr=False)
    """Those run by this call."""


@dataclass
class Loop:
    study: Study
    hurried: Study
    """The same study, for requests that must not hold up an exception."""
    function: Callable[[list[TrialPoint]], Iterable[Measured]]
    size: int
    options: Options
    context: Context | None
    constraints: Sequence[str]
    worker: str | None

    def __post_init__(self) -> None:
        info = self.study.info()
        self.measured = [outcome["name"] for outcome in info.outcomes if not outcome["formula"]]
        self.goals = [outcome["name"] for outcome in info.outcomes if outcome["goal"]]
        self.done: list[Trial] = []
        self.waiting: list[Trial] = []
        """Issued to this loop, and not yet measured."""
        self.unsent: list[dict[str, Any]] = []
        """Measured, and not yet acknowledged."""

    def run(self, trials: int | None, progress: bool) -> Summary:
        if self.size < 1:
            raise Refused(f"a batch has a size of at least 1, not {self.size}")
        with tqdm(total=trials, desc=self.study.name, unit="trial", disable=not progress) as bar:
            try:
                reason = self._rounds(trials, bar)
            except BaseException as error:
                self._leave(error)
                raise
        return Summary(reason, self.study.best(), self.done)

    def _rounds(self, trials: int | None, bar: tqdm[Any]) -> str:
        resuming = bool(self.worker)
        while (left := (math.inf if trials is None else trials) - len(self.done)) > 0:
            count = int(min(self.size, left))
            try:
                # Asked anew each round, so that the service judges left-over trials as of now.
                suggestion = self.study.suggest(
                    count,
                    context=self.context() if callable(self.context) else self.context,
                    constraints=self.constraints,
                    worker=self.worker,
                    resume=resuming,
                    **self.options,
                )
            except Finished as finished:
                return finished.type.rpartition(":")[2]
            # A trial that this loop ran is still pending if its outcomes are to come later.
            ran = {trial.id for trial in self.done} if resuming else ()
            unrun = [trial for trial in suggestion if trial.id not in ran]
            self.waiting, resuming = unrun[:count], len(unrun) > count
            if not self.waiting:
                continue
            self._experiment()
            if not bar.disable:
                bar.set_postfix_str(self._standing(), refresh=False)
                bar.update(len(self.done) - bar.n)
            if suggestion.stop and trials is None and not resuming:
                return suggestion.stop.reason
        return "done"

    def _experiment(self) -> None:
        results = self.function([TrialPoint(trial) for trial in self.waiting])
        if isinstance(results, Iterator):
            for result in results:
                self._tell(self.waiting[:1], [result])
        elif isinstance(results, Iterable) and not hasattr(results, "keys"):
            self._tell(self.waiting, list(results))
        else:
            self._tell(self.waiting, [results])
        if self.waiting:
            raise Refused(f"the function gave no result for {len(self.waiting)} of its points")

    def _tell(self, trials: list[Trial], results: Sequence[object]) -> None:
        if len(results) != len(trials):  # so nothing says which belongs to which
            self.unsent = [self._report(result) for result in results]
            raise Refused(f"the function gave {len(results)} results for {len(trials)} points")
        self.unsent = [
            {"trial": trial.id, **self._report(result)}
            for trial, result in zip(trials, results, strict=True)
        ]
        self.waiting = self.waiting[len(trials) :]
        for told in self.unsent:
            if not hasattr(told.get("outcomes", {}), "keys"):
                raise Refused(
                    f"the function returned {told['outcomes']!r} for trial {told['trial']}; return"
                    f" a dict of {', '.join(self.measured)}, an asktell.Result, or asktell.FAILED"
                )
        self.done += self.study.observe_all(self.unsent)
        self.unsent = []

    def _report(self, result: object) -> dict[str, Any]:
        """This never fails, so that even what is not a valid result can be handed back."""
        if isinstance(result, Result):
            given = vars(result).items()
            return {n: v for n, v in given if v is not None and not (type(v) is dict and not v)}
        bare = result is not None and not hasattr(result, "keys") and len(self.measured) == 1
        return {"outcomes": {self.measured[0]: result} if bare else result}

    def _leave(self, error: BaseException) -> None:
        """Put what was measured in safety, and free what was not."""
        if self.unsent and not isinstance(error, Error):
            with suppress(Error, KeyboardInterrupt):
                # They name their trials, so it does no harm if they did arrive before.
                self.hurried.observe_all(self.unsent)
                self.unsent = []
        if self.unsent:
            log.error("study %s has not recorded these results: %r", self.study.name, self.unsent)
        # A worker's trials stay pending, for it to resume. Nobody would come back for others.
        if self.waiting and not self.worker:
            with suppress(Error, KeyboardInterrupt):
                self.hurried.observe_all(_abandoned(self.waiting))
        if self.unsent:
            carrier = Interrupted() if isinstance(error, KeyboardInterrupt) else error
            vars(carrier)["unsent"] = self.unsent
            carrier.add_note(f"Not recorded: {self.unsent!r}")
            if carrier is not error:
                raise carrier from None

    def _standing(self) -> str:
        best = self.study.best()
        if len(self.goals) > 1:
            return f"{len(best)} on the front"
        value = best[0].outcomes.get(self.goals[0]) if best else None
        if value is None:
            return "none feasible yet"
        side = best[0].censored.get(self.goals[0])
        return f"best {side} {value:.4g}" if side else f"best {value:.4g}"


def _abandoned(trials: Iterable[Trial]) -> list[dict[str, Any]]:
    return [{"trial": trial.id, "status": "abandoned"} for trial in trials]
