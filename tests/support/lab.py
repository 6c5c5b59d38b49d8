"""Short ways to write studies and to drive them over HTTP."""

import itertools
import random
import uuid

MINIMISE = [{"name": "y", "goal": "minimize"}]
MAXIMISE = [{"name": "y", "goal": "maximize"}]


def real(name, low=0, high=1, **more):
    return {"name": name, "type": "float", "low": low, "high": high, **more}


def reals(names, low=0, high=1, **more):
    return [real(name, low, high, **more) for name in names]


def whole(name, low, high, **more):
    return {"name": name, "type": "int", "low": low, "high": high, **more}


def choice(name, values, **more):
    return {"name": name, "type": "categorical", "values": list(values), **more}


def ordinal(name, values, **more):
    return {"name": name, "type": "ordinal", "values": list(values), **more}


def switch(name):
    return {"name": name, "type": "bool"}


def grid(names, values):
    rows = itertools.product(values, repeat=len(names))
    return [dict(zip(names, row, strict=True)) for row in rows]


def scattered(names, count, seed=0, high=1):
    draw = random.Random(f"points {seed}")
    return [{name: draw.uniform(0, high) for name in names} for _ in range(count)]


def definition(parameters, outcomes=MINIMISE, **more):
    return {
        "name": uuid.uuid4().hex,
        "parameters": parameters,
        "outcomes": outcomes,
        "seed": 1,
        **more,
    }


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response, status, slug=None, at=None, saying=()):
    """Check a problem answer, and return it."""
    problem = ok(response, status)
    assert response.headers["content-type"] == "application/problem+json"
    assert problem["status"] == status
    if slug:
        assert problem["type"] == f"urn:asktell:{slug}"
    if at is not None:
        assert at in [error["pointer"] for error in problem["errors"]], problem
    text = " ".join([problem["detail"], *(error["detail"] for error in problem["errors"])])
    for words in [saying] if isinstance(saying, str) else saying:
        assert words in text, text
    return problem


def distinct(points):
    return len({tuple(point.items()) for point in points})


def means(study, points):
    return [prediction["y"]["mean"] for prediction in study.predict(*points)]


class Campaign:
    def __init__(self, http, parameters, outcomes=MINIMISE, **more):
        self.http, self.definition = http, definition(parameters, outcomes, **more)
        self.name = self.definition["name"]
        self.path = f"/studies/{self.name}"
        ok(http.post("/studies", json=self.definition), 201)

    def post(self, route, body=None, key=None):
        headers = {"Idempotency-Key": key} if key else {}
        return self.http.post(f"{self.path}/{route}", json=body, headers=headers)

    def get(self, route="", **query):
        return ok(self.http.get(f"{self.path}/{route}".rstrip("/"), params=query))

    def correct(self, trial, **changes):
        return self.http.patch(f"{self.path}/trials/{trial}", json=changes)

    def suggest(self, count=1, **request):
        trials = ok(self.post("suggest", {"count": count, **request}))["trials"]
        assert all(trial["source"] != "fallback" for trial in trials)
        return trials

    def points(self, count=1, **request):
        return [trial["parameters"] for trial in self.suggest(count, **request)]

    def observe(self, body):
        return ok(self.post("observe", body))

    def tell(self, points, function):
        """Record experiments of the lab's own."""
        return self.observe([{"parameters": point, **_report(function(point))} for point in points])

    def run(self, function, rounds, count=1, **request):
        """`function` gives y, a dict of outcomes, or None for a failure. Returns the points."""
        points = []
        for _ in range(rounds):
            trials = self.suggest(count, **request)
            self.observe([{"trial": t["id"], **_report(function(t["parameters"]))} for t in trials])
            points += [trial["parameters"] for trial in trials]
        return points

    def trials(self, **query):
        trials, after = [], 0
        while after is not None:
            page = self.get("trials", after=after, **query)
            trials, after = trials + page["trials"], page["next"]
        return trials

    def best(self):
        return self.get("best")["trials"]

    def predict(self, *points):
        return ok(self.post("predict", {"points": points}))["predictions"]

    def recommend(self, **request):
        return ok(self.post("recommend", request))["points"]


def _report(result):
    if result is None:
        return {"status": "failed"}
    return {"outcomes": result if isinstance(result, dict) else {"y": result}}
