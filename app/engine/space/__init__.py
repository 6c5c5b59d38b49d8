"""Parameters as numbers, and the region of valid, untried points."""
