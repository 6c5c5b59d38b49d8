"""Models of one outcome."""
