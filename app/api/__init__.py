"""HTTP: routes, errors, access and limits."""
