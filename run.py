"""Set up a private environment with pinned versions, then run the service or the tests.

python run.py serve [options]    and any other asktell command
python run.py test [options]     the options go to pytest
"""

# Python 3.6 must get as far as being told that it is too old, so some annotations are quoted.

import hashlib
import os
import platform
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if WINDOWS else "bin")
PYTHON = str(PROGRAMS / "python")
PINS = ROOT / "constraints.txt"
TORCH_INDEX = os.environ.get("TORCH_INDEX_URL") or "https://download.pytorch.org/whl/cpu"
DEEPEST_FOLDER = len(".venv/Lib/site-packages/") + 107
"""Characters from the checkout to the most deeply nested of torch's folders."""


def failure(problem: str) -> SystemExit:
    return SystemExit(f"asktell: {problem}")


def unsupported() -> str:
    """Why the service cannot run on this Python, if it cannot."""
    if sys.version_info[:2] != (3, 15):
        return f"Python {platform.python_version()} is not supported; use 3.15"
    if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "only the standard build of CPython is supported, not PyPy or a free-threaded one"
    system, machine = platform.system(), platform.machine()
    if system == "Windows":
        # The processor may be 64-bit under a 32-bit Python, or ARM under an x64 one.
        supported = sysconfig.get_platform() == "win-amd64"
        needed = "the 64-bit (x64) build of Python"
    elif system == "Darwin":
        supported = machine == "arm64" and at_least(platform.mac_ver()[0], 14)
        needed = "macOS 14 or later on Apple silicon, and an arm64 build of Python"
    else:
        library, version = platform.libc_ver()
        glibc = library == "glibc" and at_least(version, 2, 28)
        supported = glibc and machine in ("x86_64", "aarch64") and sys.maxsize > 2**32
        needed = "64-bit Linux with glibc 2.28 or later"
    if supported:
        return ""
    return f"torch needs {needed}. Without that, use Docker, or only the client on this machine"


def at_least(version: str, *wanted: int) -> bool:
    return tuple(map(int, version.split(".")[: len(wanted)])) >= wanted


def quietly(*command: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")


def last_line(done: "subprocess.CompletedProcess[str]") -> str:
    return (done.stdout + done.stderr).strip().rpartition("\n")[2]


def environment_version() -> str:
    """That of the Python in .venv, which need not be the one that runs this script."""
    advice = f"Delete {ENVIRONMENT}, and run this again"
    probe = (
        "import sys; sys.path.insert(0, ''); import run; "
        "print(sys.version_info[:2]); sys.exit(run.unsupported() or None)"
    )
    try:
        done = quietly(PYTHON, "-Bc", probe)
    except OSError:
        raise failure(f"the Python that made .venv is gone. {advice}") from None
    if done.returncode:
        raise failure(f".venv was made by another Python: {last_line(done)}. {advice}")
    return done.stdout


def check_folder() -> None:
    """By trying, since whether Windows allows a long path is a setting of the machine."""
    with TemporaryDirectory(dir=ROOT) as folder:
        try:
            Path(folder, "x" * (DEEPEST_FOLDER - len(Path(folder).name) - 1)).mkdir()
        except OSError:
            raise failure(
                f"the path {ROOT} is too long for torch's files. Move the checkout to a short one, "
                "such as C:\\asktell, or enable long paths in Windows"
            ) from None


def ensure_pip() -> None:
    lacking = quietly(PYTHON, "-c", "import pip").returncode
    if lacking and quietly(PYTHON, "-m", "ensurepip").returncode:
        raise failure(
            "this Python cannot install pip. On Debian or Ubuntu, install the package python3-venv"
        )


def install(*arguments: str) -> None:
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *arguments], cwd=ROOT):
        raise failure("pip failed, for the reason above. Mend that, and run this again")


def prefer_cpu_torch() -> None:
    """On Linux, PyPI's torch brings gigabytes of CUDA. Elsewhere it is the CPU build already."""
    pin = next(line for line in PINS.read_text().splitlines() if line.startswith("torch=="))
    pip = PYTHON, "-m", "pip", "install", "--no-deps", "--retries", "1", f"{pin}+cpu"
    # A mirror or a folder of wheels may have it, and a lab's machine may reach nothing else.
    indexes = (), ("--index-url", TORCH_INDEX)
    if sys.platform == "linux" and all(quietly(*pip, *index).returncode for index in indexes):
        print(
            "The CPU build of torch is out of reach, so this takes the usual one, which needs "
            "5 GB more. TORCH_INDEX_URL can name a mirror.",
            file=sys.stderr,
        )


def check_torch() -> None:
    done = quietly(PYTHON, "-c", "import torch")
    if done.returncode:
        runtime = (
            " Install the latest Microsoft Visual C++ runtime, "
            "https://aka.ms/vs/17/release/vc_redist.x64.exe, and run this again"
        )
        advice = runtime if WINDOWS else f" Delete {ENVIRONMENT}, and run this again"
        raise failure(f"torch does not load ({last_line(done)}).{advice}")


def set_up(extras: str) -> None:
    if not ENVIRONMENT.exists():
        if unsupported():
            raise failure(unsupported())
        subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", str(ENVIRONMENT)])
    # The installed scripts hold the checkout's path, and the libraries suit one version of Python.
    inputs = PINS.read_bytes(), (ROOT / "pyproject.toml").read_bytes(), ROOT, environment_version()
    digest = hashlib.sha256(ascii(inputs).encode()).hexdigest()
    done = ENVIRONMENT / f"ready{extras}"
    if done.exists() and done.read_text() == digest:
        return
    check_folder()
    print("Installing into .venv. This takes a few minutes, once.", file=sys.stderr)
    ensure_pip()
    prefer_cpu_torch()
    install("--constraint", PINS.name, "--editable", f".{extras}")
    check_torch()
    done.write_text(digest)


def hand_over(command: "list[str]") -> None:
    if not WINDOWS:
        os.execv(command[0], command)
    # On Windows, exec returns to the shell while the program still runs. Ctrl-C reaches every
    # process of the console, and `subprocess` would answer it by killing the program.
    signal.signal(signal.SIGINT, lambda *_: None)
    raise SystemExit(subprocess.call(command))


def main(arguments: "list[str]") -> None:
    if not arguments:
        raise SystemExit(__doc__)
    if sys.version_info < (3, 15):
        raise failure(unsupported())
    try:
        if arguments[0] == "test":
            set_up("[test]")
            os.chdir(ROOT)
            hand_over([PYTHON, "-m", "pytest", *arguments[1:]])
        else:
            set_up("")
            hand_over([str(PROGRAMS / "asktell"), *arguments])
    except (OSError, subprocess.CalledProcessError) as error:
        raise failure(f"cannot set up {ENVIRONMENT}: {error}") from None
    except KeyboardInterrupt:
        raise failure("interrupted; run this again to carry on") from None


if __name__ == "__main__":
    main(sys.argv[1:])
