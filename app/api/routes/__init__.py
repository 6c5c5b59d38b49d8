"""One use case for each route."""

from app.api.routes import callers, files, loop, model, monitoring, proposals, studies, trials

ROUTERS = [
    module.routes
    for module in (loop, studies, trials, model, files, proposals, callers, monitoring)
]
