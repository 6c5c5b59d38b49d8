"""asktell: an ask/tell optimisation service for laboratories."""
