"""Requests, repeated when and only when a repeat can do no harm."""

import ipaddress
import json
import logging
import time
import uuid
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Self

import httpx

from asktell.answers import read
from asktell.errors import NO_ANSWER, UNEXPECTED, Error, Fault, Finished, Refused, Unavailable
from asktell.tables import is_frame, records

log = logging.getLogger("asktell")

CONNECT_SECONDS = 10
HURRIED_SECONDS = 5
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 2.0
_FINISHED = ("urn:asktell:space-exhausted", "urn:asktell:budget-spent")
_BUSY = "urn:asktell:unavailable"  # to a PATCH or DELETE, the one 503 that changed nothing
_PASSING_STATUSES = (429, 502, 503, 504)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_LOST = (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError)


class Connection:
    def __init__(self, url: str, api_key: str, timeout: float, retry_for: float) -> None:
        address = _address(url)
        if not api_key.isprintable():
            raise Refused("the API key holds a control character")
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self.timeout, self.retry_for = timeout, retry_for
        self._arguments = url, api_key, timeout, retry_for
        self.http = httpx.Client(
            base_url=address,
            headers={b"Authorization": f"Bearer {api_key}".encode()} if api_key else {},
            # With a transport of its own, httpx ignores HTTP_PROXY and the like.
            transport=httpx.HTTPTransport() if _is_this_machine(address.host) else None,
        )

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        """A copy, or a pickle for another process, opens sockets of its own."""
        return type(self), self._arguments

    def hurried(self) -> Self:
        """For last words on the way out: one short try for each request."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), timeout=HURRIED_SECONDS, retry_for=0)
        return twin

    def call[T](
        self,
        answer: type[T],
        method: str,
        path: str,
        body: object = None,
        *,
        query: Mapping[str, Any] | None = None,
        key: str | None = None,
        field: str | None = None,
    ) -> T:
        """The JSON answer, or one `field` of it, as the type `answer`. Warnings are logged."""
        response = self.send(method, path, body, query=query, key=key)
        try:
            data = response.json()
            for warning in data.get("warnings", ()):
                log.warning("%s", warning)
            return read(answer, data[field] if field else data)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise self._unexpected(response) from error

    def send(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        query: Mapping[str, Any] | None = None,
        key: str | None = None,
    ) -> httpx.Response:
        """Give every POST that writes a `key`: all POSTs are taken as safe to repeat."""
        headers = {"Idempotency-Key": key} if key else {}
        if body is not None and not isinstance(body, bytes):
            body, headers["Content-Type"] = encode(body).encode(), "application/json"
        request = self.http.build_request(
            method,
            path,
            content=body,
            params={name: value for name, value in (query or {}).items() if value is not None},
            headers=headers,
            timeout=httpx.Timeout(self.timeout, connect=min(self.timeout, CONNECT_SECONDS)),
        )
        try:
            return self._persist(request)
        except Error as error:
            error.key = key
            raise

    def _persist(self, request: httpx.Request) -> httpx.Response:
        # A second PATCH or DELETE could undo what someone else did after the first.
        repeatable = request.method in ("GET", "POST")
        pause, deadline = FIRST_PAUSE, None
        while True:
            try:
                response = self.http.send(request)
            except httpx.HTTPError as cause:
                reason = str(cause) or type(cause).__name__
                error: Error = Unavailable(f"no answer from {self.url}: {reason}", NO_ANSWER)
                passing, untouched = isinstance(cause, _LOST), isinstance(cause, _NEVER_SENT)
                wait = pause
            else:
                if response.is_success:
                    return response
                error = self._problem(response)
                passing, untouched = response.status_code in _PASSING_STATUSES, error.type == _BUSY
                wait = max(pause, _retry_after(response))
            if not passing:
                raise error
            if not (repeatable or untouched):
                error.add_note("The change may have been made. Look before you send it again.")
                raise error
            first, now = deadline is None, time.monotonic()
            deadline = now + self.retry_for if deadline is None else deadline
            if now + wait > deadline:
                raise error
            if first:
                log.warning("%s; trying again for up to %g s", error, self.retry_for)
            time.sleep(wait)
            pause = min(2 * pause, LONGEST_PAUSE)

    def _problem(self, response: httpx.Response) -> Error:
        try:
            problem = response.json()
            faults = [Fault(f["pointer"], f["detail"]) for f in problem.get("errors", ())]
            kind = Refused if response.is_client_error else Unavailable
            return (Finished if problem["type"] in _FINISHED else kind)(
                problem["detail"], problem["type"], response.status_code, faults
            )
        except ValueError, KeyError, TypeError, AttributeError:
            return self._unexpected(response)

    def _unexpected(self, response: httpx.Response) -> Error:
        status = f"{response.status_code} {response.reason_phrase}".strip()
        detail = f"{self.url} answered {status}, but not as an asktell service does"
        return Unavailable(detail, UNEXPECTED, response.status_code)


def new_key() -> str:
    return uuid.uuid4().hex


def encode(body: object) -> str:
    """NaN goes as it is, so that the service's refusal names its field."""
    try:
        return json.dumps(body, default=_plain)
    except (TypeError, ValueError) as error:
        raise Refused(f"the request cannot be written as JSON: {error}") from None


def _plain(value: Any) -> object:
    # NumPy registers its scalars with `numbers`, and its arrays and torch's have `tolist`.
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, date):
        return value.isoformat()
    if is_frame(value):
        return records(value)
    if hasattr(value, "keys"):  # any mapping, and a row of a pandas table
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} is not a number, text, list or dict")


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        address.host.encode("idna")
    except (httpx.InvalidURL, UnicodeError) as error:
        raise Refused(f"the service's URL is invalid: {error}") from None
    if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
        raise Refused(f"the service's URL looks like http://localhost:8000, not {url!r}")
    return address


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _retry_after(response: httpx.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0
