"""The page at `/`: static files that call the public API."""

import base64
import hashlib
import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).with_name("static")


def source_hash(text: str) -> str:
    """How a Content-Security-Policy allows an inline element with this content."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


# Plotly.js makes an empty style element, and adds its rules to that from script.
_EMPTY_STYLE = source_hash("")
HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' {_EMPTY_STYLE}; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # Checked at each use, so that an upgrade never leaves a browser with modules of two versions.
    "Cache-Control": "no-cache",
}
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(HEADERS)
        return response


def install(app: FastAPI) -> None:
    # The Windows registry may give these other types, and browsers then refuse the files.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    own = _Files(directory=STATIC)
    plotly = _Files(packages=[("plotly", "package_data")])  # found, but not imported

    @app.get("/", include_in_schema=False)
    async def dashboard(request: Request) -> Response:
        return await own.get_response("index.html", request.scope)

    @app.get("/static/plotly.min.js", include_in_schema=False)
    async def plotly_script(request: Request) -> Response:
        return await plotly.get_response("plotly.min.js", request.scope)

    app.mount("/static/dashboard", own)
