"""A real Dask scheduler and its workers, on this machine alone."""

import os
import shlex
from contextlib import contextmanager, suppress

import psutil

from tests.support.server import PROGRAMS, clean_environment

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


@contextmanager
def background(command, folder, environment=None):
    """A program, which is killed with all its children at the end."""
    with (folder / "background.log").open("a") as log:
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.suspend()  # or it would replace its children
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait(60)


def shell(folder, line):
    own = {"DASK_TEMPORARY_DIRECTORY": str(folder), "PATH": f"{PROGRAMS}:{os.defpath}"}
    return background(["sh", "-c", line], folder, clean_environment() | own)


def dask(folder, *arguments):
    return shell(folder, shlex.join(["exec", "dask", *arguments, *LOOPBACK]))
