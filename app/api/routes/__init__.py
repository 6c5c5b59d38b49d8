"""One use case for each route."""

from app.api.routes import loop, model, studies, trials

ROUTERS = [loop.routes, studies.routes, trials.routes, model.routes]
