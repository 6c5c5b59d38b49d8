"""The page on plates and the library's example run as they stand."""

import sys

from tests.client.test_documents import blocks, execute  # noqa: F401
from tests.operation.test_installation import ROOT


def test_the_page_on_plates(execute, client):  # noqa: F811
    execute(sys.executable, "-c", "\n".join(blocks("docs/plates.md", "python")))
    study = client.study("screen-3")
    trials = study.trials()
    told = [trial.outcomes.get("yield", trial.status) for trial in trials]
    assert told == [71.5, "failed", 12.5, 40.1, 55] + ["pending"] * 19
    assert study.info().candidate_count == 120


def test_the_library_is_screened_through_the_bench_sheet(execute, client):  # noqa: F811
    execute(sys.executable, ROOT / "examples/library_screen.py", "2", "5")
    study, yields = client.study("library-screen"), []
    for batch in (1, 2):
        plate = study.trials(batch=batch)
        assert len({trial.well for trial in plate}) == 96
        assert {trial.status for trial in plate} <= {"completed", "abandoned"}
        columns = {(trial.well[1:], trial.parameters["temperature"]) for trial in plate}
        assert (
            len(columns) == 12
            or len({(t.well[0], t.parameters["temperature"]) for t in plate}) == 8
        )
        assert len({temperature for _, temperature in columns}) <= 2
        yields.append(sum(trial.outcomes.get("yield", 0) for trial in plate))
    assert len({trial.metadata["rxn_id"] for trial in study.trials(status="completed")}) > 180
    assert yields[1] > 1.5 * yields[0]
