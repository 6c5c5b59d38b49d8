"""Campaigns inside Xopt, Optimas, libEnsemble, Blop and IvoryOS, and the time of their rounds.

python -m benchmarks.adapters                  # installs them into .venv-hosts: 7 GB
python -m benchmarks.adapters --python PATH    # an environment that has them, and pytest
python -m benchmarks.adapters -k check_time    # other arguments go to pytest
"""

import argparse
import subprocess
import sys
import tempfile
import venv

from tests.support.manual import ROOT
from tests.support.server import Server, clean_environment

CHECKS = ROOT / "tests/hosts"
PACKAGES = ["xopt", "optimas", "libensemble", "ophyd", "pytest"]


def installed():
    folder = ROOT / ".venv-hosts"
    venv.create(folder, with_pip=True)
    python, client = folder / "bin/python", f"{ROOT / 'client'}[gest,blop,ivoryos]"
    subprocess.run([python, "-m", "pip", "install", "--quiet", client, *PACKAGES], check=True)
    return python


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python")
    options, more = parser.parse_known_args()
    python = options.python or installed()
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        environment = clean_environment(url=server.url)
        environment |= {"PYTHONPATH": str(ROOT / "client"), "OPHYD_CONTROL_LAYER": "dummy"}
        return subprocess.run([python, "-m", "pytest", CHECKS, *more], env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
