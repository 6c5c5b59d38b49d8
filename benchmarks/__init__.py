"""Measurements against peers. Run each module alone: `python -m benchmarks.wait`."""
