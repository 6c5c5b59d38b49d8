"""Which changes to a study keep the hyperparameters that the engine has saved."""

import pytest

from tests.support.inline import Inline, inline_service
from tests.support.lab import Campaign, ok, real


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"parameters": [real("x", 0.2, 1.5)]}, True),
        ({"outcomes": [{"name": "y", "goal": "minimize", "low": 0}]}, True),
        ({"parameters": [real("x", 0.01, 1, log=True)]}, False),
        ({"parameters": [real("x"), real("w", previous_value=0)]}, False),
        ({"outcomes": [{"name": "y", "goal": "maximize"}]}, False),
    ],
)
def test_only_new_bounds_keep_the_fit(tmp_path, change, kept):
    jobs = []
    with inline_service(tmp_path, compute=Inline(jobs.append)) as http:
        study = Campaign(http, [real("x")])
        study.run(lambda point: (point["x"] - 0.4) ** 2, 8)
        study.predict({"x": 0.5})
        before = jobs[-1].snapshot.state
        assert before["outcomes"]["y"]["fit"]["hyperparameters"]
        ok(http.patch(study.path, json=change))
        assert study.suggest()[0]["source"] == "model"
        after = jobs[-1].snapshot.state
    assert after.get("outcomes") == (before["outcomes"] if kept else None)
    assert "progress" in before.keys() - after.keys()
