"""The script of the manual as a server, driven through the forms that its pages send."""

import json
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pandas as pd
import pytest

import asktell
from asktell.adapters.ivoryos import Optimizer

STEP = {
    "id": 1,
    "uuid": 1,
    "instrument": "deck.reactor",
    "action": "react",
    "args": {"temperature": "#temperature", "solvent": "#solvent"},
    "arg_types": {"temperature": "float", "solvent": "str"},
    "return": "conversion",
}
FORM = {
    "optimizer_type": "asktell",
    "repeat": 6,
    "batch_size": 2,
    "temperature_type": "range",
    "temperature_min": 30,
    "temperature_max": 110,
    "temperature_step": 0.5,
    "solvent_type": "choice",
    "solvent_value_type": "str",
    "solvent_value": "THF, water",
    "conversion_obj_min": "maximize",
    "constraint_expr": "temperature <= 100",
    "step1_model": "Sobol",
    "step1_num_samples": 4,
    "step2_model": "Gaussian process",
    "adv_study": "from-ivoryos",
    "existing_data": "earlier.csv",
}
RANGE = [{"name": "x", "type": "range", "bounds": [0, 10, 2], "value_type": "int"}]
GOAL = [{"name": "y", "minimize": True}]


def soon(attempt):
    for _ in range(600):
        with suppress(httpx.TransportError, asktell.Refused):
            if found := attempt():
                return found
        time.sleep(0.2)
    raise TimeoutError


@pytest.fixture
def pages(script):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    path = script("import ivoryos")
    path.write_text(path.read_text().replace("8001", str(port)))
    with subprocess.Popen([sys.executable, path]) as process:
        try:
            http = httpx.Client(base_url=f"http://127.0.0.1:{port}/ivoryos", trust_env=False)
            http.headers["Accept"] = "text/html"
            user = {"username": "chemist", "password": "for-this-check"}
            soon(lambda: http.post("/auth/signup", data=user))
            http.post("/auth/login", data=user)
            yield http
        finally:
            process.terminate()


def test_a_campaign_from_the_form(pages, client):
    workflow = {"name": "react", "deck": "script", "script_dict": {"script": [STEP]}}
    pages.post("/files/script-json", files={"file": ("react.json", json.dumps(workflow))})
    Path("ivoryos_data/results/earlier.csv").write_text(
        "temperature,solvent,conversion\n30,THF,1.8"
    )
    assert "asktell" in pages.get("/executions/config").text
    pages.post("/executions/campaign", data=FORM)

    soon(lambda: client.study("from-ivoryos").info().counts["completed"] == 13)
    study = client.study("from-ivoryos")
    earlier, *trials = study.trials()
    assert (earlier.outcomes, len(trials)) == ({"conversion": 1.8}, 12)
    for trial in trials:
        temperature, solvent = trial.parameters.values()
        assert temperature <= 100
        expected = 90 - (temperature - 72) ** 2 / 20 - 10 * (solvent != "THF")
        assert trial.outcomes == {"conversion": expected}
    assert study.best()[0].outcomes["conversion"] > 89
    assert "#study=from-ivoryos" in pages.get("/executions/latest_plot").json()["Best results"]


def test_stopped_and_failed_runs_fixed_values_and_data_given_twice():
    fixed = {"name": "volume", "type": "fixed", "value": 2.5}
    labels = {"name": "pump", "type": "choice", "bounds": ["1", "2"], "value_type": "str"}
    optimizer = Optimizer("run 1", [*RANGE, fixed, labels], GOAL)
    good, bad, stopped = optimizer.suggest(3)
    assert good["volume"] == 2.5
    optimizer.observe([good | {"y": 1}, bad | {"y": None}, stopped])
    earlier = pd.DataFrame({"x": [0, 0], "pump": 1, "volume": 2.5, "y": 7})
    optimizer.append_existing_data(earlier)
    optimizer.append_existing_data(earlier)
    statuses = [trial.status for trial in optimizer.study.trials()]
    assert statuses == ["completed", "failed", "abandoned", "completed", "completed"]
    with pytest.raises(asktell.Unsupported, match="fixed at 2"):
        optimizer.append_existing_data(earlier.assign(volume=3))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((RANGE, [*GOAL, {"name": "z", "weight": 2}]), "weights"),
        (([{"name": "s", "type": "substance", "bounds": ["water"]}], GOAL), "substance"),
        (([{"name": "x", "type": "range"}], GOAL), "no bounds"),
        ((RANGE, GOAL, {"step_2": {"model": "SAASBO"}}), "SAASBO"),
    ],
)
def test_what_it_refuses(arguments, reason):
    with pytest.raises(asktell.Unsupported, match=reason):
        Optimizer("refused", *arguments)
