"""The one language of constraints and formulas: text, to a tree, to values on arrays."""
