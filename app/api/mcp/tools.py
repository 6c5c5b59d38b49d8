"""The tools: each one use case, with arguments and an answer that suit an agent.

A tool's docstring is what the agent reads. Its answer fills the agent's context, so it leaves out
what only a chart or a program would use.
"""

import inspect
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, get_type_hints

from pydantic import Field, WithJsonSchema, model_validator
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import from_json

from app.domain.access import Role
from app.domain.algorithm import Algorithm, Bayes
from app.domain.definition import NewStudy, StudyName
from app.domain.errors import within
from app.domain.trials import Observation, Status
from app.domain.values import FEW_FIELDS, WHOLE, Label, Value
from app.studies import advising, catalogue, observing, reading, suggesting
from app.studies.idempotency import Reply
from app.studies.messages import PredictRequest, RecommendRequest, SuggestRequest
from app.studies.service import Service

MAX_TRIALS = 1000  # in one call, either way

type Answer = dict[str, Any]
type Work = Callable[[Service, Any], Coroutine[Any, Any, Answer]]


@dataclass(frozen=True)
class Tool:
    work: Work
    role: Role
    computes: bool
    """Whether it waits for a worker."""

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.work) or "").split())

    @property
    def arguments(self) -> type[Value]:
        return get_type_hints(self.work)["given"]


TOOLS: dict[str, Tool] = {}


def _tool(role: Role, computes: bool = False) -> Callable[[Work], Work]:
    def register(work: Work) -> Work:
        TOOLS[work.__name__] = Tool(work, role, computes)
        return work

    return register


class AboutStudy(Value):
    study: StudyName
    """The study's name."""


class Search(Value):
    tag: str | None = None
    """Only the studies with this tag."""


@_tool("read")
async def list_studies(service: Service, given: Search) -> Answer:
    """The studies that you can see, each with its goals and its trials counted by status. Start
    here, since the study that you need may exist."""
    found = await catalogue.read_all(service, [given.tag] if given.tag else [])
    summaries = [
        _filled(view.model_dump(include={"name", "title", "tags", "counts"}))
        | {"goals": {outcome.name: outcome.goal for outcome in view.outcomes if outcome.goal}}
        for view in found.studies
    ]
    return {"studies": summaries, "your_role": service.caller.role}


@_tool("read")
async def read_study(service: Service, given: AboutStudy) -> Answer:
    """A study's parameters, outcomes and constraints, how far it has come, and its best measured
    trial (with several goals, the Pareto set). Parameters with `context` are measured and not set,
    so `suggest` and `recommend` need their values."""
    view = await catalogue.read(service, given.study)
    best = _json(await reading.best(service, given.study))
    return _definition(view.model_dump(mode="json")) | _filled(
        {
            "best": [_filled(trial) for trial in best["trials"]],
            "closest_to_feasible": best["closest"] and _filled(best["closest"]),
        }
    )


class Create(NewStudy):
    # Its options would fill as much of an agent's context as all else together.
    algorithm: Annotated[Algorithm, WithJsonSchema({"type": "object"})] = Field(
        default_factory=Bayes
    )
    """Leave it out, unless the user gives one."""


@_tool("manage")
async def create_study(service: Service, given: Create) -> Answer:
    """Define what to optimise. It needs a `name`, `parameters` such as {"name": "temperature",
    "type": "float", "low": 30, "high": 110} or {"name": "ligand", "type": "categorical", "values":
    ["XPhos", "SPhos"]}, and `outcomes` such as {"name": "yield", "goal": "maximize"}. `constraints`
    are expressions such as "temperature * loading <= 6". Safe to repeat: the same definition again
    changes nothing, and another under the same name is refused."""
    reply = await catalogue.create(service, given, None)
    return {"created": reply.status == 201} | _definition(_json(reply))


class Suggest(SuggestRequest, AboutStudy):
    worker: Label = "agent"
    """Whose trials they are. By default `agent`, followed by your key's name. Use another label to
    get more trials while some are still pending. If a parameter has `max_move`, always use the
    label of the rig, for each move starts from that worker's last trial."""
    resume: SkipJsonSchema[Literal[True]] = True  # which makes a repeat safe, with no key to invent


@_tool("run", computes=True)
async def suggest(service: Service, given: Suggest) -> Answer:
    """The next experiments to run, as pending trials. Run each with exactly its `parameters`, then
    report it to `observe` by its `id`. Safe to repeat: while this worker has pending trials, you
    get those again and no new ones, whatever the `count`. Those that a new `context` or new
    `constraints` rule out are replaced, with a warning. `stop` is advice that the search has
    converged."""
    if service.caller.name and "worker" not in given.model_fields_set:
        given = given.model_copy(update={"worker": f"{given.worker} {service.caller.name}"})
    return _with_trials(await suggesting.suggest(service, given.study, given, None))


class Observe(AboutStudy):
    results: Annotated[
        list[Annotated[Observation, FEW_FIELDS]], Field(min_length=1, max_length=MAX_TRIALS)
    ]
    idempotency_key: Label | None = None
    """Needed if a result has no `trial`: a text that is new to this study, such as a notebook page
    and the time. Send the same one only to repeat this very call."""

    @model_validator(mode="after")
    def _check_repeatable(self) -> Self:
        if not self.idempotency_key and any(result.trial is None for result in self.results):
            raise ValueError(
                'a result with no "trial" needs an "idempotency_key", or a repeat of this call '
                "would record it twice"
            )
        return self


@_tool("run")
async def observe(service: Service, given: Observe) -> Answer:
    """Record results, all or none, such as {"trial": 3, "outcomes": {"yield": 68.4}}. Report only
    what was really measured, never a prediction or a guess. Give "status": "failed" if the recipe
    did not work, and "abandoned" if it was not run. For an experiment that was not suggested, give
    all its `parameters` and no `trial`. Safe to repeat, and it never overwrites a result: ask a
    person to correct a wrong one."""
    with within("results"):
        reply = await observing.observe(service, given.study, given.results, given.idempotency_key)
    return _with_trials(reply)


class Page(AboutStudy):
    status: Status | None = None
    after: Annotated[int, Field(ge=0, le=2**53), WHOLE] = 0
    """Only ids above this one."""
    limit: Annotated[int, Field(ge=1, le=MAX_TRIALS), WHOLE] = 50


@_tool("read")
async def list_trials(service: Service, given: Page) -> Answer:
    """A study's trials by rising id, with their settings and results. If the answer has `next`,
    pass that as `after` for more."""
    page = await reading.trial_page(
        service, given.study, given.status, None, None, given.after, given.limit
    )
    return _with_trials(page)


class Recommend(RecommendRequest, AboutStudy):
    pass


@_tool("read", computes=True)
async def recommend(service: Service, given: Recommend) -> Answer:
    """The settings that the model expects to be best, with the predicted outcomes and their 95 %
    intervals; with several goals, a Pareto set. This is the answer to give at the end of a
    campaign. It is a prediction and not a measurement, and it creates no trial."""
    return _json(await advising.recommend(service, given.study, given))


class Predict(PredictRequest, AboutStudy):
    pass


@_tool("read", computes=True)
async def predict(service: Service, given: Predict) -> Answer:
    """What the model expects at settings of your choice: each outcome's mean, standard deviation
    and 95 % interval. Each point gives every parameter."""
    return _json(await advising.predict(service, given.study, given))


@_tool("read", computes=True)
async def insights(service: Service, given: AboutStudy) -> Answer:
    """What the model has learned about each outcome: each parameter's `importance`, the effect of
    each category's values (`levels`), the measurement `noise`, `doubted` trials, and how much
    better the optimum may still be (`headroom`). `fit.r2` is 1 if it predicts held-out results
    perfectly and 0 if no better than their average; when it is low, trust the rest little."""
    found = _json(await advising.insights(service, given.study))
    for insight in found["outcomes"].values():
        del insight["fit"]["points"]
    return found


def _json(reply: Reply) -> Answer:
    return from_json(reply.body)


def _filled(fields: Answer) -> Answer:
    """At this level alone, for a null further in may be a setting or a note."""
    return {name: value for name, value in fields.items() if value not in (None, [], {}, "")}


def _with_trials(reply: Reply) -> Answer:
    answer = _json(reply)
    return _filled(answer) | {"trials": [_filled(trial) for trial in answer["trials"]]}


def _definition(view: Answer) -> Answer:
    parts = {part: [_filled(each) for each in view[part]] for part in ("parameters", "outcomes")}
    return _filled(view | parts | {"algorithm": {"type": view["algorithm"]["type"]}})
