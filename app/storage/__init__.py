"""Studies and trials in a SQL database."""
