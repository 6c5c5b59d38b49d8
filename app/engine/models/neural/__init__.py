"""A Bayesian neural network."""
