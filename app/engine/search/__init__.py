"""Ways to minimise an acquisition."""
