"""Take expressions apart, so that many can be evaluated and differentiated in a few array steps."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from app.domain.expressions.evaluate import Columns, value
from app.domain.expressions.tree import Call, Column, Formula, Number, Term
from app.domain.values import Array

ONE = Number(1.0)

# A term with its inputs and constants taken out: "input", "constant", an exponent, or a function
# followed by its arguments. `2 * x` and `3 * y` both have the pattern ("*", "constant", "input").
Pattern = str | float | tuple[Any, ...]

# The derivative by each argument, from the result and the arguments.
_PARTIALS: dict[str, Callable[..., Any]] = {
    "negate": lambda _, x: [-1.0],
    "*": lambda _, x, y: [y, x],
    "/": lambda ratio, x, y: [1 / y, -ratio / y],
    "**": lambda power, x, y: [y * x ** (y - 1), power * np.log(x)],
    "abs": lambda _, x: [np.where(x < 0, -1.0, 1.0)],
    "sqrt": lambda root, x: [0.5 / root],
    "exp": lambda power, x: [power],
    "log": lambda _, x: [1 / x],
    "+": lambda _, *terms: [1.0] * len(terms),
    "min": lambda least, *terms: [term == least for term in terms],
    "max": lambda most, *terms: [term == most for term in terms],
}


def is_differentiable(term: Term) -> bool:
    """Whether it is a function with a slope, and so neither an input nor a count."""
    return isinstance(term, Call) and term.function in _PARTIALS


def summands(term: Term, weight: float = 1.0) -> Iterator[tuple[float, Term]]:
    """The term as a weighted sum. A constant is a weight on `ONE`."""
    match term:
        case Number(number):
            yield weight * number, ONE
        case Formula(_, body):
            yield from summands(body, weight)
        case Call("+", parts):
            for part in parts:
                yield from summands(part, weight)
        case Call("negate", (part,)):
            yield from summands(part, -weight)
        case Call("*", (Number(factor), part) | (part, Number(factor))):
            yield from summands(part, weight * factor)
        case Call("*", (Call("negate", (negated,)), part) | (part, Call("negate", (negated,)))):
            yield from summands(Call("*", (negated, part)), -weight)
        case Call("/", (part, Number(divisor))) if divisor:
            yield from summands(part, weight / divisor)
        case _:
            yield weight, term


def pattern_of(term: Term, inputs: list[Term], constants: list[float]) -> Pattern:
    """Appends what it takes out to the two lists, from left to right."""
    match term:
        case Number(number):
            constants.append(number)
            return "constant"
        case Formula(_, body):
            return pattern_of(body, inputs, constants)
        case Call("**", (base, Number(exponent))):  # NumPy is far quicker with a single exponent
            return "**", pattern_of(base, inputs, constants), exponent
        case Call(function, arguments) if is_differentiable(term):
            return function, *(pattern_of(part, inputs, constants) for part in arguments)
    inputs.append(term)
    return "input"


def evaluated(
    pattern: Pattern, inputs: Iterator[Array], constants: Iterator[Array], differentiate: bool
) -> tuple[Array, list[Array]]:
    """The value and, if asked for, its derivative by each input in turn (the chain rule)."""
    if pattern == "input":
        return next(inputs), [np.array(1.0)] if differentiate else []
    if not isinstance(pattern, tuple):
        return next(constants) if pattern == "constant" else np.array(pattern), []
    function, *parts = pattern
    arguments, inner = zip(
        *(evaluated(part, inputs, constants, differentiate) for part in parts), strict=True
    )
    columns: Columns = {str(place): argument for place, argument in enumerate(arguments)}
    result = value(Call(function, tuple(map(Column, columns))), columns)
    if not any(inner):
        return result, []
    pairs = zip(_PARTIALS[function](result, *arguments), inner, strict=True)
    return result, [partial * derivative for partial, below in pairs for derivative in below]
