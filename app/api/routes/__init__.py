"""One use case for each route."""

from app.api.routes import files, loop, model, studies, trials

ROUTERS = [loop.routes, studies.routes, trials.routes, model.routes, files.routes]
