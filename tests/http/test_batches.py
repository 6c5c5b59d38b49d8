"""Batch numbers and wells."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.lab import ok, real, reals, refused
from tests.support.sheets import cells, counts, export


def places(trials):
    return [(trial["batch"], trial["well"]) for trial in trials]


def test_the_trials_of_one_call_share_a_batch(new, http):
    study = new(reals("ab"))
    study.tell([{"a": 0, "b": 0}], lambda _: 1)
    ok(study.post("trials", {"parameters": {"a": 1, "b": 1}}), 201)
    assert places(study.trials()) == [(None, None)] * 2
    first = study.suggest(3, worker="rig", plate="2x2")
    assert places(first) == [(1, "A1"), (1, "A2"), (1, "B1")]
    assert study.suggest(worker="rig", resume=True, plate="2x2") == first
    assert places(study.suggest(2)) == [(2, None)] * 2
    assert study.get("progress")["batches"] == [None, 1, 1, 1, 2, 2]
    study.observe({"trial": 2, "outcomes": {"y": 2}})

    assert [trial["id"] for trial in study.trials(batch=1, status="pending")] == [3, 4]
    for query, ids in [("batch=2", "56"), ("batch=1&status=completed", "2"), ("batch=9", "")]:
        _, *rows = cells(http.get(f"{study.path}/trials.csv?{query}").content)
        assert "".join(row[0] for row in rows) == ids

    copy = new(reals("ab"), seed=2)
    copy.suggest()
    assert counts(copy, export(study)) == (6, 0, 0)
    moved = [(batch and batch + 1, well) for batch, well in places(study.trials())]
    assert places(copy.trials()[1:]) == moved


def test_calls_that_wait_together_get_a_batch_and_a_plate_each(new):
    study = new(reals("ab"))
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: places(study.suggest(2, plate="2x1")), range(6)))
    assert sorted(answers) == [[(n, "A1"), (n, "B1")] for n in range(1, 7)]


def test_a_plate_is_filled_unless_a_count_is_given(new):
    study = new([real("T"), real("x")])
    trials = ok(study.post("suggest", {"plate": "2x3", "shared": ["T"]}))["trials"]
    assert [trial["well"] for trial in trials] == ["A1", "A2", "A3", "B1", "B2", "B3"]
    refused(study.post("suggest", {"plate": "2x3", "count": 7}), 422, saying="6 wells")
    refused(study.post("suggest", {"plate": "32x48"}), 422, saying='"count"')
    for plate in ("96", "0x4", "33x2"):
        refused(study.post("suggest", {"plate": plate}), 422, at="/plate")
