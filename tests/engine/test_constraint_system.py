"""Constraints evaluated together agree with each evaluated alone, and with finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.definition import Definition
from app.domain.expressions.evaluate import Leeway, holds, value
from app.domain.study import Study, known
from app.engine.jobs import Scope
from app.engine.space.region import Region
from app.engine.space.space import Space
from app.engine.space.system import ConstraintSystem
from tests.support.lab import choice, definition, reals

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

LEAVES = ["a", "b", "c", "0", "0.1", "0.3", "2", "(s == 'p')", "nonzero(a, b)"]
FORMS = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "(-{} * {})", "({}^2 - {})"]
FORMS += ["min({}, {})", "max({}, {})", "(abs({}) + sqrt({}))", "(exp({}) * log({}))"]
terms = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=5,
)
comparisons = st.builds("{} {} {}".format, terms, st.sampled_from(["<=", "<", "==", "!="]), terms)


def study_of(constraints):
    body = definition([*reals("abc"), choice("s", "pq")], constraints=constraints)
    return Study(Definition.model_validate(body))


def system_of(study):
    return ConstraintSystem(known(study.constraints), list(study.parameters))


@settings(max_examples=150)
@given(st.lists(comparisons, min_size=1, max_size=4), st.sets(st.sampled_from("abc")))
def test_verdicts_are_those_of_each_comparison_alone(texts, continuous):
    study, rng = study_of(texts), np.random.default_rng(0)
    # Tenths tie often, as decimals but not always as floats.
    rows = np.column_stack([rng.integers(5, size=(300, 3)) / 10, rng.integers(2, size=300)])
    rows[200:, :3] += rng.choice([0, 1e-15, 5e-12, 1e-9], (100, 3))
    system, leeway = system_of(study), Leeway(continuous=dict.fromkeys(continuous, 1e-11))
    for comparison, met in zip(system.comparisons, system.met(rows, leeway).T, strict=True):
        assert (met == holds(comparison, study.columns(rows), leeway)).all()


def test_gradients_match_central_differences():
    study = study_of(
        [
            "2 * a - b / 4 + -3 * c <= 1",
            "a * b + 3 * b * c + a * a <= sqrt(2)",
            "a^b + c^3 + 2^a == exp(a * b) / log(1 + c)",
            "sqrt((a - 0.3)^2 + (b - 0.6)^2) * (s == 'p') < abs(c - a)",
            "min(a, b, 0.5) + a * b >= max(-c, b - 0.5)",
        ]
    )
    rng, system = np.random.default_rng(0), system_of(study)
    rows = np.column_stack([rng.uniform(0.1, 1, (40, 3)), rng.integers(2, size=40)])
    wanted = rng.random((40, 5)) < 0.7

    def gaps(rows):
        return np.column_stack([value(c.gap, study.columns(rows)) for c in system.comparisons])

    expected = [(gaps(rows + h) - gaps(rows - h))[wanted] / 2e-6 for h in 1e-6 * np.eye(4)[:3]]
    np.testing.assert_allclose(system.gradients(rows, wanted)[:, :3].T, expected, atol=1e-6)


def test_a_region_can_be_given_more_constraints():
    study, rng = study_of(["a + b <= 1"]), np.random.default_rng(0)
    region = Region(Space.of(study), Scope({"c": 0.25}, study.constraints), None)
    a, b, c, s = (
        region.requiring(study.read_constraints(["a >= 0.9", "s == 'q'"])).sample(50, rng).T
    )
    assert len(a) > 25
    assert ((a >= 0.9) & (a + b <= 1) & (c == 0.25) & (s == 1)).all()
    assert region.sample(50, rng)[:, 0].min() < 0.9
    assert not region.requiring(study.read_constraints(["a + b > 1.5"])).is_feasible(rng)
