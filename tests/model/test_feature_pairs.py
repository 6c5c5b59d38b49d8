"""What holds of every model, for each pair of the features that shape one."""

import itertools
import math
import random

import pytest

from tests.support.lab import MAXIMISE, choice, ok, real, reals

FEATURES = [
    "range",
    "binary",
    "censored",
    "floor",
    "stated noise",
    "gradients",
    "failures",
    "outlier",
    "context",
    "category",
    "formula",
    "second goal",
    "measured limit",
    "candidates",
]
SENSELESS = [{"binary", other} for other in FEATURES[:8] if other != "failures"]
PAIRS = [pair for pair in itertools.combinations(FEATURES, 2) if set(pair) not in SENSELESS]


def create(new, features, draw):
    y = MAXIMISE[0] | ({"type": "binary"} if "binary" in features else {})
    outcomes, more = [y | ({"low": 0, "high": 100} if "range" in features else {})], {}
    parameters = [*reals("ab"), real("c", context="context" in features)]
    if "category" in features:
        parameters.append(choice("k", "pqr"))
    if "formula" in features:
        outcomes = [outcomes[0] | {"goal": None}]
        outcomes.append({"name": "cost", "goal": "minimize", "formula": "(1 + a) / (y + 0.5)"})
    if features & {"second goal", "measured limit"}:
        outcomes.append({"name": "z", "goal": "minimize" if "second goal" in features else None})
    if "measured limit" in features:
        more["constraints"] = ["z <= 1.2"]
    if "candidates" in features:
        settable = [p for p in parameters if not p.get("context")]
        more["candidates"] = [random_point(settable, draw) for _ in range(60)]
    return new(parameters, outcomes, **more)


def random_point(parameters, draw):
    return {
        p["name"]: draw.choice(p["values"]) if "values" in p else draw.random() for p in parameters
    }


def result(point, number, features, draw):
    if "failures" in features and number % 5 == 4:
        return {"status": "failed"}
    clean = 30 + 60 * point["a"] - 20 * point["b"] + 5 * (point.get("k") == "p")
    y, report = clean + draw.gauss(0, 1), {}
    if "floor" in features:
        y = max(2 * y - 85, 0)
    if "outlier" in features and number == 7:
        y *= 100
    if "binary" in features:
        y = int(y > 50)
    if "stated noise" in features:
        report["noise"] = {"y": 1}
    if "gradients" in features:
        report["gradients"] = {"y": {"a": 60, "b": -20}}
    if "censored" in features and y < 35:
        y, report = 35, {"censored": {"y": "below"}}
    z = {"z": point["a"] + point["c"]} if features & {"second goal", "measured limit"} else {}
    return report | {"outcomes": {"y": y} | z}


def numbers(prediction):
    return [x for e in prediction.values() for x in (e["mean"], e["std"], *e["interval"])]


@pytest.mark.parametrize("pair", PAIRS, ids=" and ".join)
def test_predictions_are_possible_and_the_same_on_every_route(new, pair):
    features, draw = set(pair), random.Random(str(pair))
    study = create(new, features, draw)
    points = [random_point(study.definition["parameters"], draw) for _ in range(30)]
    study.observe(
        [{"parameters": p} | result(p, n, features, draw) for n, p in enumerate(points[:16])]
    )
    request = {"context": {"c": 0.3} if "context" in features else {}}
    advice = ok(study.post("recommend", request))
    answers = [advice["points"][0], *study.suggest(2, **request)]

    predictions = study.predict(*[answer["parameters"] for answer in answers], *points)
    for answer, prediction in zip(answers, predictions, strict=False):
        assert numbers(answer["predicted"]) == pytest.approx(
            numbers(prediction), rel=1e-4, abs=1e-6
        )
    assert numbers(study.predict(points[-1])[0]) == pytest.approx(numbers(predictions[-1]), 1e-4)
    assert set(study.get("insights")["warnings"]) <= set(advice["warnings"])

    most = 1 if "binary" in features else 100 if "range" in features else math.inf
    for prediction in predictions:
        assert all(map(math.isfinite, numbers(prediction)))
        assert all(e["interval"][0] <= e["mean"] <= e["interval"][1] for e in prediction.values())
        assert 0 <= prediction["y"]["mean"] <= prediction["y"]["interval"][1] <= most
        assert "formula" not in features or prediction["cost"]["mean"] > 0
