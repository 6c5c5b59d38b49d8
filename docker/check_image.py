"""Build the image, run a campaign in it, and find the study and the key again in a new container.

    sudo .venv/bin/python docker/check_image.py [--build-arg NAME=VALUE ...]

It needs Linux and buildah, but no container engine. The options go to `buildah build`. Images and
containers are kept in a temporary folder, which takes several GB and is deleted at the end.
"""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import asktell

ROOT = Path(__file__).resolve().parents[1]
NAME = "asktell-check"


class Image:
    def __init__(self, folder: Path, options: list[str]) -> None:
        os.environ |= {"BUILDAH_ISOLATION": "chroot", "BUILDAH_FORMAT": "docker"}
        self.buildah = ["buildah", "--storage-driver=vfs", f"--root={folder}/storage"]
        self.buildah.append(f"--runroot={folder}/run")
        subprocess.run([*self.buildah, "build", "--tag", NAME, *options, ROOT], check=True)
        self.config = json.loads(self.call("inspect", "--type=image", NAME))["Docker"]["config"]
        self.volume = folder / "volume"

    def call(self, *arguments: str) -> str:
        return subprocess.check_output([*self.buildah, *arguments], text=True).strip()


class Container:
    def __init__(self, image: Image) -> None:
        self.image, self.name = image, image.call("from", "--pull-never", NAME)
        if not image.volume.exists():  # a new volume starts as the image has it, as in Docker
            data = f"{image.call('mount', self.name)}/data"
            subprocess.run(["cp", "--archive", data, image.volume], check=True)
        # Or buildah puts an anonymous volume over ours.
        image.call("config", "--volume=/data-", self.name)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        # The container shares this machine's network.
        settings = f"--env=ASKTELL_PORT={port}", "--env=ASKTELL_HOST=127.0.0.1"
        self.options = ["run", f"--volume={image.volume}:/data", *settings, self.name, "--"]

    def run(self, *command: str) -> str:
        return self.image.call(*self.options, *command)

    @contextmanager
    def serving(self) -> Iterator[asktell.Client]:
        key, config = self.run("asktell", "key"), self.image.config
        runner = psutil.Popen([*self.image.buildah, *self.options, *config["Cmd"]])
        try:
            with asktell.Client(self.url, key) as client:
                client.wait_until_ready()
                self.run(*config["Healthcheck"]["Test"][1:])
                users = {service.uids().real for service in services_under(runner)}
                expect("it runs as the image's user", users == {10001})
                yield client
        finally:
            for service in services_under(runner):
                service.terminate()
            runner.wait(60)
            self.image.call("rm", self.name)


def services_under(runner: psutil.Process) -> list[psutil.Process]:
    return [child for child in runner.children(recursive=True) if child.name() == "asktell"]


def expect(claim: str, holds: bool) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def refuses_strangers(url: str) -> bool:
    with asktell.Client(url, api_key="") as stranger:
        try:
            stranger.studies()
        except asktell.Refused as refusal:
            return refusal.status == 401
    return False


def check(image: Image) -> None:
    expect("/data is a volume", "/data" in image.config["Volumes"])
    first = Container(image)
    key = first.run("asktell", "key")
    torch = first.run("python", "-c", "import torch; print(torch.__version__)")
    expect("torch is the CPU build", torch.endswith("+cpu"))
    with first.serving() as client:
        expect("a call without the key is refused", refuses_strangers(client.url))
        print(first.run("asktell", "demo", "--trials", "12"))
        trials = list(client.study("demo-1").trials())
        expect("12 trials are completed", [t.status for t in trials] == ["completed"] * 12)
        expect("the model chose the last", trials[-1].source == "model")
        first.run("asktell", "backup", "backup.db")
    files = {file.name for file in image.volume.glob("*.db*") if file.suffix != ".lock"}
    expect("the volume has the closed database and a backup", files == {"asktell.db", "backup.db"})

    second = Container(image)
    expect("a new container has the same key", second.run("asktell", "key") == key)
    with second.serving() as client:
        study = client.study("demo-1")
        expect("it has the same trials", list(study.trials()) == trials)
        (following,) = study.suggest(context={"humidity": 50})
        expect("the campaign carries on", (following.id, following.source) == (13, "model"))


if __name__ == "__main__":
    with TemporaryDirectory(prefix="asktell-image-") as folder:
        check(Image(Path(folder), sys.argv[1:]))
