"""No invalid suggestion, whatever the space, the constraints and the context.

Each study is built around a hidden point that meets all its constraints, so it is never
contradictory. Python itself, on exact fractions, is the judge of what comes back.
"""

import random
import re
from fractions import Fraction
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lab import choice, distinct, ok, ordinal, real, refused, switch, whole


def random_parameter(name, draw):
    """A parameter, and a valid value of it."""
    low, levels = (
        Fraction(draw.choice(["0", "0", "-2.5", "0.1", "30"])),
        draw.choice([1, 3, 10, 1000]),
    )
    step = Fraction(draw.choice(["0.1", "0.25", "0.003", "5"]))
    high, value = float(low + levels * step), float(low + draw.randint(0, levels) * step)
    return draw.choice(
        [
            (real(name, float(low), high), float(low + levels * step / 4)),
            (real(name, float(low), high, step=float(step)), value),
            (real(name, 1e-3, 10, log=True), 0.5),
            (whole(name, 0, 3 * levels, step=draw.choice([1, 3])), 3 * draw.randint(0, levels)),
            (ordinal(name, [0.3, 0, 0.1, 7]), draw.choice([0, 0.1, 0.3, 7])),
            (choice(name, "pqr"), draw.choice("pqr")),
            (switch(name), draw.random() < 0.5),
        ]
    )


def exact(point):
    return {n: v if isinstance(v, str | bool) else Fraction(str(v)) for n, v in point.items()}


def random_constraint(parameters, hidden, draw):
    """An expression that is also Python, and that holds at the hidden point."""
    numbers = [name for name, value in hidden.items() if isinstance(value, Fraction)]
    names = draw.sample(numbers, draw.randint(1, len(numbers))) if numbers else []
    kind = draw.choice(["sum", "sum", "equal", "product", "count", "rule"]) if names else "rule"
    if kind == "rule":
        name = draw.choice(list(hidden))
        true = (
            f"{name} == {hidden[name]!r}"
            if name not in numbers
            else f"{name} <= {float(hidden[name])}"
        )
        other = random_constraint(parameters, hidden, draw) if names else true
        return f"{true} or not ({other})" if "==" not in other or not names else true
    if kind == "count":
        return f"nonzero({', '.join(names)}) <= {sum(hidden[name] != 0 for name in names)}"
    left = " + ".join(f"{draw.choice([1, 1, 2, -1])} * {name}" for name in names)
    left = f"{names[0]} * {names[-1]}" if kind == "product" else left
    value = eval(left, {}, hidden)
    if kind == "equal":
        return f"{left} == {float(value)}"
    room = Fraction(draw.choice(["0.001", "0.2"]))
    return draw.choice([f"{left} <= {float(value + room)}", f"{left} > {float(value - room)}"])


def holds(constraint, point, parameters):
    decimals = re.sub(r"(?<![\w.])(\d+\.?\d*(?:e-?\d+)?)", r'Fraction("\1")', constraint)
    scope = {"Fraction": Fraction, "nonzero": lambda *values: sum(v != 0 for v in values)}
    continuous = [
        p
        for p in parameters
        if p["type"] == "float" and "step" not in p and p["name"] in constraint
    ]
    if " == " in constraint and continuous and " or " not in constraint:
        gap = eval("{} - ({})".format(*decimals.split(" == ")), scope, exact(point))
        return abs(gap) <= 1e-9 * max(p["high"] - p["low"] for p in continuous)
    return eval(decimals, scope, exact(point))


def allowed(parameter, value):
    if "values" in parameter:
        return repr(value) in map(repr, parameter["values"])
    if parameter["type"] == "bool":
        return isinstance(value, bool)
    offset = Fraction(str(value)) - Fraction(str(parameter["low"]))
    on_grid = "step" not in parameter or offset % Fraction(str(parameter["step"])) == 0
    return parameter["low"] <= value <= parameter["high"] and on_grid


@settings(max_examples=40)
@given(seed=st.integers(0, 2**32))
def test_every_point_is_valid(new, seed):
    draw = random.Random(seed)
    pairs = [random_parameter(f"x{index}", draw) for index in range(draw.randint(1, 7))]
    parameters, hidden = [p for p, _ in pairs], {p["name"]: value for p, value in pairs}
    constraints = [
        random_constraint(parameters, exact(hidden), draw) for _ in range(draw.randint(0, 4))
    ]
    context = {name: value for name, value in hidden.items() if draw.random() < 0.2}
    goals = [{"name": name, "goal": "maximize"} for name in "yz"[: draw.randint(1, 2)]]
    study = new(
        parameters,
        goals,
        constraints=constraints[1:],
        seed=seed,
        algorithm={"initial": {"count": 3}},
    )
    request = {"context": context, "constraints": constraints[:1]}

    points = []
    for _ in range(3):
        shared = [name for name in hidden if draw.random() < 0.1]
        answer = study.post("suggest", request | {"count": 3, "shared": shared})
        if points and answer.status_code == 409:
            refused(answer, 409, "space-exhausted")
            break
        trials = ok(answer)["trials"]
        assert {trial["source"] for trial in trials} <= {"initial", "model"}
        study.observe(
            [
                {"trial": t["id"], "outcomes": {g["name"]: draw.random() for g in goals}}
                for t in trials
            ]
        )
        points += [trial["parameters"] for trial in trials]
    assert distinct(points) == len(points)
    for point in points + [each["parameters"] for each in study.recommend(**request)]:
        assert context.items() <= point.items()
        assert all(allowed(parameter, point[parameter["name"]]) for parameter in parameters), point
        for constraint in constraints:
            assert holds(constraint, point, parameters), (constraint, point)


def with_limits_of_a_rig(pairs, draw):
    """Parameters with random limits, and their hidden values, all of which are active."""
    hidden, parameters = {p["name"]: value for p, value in pairs}, []
    for index, (parameter, _) in enumerate(pairs):
        if index and draw.random() < 0.4:
            parent = pairs[draw.randrange(index)][0]["name"]
            relation = "==" if isinstance(hidden[parent], str | bool) else draw.choice(["<=", ">="])
            parameter |= {"active_if": f"{parent} {relation} {hidden[parent]!r}"}
        if parameter["type"] in ("float", "int", "ordinal"):
            span = parameter.get("high", 7) - parameter.get("low", 0)
            least = 6.7 if "values" in parameter else parameter.get("step", 0)
            if draw.random() < 0.4:
                parameter |= {"max_move": max(least, span * draw.choice([0.01, 0.3]))}
            if draw.random() < 0.2:
                parameter |= {"input_noise": span / 20}
        parameters.append(parameter)
    return parameters, hidden


def keeps_its_conditions(point, parameters):
    def is_active(parameter):
        condition = parameter.get("active_if")
        return not condition or (
            point[condition.split()[0]] is not None and eval(condition, {}, point)
        )

    return all(
        allowed(p, point[p["name"]]) if is_active(p) else point[p["name"]] is None
        for p in parameters
    )


def library(new, parameters, hidden):
    """Labelled candidates, of which the first is the hidden point."""
    free = [{key: p[key] for key in p if key != "max_move"} for p in parameters]
    drawn = new(free, algorithm={"type": "sobol"}, seed=0).points(60)
    points = [hidden, *(point for point in drawn if point != hidden)]
    return [point | {"rxn": f"R{number}"} for number, point in enumerate(points)]


@settings(max_examples=30)
@given(seed=st.integers(0, 2**32))
def test_every_point_keeps_to_the_limits_of_a_rig(new, seed):
    draw = random.Random(seed)
    pairs = [random_parameter(f"x{index}", draw) for index in range(draw.randint(2, 6))]
    parameters, hidden = with_limits_of_a_rig(pairs, draw)
    numbers = {n: v for n, v in exact(hidden).items() if isinstance(v, Fraction)}
    deciding = {p["active_if"].split()[0] for p in parameters if "active_if" in p}
    amounts = [name for name in numbers if name not in deciding]
    summed = draw.sample(amounts, min(len(amounts), draw.choice([0, 1, 3])))
    most = sum(max(numbers[name], 0) for name in summed) + Fraction(1, 5)
    goals = [{"name": name, "goal": "maximize"} for name in "yz"[: draw.randint(1, 2)]]
    safe = draw.random() < 0.3
    whole_list = listed = library(new, parameters, hidden) if draw.random() < 0.3 else None
    study = new(
        parameters,
        [*goals, {"name": "peak"}],
        constraints=[f"{' + '.join(summed)} <= {float(most)}"] if summed else [],
        safe={"constraints": ["peak <= 80"]} if safe else None,
        algorithm=draw.choice([{}, {}, {"trust_region": True}, {"type": "evolution"}]),
        seed=seed,
        **{"candidates": listed, "candidate_labels": ["rxn"]} if listed else {},
    )

    def experiment(_):
        return {goal["name"]: draw.random() for goal in goals} | {"peak": 30 + draw.random()}

    study.tell([hidden], experiment)
    context = {name: value for name, value in hidden.items() if draw.random() < 0.1}
    path = [hidden]
    for _ in range(3):
        shared = {name: draw.randint(1, 2) for name in hidden if draw.random() < 0.2}
        request = {"count": 4, "context": context, "shared": shared}
        request |= draw.choice(
            [{}, {"explore": 0}, {"explore": 3}, {"seconds": 1e-6}, {"plate": "2x2"}]
        )
        if (answer := study.post("suggest", request)).status_code == 409:
            slug = answer.json()["type"].removeprefix("urn:asktell:")
            assert slug in ["space-exhausted", "out-of-reach"] + ["no-safe-point"] * safe
            break
        trials = ok(answer)["trials"]
        assert {trial["source"] for trial in trials} <= {"initial", "model"}
        study.observe([{"trial": t["id"], "outcomes": experiment(t)} for t in trials])
        points = [trial["parameters"] for trial in trials]
        assert all(len({p[name] for p in points} - {None}) <= shared[name] for name in shared)
        path += points
        if listed:
            assert all(trial["parameters"] | trial["metadata"] in listed for trial in trials)
            listed = [whole_list[0], *(each for each in whole_list[1:] if draw.random() < 0.6)]
            ok(study.http.patch(study.path, json={"candidates": listed}))
    assert distinct(path) == len(path)
    for point in path + [each["parameters"] for each in study.recommend(context=context)]:
        assert context.items() <= point.items()
        assert keeps_its_conditions(point, parameters), point
        assert sum(Fraction(str(point[name] or 0)) for name in summed) <= most, point
    for parameter in (each for each in parameters if "max_move" in each):
        for pair in pairwise(point[parameter["name"]] for point in path):
            if None not in pair:
                before, after = (Fraction(str(value)) for value in pair)
                assert abs(after - before) <= Fraction(str(parameter["max_move"])), pair
