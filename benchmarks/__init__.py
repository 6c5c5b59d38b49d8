"""Measurements against peers. Run each module alone: `python -m benchmarks.wait`."""

import tests  # noqa: F401 - gives peers the single thread that the service's workers have
