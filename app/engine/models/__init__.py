"""What the results say about each outcome, and about failure."""
