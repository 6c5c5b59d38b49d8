"""The commands that speak to a service."""

import os
import pty
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

import asktell
from tests.client.relay import problem
from tests.support.lab import choice, reals
from tests.support.server import PROGRAMS, clean_environment
from tests.support.sheets import workbook

COMMAND = PROGRAMS / "asktell"


@pytest.fixture
def command(server, tmp_path):
    def run(*arguments, **settings):
        return subprocess.run(
            [COMMAND, *arguments],
            cwd=tmp_path,
            env=clean_environment(**settings or {"url": server.url}),
            capture_output=True,
            text=True,
        )

    return run


@pytest.fixture
def silent_port():
    """Held, so that nobody else takes it, but not listened on."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def output(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


def complaint(done):
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert line.startswith("asktell: ")
    return line


def test_help_imports_nothing_heavy():
    probe = "import sys, app.cli; print({'httpx', 'numpy', 'pydantic', 'uvicorn'} & {*sys.modules})"
    done = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True)
    assert output(done) == "set()\n"


def test_list_finds_the_service_and_keeps_names_as_text(command, create, server, silent_port):
    study = create(reals("x"), [{"name": "[red]y\x9b2J\u202e", "goal": "maximize"}])
    study.suggest(2)
    row = rf"{study.name} +0 +0 +2 +0  " + re.escape(r"maximize [red]y\x9b2J\u202e")
    for done in (
        command("list", url=server.url, port=silent_port),
        command("list", "--url", server.url, url=f"http://127.0.0.1:{silent_port}"),
        command("list", host="0.0.0.0", port=server.port),
    ):
        assert re.search(row, output(done))


def test_text_survives_a_stream_with_a_legacy_code_page(create, server):
    create(reals("x"), [{"name": "ΔG", "goal": "minimize"}])
    environment = clean_environment(url=server.url) | {"PYTHONIOENCODING": "cp1252"}
    listed, refused = (
        subprocess.run([COMMAND, *arguments], env=environment, capture_output=True)
        for arguments in (["list"], ["list", "--url", "ΔG"])
    )
    assert "minimize ΔG" in listed.stdout.decode()
    assert "'ΔG'" in refused.stderr.decode()


def test_the_key_of_this_machines_service_is_found(command, relay, tmp_path):
    (tmp_path / "key").write_text("sesame\n")
    output(command("list", port=relay.server_port, api_key_file="key"))
    output(command("list", url=relay.url, api_key_file="key"))
    output(command("list", url=relay.url, api_key="other"))
    assert [seen.authorization for seen in relay.seen] == ["Bearer sesame", None, "Bearer other"]


def test_failures_take_one_line(command, relay, silent_port):
    assert "asktell serve" in complaint(command("list", port=silent_port))
    assert "bad setting: port" in complaint(command("list", port="eighty"))
    assert "URL looks like" in complaint(command("list", "--url", "nowhere"))
    assert "no-such" in complaint(command("export", "no-such"))
    assert "no answer" in complaint(command("demo", url=f"http://127.0.0.1:{silent_port}"))
    relay.plan(problem(401, "unauthorised"), problem(409, "two\nlines\x1b[2J"))
    assert "ASKTELL_API_KEY" in complaint(command("demo", port=relay.server_port))
    assert complaint(command("list", url=relay.url)) == r"asktell: two\nlines\x1b[2J"


def test_a_workbook_goes_in_and_comes_out(command, create, tmp_path):
    study = create(reals("x"), [{"name": "y", "goal": "minimize"}, {"name": "z °C"}])
    rows = [["a=b", "y", "z °C", "x", "note\u202e"], [0.5, 2, "#DIV/0!", 9, "ok"], [0.25, 3, 4, 9]]
    (tmp_path / "old.xlsx").write_bytes(workbook(rows, Other=[rows[0], [0.75, 8, 8, 9]]))
    arguments = [
        study.name,
        "old.xlsx",
        "--sheet",
        "Results",
        "--column",
        "a=b=x",
        "--column",
        "x=",
    ]

    report = output(command("import", *arguments, "--dry-run"))
    assert study.trials() == []
    for words in ("Would import: 2 new", '"a=b" is read as "x"', r'"note\u202e" is', "#DIV/0!"):
        assert words in report
    assert "Imported: 2 new" in output(command("import", *arguments))
    assert [(t.parameters["x"], t.outcomes["y"]) for t in study.trials()] == [(0.5, 2), (0.25, 3)]

    kept = (tmp_path / "old.xlsx").read_bytes()
    assert "--force" in complaint(command("export", study.name, "old.xlsx"))
    assert (tmp_path / "old.xlsx").read_bytes() == kept
    output(command("export", study.name, "old.xlsx", "--force"))
    assert (tmp_path / "old.xlsx").read_bytes() == study.export_csv()
    assert (
        output(command("export", study.name)).splitlines()
        == study.export_csv().decode().splitlines()
    )


def test_a_file_that_cannot_be_read_or_written_is_named(command, create, tmp_path):
    study = create(reals("x", 0, 2000))
    assert "gone.csv: No such file" in complaint(command("import", study.name, "gone.csv"))
    assert "no/t.csv: No such file" in complaint(command("export", study.name, "no/t.csv"))
    assert "header=name" in complaint(command("import", study.name, "gone.csv", "--column", "x"))

    (tmp_path / "bad.csv").write_text("x,y\n1,wet\n2,3\n3,dry\n")
    done = command("import", study.name, "bad.csv")
    first, second = done.stderr.splitlines()
    assert (done.returncode, "wet" in first, "dry" in second, study.trials()) == (1, True, True, [])


def test_an_export_to_a_terminal_stays_text(create, server):
    study = create([choice("x", ["a\x9b2J", "b"])])
    study.record({"x": "a\x9b2J"}, {"y": 1})
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb") as stdout:
        environment = clean_environment(url=server.url)
        subprocess.run([COMMAND, "export", study.name], stdout=stdout, env=environment, check=True)
        assert any(rb"a\x9b2J" in shown.readline() for _ in range(2))


def test_options_settle_how_a_file_is_read(command, create, tmp_path):
    study = create(reals("x", 0, 2000))
    (tmp_path / "old.csv").write_bytes("x;y;é\n1,234;45%;\n".encode("cp1252"))
    options = [
        "--encoding",
        "windows-1252",
        "--decimal",
        "comma",
        "--percent",
        "fraction",
        "--trust-ids",
    ]
    assert '"é" is ignored' in output(command("import", study.name, "old.csv", *options))
    assert [(t.parameters, t.outcomes) for t in study.trials()] == [({"x": 1.234}, {"y": 0.45})]


def test_the_demo_gets_near_the_optimum_and_can_be_run_again(command, client, server):
    first, second = output(command("demo")), output(command("demo", "--trials", "6"))
    reached = re.findall(r"yields ([\d.]+) %, of a possible ([\d.]+) %", first)
    assert len(reached) == 2
    assert all(0.9 < float(found) / float(possible) < 1.01 for found, possible in reached)
    assert f"dashboard: {server.url}/" in first
    studies = [client.study(re.search(r"demo-\d+", text)[0]) for text in (first, second)]
    assert [study.info().counts["completed"] for study in studies] == [25, 6]


def test_the_demo_brings_its_own_service_and_leaves_nothing(tmp_path, relay):
    relay.plan(then=httpx.Response(404, text="another program has the port"))
    real = tmp_path / "real.db"
    settings = clean_environment(port=relay.server_port, database=f"sqlite:///{real}", api_key="k")
    with subprocess.Popen(
        [COMMAND, "demo", "--trials", "6", "--wait"],
        env=settings | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as demo:
        try:
            url = next(line for line in demo.stdout if "dashboard" in line).split()[-1]
            (study,) = asktell.Client(url, api_key="").studies()
            assert list(tmp_path.rglob("*.db"))
        finally:
            demo.send_signal(signal.SIGINT)
        assert (demo.communicate(timeout=60)[1], demo.returncode) == ("", 0)
    assert study.counts["completed"] == 6
    assert not list(tmp_path.rglob("*.db"))
