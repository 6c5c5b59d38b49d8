"""The fault test at length: `python -m benchmarks.faults postgresql --kills 100`."""

import argparse
import tempfile
import time
from contextlib import nullcontext

from tests.support.faults import endure
from tests.support.postgres import Postgres


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=["sqlite", "postgresql"])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options, start = parser.parse_args(), time.monotonic()
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres() if options.database == "postgresql" else nullcontext() as postgres,
    ):
        events = endure(folder, options.kills, options.seed, postgres)
    for event, count in sorted(events.items()):
        print(f"{event:20}{count:8}")
    print(f"Nothing was lost or doubled in {time.monotonic() - start:.0f} s.")


if __name__ == "__main__":
    main()
