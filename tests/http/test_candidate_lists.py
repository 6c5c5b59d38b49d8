"""Labels of candidates, lists that are replaced, and values that are retired."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import choice, definition, ok, ordinal, real, refused
from tests.support.sheets import cells, counts, export, send

PARAMETERS = [real("x", step=0.1), choice("c", "pq")]
LABELS = ["rxn", "shelf"]


def library(numbers, x="x"):
    return [
        {"rxn": f"{n:03}", x: n % 10 * 0.1, "c": "pq"[n // 10], "shelf": n // 5 or None}
        for n in numbers
    ]


def number(trial, x="x"):
    return round(10 * trial["parameters"][x]) + 10 * (trial["parameters"]["c"] == "q")


def change(study, **fields):
    return study.http.patch(study.path, json=fields)


@pytest.fixture
def study(new):
    return new(PARAMETERS, candidates=library(range(20)), candidate_labels=LABELS)


def test_labels_go_into_trials_and_files(study, new):
    ok(study.post("trials", {"parameters": {"x": 0.7, "c": "p"}, "metadata": {"shelf": 9}}), 201)
    queued, *trials = study.suggest(12) + study.suggest(1, context={"x": 0.3})
    assert queued["metadata"] == {"rxn": "007", "shelf": 9}
    for trial in trials:
        shelf = {"shelf": number(trial) // 5} if number(trial) >= 5 else {}
        assert trial["metadata"] == {"rxn": f"{number(trial):03}", **shelf}
    header, first, *_ = cells(study.http.get(f"{study.path}/trials.csv?view=bench").content)
    assert (header[3:7], first[3:7]) == ([*LABELS, "x", "c"], ["007", "9", "0.7", "p"])
    copy = new(PARAMETERS)
    assert counts(copy, export(study)) == (13, 0, 0)
    assert copy.trials()[0]["metadata"] == queued["metadata"]


def test_labels_identify_results(study):
    first, second = study.suggest(2)
    a, b = number(first), number(second)
    other = min({7, 8, 9} - {a, b})
    file = f"id,RXN,y\n1,{b},1.5\n2,{other},2.5\n3,{a},\n"  # the lab's own ids, and no zeros
    assert [counts(study, file) for _ in "12"] == [(1, 1, 0), (0, 0, 2)]
    _, second, added = study.trials()
    assert (second["outcomes"], number(added), added["outcomes"]) == ({"y": 1.5}, other, {"y": 2.5})
    assert added["metadata"] == {"rxn": f"00{other}", "shelf": 1, "id": "2"}

    wrong = f"rxn,x,y\n{a},{(a + 5) % 10 / 10},1\n"
    refused(send(study, wrong), 422, at="/rows/2/rxn", saying="other settings")
    refused(send(study, "rxn,y\nR99,1\n"), 422, saying="no trial or candidate")
    refused(send(study, f"shelf,y\n{({2, 3} - {a // 5, b // 5}).pop()},1\n"), 422, saying="several")
    assert counts(study, "rxn,x,c,y\nmine,0.55,p,1\n") == (1, 0, 0)
    assert counts(study, wrong, trust_ids=True) == (0, 1, 0)
    assert study.trials()[0]["suggested"] == first["parameters"]
    planned = min({16, 17, 18} - {a, b})
    assert counts(study, f"rxn,y\n{planned},\n", unmeasured="pending") == (1, 0, 0)
    assert number(*study.trials(status="pending")) == planned


def test_a_label_that_a_new_list_gives_to_another_point_needs_the_settings(new):
    study = new(PARAMETERS, candidates=library([3]), candidate_labels=LABELS)
    study.suggest()
    ok(change(study, candidates=[library([4])[0] | {"rxn": "003"}]))
    assert counts(study, "rxn,y\n3,1\n") == (0, 1, 0)
    refused(send(study, "rxn,y\n3,2\n"), 422, saying="several")
    assert counts(study, "rxn,x,y\n3,0.3,1\n3,0.4,2\n") == (1, 0, 1)


def test_a_list_that_is_read_after_a_change_can_be_sent_back(study):
    parameters = [real("z", 0, 0.4, step=0.1, renamed_from="x"), choice("c", "pr")]
    ok(change(study, parameters=parameters))
    listed = study.get("candidates")["candidates"]
    kept = library([*range(5), *range(10, 15)], "z")
    assert listed == [each | {"z": round(each["z"], 1)} for each in kept]
    assert ok(change(study, candidates=listed[1:]))["candidate_count"] == 9


def test_a_label_that_was_run_in_two_contexts_needs_the_context(new):
    parameters = [*PARAMETERS, real("room", context=True)]
    study = new(parameters, candidates=library([3]), candidate_labels=LABELS)
    study.suggest(context={"room": 0.1})
    assert counts(study, "rxn,y\n3,1\n") == (0, 1, 0)
    study.suggest(context={"room": 0.9})
    refused(send(study, "rxn,y\n3,1\n"), 422, saying="several")
    assert counts(study, "rxn,room,y\n3,0.9,2\n3,0.1,1\n3,0.5,3\n") == (1, 1, 1)
    assert [trial["outcomes"]["y"] for trial in study.trials()] == [1, 2, 3]


@pytest.mark.parametrize(
    ("more", "at"),
    [
        ({"candidate_labels": ["rxn"]}, "/candidates/0/shelf"),
        ({"candidate_labels": [*LABELS, "vial"]}, "/candidates/0/vial"),
        ({"candidate_labels": [*LABELS, "y"]}, "/candidate_labels/2"),
        ({"candidates": None}, "/candidate_labels"),
        ({"candidates": [*library([0]), library([1])[0] | {"rxn": [1]}]}, "/candidates/1/rxn"),
        ({"candidates": [*library([0]), library([1])[0] | {"x": None}]}, "/candidates/1/x"),
        ({"candidates": [*library([0]), library([1])[0] | {"x": 10**400}]}, "/candidates/1/x"),
    ],
)
def test_a_wrong_list_is_refused_whenever_it_comes(http, study, more, at):
    fields = {"candidates": library([0]), "candidate_labels": LABELS} | more
    refused(http.post("/studies", json=definition(PARAMETERS, **fields)), 422, at=at)
    refused(change(study, title="Half", **fields), 422, at=at)
    assert (study.get()["candidate_count"], study.get()["title"]) == (20, None)


def test_trials_outlive_their_list(study, http):
    asked = {"count": 2, "worker": "rig"}
    gone, kept = ok(study.post("suggest", asked, key="k"))["trials"]
    refused(change(study, candidate_labels=["rxn"]), 422, at="/candidate_labels")
    rest = sorted(set(range(20)) - {number(gone)})
    answer = ok(change(study, candidates=library(rest)))
    assert answer["warnings"] == ["pending trial 1: it is no longer among the candidates"]
    assert (answer["candidate_count"], study.get("candidates")["candidates"]) == (19, library(rest))
    refused(study.post("suggest", asked, key="k"), 409, "suggestion-outdated")
    assert study.suggest(worker="rig", resume=True) == [kept]
    assert counts(study, f"rxn,y\n{number(gone)},4\n") == (0, 1, 0)

    answer = ok(change(study, candidates=None))
    assert (answer["candidate_count"], answer["candidate_labels"]) == (None, [])
    assert (study.get("candidates"), study.suggest()[0]["metadata"]) == ({"candidates": []}, {})
    reordered = [dict(reversed(each.items())) for each in library(range(20))]
    ok(http.post("/studies", json=study.definition | {"candidates": reordered}))
    refused(http.post("/studies", json=study.definition | {"candidates": reordered[2:]}), 409)


@settings(max_examples=6)
@given(
    st.lists(
        st.tuples(st.booleans(), st.none() | st.sets(st.integers(0, 19), min_size=1)), max_size=4
    )
)
def test_renames_and_new_lists_in_any_order(new, steps):
    study, name, listed = new(PARAMETERS), "x", None
    for index, (renames, numbers) in enumerate([(False, {0, 11}), *steps]):
        fields = {}
        if renames:
            renamed = real(f"x{index}", step=0.1, renamed_from=name)
            name, fields = renamed["name"], {"parameters": [renamed, PARAMETERS[1]]}
        if numbers:
            listed = sorted(numbers)
            fields |= {"candidates": library(listed, name), "candidate_labels": LABELS}
        ok(change(study, **fields))
    ok(change(study, expire_after=1000))
    found = sorted((number(t, name), int(t["metadata"]["rxn"])) for t in study.suggest(20))
    assert found == [(n, n) for n in listed]
    ok(study.http.post("/studies", json=study.definition))


def test_candidates_leave_out_what_is_inactive(new, http):
    parameters = [choice("metal", ["Pd", "Ni"]), real("zinc", active_if="metal == 'Ni'")]
    listed = [{"metal": "Pd"}, {"metal": "Pd", "zinc": None}, {"metal": "Pd", "zinc": 0}]
    listed += [{"metal": "Ni", "zinc": 0}, {"metal": "Ni", "zinc": 0.5}]
    listed = [each | {"n": n} for n, each in enumerate(listed)]
    study = new(parameters, candidates=listed, candidate_labels=["n"])
    found = {trial["metadata"]["n"]: trial["parameters"]["zinc"] for trial in study.suggest(5)}
    assert found == {0: None, 3: 0, 4: 0.5}
    assert counts(study, "n,y\n0,1\n3,1\n") == (0, 2, 0)
    lacking = definition(parameters, candidates=[{"metal": "Pd"}, {"metal": "Ni"}])
    refused(http.post("/studies", json=lacking), 422, at="/candidates/1/zinc")


def test_a_value_is_retired_by_taking_it_out_of_values_alone(new, http):
    known = {
        "descriptors": {"a": {"size": 1}, "b": {"size": 2}, "c": {"size": 4}},
        "smiles": {"a": "CO", "b": "CCO", "c": "CCCO"},
        "prior": {"weights": {"b": 5, "c": 2}},
    }

    def parameters(values, levels, **other):
        weights = {"weights": {"0.2": 3}}
        return [
            choice("s", values, **known | other),
            ordinal("m", levels, prior=weights),
            real("x"),
        ]

    study = new(parameters("abc", [0.1, 0.2, 0.4]))
    study.run(lambda p: p["x"] - (p["s"] == "b"), 1, count=9)
    fewer = parameters("ac", [0.1, 0.4])
    ok(change(study, parameters=fewer))
    ok(change(study, parameters=study.get()["parameters"], constraints=["x <= 0.9"]))
    assert not any(point["s"] == "b" or point["m"] == 0.2 for point in study.points(6))

    wider = {"a": {"size": 1, "mass": 3}, "b": {"size": 2}, "c": {"size": 4, "mass": 5}}
    ok(change(study, parameters=parameters("ac", [0.1, 0.4], descriptors=wider)))
    assert study.predict({"s": "b", "m": 0.1, "x": 0.5})
    for field, typo in [("prior", {"weights": {"d": 2}}), ("smiles", known["smiles"] | {"d": "C"})]:
        refused(
            change(study, parameters=parameters("ac", [0.1], **{field: typo})), 422, saying='"d"'
        )
    refused(http.post("/studies", json=definition(fewer)), 422, saying='"b"')
