"""asktell as the optimiser of other programs. Each module needs only the program that it serves."""
