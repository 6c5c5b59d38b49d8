"""Set up a private environment with pinned versions, then run the service or the tests.

python run.py serve [options]    and any other asktell command
python run.py test [options]     the options go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "constraints.txt"
TORCH_INDEX = "https://download.pytorch.org/whl/cpu"


def pip(*arguments: str, check: bool = True) -> bool:
    command = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", *arguments]
    return subprocess.run(command, cwd=ROOT, check=check, capture_output=not check).returncode == 0


def install_cpu_torch() -> None:
    """On Linux, PyPI's torch brings gigabytes of CUDA. Elsewhere it is the CPU build already."""
    pin = next(line for line in PINS.read_text().splitlines() if line.startswith("torch=="))
    # A mirror or a folder of wheels may have it, and a lab's machine may reach nothing else.
    if sys.platform == "linux" and not pip("--no-deps", f"{pin}+cpu", check=False):
        pip("--no-deps", f"{pin}+cpu", "--index-url", TORCH_INDEX)


def set_up(extras: str) -> None:
    inputs = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + extras.encode()
    done = ENVIRONMENT / f"ready-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if done.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", flush=True)
    if not ENVIRONMENT.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install_cpu_torch()
    pip("--constraint", PINS.name, "--editable", f".{extras}")
    done.touch()


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script runs before pip can check
        raise SystemExit("asktell needs Python 3.11 or later")
    if not arguments:
        raise SystemExit(__doc__)
    if arguments[0] == "test":
        set_up("[test]")
        os.chdir(ROOT)
        command = [str(PROGRAMS / "pytest"), *arguments[1:]]
    else:
        set_up("")
        command = [str(PROGRAMS / "asktell"), *arguments]
    if os.name == "nt":  # there, exec returns to the shell while the program still runs
        raise SystemExit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
