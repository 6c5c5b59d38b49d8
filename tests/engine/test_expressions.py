"""The expression language against Python's own reading of the same text."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.errors import Invalid
from app.domain.expressions.evaluate import Leeway, bounds, holds, value
from app.domain.expressions.parser import parse_condition, parse_term
from app.domain.expressions.tree import Column

SYMBOLS = {name: Column(name) for name in "abc"}
POINT = {"a": math.pi / 3, "b": -math.e / 2, "c": math.sqrt(0.3)}
COLUMNS = {name: np.array([number]) for name, number in POINT.items()}
PYTHON = {"sqrt": math.sqrt, "exp": math.exp, "log": math.log, **POINT}


def spelled(template, *parts):
    return st.builds(template.format, *parts)


terms = st.recursive(
    st.sampled_from(["a", "b", "c", "2.", ".5", "1e-1"]),
    lambda inner: (
        spelled("{} {} {}", inner, st.sampled_from("+-*/"), inner)
        | spelled("{}({})", st.sampled_from(["", "-", "abs", "sqrt", "exp", "log"]), inner)
        | spelled("-({}) ** {}", inner, st.sampled_from(["2", "3", "-1"]))
        | spelled("{}({}, {})", st.sampled_from(["min", "max"]), inner, inner)
    ),
    max_leaves=8,
)
small = st.sampled_from(["a", "b", "c", "0", "1", "a + b"])
relations = st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
conditions = st.recursive(
    spelled("{} {} {}", small, relations, small)
    | spelled("{} {} {} {} {}", small, relations, small, relations, small)
    | spelled("{} {} ({}, {})", small, st.sampled_from(["in", "not in"]), small, small),
    lambda inner: (
        spelled("{} {} {}", inner, st.sampled_from(["and", "or"]), inner)
        | spelled("not {}", inner)
        | spelled("({})", inner)
        | spelled("({}) + ({}) == 1", inner, inner)
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(terms)
def test_terms_have_pythons_value(text):
    try:
        expected = eval(text, dict(PYTHON))
    except ArithmeticError, ValueError:
        expected = math.nan
    assert value(parse_term(text, SYMBOLS), COLUMNS).item() == pytest.approx(expected, nan_ok=True)


@settings(max_examples=300)
@given(conditions)
def test_conditions_have_pythons_truth(text):
    assert holds(parse_condition(text, SYMBOLS), COLUMNS).item() == eval(text, dict(PYTHON))


@given(terms)
def test_bounds_hold_every_value_within_the_radii(text):
    term, rng = parse_term(text, SYMBOLS), np.random.default_rng(0)
    values = value(term, {name: x + rng.uniform(-1e-3, 1e-3, 50) for name, x in POINT.items()})
    low, high = bounds(term, COLUMNS, dict.fromkeys(POINT, 1e-3))
    if np.isfinite([low, high]).all() and "/" not in text and "-1" not in text:
        assert ((low <= values) & (values <= high) | np.isnan(values)).all()


@settings(max_examples=300)
@given(st.text("ab01.e+-*/^()[],<>=!'\"` notdrimx", max_size=20))
def test_any_text_parses_or_is_refused_with_a_place(text):
    try:
        answer = holds(parse_condition(text, SYMBOLS), COLUMNS).dtype.name
    except Invalid as refusal:
        answer = refusal.detail
    assert answer == "bool" or answer.startswith("at character")


@pytest.mark.parametrize(
    ("text", "as_decimals", "as_floats"),
    [
        ("a + b <= 0.3", True, False),
        ("a + b > 0.3", False, True),
        ("a + b == 0.3", True, True),
        ("a + b != 0.3", False, False),
    ],
)
def test_a_tie_of_decimals(text, as_decimals, as_floats):
    condition, columns = parse_condition(text, SYMBOLS), {"a": np.array(0.1), "b": np.array(0.2)}
    assert holds(condition, columns) == as_decimals
    assert holds(condition, columns, Leeway(continuous={"a": 1e-11})) == as_floats


def test_nested_conditions_are_evaluated_once_each():
    class Counting(dict):
        reads = 0

        def __getitem__(self, name):
            self.reads += 1
            return super().__getitem__(name)

    text, columns = "a < 2", Counting(COLUMNS)
    for _ in range(9):
        text = f"1 < 2 * ({text})"
    assert holds(parse_condition(text, SYMBOLS), columns).item()
    assert columns.reads <= 10
