"""A study's report: the dashboard's own modules and styles in one file, with their data."""

import base64
import gzip
import html
import json
import re
from functools import cache
from importlib.metadata import distribution
from string import Template

from fastapi.responses import HTMLResponse
from pydantic_core import to_json

from app.dashboard import STATIC, source_hash
from app.studies.findings import Findings

STYLES = ("base", "controls", "panels", "print")
_IMPORT = re.compile(r'(?<=from ")\./([\w-]+\.js)(?=")')
_PLOTLY = "../../plotly.min.js"
# Unpacks Plotly.js, which would otherwise be five of the file's megabytes.
_UNPACK = """
const packed = new Blob([Uint8Array.fromBase64(document.querySelector("#plotly").textContent)]);
const source = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
await import(URL.createObjectURL(new Blob([await source.text()], { type: "text/javascript" })));
"""
_START = 'import "report.js";'


def page(findings: Findings) -> HTMLResponse:
    study, parts = findings["study"], _parts()
    content = Template((STATIC.parent / "report.html").read_text("utf-8")).substitute(
        parts,
        title=html.escape(getattr(study, "title", None) or study.name),
        # In JSON a "<" can only be inside a string, where this escape means the same.
        findings=to_json(findings, inf_nan_mode="null").decode().replace("<", "\\u003c"),
    )
    headers = {
        "Content-Security-Policy": f"{parts['policy']}; frame-ancestors 'none'",
        "Content-Disposition": f'inline; filename="{study.name}.html"',
        "X-Content-Type-Options": "nosniff",
    }
    return HTMLResponse(content, headers=headers)


@cache
def _parts() -> dict[str, str]:
    """What every report has."""
    sources = _modules("report.js") | {"plotly": _UNPACK}
    imports = {
        name: f"data:text/javascript;base64,{_base64(s.encode())}" for name, s in sources.items()
    }
    import_map = json.dumps({"imports": imports})
    style = "".join((STATIC / f"css/{name}.css").read_text("utf-8") for name in STYLES)
    plotly = distribution("plotly").locate_file("plotly/package_data/plotly.min.js").read_bytes()
    scripts = f"{source_hash(import_map)} {source_hash(_START)} data: blob:"
    policy = (
        f"default-src 'none'; script-src {scripts}; "
        f"style-src {source_hash(style)} {source_hash('')}; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    return {
        "policy": policy,
        "style": style,
        "import_map": import_map,
        "start": _START,
        "plotly": _base64(gzip.compress(plotly, 6)),
    }


def _modules(entry: str) -> dict[str, str]:
    """It and all that it imports, by bare names: nothing is relative to a `data:` address."""
    found, wanted = {}, {entry}
    while wanted:
        source = (STATIC / "js" / (name := wanted.pop())).read_text("utf-8")
        found[name] = _IMPORT.sub(r"\1", source).replace(_PLOTLY, "plotly")
        wanted |= set(_IMPORT.findall(source)) - found.keys()
    return found


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
