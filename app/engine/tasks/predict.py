"""What the model expects at given points."""

from app.domain.errors import NoModel
from app.engine.jobs import Forecast, Predict, Snapshot
from app.engine.models import estimates
from app.engine.models.model import Model
from app.engine.search.problem import CHUNK


def predict(job: Predict) -> Forecast:
    model = model_for_questions(job.snapshot)
    chunks = (job.rows[start : start + CHUNK] for start in range(0, len(job.rows), CHUNK))
    predictions = [each for rows in chunks for each in estimates.predictions(model, rows)]
    warnings = estimates.warnings(model, model.study.constraints)
    return Forecast(predictions, warnings + estimates.warnings_of_no_signal(model))


def model_for_questions(snapshot: Snapshot) -> Model:
    """Its state is not saved: the next suggest comes to the same."""
    if not snapshot.table.having("completed").any():
        raise NoModel("no trial has been completed with an outcome yet; observe one first")
    return Model.of(snapshot)
