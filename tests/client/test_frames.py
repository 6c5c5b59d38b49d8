"""Data frames in and out, and tables in a notebook."""

import copy
import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asktell
from tests.support.lab import choice, real, reals, switch, whole


def test_a_campaign_runs_on_frames(create):
    library = pd.DataFrame({"x": np.linspace(0, 1, 11), "n": np.arange(11) % 3 + 1})
    study = create([real("x"), whole("n", 1, 3)], candidates=library)
    pd.testing.assert_frame_equal(study.candidates().to_frame(), library)

    study.queue(library.iloc[[4]])
    frame = study.suggest(6).to_frame().set_index("id")
    frame["y"] = 1 + frame["x"]
    frame.loc[2, ["y", "status"]] = np.nan, "failed"
    assert study.import_frame(frame.iloc[::-1]).completed == 6
    trials = study.trials().to_frame()
    assert trials.loc[0, ["x", "n"]].tolist() == [0.4, 2]
    assert trials["status"].tolist() == ["completed", "failed", *["completed"] * 4]
    np.testing.assert_array_equal(trials["y"], frame["y"])
    assert study.best().to_frame()["y"].item() == frame["y"].min()

    asked = library.iloc[[7, 2]]
    predicted = asked.join(study.predict(asked).to_frame())
    assert predicted["y mean"].tolist() == pytest.approx([1.7, 1.2], abs=0.15)
    assert predicted["y mean"].between(predicted["y low"], predicted["y high"]).all()
    assert list(study.recommend().to_frame()) == ["x", "n", "y mean", "y std", "y low", "y high"]


LABELS = ["007", "NA", 'a, "b"', "=1+1", "µ\nℓ"]
RESULTS = st.fixed_dictionaries(
    {
        "parameters": st.fixed_dictionaries(
            {
                "x": st.floats(0, 1),
                "id": st.integers(1, 9),
                "status": st.sampled_from(LABELS),
                "on": st.booleans(),
            }
        ),
        "outcomes": st.fixed_dictionaries({"y": st.floats(-1e6, 1e6)}),
    },
    optional={
        "censored": st.fixed_dictionaries({"y": st.sampled_from(["below", "above"])}),
        "noise": st.fixed_dictionaries({"y": st.floats(0.01, 2)}),
        "metadata": st.fixed_dictionaries({"vial": st.sampled_from([*LABELS, 3, [1.5]])}),
        "status": st.just("abandoned"),
    },
)


@settings(max_examples=15)
@given(st.lists(RESULTS, min_size=1, max_size=6))
def test_a_frame_of_trials_carries_them_whole(create, results):
    parameters = [real("x"), whole("id", 1, 9), choice("status", LABELS), switch("on")]
    first, second = create(parameters), create(parameters)
    frame = first.observe_all(results).to_frame()
    assert first.import_frame(frame).skipped == len(results)
    second.import_frame(frame.drop(columns="trial id"))
    pd.testing.assert_frame_equal(second.trials().to_frame(), frame)


def test_a_frame_that_cannot_be_read_says_why(create):
    study = create(reals("x"))
    for call, frame, reason in [
        (study.predict, pd.DataFrame([[0, 1]], columns=["x", "x"]), "two columns named 'x'"),
        (study.queue, pd.DataFrame({"x": pd.array([0.5, None])}), "/1/parameters/x"),
        (study.observe_all, pd.DataFrame({"x": [0], "y": [1]}), "import_frame"),
        (study.import_frame, pd.DataFrame({"x": [0], "y": [1], "y censored": True}), "'below'"),
        (study.import_frame, pd.DataFrame({"x": [0], "yeild": [1]}), "y"),
    ]:
        with pytest.raises(asktell.Refused, match=reason):
            call(frame)
    assert study.trials().to_frame().empty


def test_a_notebook_shows_text_as_text(create):
    markup = "<b>A&B</b>"
    study = create([real(markup), choice("ligand", [markup])])
    assert "no trials yet" in study._repr_html_()
    told = study.observe_all(
        {"parameters": {markup: n / 40, "ligand": markup}, "outcomes": {"y": n}} for n in range(40)
    )

    def tables(shown):
        page = ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>")
        assert page.find(".//b") is None
        return [[[cell.text for cell in row] for row in table.iter("tr")] for table in page]

    latest, best = tables(study)
    assert best == [["id", "status", markup, "ligand", "y"], ["1", "completed", "0", markup, "0"]]
    assert [row[0] for row in latest[1:]] == [str(n) for n in range(16, 41)]
    assert tables(told) == tables(study.trials())


def test_a_study_and_its_tables_can_be_copied_and_pickled(create):
    study = create(reals("x"))
    pickle.loads(pickle.dumps(study)).record({"x": 0.5}, {"y": 1})
    trials = pickle.loads(pickle.dumps(copy.deepcopy(study).trials()))
    assert trials.to_frame()["y"].tolist() == [1]
