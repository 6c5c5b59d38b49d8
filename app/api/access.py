"""Who may call: whoever has the key or, if there is none, programs on this machine."""

import ipaddress
import re
import secrets

from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from app.api.problems import refusal_response
from app.domain.errors import Forbidden, ReadOnly, Refusal, Unauthorised

PUBLIC_PATHS = frozenset({"/", "/health", "/docs", "/openapi.json"})
PUBLIC_FOLDER = "/static/"
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9.]+))(?::[0-9]+)?")
_PROXY_HEADER = re.compile(
    r"via|cdn-loop|.*forwarded.*|.*(real|client|connecting)-?ip|x-(original|envoy|arr|proxy)-.*"
)
_QUESTIONS = re.compile(r"/studies/[^/]+/(predict|recommend|slices)")


class Access:
    """Middleware, so that it holds for every route and however the service was started."""

    def __init__(
        self, app: ASGIApp, key: SecretStr | None, read_only_key: SecretStr | None
    ) -> None:
        self.app, self.key, self.read_only_key = app, key, read_only_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http" and self.key:
                _check_key(scope, self.key, self.read_only_key)
            elif scope["type"] == "http":
                _check_local(scope)
        except Refusal as refusal:
            await refusal_response(refusal)(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def route_path(scope: Scope) -> str:
    return scope["path"].removeprefix(scope.get("root_path", ""))


def _check_key(scope: Scope, key: SecretStr, read_only_key: SecretStr | None) -> None:
    path, method = route_path(scope), scope["method"]
    if path in PUBLIC_PATHS or path.startswith(PUBLIC_FOLDER):
        return
    scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
    writes, reads = _matches(token, key), _matches(token, read_only_key)
    if scheme.lower() != "bearer" or not (writes or reads):
        raise Unauthorised("send the header Authorization: Bearer <the service's ASKTELL_API_KEY>")
    harmless = method in ("GET", "HEAD") or (method == "POST" and _QUESTIONS.fullmatch(path))
    if reads and not harmless:
        raise ReadOnly("this key can read, predict and recommend; a change needs ASKTELL_API_KEY")


def _matches(token: str, key: SecretStr | None) -> bool:
    """In constant time."""
    return key is not None and secrets.compare_digest(
        token.strip().encode("latin-1"), key.get_secret_value().strip().encode()
    )


def _check_local(scope: Scope) -> None:
    headers, advice = Headers(scope=scope), "set ASKTELL_API_KEY on the service to allow it"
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
