"""Generate the clients of docs/other-languages.md with the latest generators, and run them.

python -m tests.client.generated

It installs packages, so it is not part of the suite, where `test_openapi.py` guards the document.
"""

import json
import os
import subprocess
import tempfile
import venv
from pathlib import Path

from tests.support.lab import ok
from tests.support.manual import recipe
from tests.support.server import Server

PAGE, KEY = "docs/other-languages.md", "sesame"
CLIENTS = {
    "anneal-ts": ("npx openapi-typescript", "import createClient", "campaign.mts"),
    "anneal-py": ("openapi-python-client generate", "from generated import", "campaign.py"),
}


def check(server, folder, study, commands, code, file):
    (folder / file).write_text(recipe(PAGE, code), "utf-8")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        "PATH": os.pathsep.join([str(folder / "env/bin"), os.environ["PATH"]]),
        "ASKTELL_URL": server.url,
        "ASKTELL_API_KEY": KEY,
        "no_proxy": "127.0.0.1",
    }
    script = recipe(PAGE, commands, {"http://127.0.0.1:8000": server.url})
    done = subprocess.run(
        ["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    best = json.loads(done.stdout.splitlines()[-1])
    assert best["gas"] == "argon", best
    assert abs(best["temperature"] - 520) <= 25, best
    assert ok(server.http.get(f"/studies/{study}"))["counts"]["completed"] == 15
    print(f"{file} ran its campaign, and recommends {best}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Server(scratch, api_key=KEY) as running:
        running.http.headers["Authorization"] = f"Bearer {KEY}"
        venv.create(Path(scratch, "env"), with_pip=True)
        Path(scratch, "package.json").write_text("{}")  # or npm looks in the folders above
        for name, client in CLIENTS.items():
            check(running, Path(scratch), name, *client)
