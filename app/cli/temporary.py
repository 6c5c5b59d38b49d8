"""A service inside this process, on a database that goes when it does."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from app.api.application import create_app
from app.cli.terminal import failure
from app.settings import Settings, sqlite_url


@contextmanager
def temporary_service() -> Iterator[str]:
    """Yields its URL, once it can suggest."""
    with (
        TemporaryDirectory(prefix="asktell-demo-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        # Not validated, because that would read the settings of the real service from variables.
        settings = Settings.model_construct(
            database=sqlite_url(Path(folder, "demo.db")), workers=1, log_level="warning"
        )
        config = uvicorn.Config(
            create_app(settings),
            log_config=None,
            log_level=settings.log_level,
            timeout_graceful_shutdown=settings.shutdown_seconds,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            while not server.started:
                if not thread.is_alive():
                    raise failure("the temporary service did not start")
                time.sleep(0.05)
            yield url
        finally:
            server.should_exit = True
            thread.join()
