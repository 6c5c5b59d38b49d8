"""What differs on Windows, as far as it can be staged elsewhere."""

import asyncio
import mimetypes
import socket
import subprocess
import sys
import time
from asyncio.proactor_events import BaseProactorEventLoop
from unittest.mock import Mock

from app.api.application import create_app
from app.settings import Settings
from tests.support.inline import Inline, inline_service


class Proactor:
    """Stands for Windows under CPython's own loop. Each accept ends with the next of `endings`."""

    def __init__(self, *endings):
        self.endings, self.waiting = list(endings), asyncio.Queue()
        self.close = self._stop_serving = Mock()

    def set_loop(self, loop):
        self.loop = loop

    def select(self, timeout):
        time.sleep(0.001)

    def accept(self, listener):
        future = self.loop.create_future()
        if not self.endings:
            self.waiting.put_nowait(future)
        elif isinstance(ending := self.endings.pop(0), OSError):
            future.set_exception(ending)
        else:
            future.set_result((ending, ("127.0.0.1", 50000)))
        return future


def test_a_connection_that_is_reset_as_it_is_accepted_leaves_the_service_listening(tmp_path):
    reset = OSError(22, "The specified network name is no longer available")
    proactor = Proactor(reset, "first", reset, ConnectionAbortedError(), "second")
    app = create_app(Settings(database=f"sqlite:///{tmp_path}/studies.db"), compute=Inline())

    async def serve():
        loop = asyncio.get_running_loop()
        loop._make_socket_transport = served = Mock()
        listener = socket.create_server(("127.0.0.1", 0))
        async with app.router.lifespan_context(app):
            server = await loop.create_server(asyncio.Protocol, sock=listener)
            next_accept = await asyncio.wait_for(proactor.waiting.get(), 30)
            assert [call.args[0] for call in served.call_args_list] == ["first", "second"]
            server.close()
            assert next_accept.cancelled()

    with asyncio.Runner(loop_factory=lambda: BaseProactorEventLoop(proactor)) as runner:
        runner.run(serve())


def test_the_registry_cannot_change_the_types_of_the_dashboards_files(tmp_path):
    for suffix in (".css", ".html", ".js", ".svg"):
        mimetypes.add_type("text/plain", suffix)
    files = {"": "html", "css/base.css": "css", "js/main.js": "javascript", "icon.svg": "svg"}
    with inline_service(tmp_path) as http:
        for file, kind in files.items():
            answer = http.get(f"/static/dashboard/{file}" if file else "/")
            assert kind in answer.headers["Content-Type"]


def test_arguments_are_not_expanded():
    script = "import os, typer.core, types, app.cli; "
    script += "typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'}); app.cli.cli()"
    command = [sys.executable, "-c", script, "list", "--url", "$PATH"]
    assert "not '$PATH'" in subprocess.run(command, capture_output=True, text=True).stderr
