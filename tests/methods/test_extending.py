"""The examples of the architecture page, each run in the file that the page names."""

from unittest.mock import patch

import pytest

from app.engine.acquisition import weights
from app.engine.models.gp import kernels
from app.engine.strategy import rules
from tests.support.inline import Inline, inline_service
from tests.support.lab import MAXIMISE, Campaign, grid, real
from tests.support.manual import recipe


@pytest.fixture
def extended(tmp_path):
    """Gives a study with results, under an engine that has the page's example."""
    jobs = []

    def start(module, table):
        exec(recipe("docs/architecture.md", f"{table}["), dict(vars(module)))
        study = Campaign(http, [real("temperature", 20, 90)], MAXIMISE)
        study.tell(grid(["temperature"], [30, 40, 50, 60]), lambda point: point["temperature"])
        return study, jobs

    with (
        patch.dict(kernels.KERNELS),
        patch.dict(weights.WEIGHTS),
        patch.dict(rules.RULES),
        inline_service(tmp_path, compute=Inline(jobs.append)) as http,
    ):
        yield start


def test_a_new_kernel_is_fitted_and_saved(extended):
    study, jobs = extended(kernels, "KERNELS")
    study.run(lambda point: point["temperature"], 2)
    saved = jobs[-1].snapshot.state["outcomes"]["y"]["fit"]["hyperparameters"]
    assert saved["kernel.trend.log_variance"] != [0]


def test_a_new_weight_moves_the_suggestion(extended):
    study, _ = extended(weights, "WEIGHTS")
    (weighted,) = study.points()
    study.observe({"trial": 5, "status": "abandoned"})
    del weights.WEIGHTS["mild"]
    assert weighted["temperature"] < study.points()[0]["temperature"] - 2


def test_a_new_rule_shapes_the_batch(extended):
    study, _ = extended(rules, "RULES")
    temperatures = [point["temperature"] for point in study.points(4)]
    assert temperatures == sorted(temperatures)
    assert len(temperatures) > 1
