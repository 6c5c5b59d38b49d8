"""One use case for each route."""
