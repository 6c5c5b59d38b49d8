import math
import random

import pytest

from tests.support.lab import MINIMISE, choice, reals


@pytest.mark.parametrize("count", [80, 900])
def test_importance_fit_and_noise_of_a_known_response(new, count):
    study, draw = (
        new([*reals("abc"), choice("k", "pq")], [*MINIMISE, {"name": "static"}, {"name": "never"}]),
        random.Random(0),
    )
    assert study.get("insights") == {"outcomes": {}, "sources": {}, "warnings": []}
    points = [
        {name: draw.random() for name in "abc"} | {"k": draw.choice("pq")} for _ in range(count)
    ]
    study.tell(
        points,
        lambda p: {
            "y": 6 * p["a"] + 3 * p["b"] + (p["k"] == "p") + draw.gauss(0, 0.2),
            "static": 10 * p["c"] + draw.gauss(0, 5),
        },
    )
    insights = study.get("insights")["outcomes"]
    assert list(insights) == ["y", "static"]
    y, static = insights.values()
    # The variances of the terms are 36/12, 9/12, 0 and 1/4.
    assert y["importance"] == pytest.approx({"a": 0.75, "b": 0.1875, "c": 0, "k": 0.0625}, abs=0.03)
    assert (y["noise"], static["noise"]) == pytest.approx((0.2, 5), rel=0.25)
    assert y["fit"]["r2"] > 0.97 > 0.4 > static["fit"]["r2"]
    assert y["results"] == count
    held_out, measured = y["fit"]["points"], {t["id"]: t["outcomes"]["y"] for t in study.trials()}
    assert all(point["measured"] == measured[point["trial"]] for point in held_out)
    assert (
        0.88
        < sum(abs(p["mean"] - p["measured"]) < 2 * p["std"] for p in held_out) / len(held_out)
        <= 1
    )


@pytest.mark.parametrize("results", [[0], [7, 7, 7], [1e308, -1e308, 0]])
def test_awkward_results_give_finite_insights(new, results):
    study, values = new(reals("ab")), iter(results)
    study.run(lambda _: next(values), len(results))
    y = study.get("insights")["outcomes"]["y"]
    assert sum(y["importance"].values()) == pytest.approx(float(len(set(results)) > 1))
    assert math.isfinite(y["noise"] / 2 + y["fit"]["rmse"] / 2)
