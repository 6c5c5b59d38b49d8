"""Generated requests, valid and not, against the OpenAPI document. THOROUGH=1 sends more."""

import json
import os
import subprocess

from tests.support.lab import ok
from tests.support.server import PROGRAMS, Server

THOROUGH = bool(os.environ.get("THOROUGH"))
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


def test_schemathesis_finds_no_5xx_and_no_answer_outside_the_document(tmp_path):
    with Server(tmp_path) as server:
        creation = ok(server.http.get("/openapi.json"))["paths"]["/studies"]["post"]["requestBody"]
        study = next(iter(creation["content"]["application/json"]["examples"].values()))["value"]
        for name in (study["name"], "spare"):
            ok(server.http.post("/studies", json=study | {"name": name}), 201)
        # Without a study that lasts, nearly every answer would be a 404.
        (tmp_path / "schemathesis.toml").write_text(f"""
            [[operations]]
            exclude-method = "DELETE"
            parameters = {{ "path.name" = "{study["name"]}" }}
            [[operations]]
            include-method = "DELETE"
            parameters = {{ "path.name" = "spare" }}
            [[operations]]
            include-operation-id = ["create_study", "change_study"]
            phases.coverage.enabled = {json.dumps(THOROUGH)}  # thousands of requests
        """)
        command = [PROGRAMS / "schemathesis", "run", f"{server.url}/openapi.json", "--no-color"]
        options = [
            "--checks",
            ",".join(CHECKS),
            "--seed=1",
            f"--max-examples={100 if THOROUGH else 10}",
        ]
        result = subprocess.run(
            command + options, cwd=tmp_path, capture_output=True, text=True, timeout=3600
        )
        assert result.returncode == 0, result.stdout + result.stderr
        assert ok(server.http.get(f"/studies/{study['name']}/trials"))["trials"]
