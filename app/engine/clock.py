"""The time that a call's `seconds` leave. Each long loop asks, and ends with what it has."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# The shares of the time by which fitting and searching end. The rest is for the answer.
FITTING, SEARCHING = 0.3, 0.5

_SPAN = ContextVar("span", default=(0.0, float("inf")))


@contextmanager
def until(deadline: float | None) -> Iterator[None]:
    """`deadline` is in seconds since the epoch."""
    now = time.time()
    token = _SPAN.set((now, float("inf") if deadline is None else deadline - now))
    try:
        yield
    finally:
        _SPAN.reset(token)


def is_past(share: float) -> bool:
    start, seconds = _SPAN.get()
    return time.time() > start + share * seconds
