"""The optimiser's state as an earlier version saved it."""

import json
import re

import pytest

from app.engine.models.state import opened
from tests.operation.test_stored import STORED


def test_the_hyperparameters_of_the_first_format_carry_over():
    (text,) = re.findall(r"'(\{\"version\":1.*?)'", (STORED / "0001-sqlite.sql").read_text("utf-8"))
    old = json.loads(text) | {"trust_region": {"after": 3, "restarts": 1, "length": 0.4}}
    state, vector = opened(old), old["gps"]["y"]["fit"]["vector"]
    fit = state["outcomes"]["y"]["fit"]
    assert fit["hyperparameters"]["kernel.stationary.log_lengthscale"] == vector[:4]
    assert fit["hyperparameters"]["likelihood.log_noise"] == pytest.approx([vector[5]])
    assert (fit["fitted"], state["trust_region"]) == (10, old["trust_region"])
