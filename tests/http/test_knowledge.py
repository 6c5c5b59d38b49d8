"""Sources, structures, fidelities, costs and priors as parts of a definition."""

import pytest

from tests.support.lab import (
    MAXIMISE,
    choice,
    definition,
    grid,
    ok,
    ordinal,
    real,
    reals,
    refused,
    switch,
    whole,
)

METHOD = choice("m", ["quick", "real"], fidelity={"target": "real"})
COST = "0.1 + 0.9 * (m == 'real')"
HUNCH = {"mean": 0.5, "std": 0.1}


def peak(point):
    return -((point["x"] - 0.8) ** 2)


@pytest.fixture
def source(new):
    study = new([real("x", unit="M")], [MAXIMISE[0] | {"unit": "%"}])
    study.tell(grid("x", [k / 10 for k in range(11)]), peak)
    return study


@pytest.mark.parametrize(
    ("parameters", "more", "at", "saying"),
    [
        ([choice("k", "pq", smiles={"p": "CC"})], {}, "/parameters/0", '["q"]'),
        ([choice("k", "p", smiles={"p": "C", "r": "C"})], {}, "/parameters/0", '"r"'),
        *(
            ([choice("k", "pq", smiles={"p": "C", "q": bad})], {}, "/parameters/0/smiles/q", '"q"')
            for bad in ("C1CC", "ethanol", "CCO in water", "C(C)(C)(C)(C)C", "c1cccc1", " ", "é")
        ),
        ([real("x", prior={"mean": 1})], {}, "/parameters/0/prior", '"std"'),
        ([real("x", prior={"weights": {}})], {}, "/parameters/0/prior/weights", "range"),
        ([choice("k", "pq", prior=HUNCH)], {}, "/parameters/0/prior/mean", "weights"),
        ([switch("s") | {"prior": {"weights": {"on": 2}}}], {}, None, '"true"'),
        ([real("x", prior=HUNCH, context=True)], {}, "/parameters/0/prior", "context"),
        ([real("x", prior=HUNCH)], {"algorithm": {"type": "sobol"}}, None, "sobol"),
        ([real("x", prior=HUNCH)], {"algorithm": {"acquisition": {"type": "lcb"}}}, None, "lcb"),
        ([METHOD], {}, "/parameters/0/fidelity", '"cost"'),
        ([real("z", fidelity={"target": 2})], {}, "/parameters/0/fidelity/target", "0.0 to 1.0"),
        ([METHOD, real("z", fidelity={"target": 1})], {"cost": COST}, None, "only one"),
        ([real("x")], {"cost": "x"}, "/cost", "above 0"),
        ([real("x")], {"cost": "1 + y"}, "/cost", "measured"),
        ([real("x")], {"cost": "1 + z"}, "/cost", '"z"'),
        ([real("x")], {"stop": {"max_cost": 3}}, "/stop/max_cost", '"cost"'),
        ([real("x")], {"learn_from": ["nowhere"]}, "/learn_from/0", '"nowhere"'),
        ([real("x")], {"name": "me", "learn_from": ["me"]}, "/learn_from/0", "itself"),
        (
            [real("x"), METHOD],
            {"cost": COST, "candidates": [{"x": 0, "m": "real"}]},
            "/candidates/0/m",
            "fidelity",
        ),
    ],
)
def test_what_makes_no_sense_is_refused(http, parameters, more, at, saying):
    refused(http.post("/studies", json=definition(parameters, **more)), 422, at=at, saying=saying)


@pytest.mark.parametrize(
    ("parameter", "outcome", "saying"),
    [
        (real("x", unit="mM"), {}, '"mM" here and in "M"'),
        (real("x"), {"unit": "g"}, '"g" here and in "%"'),
        (choice("x", "pq"), {}, "text here and numbers"),
        (real("other"), {}, "none of this study's parameters"),
        (real("x"), {"name": "other"}, "none of this study's measured outcomes"),
    ],
)
def test_a_source_that_does_not_fit_is_refused(http, source, parameter, outcome, saying):
    body = definition([parameter], [MAXIMISE[0] | outcome], learn_from=[source.name])
    refused(http.post("/studies", json=body), 422, at="/learn_from/0", saying=saying)


def test_a_sources_results_inform_but_never_appear(new, source):
    study = new([real("x")], MAXIMISE, learn_from=[source.name])
    assert study.get("insights")["sources"] == {source.name: {"results": 11, "trust": None}}
    (first,) = study.suggest()
    assert first["parameters"]["x"] == pytest.approx(0.8, abs=0.1)
    assert (first["source"], first["predicted"]) == ("model", None)
    assert (len(study.trials()), study.best(), study.get()["counts"]["completed"]) == (1, [], 0)
    refused(study.post("recommend"), 409, "no-model")


def test_later_results_of_a_source_count_and_the_list_can_change(new, source):
    later, study = new([real("x")], MAXIMISE), new([real("x")], MAXIMISE)

    def proposed():
        (trial,) = study.suggest()
        study.observe({"trial": trial["id"], "status": "abandoned"})
        return trial

    ok(study.http.patch(study.path, json={"learn_from": [later.name]}))
    assert proposed()["source"] == "initial"
    later.tell(grid("x", [k / 10 for k in range(11)]), lambda p: -((p["x"] - 0.2) ** 2))
    assert proposed()["parameters"]["x"] == pytest.approx(0.2, abs=0.1)
    ok(study.http.patch(study.path, json={"learn_from": [source.name]}))
    assert proposed()["parameters"]["x"] == pytest.approx(0.8, abs=0.1)


def test_deleting_a_source_needs_force_and_its_learners_carry_on(http, new):
    empty = new([real("x")], MAXIMISE)
    study = new([real("x")], MAXIMISE, learn_from=[empty.name])
    refused(http.delete(empty.path), 409, saying=study.name)
    assert http.delete(empty.path, params={"force": True}).status_code == 204
    study.run(peak, 4)
    for answer in (study.get(), ok(study.post("suggest")), ok(study.post("recommend"))):
        assert "deleted" in answer["warnings"][0]
    ok(http.post("/studies", json=study.definition))
    ok(http.patch(study.path, json={"stop": {"max_trials": 50}}))
    assert ok(http.patch(study.path, json={"learn_from": []}))["warnings"] == []


def test_a_source_that_no_longer_fits_is_left_out_with_a_warning(http, new, source):
    study = new([real("x")], MAXIMISE, learn_from=[source.name])
    ok(http.patch(source.path, json={"parameters": [real("c", renamed_from="x")]}))
    answer = ok(study.post("suggest"))
    assert answer["trials"][0]["source"] == "initial"
    assert "no longer learns" in answer["warnings"][0]


def test_salts_metals_and_mixtures_are_ordinary_structures(http, new):
    structures = {
        "caesium carbonate": "[Cs+].[Cs+].[O-]C([O-])=O",
        "palladium": "[Pd]",
        "acetate": "CC(=O)O[Pd]OC(C)=O",
        "complex": "Cl[Pd](Cl)([N](C)(C)C)[P](C)(C)C",
        "ferrocene": "[Fe+2].c1cc[cH-]c1.c1cc[cH-]c1",
        "hexafluorophosphate": "F[P-](F)(F)(F)(F)F",
        "wet ethanol": "CCO.O",
        "hydrogen": "[H][H]",
        "same again": "OCC.O",
    }
    study = new([choice("k", structures, smiles=structures), real("x")])
    study.run(lambda point: len(point["k"]) + point["x"], 6)
    kept = dict(list(structures.items())[2:])
    ok(http.patch(study.path, json={"parameters": [choice("k", kept, smiles=kept), real("x")]}))
    assert {point["k"] for point in study.points(4)} <= kept.keys()


@pytest.mark.parametrize(
    ("parameter", "cost"),
    [
        (METHOD, COST),
        (ordinal("m", [1, 4, 16], fidelity={"target": 16}), "m / 16"),
        (whole("m", 1, 100, log=True, fidelity={"target": 100}), "m / 100"),
        (real("m", 0.1, 1, fidelity={"target": 0.1}), "0.1 / m"),
        (switch("m") | {"fidelity": {"target": True}}, "0.1 + 0.9 * m"),
    ],
)
def test_best_and_recommend_mean_the_target_within_the_budget(new, parameter, cost):
    target = parameter["fidelity"]["target"]
    study = new([real("x"), parameter], MAXIMISE, cost=cost, stop={"max_cost": 4.5})
    points = []
    while (answer := study.post("suggest", {"count": 2})).status_code == 200:
        for trial in answer.json()["trials"]:
            points.append(point := trial["parameters"])
            flattering = peak(point) + 5 * (point["m"] != target)
            study.observe({"trial": trial["id"], "outcomes": {"y": flattering}})
    refused(answer, 409, "budget-spent")
    assert 3.5 < sum(eval(cost, {}, point) for point in points) <= 4.5 + 1e-9
    assert study.get()["spent_cost"] == pytest.approx(sum(eval(cost, {}, p) for p in points))
    for found in (study.best()[0], study.recommend()[0]):
        assert found["parameters"] == {"x": pytest.approx(0.8, abs=0.1), "m": target}
    (cheap,) = study.predict(points[0])
    assert cheap["y"]["mean"] == pytest.approx(5 + peak(points[0]), abs=0.05)


def test_a_call_can_fix_or_share_the_fidelity_of_candidates(new):
    candidates = grid("x", [k / 40 for k in range(41)])
    study = new([real("x"), METHOD], MAXIMISE, cost=COST, candidates=candidates)
    for method in ("quick", "real"):
        assert {p["m"] for p in study.run(peak, 2, 3, context={"m": method})} == {method}
    assert len({point["m"] for point in study.points(8, shared=["m"])}) == 1
    refused(study.post("recommend", {"context": {"m": "quick"}}), 422, at="/context/m")


def test_a_budget_holds_for_batches_and_queued_points_and_abandoning_frees_it(new):
    study = new(reals("x", 1, 10), cost="x", stop={"max_cost": 12})
    ok(study.post("trials", [{"parameters": {"x": 7}}] * 2), 201)
    answer = ok(study.post("suggest", {"count": 20}))
    spent = [trial["parameters"]["x"] for trial in answer["trials"]]
    assert spent[0] == 7
    assert 11 < sum(spent) <= 12 + 1e-9
    assert "max_cost" in answer["warnings"][-1]
    refused(study.post("suggest"), 409, "budget-spent")
    study.observe({"trial": 1, "status": "abandoned"})
    assert study.points() == [{"x": 7}]
