"""The examples, and the code in the manual, run as they stand."""

import json
import os
import re
import socket
import subprocess
import sys

import pytest

from tests.operation.test_installation import ROOT
from tests.support.programs import program
from tests.support.server import PROGRAMS, Server, clean_environment


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), flags=re.DOTALL)


@pytest.fixture
def execute(server, tmp_path):
    def output_of(*command):
        path = os.pathsep.join([str(PROGRAMS), os.environ["PATH"]])
        environment = clean_environment(url=server.url) | {"PATH": path, "no_proxy": "127.0.0.1"}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return output_of


def test_the_flow_reactor_overlaps_its_runs_and_finds_a_front(execute, client):
    execute(sys.executable, ROOT / "examples/flow_reactor.py")
    study = client.study("flow-reactor")
    trials = study.trials()
    assert [trial.status for trial in trials] == ["completed"] * 24
    assert trials[13].issued_at <= trials[10].completed_at
    assert len(study.best()) >= 4
    assert max(trial.outcomes["yield"] for trial in study.best()) > 80


def test_the_plate_screen_finds_the_recipe(execute, client):
    assert "in well" in execute(sys.executable, ROOT / "examples/plate_screen.py")
    study = client.study("plate-screen")
    trials = study.trials()
    for plate in (trials[:96], trials[96:192], trials[192:]):
        assert len({trial.well for trial in plate}) == 96
        assert len({trial.parameters["temperature"] for trial in plate}) == 1
    assert study.best()[0].outcomes["yield"] > 80


def test_the_beamline_follows_the_drift(execute):
    output = execute(sys.executable, ROOT / "examples/beamline.py")
    shares = [int(share) for share in re.findall(r"(\d+)% of the full flux", output)]
    assert len(shares) == 3
    assert min(shares) >= 90


def test_the_tutorial(execute, client):
    execute(sys.executable, "-c", "\n".join(blocks("docs/tutorial.md", "python")))
    (best,) = client.study("tutorial").best()
    assert best.outcomes["yield"] > 90
    assert best.parameters["solvent"] == "ethanol"


def test_the_python_page(execute, client):
    execute(sys.executable, "-c", "\n".join(blocks("docs/client.md", "python")))
    counts = client.study("amidation").info().counts
    assert (counts["completed"] + counts["failed"], counts["pending"]) == (20, 0)


def test_the_recipes_for_what_the_lab_knows(execute, client):
    execute(sys.executable, "-c", "\n".join(blocks("docs/knowledge.md", "python")))
    assert client.study("coupling-6").info().learn_from == ["coupling-5"]


def test_the_recipes_for_a_rig(execute, client):
    execute(sys.executable, "-c", "\n".join(blocks("docs/rig.md", "python")))
    assert client.study("annealing").info().counts["pending"] == 50


def test_the_command_line_page(execute, tmp_path):
    with Server(tmp_path) as fresh:  # the page speaks of the first demo
        script = "\n".join(blocks("docs/command-line.md", "sh"))
        output = execute("env", f"ASKTELL_URL={fresh.url}", "sh", "-ec", script)
    assert all(line in output for line in re.findall(r"^# (.*)", script, flags=re.MULTILINE))
    assert len((tmp_path / "trials.csv").read_text().splitlines()) == 1 + 8 + 1


def test_the_page_for_other_languages(execute, server):
    program("curl")
    output = execute("sh", "-ec", "\n".join(blocks("docs/other-languages.md", "sh")))
    (best,) = json.loads(output)["trials"]
    assert (
        best["outcomes"]["resistance"] == 100 + (best["parameters"]["temperature"] - 520) ** 2 // 50
    )

    (request,) = blocks("docs/other-languages.md", "http")
    with socket.create_connection(("127.0.0.1", server.port), timeout=120) as wire:
        wire.sendall(request.rstrip().replace("\n", "\r\n").encode())
        assert wire.makefile().readline().startswith("HTTP/1.1 200")
