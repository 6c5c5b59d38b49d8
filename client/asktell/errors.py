"""What can go wrong."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

INVALID = "urn:asktell:invalid-request"
NO_ANSWER = "urn:asktell:no-answer"
UNEXPECTED = "urn:asktell:unexpected-answer"


class Fault(NamedTuple):
    pointer: str
    """A JSON pointer into the request, such as `/context/humidity`."""
    detail: str


class Error(Exception):
    """Any failed call. Branch on `type`, which never changes."""

    unsent: Sequence[Mapping[str, Any]] = ()
    """Results that the service has not acknowledged. `Study.observe_all` takes them."""
    key: str | None = None
    """The call's Idempotency-Key, if it had one."""

    def __init__(
        self,
        detail: str,
        type: str = INVALID,
        status: int | None = None,
        errors: Iterable[Fault] = (),
    ) -> None:
        super().__init__(detail)
        self.detail, self.type, self.status, self.errors = detail, type, status, list(errors)

    def __str__(self) -> str:
        lines = [self.detail]
        for pointer, detail in self.errors:
            if detail not in self.detail:
                lines.append(f"{pointer}: {detail}")
            elif pointer not in lines[0]:
                lines[0] += f" (at {pointer})"
        return "\n".join(lines)


class Refused(Error):
    """The request was turned down, and changed nothing. Sending it again will not help."""


class Finished(Refused):
    """Nothing is left to suggest: the space is exhausted, or `max_trials` is spent."""


class Unsupported(Refused, ValueError):
    """Another program asked an adapter for something that asktell cannot do."""


class Unavailable(Error):
    """The service failed or gave no answer. A write may or may not have been carried out."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, while `optimize` held results. Not an `Error`, so `except Exception` lets it by."""

    unsent: Sequence[Mapping[str, Any]] = ()
