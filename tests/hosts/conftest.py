"""Checks inside the real packages. `python -m benchmarks.adapters` runs them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import asktell

PAGE = Path(__file__).parents[2] / "docs/adapters.md"


@pytest.fixture(scope="session")
def client():
    return asktell.Client()


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def script():
    """Saves the script of the manual that holds this text."""

    def save(containing):
        blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), flags=re.DOTALL)
        (block,) = [block for block in blocks if containing in block]
        Path("script.py").write_text(block)
        return Path("script.py")

    return save


@pytest.fixture
def newest(client):
    return lambda: client.study(max(client.studies(), key=lambda info: info.created_at).name)


@pytest.fixture
def run(newest):
    """Runs a script, and gives the study that it made."""

    def study_of(path):
        subprocess.run([sys.executable, path], check=True, timeout=300)
        return newest()

    return study_of
