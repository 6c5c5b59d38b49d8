"""Keep one study from taking all of what the studies share."""

import asyncio
from weakref import WeakValueDictionary


class Lanes:
    """A semaphore for each name, kept only while it is in use.

    A study's surplus waits in its own lane, and not in the line that all studies share.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        self._lanes: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def __getitem__(self, name: str) -> asyncio.Semaphore:
        return self._lanes.setdefault(name, asyncio.Semaphore(self._width))
