"""A model for a study that has sources, but too few results to have a scale of its own.

The initial design is run in the imagination: a few points get the results that the sources expect,
in the units of one of them. So goals, formulas, limits and failure all work as they do later.
"""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from app.domain.algorithm import Gp, Neural
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import STATUSES, Trial
from app.domain.values import Array
from app.engine.jobs import Snapshot
from app.engine.models.model import Model, gp_options
from app.engine.models.outcome import FAILURE
from app.engine.models.sources import Sources
from app.engine.models.state import opened
from app.engine.space.region import Region

IMAGINED = 12
# Imagined results have this noise, as a share of their spread, so that their points stay worth
# running.
NOISE = 0.5


def warm_start(
    snapshot: Snapshot, region: Region, names: list[str], options: Gp | Neural
) -> Model | None:
    """None if the sources say nothing about a goal."""
    study, state = snapshot.study, opened(snapshot.state)
    sources = Sources.of(snapshot, gp_options(study), state)
    whole = Region(region.space, region.scope, region.candidates)
    if not (sources.all and len(rows := whole.sample(IMAGINED, np.random.default_rng(study.seed)))):
        return None
    # The study's own result is on another scale. Like a trial under way, it is believed.
    own = snapshot.table.at_target(study)
    statuses = np.where(own.having("completed"), STATUSES.index("pending"), own.statuses)
    own = replace(own.with_results(own.having("failed")), statuses=statuses.astype(np.int8))
    table = own.updated(
        Table.of(study, _imagined(study, sources, rows, int(own.ids.max(initial=0)) + 1))
    )
    if not table.having("completed").any():
        return None
    if isinstance(options, Gp):
        options = options.model_copy(update={"refit": "never", "noise": "learned"})
    model = Model.over(replace(snapshot, table=table), sources, {}, names, options)
    return replace(model, state=state, imagined=True) if model.goals else None


def _imagined(study: Study, sources: Sources, rows: Array, first_id: int) -> list[Trial]:
    features, columns = sources(rows), sources.columns
    values, failed = {}, np.zeros(len(rows), dtype=bool)
    for name, borrowed in sources.borrowed(start=0).items():
        latent = features[:, borrowed.means] @ borrowed.weights
        if name == FAILURE:
            failed = latent > max(latent.min(), 0)
            continue
        model = columns[borrowed.means[borrowed.weights.argmax()]][0].outcomes[name]
        assert model.gp
        expected = model.values(latent + model.gp.average)
        values[name] = expected.round() if study.outcomes[name].binary else expected
    noise = {name: NOISE * 2 * float(np.std(each / 2)) for name, each in values.items()}
    return [
        Trial.model_construct(
            id=first_id + index,
            status="failed" if failed[index] else "completed",
            source="user",
            parameters=study.point(row),
            outcomes={name: each[index] for name, each in values.items()},
            noise=noise,
            created_at=datetime.now(UTC),
        )
        for index, row in enumerate(rows)
    ]
