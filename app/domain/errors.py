"""Every way in which the service refuses a request."""

import difflib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

MAX_FAULTS = 50  # in one answer


class Fault(NamedTuple):
    pointer: str
    detail: str


class Refusal(Exception):
    """A request that changes nothing. Clients branch on `slug`, so it never changes."""

    status: ClassVar[int]
    slug: ClassVar[str]
    title: ClassVar[str]

    def __init__(self, detail: str, faults: Iterable[Fault] = ()) -> None:
        super().__init__(detail)
        self.detail = detail
        self.faults = tuple(faults)


class Unauthorised(Refusal):
    status, slug, title = 401, "unauthorised", "The API key is missing or wrong"


class Forbidden(Refusal):
    status, slug, title = 403, "forbidden", "Without an API key, only local callers are served"


class ReadOnly(Refusal):
    status, slug, title = 403, "read-only", "The key may only read"


class NotPermitted(Refusal):
    status, slug, title = 403, "not-permitted", "The key does not allow this"


class StudyNotFound(Refusal):
    status, slug, title = 404, "study-not-found", "No such study"


class TrialNotFound(Refusal):
    status, slug, title = 404, "trial-not-found", "No such trial"


class NameTaken(Refusal):
    status, slug, title = 409, "name-taken", "Another study has this name"


class StudyNotEmpty(Refusal):
    status, slug, title = 409, "study-not-empty", "The study has results or pending trials"


class ResultConflict(Refusal):
    status, slug, title = 409, "result-conflict", "The trial already has another result"


class SpaceExhausted(Refusal):
    status, slug, title = 409, "space-exhausted", "No untried point is left"


class BudgetSpent(Refusal):
    status, slug, title = 409, "budget-spent", "The study has spent its budget"


class SuggestionOutdated(Refusal):
    status, slug, title = 409, "suggestion-outdated", "The study no longer allows this suggestion"


class NoModel(Refusal):
    status, slug, title = 409, "no-model", "The study has no model yet"


class NoSafePoint(Refusal):
    status, slug, title = 409, "no-safe-point", "No point is known to be safe"


class OutOfReach(Refusal):
    status, slug, title = 409, "out-of-reach", "No point lies within max_move"


class TooLarge(Refusal):
    status, slug, title = 413, "too-large", "The request body is too large"


class Invalid(Refusal):
    status, slug, title = 422, "invalid-request", "The request is invalid"


class Unlisted(Invalid):
    """A value that a parameter's list has never held."""


class Infeasible(Refusal):
    status, slug, title = 422, "infeasible-constraints", "The constraints leave no point"


class KeyReused(Refusal):
    status, slug, title = 422, "idempotency-key-reused", "The key belongs to another request"


class Unavailable(Refusal):
    status, slug, title = 503, "unavailable", "The service cannot answer now"


class Unconfirmed(Unavailable):
    """The one refusal after which the request may have been carried out."""

    slug, title = "unconfirmed", "The change may or may not have been made"


def pointer(*path: str | int) -> str:
    """A JSON pointer (RFC 6901) into the request body."""
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)


def invalid(detail: str, *path: str | int) -> Invalid:
    return Invalid(detail, [Fault(pointer(*path), detail)])


@contextmanager
def within(*path: str | int) -> Iterator[None]:
    """Locate at `path` whatever is refused inside, so that checks need not know their place."""
    try:
        yield
    except Refusal as refusal:
        faults = refusal.faults or (Fault("", refusal.detail),)
        refusal.faults = tuple(Fault(pointer(*path) + f.pointer, f.detail) for f in faults)
        raise


def located[Item](body: Item | list[Item]) -> list[tuple[tuple[int, ...], Item]]:
    """The items of a body that is one object or an array of them, each after its path."""
    if isinstance(body, list):
        return [((index,), item) for index, item in enumerate(body)]
    return [((), body)]


def shown(value: object, limit: int = 80) -> str:
    """A value as the caller wrote it, cut to fit in a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= limit else text[:limit] + "..."


def no_study(name: str) -> StudyNotFound:
    """Also for one that the caller may not see, which must look the same."""
    return StudyNotFound(f"there is no study named {shown(name)}; GET /studies lists them")


def not_among(word: object, kind: str, known: Iterable[object]) -> str:
    """Say that `word` is not one of `known`, with the likeliest one meant."""
    choices = list(known)
    message = f"{shown(word)} is not {kind}; the choices are {shown(choices, 300)}"
    texts = {choice.casefold(): choice for choice in choices if isinstance(choice, str)}
    near = difflib.get_close_matches(str(word)[:200].casefold(), texts, n=1)
    return f"{message}. Did you mean {shown(texts[near[0]])}?" if near else message
