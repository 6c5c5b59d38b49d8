"""No option is accepted and then ignored."""

import math
import random
import statistics

import pytest

from tests.support.lab import MINIMISE, choice, ok, real, reals, whole

draw = random.Random(0).random
POINTS = [{name: draw() for name in "abc"} for _ in range(14)]


def bumpy(p):
    return math.sin(7 * p["a"]) * p["b"] + (p["c"] - 0.4) ** 2 + (p["b"] - 0.6) ** 2


def gp(**options):
    return {"surrogate": options}


def network(**options):
    return {"surrogate": {"type": "neural", "burn_in": 30, "steps": 16, "hidden": [8], **options}}


def acquisition(name, **options):
    return {"acquisition": {"type": name, **options}}


def evolution(**options):
    return {
        "type": "evolution",
        "population": 16,
        "generations": 6,
        **acquisition("lcb"),
        **options,
    }


def trust(**options):
    return {"trust_region": {"length": 0.2, **options}}


# Within a group, every setting must lead to other suggestions than all the rest.
GROUPS = {
    "gp": [
        gp(),
        gp(kernel="rbf"),
        gp(kernel="matern32"),
        gp(noise=0.3),
        gp(refit="never"),
        gp(refit={"every": 2}),
        gp(refit={"skip": 14}),
        gp(refit={"last": 14}),
        gp(refit={"max_iterations": 1}),
        *(gp(refit={"bounds": {name: [2, 3]}}) for name in ("lengthscale", "amplitude", "noise")),
    ],
    "network": [
        network(),
        network(hidden=[4, 4]),
        network(preconditioned=False),
        network(learning_rate=0.005),
        network(temperature=0),
        network(prior_precision=50),
        network(burn_in=60),
        network(steps=64),
    ],
    "acquisition": [
        *(
            acquisition(name)
            for name in ("mean", "sigma", "lcb", "gp_ucb", "ei", "pi", "mace", "thompson")
        ),
        acquisition("lcb", kappa=0.5),
        acquisition("gp_ucb", beta=0.3),
        acquisition("gp_ucb", schedule="constant"),
        *(acquisition(name, xi=1) for name in ("ei", "pi", "mace")),
        acquisition("mace", kappa=9),
    ],
    "search": [
        {},
        {"multistart": 1},
        evolution(),
        evolution(population=32),
        evolution(generations=1),
        *(evolution(method=method) for method in ("ga", "nsga2", "nsga3")),
    ],
    "trust region": [{}, trust(), trust(length=0.05), trust(successes=1), trust(failures=1)],
}


@pytest.mark.parametrize("group", GROUPS)
def test_each_option_changes_the_suggestions(new, group):
    seen = {}
    for algorithm in GROUPS[group]:
        study = new(reals("abc"), algorithm=algorithm)
        study.tell(POINTS, bumpy)
        points = str(study.run(bumpy, 8 if group == "trust region" else 3))
        assert seen.setdefault(points, algorithm) is algorithm


def test_more_weight_on_uncertainty_goes_where_there_is_more(new):
    stds = []
    for algorithm in (acquisition("mean"), acquisition("lcb", kappa=3), acquisition("sigma")):
        study = new(reals("ab"), algorithm=algorithm)
        study.tell(
            [{"a": a / 9, "b": b / 9} for a in range(4) for b in range(4)],
            lambda p: math.sin(20 * p["a"]) + math.cos(15 * p["b"]),
        )
        stds.append(study.suggest()[0]["predicted"]["y"]["std"])
    assert stds[0] < stds[1] <= stds[2] * 1.05  # sigma goes by the transformed scale


def test_fixed_noise_is_believed(new):
    stds = []
    for noise in (0, 0.2):
        study = new(reals("abc"), algorithm=gp(noise=noise))
        study.tell(POINTS, bumpy)
        stds.append(study.predict(POINTS[0])[0]["y"]["std"])
    assert stds[0] < 1e-3
    assert 0.05 < stds[1] < 0.25


def test_the_initial_count_includes_existing_results(new):
    study = new(reals("abc"), algorithm={"initial": {"count": 16}})
    study.tell(POINTS, bumpy)
    assert [trial["source"] for trial in study.suggest(3)] == ["initial", "initial", "model"]


def test_initial_points_can_be_solved_from_the_sobol_points(new):
    means = {}
    for strategy in ("sobol", "acquisition"):
        study = new(
            reals("ab"),
            algorithm={"initial": {"count": 12, "strategy": strategy}, **acquisition("mean")},
        )
        means[strategy] = statistics.mean(
            math.dist(p.values(), (0.2, 0.7))
            for p in study.run(lambda p: math.dist(p.values(), (0.2, 0.7)) ** 2, 12)[6:]
        )
        assert {trial["source"] for trial in study.trials()} == {"initial"}
    assert means["acquisition"] < means["sobol"] / 2


def test_points_keep_the_minimum_distance(new):
    xs = sorted(
        p["x"]
        for p in new([real("x", 0, 10)], algorithm={"min_distance": 0.05}).run(
            lambda p: (p["x"] - 3) ** 2, 12
        )
    )
    assert min(b - a for a, b in zip(xs, xs[1:], strict=False)) >= 0.5  # noqa: RUF007


def test_sobol_never_looks_at_results(new):
    rising, falling = (new(reals("ab"), algorithm={"type": "sobol"}) for _ in range(2))
    assert rising.run(lambda p: p["a"], 9) == falling.run(lambda p: -p["a"], 9)
    assert rising.trials()[-1]["source"] == "sobol"
    assert rising.recommend()[0]["parameters"]["a"] < 0.1


def test_optimism_about_a_limit_reaches_further_past_it(new):
    reached = []
    for feasibility in (
        {"type": "optimistic", "k": 0},
        {"type": "optimistic", "k": 4},
        {"type": "probability"},
    ):
        study = new(
            [real("x")],
            [*MINIMISE, {"name": "c"}],
            constraints=["c <= 0.5"],
            algorithm={"feasibility": feasibility},
        )
        study.tell([{"x": x} for x in (0, 0.1, 0.2, 0.9, 1)], lambda p: {"y": -p["x"], "c": p["x"]})
        reached.append(study.suggest()[0]["predicted"]["c"]["mean"])
    assert reached[0] == pytest.approx(0.5, abs=0.01)
    assert reached[2] < 0.5 < reached[1]


@pytest.mark.parametrize(("ftol", "converged"), [(1e-4, False), (0.1, True)])
def test_small_gains_count_as_progress_or_not(new, ftol, converged):
    study, gains = new([real("x")], stop={"ftol": ftol, "patience": 3}), iter([-0.01, -0.02, -0.03])
    study.tell([{"x": x / 5} for x in range(6)], lambda p: p["x"])
    study.run(lambda _: next(gains), 3)
    assert (study.get()["convergence"] is not None) == converged


def test_the_last_trials_polish_the_feasible_best(new):
    study = new(
        reals("abc"),
        [*MINIMISE, {"name": "g"}],
        constraints=["g <= 0", "b <= 0.9"],
        stop={"max_trials": 4, "polish": 3},
        algorithm=acquisition("sigma"),
    )
    study.tell(POINTS, lambda p: {"y": bumpy(p), "g": p["a"] - 0.5})
    best, trials = study.best()[0]["parameters"], study.suggest(9)
    assert [trial["source"] for trial in trials] == ["model", "polish", "polish", "polish"]
    for trial in trials[1:]:
        assert math.dist(trial["parameters"].values(), best.values()) < 0.25
        assert trial["parameters"]["b"] <= 0.9


def test_a_trust_region_shrinks_and_then_starts_again_elsewhere(new):
    options = {
        "trust_region": {"length": 0.2, "failures": 2, "min_factor": 0.3},
        "initial": {"count": 3},
    }
    study = new([*reals("ab"), whole("n", 0, 100)], algorithm=options)
    study.tell(
        [{"a": 0.9, "b": 0.9, "n": 90}, {"a": 0.8, "b": 1, "n": 80}, {"a": 1, "b": 0.8, "n": 100}],
        lambda p: abs(p["n"] - 90),
    )
    lengths, points = [], []
    for _ in range(4):
        points += study.run(lambda _: 5, 1)
        lengths.append(study.get()["trust_region"]["length"])
    assert lengths == [0.2, 0.2, 0.1, 0.1]
    assert all(p["a"] > 0.6 and p["b"] > 0.6 and p["n"] > 60 for p in points)

    study.run(lambda p: 20 + p["a"] + p["b"], 3)
    assert study.get()["trust_region"] == {"restarts": 1, "length": 0.2}
    assert [trial["source"] for trial in study.trials()[-3:]] == ["initial"] * 3
    assert math.dist([study.points()[0][name] for name in "ab"], (0.9, 0.9)) > 0.3
    assert study.best()[0]["id"] == 1


@pytest.mark.parametrize(("options", "most"), [({}, 10), ({"moves": 3}, 3)])
def test_a_trust_region_moves_few_parameters_at_a_time(new, options, most):
    names, rng = [f"x{index}" for index in range(16)], random.Random(0)
    study = new(reals(names), algorithm=trust(**options))
    study.tell([{n: rng.random() for n in names} for _ in range(8)], lambda p: sum(p.values()))
    best = study.best()[0]["parameters"]
    moved = [{name for name in names if p[name] != best[name]} for p in study.points(6)]
    assert max(map(len, moved)) == most < len(set.union(*moved))


def test_a_trust_region_around_a_point_that_is_no_longer_valid_keeps_the_constraints(new):
    study = new(
        [*reals("ab"), whole("n", 0, 5), choice("c", "pq")],
        constraints=["a + b <= 1"],
        algorithm=trust(moves=1),
    )
    points = [{"a": 1.5 - k / 9, "b": 0.9, "n": 9 - k, "c": "pq"[k % 2]} for k in range(4)]
    study.tell(points, lambda p: -p["a"])
    for trial in study.suggest(6):
        point = trial["parameters"]
        assert (trial["source"], point["a"] + point["b"] <= 1, point["n"] <= 5) == (
            "model",
            True,
            True,
        )


def test_a_trust_region_looks_for_feasibility(new):
    def experiment(p):
        return {"y": p["a"] + p["b"], "c": math.dist(p.values(), (0.85, 0.8)) - 0.1}

    study = new(reals("ab"), [*MINIMISE, {"name": "c"}], constraints=["c <= 0"], algorithm=trust())
    study.tell(
        [{"a": a, "b": b} for a, b in [(0, 0), (0.1, 0.4), (0.4, 0.1), (0.2, 0.2), (0.4, 0.4)]],
        experiment,
    )
    study.run(experiment, 10)
    assert study.best()[0]["outcomes"]["c"] <= 0


def test_a_trust_region_gives_way_where_it_holds_no_point(new):
    study = new([whole("n", 1, 20)], algorithm=trust(failures=99))
    assert len({point["n"] for point in study.run(lambda p: p["n"], 20)}) == 20
    study = new(reals("abc"), algorithm=trust())
    study.tell(POINTS, lambda p: p["a"])
    assert (
        ok(study.post("suggest", {"constraints": ["a >= 0.99"]}))["trials"][0]["parameters"]["a"]
        >= 0.99
    )
