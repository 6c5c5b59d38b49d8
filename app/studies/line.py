"""The suggests that wait on one study."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.domain.access import Caller
from app.studies.idempotency import Once, Reply
from app.studies.messages import SuggestRequest

# Larger batches are searched less thoroughly, which would cost experiments.
MAX_JOINED = 16


@dataclass(eq=False)
class Call:
    request: SuggestRequest
    once: Once
    caller: Caller
    reply: Reply | None = None


class Line:
    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self._calls: list[Call] = []

    @contextmanager
    def joined(self, call: Call) -> Iterator[None]:
        self._calls.append(call)
        try:
            yield
        finally:
            self._calls.remove(call)

    def party(self, first: Call) -> list[Call]:
        """That call, and waiting ones that ask the same, as one batch costs less than several."""
        party, asked = [first], first.request
        for call in self._calls:
            other = call.request
            if (
                call is not first
                and call.reply is None
                # The first one's store serves them all, and its warnings may name other studies.
                and call.caller.studies == first.caller.studies
                and not any(each.shared or each.resume or each.seconds for each in (asked, other))
                # As text, because `true` equals 1 but is not the same setting.
                and (repr(other.context), other.constraints, other.explore)
                == (repr(asked.context), asked.constraints, asked.explore)
                and not (call.once.key and any(call.once.key == each.once.key for each in party))
                and sum(each.request.count for each in party) + other.count <= MAX_JOINED
            ):
                party.append(call)
        return party
