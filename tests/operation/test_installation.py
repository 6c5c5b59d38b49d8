"""The service as users get it: installed away from the checkout, and as the README shows it."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import uuid
import venv
from contextlib import closing
from pathlib import Path

import pytest

from app.settings import Settings
from app.storage.database import Database
from tests.support.inline import inline_service
from tests.support.lab import Campaign, reals, refused
from tests.support.manual import ROOT, recipe
from tests.support.programs import program
from tests.support.server import PROGRAMS, Server


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_of_checkout(folder):
    unwanted = shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "dist", "*.db*")
    return shutil.copytree(ROOT, folder, ignore=unwanted, dirs_exist_ok=True)


def wheel(source):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    run(program("git"), "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-m",
        "All",
        cwd=source,
    )
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_service_does_its_job_beside_a_users_own_app(tmp_path, package):
    source, environment, home = (
        copy_of_checkout(tmp_path / "source"),
        tmp_path / "env",
        tmp_path / "home",
    )
    venv.create(environment, symlinks=True)
    # The libraries are borrowed from this environment, whose link to the checkout is not followed.
    site = next(environment.glob("lib/*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    install = ["-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(environment / "bin/python", *install, package(source), cwd=tmp_path)
    shutil.rmtree(source)

    home.mkdir()
    for decoy in ("app.py", "migrations.py"):
        (home / decoy).write_text("raise SystemExit('the decoy was imported')")
    server = Server(home, command=[environment / "bin/asktell", "serve"], database="")
    server.environment |= {"HOME": str(home), "XDG_DATA_HOME": ""}
    with server:
        study = Campaign(server.http, reals("ab"))
        study.run(lambda p: p["a"], 7)
        assert study.trials()[-1]["source"] == "model"
        assert server.http.get("/docs").status_code == 200
        mapped = Path(f"/proc/{server.process.pid}/maps")
        assert not mapped.exists() or "libtorch" not in mapped.read_text()
    (database,) = home.rglob("asktell.db")
    assert str(database) in server.log.read_text()


def test_plain_uvicorn_is_just_as_safe(tmp_path):
    with Server(tmp_path, command=[PROGRAMS / "uvicorn", "app.main:app"]) as server:
        assert len(Campaign(server.http, reals("ab")).suggest()) == 1
        refused(server.http.get("/studies", headers={"Host": "lab.example"}), 403)


def test_the_readmes_curl_commands_work(server):
    program("curl")
    blocks = re.findall(r"```sh\n(curl.*?)```", (ROOT / "README.md").read_text(), flags=re.DOTALL)
    script = "".join(blocks).replace("localhost:8000", f"localhost:{server.port}")
    result = subprocess.run(
        ["sh", "-e"], input=script, capture_output=True, text=True, env={"PATH": os.environ["PATH"]}
    )
    assert result.returncode == 0, result.stderr
    assert '"status":"pending"' in result.stdout
    assert '"status":"completed"' in result.stdout
    assert "urn:asktell" not in result.stdout


def test_the_postgresql_recipe_gives_a_database_that_an_ordinary_user_can_use(tmp_path, postgres):
    name = f"lab_{uuid.uuid4().hex}"
    server = {"PGHOST": "127.0.0.1", "PGPORT": str(postgres.port), "PGUSER": "asktell"}
    subprocess.run(
        ["/bin/sh", "-ec", recipe("docs/deployment.md", "createdb", {"asktell": name})],
        env=server | {"PATH": str(postgres.programs)},
        input=b"sesame\nsesame\n",
        start_new_session=True,  # with no terminal, the password is read from the input
        check=True,
    )
    places = {"db.example": f"127.0.0.1:{postgres.port}", "asktell": name}
    url = recipe("docs/deployment.md", "--database postgresql", places).split()[-1]
    with inline_service(tmp_path, database=url) as http:
        assert len(Campaign(http, reals("ab")).suggest()) == 1


def test_the_port_that_kubernetes_announces_is_not_taken_for_a_setting(monkeypatch):
    monkeypatch.setenv("ASKTELL_PORT", "tcp://192.0.2.7:80")
    assert (Settings().port, Settings(port=8001).port) == (8000, 8001)


def test_the_default_database_is_in_the_data_folder_whatever_its_name(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's 100%25 ?#"
    monkeypatch.setattr("app.settings.user_data_path", lambda *_, **__: folder)
    monkeypatch.delenv("ASKTELL_DATABASE", raising=False)
    with closing(Database(Settings().database)) as database:
        assert database.location == f"sqlite:///{folder}/asktell.db"
    assert (folder / "asktell.db").exists()
