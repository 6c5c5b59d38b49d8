"""`run.py`, in a checkout of its own where it installs nothing."""

import os
import shutil
import signal
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import run
from tests.support.manual import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.fixture
def checkout(tmp_path):
    for name in ("run.py", "constraints.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def launch(checkout, status=1):
    """Returns all that it printed. pip has no index and no folder of wheels."""
    done = subprocess.run(
        [sys.executable, "run.py", "key"],
        cwd=checkout,
        env={"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return (done.stderr + done.stdout).strip()


def fake_libraries(checkout, **modules):
    venv.create(checkout / ".venv", symlinks=True)
    site = next(checkout.glob(".venv/lib/*/site-packages"))
    for name, source in modules.items():
        (site / f"{name}.py").write_text(source)


@pytest.mark.parametrize(
    ("system", "build", "version", "advice"),
    [
        ("Windows", "win-amd64", "", ""),
        ("Windows", "win32", "", "64-bit"),
        ("Windows", "win-arm64", "", "x64"),
        ("Darwin", "arm64", "14.0", ""),
        ("Darwin", "arm64", "13.6.1", "macOS 14"),
        ("Darwin", "x86_64", "15.1", "Apple silicon"),
        ("Linux", "aarch64", "2.28", ""),
        ("Linux", "x86_64", "2.17", "glibc 2.28"),
        ("Linux", "x86_64", "", "glibc"),
        ("Linux", "armv7l", "2.36", "64-bit"),
    ],
)
def test_a_machine_without_a_build_of_torch_is_told(monkeypatch, system, build, version, advice):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: build)
    monkeypatch.setattr("sysconfig.get_platform", lambda: build)
    monkeypatch.setattr("platform.mac_ver", lambda: (version,))
    monkeypatch.setattr("platform.libc_ver", lambda: ("glibc" if version else "", version))
    assert advice in run.unsupported() if advice else not run.unsupported()


@pytest.mark.parametrize("minor", range(9, 18))
def test_it_takes_the_pythons_that_the_package_takes(monkeypatch, minor):
    with monkeypatch.context() as patched:
        patched.setattr(sys, "version_info", (3, minor, 0))
        problem = run.unsupported()
    assert bool(problem) != (f"3.{minor}" in SpecifierSet(PROJECT["requires-python"]))


def test_an_environment_without_pip_gets_it_and_a_failed_download_is_explained(checkout):
    venv.create(checkout / ".venv", symlinks=True)
    printed = launch(checkout)
    assert "TORCH_INDEX_URL can name a mirror" in printed
    assert printed.endswith("pip failed, for the reason above. Mend that, and run this again")
    assert list(checkout.glob(".venv/lib/*/site-packages/pip"))


def test_a_python_that_cannot_install_pip_is_told_what_it_lacks(checkout):
    fake_libraries(checkout, sitecustomize="import sys; sys.modules['ensurepip'] = None")
    assert "python3-venv" in launch(checkout)


def test_an_environment_from_another_python_is_named(checkout):
    fake_libraries(checkout, sitecustomize="import sys; sys.version_info = (3, 11, 0)")
    assert "is not supported; use 3.15" in launch(checkout)
    (checkout / ".venv/bin/python").unlink()
    assert f"is gone. Delete {checkout / '.venv'}" in launch(checkout)


def test_a_torch_that_does_not_load_is_explained_until_it_does(checkout):
    fake_libraries(checkout, pip="", torch="raise OSError('Error loading c10.dll')")
    assert "torch does not load (OSError: Error loading c10.dll)" in launch(checkout)
    fake_libraries(checkout, torch="")
    (checkout / ".venv/bin/asktell").symlink_to(shutil.which("echo"))
    assert launch(checkout, status=0).endswith("\nkey")

    fake_libraries(checkout, pip="raise SystemExit(__name__ == '__main__')")
    assert launch(checkout, status=0) == "key"
    assert "pip failed" in launch(checkout.rename(checkout.with_name(f"{checkout.name}-moved")))


def test_a_path_too_long_for_torch_is_found_before_installing(tmp_path, monkeypatch):
    files = distribution("torch").files
    deepest = max(len(str(PurePosixPath(file).parent).replace("+cpu", "")) for file in files)
    assert len(".venv/Lib/site-packages/") + deepest == run.DEEPEST_FOLDER

    room = os.pathconf(tmp_path, "PC_PATH_MAX") - 2 - run.DEEPEST_FOLDER - len(str(tmp_path))
    longest = Path(tmp_path, *["d" * 99] * (room // 100 - 1), "d" * (room % 100 + 99))
    longest.mkdir(parents=True)
    monkeypatch.setattr(run, "ROOT", longest)
    run.check_folder()
    monkeypatch.setattr(run, "ROOT", longest.rename(f"{longest}d"))
    with pytest.raises(SystemExit, match="Move the checkout"):
        run.check_folder()


def test_on_windows_ctrl_c_leaves_the_program_its_time_to_stop():
    program = (
        "import signal, sys, time; "
        "signal.signal(signal.SIGINT, lambda *_: (time.sleep(0.6), sys.exit(7))); "
        "print(flush=True); [time.sleep(0.1) for _ in range(600)]"
    )
    script = (
        "import run, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"run.WINDOWS = True; run.hand_over([sys.executable, '-c', {program!r}])"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE, start_new_session=True
    ) as console:
        console.stdout.readline()
        os.killpg(console.pid, signal.SIGINT)
    assert console.returncode == 7


def test_every_dependency_is_pinned_within_its_bounds():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    for needed in map(Requirement, PROJECT["dependencies"]):
        assert pins[canonicalize_name(needed.name)] in needed.specifier
