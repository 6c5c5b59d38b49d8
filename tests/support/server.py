"""The real service, in a process of its own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

PROGRAMS = Path(sys.executable).parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def clean_environment(**settings):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("ASKTELL_")
    }
    return inherited | {f"ASKTELL_{name.upper()}": str(value) for name, value in settings.items()}


def asktell(*arguments, status=0, launcher=(), **settings):
    """Run a command to its end, and return all that it printed."""
    result = subprocess.run(
        [*launcher, PROGRAMS / "asktell", *arguments],
        env=clean_environment(**settings),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result.stdout + result.stderr


class Server:
    """Settings are given as keywords: `Server(folder, api_key="k")`."""

    def __init__(self, folder, command=None, **settings):
        self.folder, self.port = Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*(command or [PROGRAMS / "asktell", "serve"]), "--port", str(self.port)]
        self.settings = {
            "database": f"sqlite:///{self.folder / 'studies.db'}",
            "workers": 1,
        } | settings
        self.environment = clean_environment(**self.settings)
        self.log = self.folder / f"server-{self.port}.log"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def launch(self, output=None):
        with self.log.open("a") as log:
            streams = dict.fromkeys(("stdout", "stderr"), output or log)
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, env=self.environment, **streams
            )
        return self

    def wait(self):
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.http.get("/health").raise_for_status()
                return self
            except httpx.HTTPError:
                time.sleep(0.1)
        self.process.kill()
        raise RuntimeError(f"the service did not start:\n{self.log.read_text()}")

    def start(self):
        return self.launch().wait()

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait(60)

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        alive = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
        return [child for child in alive if "spawn_main" in " ".join(child.cmdline())]


def answer_from(url):
    """None while nothing listens there."""
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False)
