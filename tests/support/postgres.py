"""A real PostgreSQL server of the tests' own."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from tests.support.programs import eventually, program
from tests.support.server import free_port


class Postgres:
    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs, self.port = program("initdb", *debian).resolve().parent, free_port()
        # It refuses to run as root, and another user cannot enter pytest's folders.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="asktell-postgres-"))
        self.log = self.folder / "log"
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self):
        options = ["--username=asktell", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        assert self._run("initdb", "--no-sync", *options).wait() == 0, self.log.read_text()
        return self.start()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, name, *options):
        with self.log.open("a") as log:
            command = [self.programs / name, "-D", "data", *options]
            return subprocess.Popen(
                command, cwd=self.folder, user=self.user, stdout=log, stderr=log
            )

    def start(self):
        self.process = self._run("postgres", "-h127.0.0.1", f"-p{self.port}", f"-k{self.folder}")
        eventually(self._answers)
        return self

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(psycopg.OperationalError):
            return self.execute("SELECT 1")

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)  # without writing out what is about to be deleted
        self.process.wait(60)

    def kill(self):
        """Every process at once, so that whatever was only in memory is gone."""
        parent = psutil.Process(self.process.pid)
        parent.suspend()  # so that it starts no more
        children = parent.children()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        eventually(lambda: all(child.status() == psutil.STATUS_ZOMBIE for child in children))
        parent.kill()
        self.process.wait(60)

    def url(self, name):
        return f"postgresql://asktell@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            return connection.execute(statement).statusmessage

    def create_database(self, options=""):
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)
