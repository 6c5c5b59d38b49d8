"""The use cases: the only layer that commits, and the only one that calls the engine."""
