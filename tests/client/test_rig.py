"""Plates, a rig's limits and a study's labels, through the client."""

import pytest

import asktell
from tests.support.lab import choice, real, reals, whole


def test_a_loop_fills_plates_and_each_point_knows_its_well(create):
    study, seen = create([real("x"), real("heat")]), {}

    def run(points):
        seen.update({point.trial.id: point.trial.well for point in points})
        return [point["x"] for point in points]

    options = {"plate": "2x3", "shared": {"heat": 2}, "explore": 0.5, "seconds": 60}
    study.optimize_batches(run, 12, size=6, progress=False, **options)
    second = study.trials(batch=2).to_frame()
    assert sorted(second["well"]) == ["A1", "A2", "A3", "B1", "B2", "B3"]
    assert second["heat"].nunique() <= 2
    assert study.progress().batches == [1] * 6 + [2] * 6
    assert seen == {trial.id: trial.well for trial in study.trials()}
    assert len(study.suggest(plate="2x2")) == 4
    assert len(study.export_csv("pending").splitlines()) == 1 + 4
    with pytest.raises(asktell.Refused, match="explore"):
        study.optimize(lambda point: 1, 1, explore=-1, progress=False)


def test_an_inactive_parameter_is_none_and_a_gap_in_a_frame(create):
    zinc = whole("zinc", 1, 9) | {"active_if": "metal == 'Ni'"}
    study = create([choice("metal", ["Ni", "Pd"]), zinc, real("x")])
    trials = study.suggest(4)
    pairs = {(trial.parameters["metal"], trial.parameters["zinc"] is None) for trial in trials}
    assert pairs == {("Ni", False), ("Pd", True)}
    frame = trials.to_frame()
    assert study.import_frame(frame.assign(y=frame["x"])).completed == 4
    assert [t.parameters for t in study.trials()] == [t.parameters for t in trials]
    assert len(study.predict(frame[["metal", "zinc", "x"]])) == 4


def test_a_loop_with_no_safe_point_raises_and_is_not_finished(create):
    outcomes = [{"name": "y", "goal": "minimize"}, {"name": "peak"}]
    study = create(reals("x"), outcomes, safe={"constraints": ["peak <= 80"]})
    with pytest.raises(asktell.Refused) as caught:
        study.optimize(lambda point: asktell.FAILED, progress=False)
    assert caught.value.type == "urn:asktell:no-safe-point"
    assert study.info().safe == {"constraints": ["peak <= 80"], "confidence": 0.99}


def test_titles_and_tags(create, client):
    study = create(reals("x"), title="<Amides>", description="For Ana")
    info = study.change(tags=[study.name, "a & b"])
    assert (info.title, info.description) == ("<Amides>", "For Ana")
    assert [found.name for found in client.studies(tag=info.tags)] == [study.name]
    assert client.studies(tag=[study.name, "other"]) == []
    assert "&lt;Amides&gt;: no trials yet" in study._repr_html_()
