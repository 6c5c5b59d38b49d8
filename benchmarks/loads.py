"""Heavy shapes of study, within the stated limits, and the requests that feel their weight.

A shape takes a size and yields named requests, in the order in which they can be sent. Bodies are
encoded beforehand and answers are not parsed, so that the time is the service's.
"""

import itertools
import json
import uuid

import numpy as np

from benchmarks.harness import random_points
from benchmarks.problems import unit_floats
from tests.support.lab import MINIMISE, Campaign, choice, definition

READS = {"study": "", "best": "/best", "progress": "/progress", "page": "/trials"}


def request(http, method, path, *bodies, status=None):
    """Each call sends the next of the bodies, in a circle, and a POST has a new key."""
    encoded = itertools.cycle([json.dumps(body).encode() for body in bodies] or [None])

    def send():
        headers = {"Idempotency-Key": uuid.uuid4().hex}
        answer = http.request(method, path, content=next(encoded), headers=headers, timeout=900)
        assert answer.status_code == status if status else answer.is_success, answer.text[:500]

    return send


def post(study, route, body, **more):
    return request(study.http, "POST", f"{study.path}/{route}", body, **more)


def reads(study):
    for name, route in READS.items():
        yield name, request(study.http, "GET", study.path + route)


def questions(study):
    yield "suggest", post(study, "suggest", {})
    yield "recommend", post(study, "recommend", {})


def goals(count):
    return [{"name": f"y{index}", "goal": "minimize"} for index in range(count)]


def results(parameters, count, names=("y",)):
    """With several goals they sum to 1, so that every result is on the front."""
    rng = np.random.default_rng(count)
    values = rng.random((count, len(names)))
    values /= values.sum(axis=1, keepdims=True) if len(names) > 1 else 1
    return [
        {"parameters": point, "outcomes": dict(zip(names, row, strict=True))}
        for point, row in zip(random_points(parameters, count, rng), values.tolist(), strict=True)
    ]


def filled(http, parameters, count, outcomes=MINIMISE, **more):
    study = Campaign(http, parameters, outcomes, **more)
    names = [outcome["name"] for outcome in outcomes]
    post(study, "observe", results(parameters, count, names))()
    return study


def long_front(http, size):
    study = filled(http, unit_floats(3), size, goals(2))
    yield from reads(study)
    yield from questions(study)


def front_of_suggestions(http, size):
    """Only results of the model's own points make the service judge convergence."""
    study = Campaign(http, unit_floats(1), goals(2))
    rows = [f"{x},{x},{1 - x},model,{n},other" for n, x in enumerate(np.linspace(0, 1, size), 1)]
    file = "\n".join(
        [f"{study.definition['parameters'][0]['name']},y0,y1,source,id,study_stamp", *rows]
    )
    http.post(f"{study.path}/import", content=file).raise_for_status()
    assert study.get("trials/1")["source"] == "model"
    yield "study", request(http, "GET", study.path)


def front_of_six_goals(http, size):
    yield from reads(filled(http, unit_floats(3), size, goals(6)))


def many_goals(http, size):
    study = Campaign(http, unit_floats(3), goals(size))
    names = [outcome["name"] for outcome in goals(size)]
    yield "observe", post(study, "observe", results(unit_floats(3), 1000, names))
    yield from reads(study)


def modelled_goals(http, size):
    yield from questions(filled(http, unit_floats(3), 30, goals(size)))


def many_constraints(http, size):
    parameters, rng = unit_floats(50), np.random.default_rng(0)
    names = [parameter["name"] for parameter in parameters]
    limits = [" + ".join(rng.choice(names, 20, replace=False)) + " <= 13" for _ in range(size)]
    new = (definition(parameters, constraints=limits) for _ in range(50))
    yield "create", request(http, "POST", "/studies", *new)
    study = Campaign(http, parameters, constraints=limits)
    yield "observe", post(study, "observe", results(parameters, 100))
    low = [{"parameters": dict.fromkeys(names, 0.1)}] * 100
    yield from reads(study)
    yield "suggest", post(study, "suggest", {})
    yield "queue", post(study, "trials", low)


def wide_categories(http, size):
    parameters = [choice(name, [f"{name}{i}" for i in range(size)]) for name in "pq"]
    study = Campaign(http, parameters)
    yield "observe", post(study, "observe", results(parameters, 2000))
    yield from reads(study)
    yield "suggest", post(study, "suggest", {})
    fewer = [parameter | {"values": parameter["values"][::2]} for parameter in parameters]
    changes = {"parameters": fewer}, {"parameters": parameters}
    yield "retire values", request(http, "PATCH", study.path, *changes)


def big_write(http, size):
    parameters = unit_floats(6)
    study, told = filled(http, parameters, size), results(parameters, size)
    yield from reads(study)
    yield "export", request(http, "GET", f"{study.path}/trials.csv")
    old, rest = parameters[0], parameters[1:]
    names = [{"name": "new", "renamed_from": old["name"]}, {"renamed_from": "new"}]
    changes = [{"parameters": [old | name, *rest]} for name in names]
    yield "rename", request(http, "PATCH", study.path, *changes)
    other = Campaign(http, parameters)
    yield "observe", post(other, "observe", told)
    wrong = [{"parameters": {}, "outcomes": dict.fromkeys("abcdef", "high")}] * size
    yield "wrong observe", post(other, "observe", wrong, status=422)
    queued = [{"parameters": result["parameters"]} for result in told[: size // 10]]
    yield "queue", post(other, "trials", queued)
    points = [result["parameters"] for result in told]
    yield "predict", post(filled(http, parameters, 30), "predict", {"points": points})


def many_candidates(http, size):
    parameters = unit_floats(4)
    points = random_points(parameters, size, np.random.default_rng(0))
    points = [point | {"rxn": f"R{number}"} for number, point in enumerate(points)]
    listed = definition(parameters, candidates=points, candidate_labels=["rxn"])
    yield "create", request(http, "POST", "/studies", listed)
    yield "list", request(http, "GET", f"/studies/{listed['name']}/candidates")
    yield "suggest", request(http, "POST", f"/studies/{listed['name']}/suggest")
    lists = ({"candidates": part} for part in (points[1:], points))
    yield "replace", request(http, "PATCH", f"/studies/{listed['name']}", *lists)


# Name: the shape, and its larger size.
SHAPES = {
    "results on a front of two goals": (long_front, 8000),
    "suggested results on a front": (front_of_suggestions, 8000),
    "results on a front of six goals": (front_of_six_goals, 10_000),
    "goals, with 1,000 results": (many_goals, 100),
    "goals, with 30 results": (modelled_goals, 10),
    "constraints of 20 terms": (many_constraints, 200),
    "values in each of two categories": (wide_categories, 2000),
    "results in one write": (big_write, 100_000),
    "candidates": (many_candidates, 250_000),
}


def chosen(words, shapes=SHAPES):
    return {name: shape for name, shape in shapes.items() if all(word in name for word in words)}
