import math
from statistics import median

import pytest

from tests.support.lab import choice, ok, real, refused, whole

PARAMETERS = [real("a", -20, 60), real("b", 0.01, 100, log=True)]


def value(p):
    return ((p["a"] - 35) / 40) ** 2 + (math.log10(p["b"]) + 0.7) ** 2 / 4


def slopes(p):
    return {"a": (p["a"] - 35) / 800, "b": (math.log10(p["b"]) + 0.7) / (2 * p["b"] * math.log(10))}


def run(study, rounds, gradient=slopes, level=0):
    for _ in range(rounds):
        (trial,) = study.suggest()
        point = trial["parameters"]
        study.observe(
            {
                "trial": trial["id"],
                "outcomes": {"y": level + value(point)},
                "gradients": {"y": gradient(point)},
            }
        )
    return study


def best(study):
    return study.best()[0]["outcomes"]["y"]


def predicted_slope(study, point, name):
    step = 1e-3 * (abs(point[name]) or 1)
    low, high = study.predict(*(point | {name: point[name] + sign * step} for sign in (-1, 1)))
    return (high["y"]["mean"] - low["y"]["mean"]) / (2 * step)


def test_gradients_are_used_unasked_in_the_users_units(new):
    study = run(new(PARAMETERS), 5, level=10)  # at 0, means would be kept from crossing it
    for trial in study.trials():
        point = trial["parameters"]
        assert trial["gradients"] == {"y": slopes(point)}
        assert {n: predicted_slope(study, point, n) for n in "ab"} == pytest.approx(
            slopes(point), rel=0.05, abs=2e-4
        )


def test_a_joint_model_gets_much_closer_than_one_that_ignores_gradients(new):
    none, joint = (
        run(new(PARAMETERS, algorithm={"surrogate": {"gradients": way}}), 8)
        for way in ("none", "joint")
    )
    assert best(joint) < best(none) / 100


def test_separate_models_guide_the_search(new):
    def campaign(gradient, **options):
        return run(
            new(PARAMETERS, algorithm={"surrogate": {"gradients": "separate", **options}}),
            14,
            gradient,
        )

    guided, unfitted = campaign(slopes), campaign(slopes, gradient_refit=False)
    misled = campaign(lambda p: {name: -slope for name, slope in slopes(p).items()})
    assert best(guided) != best(unfitted)
    assert max(best(guided), best(unfitted)) < 5e-3 < best(misled)


def test_some_results_and_components_may_lack_a_gradient(new):
    study = run(new(PARAMETERS), 3, gradient=lambda p: {"a": slopes(p)["a"], "b": None})
    study.run(value, 2)
    assert best(run(study, 5)) < 1e-3


def test_gradient_noise_says_how_far_to_trust_them(new):
    found = {}
    for noise in (0, 10):
        study = run(
            new(PARAMETERS, algorithm={"surrogate": {"gradient_noise": noise}}),
            5,
            gradient=lambda _: {"a": 0.05},
        )
        found[noise] = median(predicted_slope(study, t["parameters"], "a") for t in study.trials())
    assert found[0] == pytest.approx(0.05, rel=0.15)
    assert found[10] < 0.01


@pytest.mark.parametrize("gradients", ["joint", "separate"])
def test_the_service_can_probe_for_gradients(new, gradients):
    options = {"gradient_source": "finite", "gradient_step": 0.02, "gradients": gradients}
    study = new(
        PARAMETERS,
        algorithm={"surrogate": options, "initial": {"count": 2}},
        stop={"max_trials": 31},
    )
    points = study.run(value, 2) + study.run(value, 1, count=8) + study.run(value, 21)
    assert [t["source"] for t in study.trials()[:11]] == (["initial"] + ["probe"] * 4) * 2 + [
        "model"
    ]
    assert [p["a"] for p in points[:5]] == pytest.approx([20, 18.4, 21.6, 20, 20])
    assert [math.log10(p["b"]) for p in points[:5]] == pytest.approx(
        [0, 0, 0, -0.08, 0.08], abs=1e-12
    )
    refused(study.post("suggest"), 409, "budget-spent")
    assert best(study) < 5e-3


def test_probes_keep_the_grid_the_context_and_the_constraints(new):
    parameters = [whole("n", 0, 4), real("x"), real("fixed"), choice("s", "p")]
    study = new(
        parameters, constraints=["x <= 0.5"], algorithm={"surrogate": {"gradient_source": "finite"}}
    )
    points = study.points(4, context={"fixed": 0.3})
    assert [(p["n"], p["x"], p["fixed"]) for p in points] == [
        (2, 0.5, 0.3),
        (1, 0.5, 0.3),
        (3, 0.5, 0.3),
        (2, 0.49, 0.3),
    ]


def test_a_gradient_follows_the_rules_of_results(new):
    study = new([real("x"), choice("s", "pq")])
    study.suggest()
    result = {"trial": 1, "outcomes": {"y": 1}}
    refused(
        study.post("observe", {"trial": 1, "gradients": {"y": {"x": 1}}}), 422, at="/gradients/y"
    )
    refused(
        study.post("observe", result | {"gradients": {"y": {"s": 1}}}), 422, at="/gradients/y/s"
    )
    study.observe(result)
    study.observe({"trial": 1, "gradients": {"y": {"x": 1e300}}})
    study.run(lambda p: p["x"], 6)
    refused(study.post("observe", result | {"gradients": {"y": {"x": 2}}}), 409, at="/gradients/y")
    assert ok(study.correct(1, gradients={"y": {"x": None}}))["gradients"] == {}
