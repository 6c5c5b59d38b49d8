"""A service as a whole."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Self

from asktell.answers import Caller, Proposal, StudyInfo
from asktell.connection import Connection, new_key
from asktell.study import Study, content_of

DEFAULT_URL = "http://127.0.0.1:8000"


class Client:
    """A connection to the service. Threads may share it.

    `url` and `api_key` default to ASKTELL_URL and ASKTELL_API_KEY. `timeout` is the wait for one
    answer, in seconds. A call that gets none is repeated for `retry_for` seconds, where that is
    safe, so that a campaign outlives a restart of the service.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = 660,  # the service gives the model 300 s, and its fallback as much
        retry_for: float = 120,
    ) -> None:
        url = url or os.environ.get("ASKTELL_URL") or DEFAULT_URL
        api_key = os.environ.get("ASKTELL_API_KEY", "") if api_key is None else api_key
        self._connection = Connection(url, api_key.strip(), timeout, retry_for)

    @property
    def url(self) -> str:
        return self._connection.url

    def create_study(
        self,
        name: str,
        parameters: Sequence[Mapping[str, Any]],
        outcomes: Sequence[Mapping[str, Any]],
        **more: Any,
    ) -> Study:
        """Create a study, or carry on with it if it exists with this definition.

        `more` holds any other field of a definition: `constraints`, `candidates`, `learn_from`,
        `safe`, `title` and so on. `candidates` may be a data frame.
        """
        definition = {"name": name, "parameters": parameters, "outcomes": outcomes, **more}
        info = self._connection.call(StudyInfo, "POST", "/studies", definition, key=new_key())
        return Study(self._connection, info.name)

    def propose(self, file: str | os.PathLike[str] | bytes, **reading: str) -> Proposal:
        """Guess a definition from the columns of a CSV, TSV or xlsx file. Nothing is stored.

        `reading` may give the `sheet`, `encoding`, `decimal` and `hidden` of an import.
        """
        return self._connection.call(Proposal, "POST", "/proposal", content_of(file), query=reading)

    def study(self, name: str) -> Study:
        """A study that exists."""
        study = Study(self._connection, name)
        study.info()
        return study

    def studies(self, *, tag: str | Sequence[str] | None = None) -> list[StudyInfo]:
        """All, or those that have this tag, or each of these tags."""
        query = {"tag": tag}
        return self._connection.call(
            list[StudyInfo], "GET", "/studies", query=query, field="studies"
        )

    def whoami(self) -> Caller:
        return self._connection.call(Caller, "GET", "/whoami")

    def wait_until_ready(self) -> None:
        """Return once the service can suggest, or raise `Unavailable` after `retry_for`."""
        self._connection.call(str, "GET", "/health", field="status")

    def metrics(self) -> str:
        """The service's counters and timings, in the text format of Prometheus."""
        return self._connection.send("GET", "/metrics").text

    def close(self) -> None:
        self._connection.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Client({self.url!r})"
