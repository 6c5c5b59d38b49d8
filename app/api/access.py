"""Who may call: whoever has a key or, while there is none, programs on this machine."""

import ipaddress
import re
import secrets

from fastapi.routing import iter_route_contexts
from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from app.api.problems import refusal_response
from app.api.roles import role_for
from app.domain.access import FULL_KEY, KEYLESS, READ_ONLY_KEY, Caller
from app.domain.errors import Forbidden, Refusal, Unauthorised, Unavailable, no_study
from app.studies.keys import PREFIX, Lookup

PUBLIC_PATHS = frozenset({"/", "/health", "/docs", "/openapi.json"})
PUBLIC_FOLDER = "/static/"
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9.]+))(?::[0-9]+)?")
_PROXY_HEADER = re.compile(
    r"via|cdn-loop|.*forwarded.*|.*(real|client|connecting)-?ip|x-(original|envoy|arr|proxy)-.*"
)


class Access:
    """Middleware, so that it holds for every route and however the service was started.

    Routes get a service that acts for the caller, and finds no study outside the key's pattern.
    """

    def __init__(
        self, app: ASGIApp, key: SecretStr | None, read_only_key: SecretStr | None
    ) -> None:
        self.app, self.key, self.read_only_key = app, key, read_only_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http":
                await self._admit(scope)
        except Refusal as refusal:
            await refusal_response(refusal)(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _admit(self, scope: Scope) -> None:
        state, path = scope["state"], route_path(scope)
        if path in PUBLIC_PATHS or path.startswith(PUBLIC_FOLDER):
            return await self._check_public(scope)
        caller = await self._identify(scope)
        state["service"], state["by"] = state["service"].acting_for(caller), caller.name
        if caller.studies or not caller.may("manage"):
            _check_route(scope, caller)
        return None

    async def _check_public(self, scope: Scope) -> None:
        try:
            if not self.key:
                _check_local(scope)
        except Forbidden:
            if not await _keys_exist(scope["state"]["keys"]):
                raise

    async def _identify(self, scope: Scope) -> Caller:
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        secret = token.strip() if scheme.lower() == "bearer" else ""
        if _matches(secret, self.key):
            return FULL_KEY
        if _matches(secret, self.read_only_key):
            return READ_ONLY_KEY
        keys: Lookup = scope["state"]["keys"]
        if secret.startswith(PREFIX) and (caller := (await keys.find(secret)).caller):
            return caller
        if self.key or await _keys_exist(keys, surely=route_path(scope) != "/metrics"):
            raise Unauthorised(
                "send the header Authorization: Bearer <key>, with the service's ASKTELL_API_KEY "
                "or a key from `asktell keys add` that has not been revoked"
            )
        _check_local(scope)
        return KEYLESS


async def _keys_exist(keys: Lookup, surely: bool = False) -> bool:
    """What names no study is still served while the database is away, as it was when last seen."""
    try:
        return (await keys.find("")).keys_exist
    except Unavailable:
        if surely:
            raise
        return keys.keys_existed


def route_path(scope: Scope) -> str:
    return scope["path"].removeprefix(scope.get("root_path", ""))


def _check_route(scope: Scope, caller: Caller) -> None:
    """Before the body is read, and before the request waits behind the study's others."""
    for route in iter_route_contexts(scope["app"].routes):
        match, found = route.matches(scope)
        if match == Match.FULL:
            caller.require(role_for(scope["method"], route.endpoint))
            if (study := found["path_params"].get("name")) and not caller.sees(study):
                raise no_study(study)
            return


def _matches(secret: str, key: SecretStr | None) -> bool:
    """In constant time."""
    return key is not None and secrets.compare_digest(
        secret.encode("latin-1"), key.get_secret_value().strip().encode()
    )


def _check_local(scope: Scope) -> None:
    headers, advice = (
        Headers(scope=scope),
        "to allow it, set ASKTELL_API_KEY or run `asktell keys add`",
    )
    caller = scope["client"][0] if scope.get("client") else ""
    # A proxy on this machine would make every caller look local.
    if not is_loopback(caller) or _proxied(scope["http_version"], headers):
        raise Forbidden(f"the call comes from another machine or through a proxy; {advice}")
    # A web page can point its own domain at 127.0.0.1, but its requests then name that domain.
    host = headers.get("host", "").lower()
    parts = _HOST.fullmatch(host)
    if not parts or not is_loopback(parts["v6"] or parts["name"]):
        raise Forbidden(f"the Host header is not localhost or a loopback address; {advice}")
    if scope["method"] not in ("GET", "HEAD", "OPTIONS"):
        own = f"{scope['scheme']}://{host}"
        site = headers.get("sec-fetch-site", "none")
        if headers.get("origin", own).lower() != own or site not in ("none", "same-origin"):
            raise Forbidden(f"the request was sent by another site's page; {advice}")


def _proxied(http_version: str, headers: Headers) -> bool:
    # Unless it is told to, nginx names neither itself nor the caller, but it does speak like this.
    like_nginx = http_version == "1.0" and headers.get("connection") == "close"
    return like_nginx or any(map(_PROXY_HEADER.fullmatch, headers))


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
