"""Programs that are not Python's, and waiting for what they do."""

import os
import shutil
import time
from pathlib import Path

import pytest


def program(name, *folders):
    """Its path. Without it the test is skipped, except in CI, which must run everything."""
    search = os.pathsep.join([*map(str, folders), os.environ["PATH"], "/usr/sbin"])
    if found := shutil.which(name, path=search):
        return Path(found)
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return result
