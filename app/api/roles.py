"""The role that each route needs."""

from collections.abc import Callable
from typing import Any

from app.domain.access import Role

type Endpoint = Callable[..., Any]

_DECLARED: dict[Endpoint, Role] = {}


def needs[Route: Endpoint](role: Role) -> Callable[[Route], Route]:
    """Declare the role, below the route's own decorator, where the default is not right."""

    def declare(endpoint: Route) -> Route:
        _DECLARED[endpoint] = role
        return endpoint

    return declare


def role_for(method: str, endpoint: Endpoint | None) -> Role:
    """A route that declares nothing is closed to more keys than it need be, and never to fewer."""
    default: Role = "read" if method in ("GET", "HEAD") else "manage"
    return _DECLARED.get(endpoint, default) if endpoint else default
