"""The Dockerfile's steps and the compose file's services, as local processes, with no engine."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from contextlib import ExitStack

import httpx
import pytest
import yaml

from tests.support.cluster import LOOPBACK, background
from tests.support.lab import Campaign, reals, refused
from tests.support.manual import ROOT, translated
from tests.support.nginx import nginx
from tests.support.programs import program
from tests.support.server import PROGRAMS, Server, clean_environment, free_port

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())


def stages():
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    return [re.findall(r"^([A-Z]+) (.*)", part, re.M) for part in text.split("FROM ")[1:]]


def variables(line):
    return dict(word.split("=", 1) for word in shlex.split(line))


def run(command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_context(folder):
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)


class Image:
    """Built under a folder that stands for `/`. Its libraries are borrowed from the tests'."""

    def __init__(self, root):
        self.prefix, source = str(root / "asktell"), root / "source"
        (build, final), libraries = stages(), sysconfig.get_path("purelib")
        self.last = dict(final)
        self.base = {"PATH": f"{PROGRAMS}:{os.defpath}", "PYTHONPATH": libraries}
        # pip reads the second of these backwards.
        environment = self.base | {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
        source.mkdir()
        for instruction, line in build:
            if instruction == "ENV" or (instruction == "ARG" and "=" in line):
                environment |= variables(line)
            elif instruction == "COPY" and line == ". .":
                copy_context(source)
            elif instruction == "COPY":
                shutil.copy(ROOT / line.removesuffix(" ."), source)
            elif instruction == "RUN":
                script = line.replace("/opt/asktell", self.prefix)
                run(script, shell=True, cwd=source, env=environment)
        shutil.rmtree(source)
        # For the health check, which ignores PYTHONPATH.
        (next(root.glob("asktell/lib/*/site-packages")) / "libraries.pth").write_text(libraries)

    def environment(self, volume, **settings):
        places = {"/opt/asktell": self.prefix, "/data": volume, "0.0.0.0": "127.0.0.1"}
        line = translated(self.last["ENV"], places | {"$PATH": self.base["PATH"]})
        return self.base | {"HOME": str(volume)} | variables(line) | settings

    def service(self, volume, **settings):
        server = Server(volume)
        server.command = json.loads(self.last["CMD"])
        own = {"ASKTELL_PORT": str(server.port), "ASKTELL_WORKERS": "1"}
        server.environment = self.environment(volume, **settings | own)
        return server

    def is_healthy(self, server):
        command = json.loads(self.last["HEALTHCHECK"].partition("CMD ")[2])
        return subprocess.run(command, env=server.environment, capture_output=True).returncode == 0


def authorisation(server):
    return {"Authorization": "Bearer " + run(["asktell", "key"], env=server.environment).strip()}


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return Image(tmp_path_factory.mktemp("image"))


def test_the_compose_file_is_valid_and_exposes_nothing_but_loopback():
    command = [program("docker-compose"), "--profile", "cluster", "config"]
    environment = {k: v for k, v in clean_environment().items() if k != "PYTHONPATH"}
    assert yaml.safe_load(run(command, cwd=ROOT, env=environment))["services"].keys() == (
        COMPOSE["services"].keys()
    )
    services = COMPOSE["services"].values()
    assert {port.split(":")[0] for s in services for port in s.get("ports", [])} == {"127.0.0.1"}


def test_the_image_serves_with_a_key_that_it_generates_and_keeps(image, tmp_path):
    server = image.service(tmp_path)
    assert not image.is_healthy(server)
    with server:
        assert image.is_healthy(server)
        refused(server.http.get("/studies"), 401)
        server.http.headers.update(key := authorisation(server))
        assert Campaign(server.http, reals("ab")).points() == [{"a": 0.5, "b": 0.5}]
        assert server.http.get("/").status_code == 200
    assert authorisation(server) == key
    assert (tmp_path / "asktell.db").exists()
    assert "`asktell key` shows it" in server.log.read_text()
    assert key["Authorization"].split()[1] not in server.log.read_text()


def test_the_cluster_profile_routes_by_study_and_outlives_a_replica(image, postgres, tmp_path):
    postgres.execute("CREATE DATABASE asktell")
    scheduler, proxy = free_port(), free_port()
    places = {
        "/var/run/postgresql": f"{postgres.folder}&port={postgres.port}",
        "scheduler:8786": f"127.0.0.1:{scheduler}",
        "--port=8786": f"--port={scheduler}",
        "${ASKTELL_API_KEY:-}": "",
        "${ASKTELL_READ_ONLY_KEY:-}": "",
    }
    services = json.loads(translated(json.dumps(COMPOSE["services"]), places))
    replicas = {
        f"{name}:8000": image.service(tmp_path, **services[name]["environment"])
        for name in services["proxy"]["depends_on"]
    }
    first, second = replicas.values()
    addresses = {name: f"127.0.0.1:{replica.port}" for name, replica in replicas.items()}
    with ExitStack() as stack:
        site = (ROOT / "docker/nginx.conf").read_text()
        listening = {"8080;": f"127.0.0.1:{proxy};"}
        stack.enter_context(nginx(tmp_path, translated(site, addresses | listening)))
        for name in ("scheduler", "worker"):
            environment = image.environment(tmp_path, DASK_TEMPORARY_DIRECTORY=str(tmp_path))
            command = services[name]["command"] + LOOPBACK
            stack.enter_context(background(command, tmp_path, environment))
        for replica in replicas.values():
            stack.callback(replica.launch().stop)
        key = authorisation(first.wait())
        second.wait()
        url = f"http://127.0.0.1:{proxy}"
        http = stack.enter_context(httpx.Client(base_url=url, headers=key, trust_env=False))
        http.timeout = 120

        studies = [Campaign(http, reals("ab")) for _ in range(20)]
        for study in studies:
            study.run(lambda p: p["a"], 2)
        logs = [replica.log.read_text() for replica in replicas.values()]
        homes = {tuple(study.name in log for log in logs) for study in studies}
        assert homes == {(True, False), (False, True)}
        refused(http.post("/studies", content=b" " * (64 * 2**20 + 1)), 413, "too-large")

        first.kill()
        assert [study.suggest()[0]["id"] for study in studies] == [3] * 20
        second.kill()
        refused(answer := studies[0].post("suggest"), 503, "unavailable")
        assert answer.headers["Retry-After"] == "1"
