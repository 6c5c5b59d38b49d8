"""Which point comes next: the initial design, batches and their rules, the trust region."""
