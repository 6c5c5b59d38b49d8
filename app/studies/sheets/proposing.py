"""Guess a study from a file's columns: which are settings and results, and what is wanted."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import takewhile
from typing import Any, Literal

import numpy as np

from app.domain.definition import MAX_OUTCOMES, MAX_PARAMETERS
from app.domain.errors import shown
from app.domain.expressions.tokens import written
from app.domain.parameters import MAX_VALUES
from app.domain.values import Setting, Value
from app.studies.sheets.dialects import is_rewritten
from app.studies.sheets.fields import RECORD_KEEPING, STAMP
from app.studies.sheets.options import Options
from app.studies.sheets.spelling import TRUTH, VERDICTS, folded, loosely
from app.studies.sheets.statuses import holds_statuses
from app.studies.sheets.surveying import Surveyed, survey

Role = Literal["parameter", "outcome", "note"]
Fields = dict[str, Any]

EXAMPLES = 4
MOST_LEVELS = 24
FEW_ROWS = 8
LOG_RATIO = 100  # from least to greatest
MIXTURE_SLACK = 0.02  # what rounding the shares may leave
LONGEST_NAME = 200


def _words(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({words.replace(' ', '|')})s?(?![a-z])", re.I)


_MORE = _words(
    "yield conversion selectivity purity ee efficiency activity turnover ton tof sty productivity "
    "throughput recovery toughness score ausbeute umsatz rendement"
)
_LESS = _words(
    "cost price impurity impurities byproduct waste e.?factor pmi error loss degradation "
    "instability overpotential difference pdi"
)
_BOOKKEEPING = _words(
    "id date timestamp datetime note comment remark operator user file notebook well smiles noise"
)
_NUMBERING = re.compile(
    r"#|((run|entry|exp|experiment|trial|sample|batch|plate)[\W_]*)?(no|nr|number|index|#)?\.?",
    re.I,
)
_COUNT = re.compile(r"(n|num|number)[_ ].+|.*(count|cycles|layers|passes)", re.I)
_SETTINGS = _words("input condition parameter factor variable setting")
_RESULTS = _words("output result outcome response objective")
_EXPORTED = {"worker", "metadata", "gradients", STAMP.name, *RECORD_KEEPING}


class ProposedColumn(Value):
    header: str
    name: str
    """The header without its unit."""
    role: Role
    """A `note` is no part of the study. An import keeps it in each trial's metadata."""
    parameter: Fields | None
    """Its definition as a parameter, if it can be one."""
    outcome: Fields | None
    """Likewise, as an outcome."""
    examples: list[Setting]
    unreadable: list[str]
    """The first words among its numbers, such as `n.d.`. An import needs a `replace` for each."""
    levels: list[Setting] | None
    """The distinct numbers, if they are few."""
    values: list[Setting | None] | None
    """One for each row, if they were asked for."""


class Proposal(Value):
    """A guess, to be checked by someone who knows the experiment."""

    definition: Fields
    """With a `name`, the body that creates the study."""
    columns: list[ProposedColumn]
    rows: int
    sheet: str | None
    sheets: list[str]
    warnings: list[str]


def propose(body: bytes, options: Options, with_values: bool) -> Proposal:
    found = survey(body, options)
    columns = [replace(c, values=_settings(c)) for c in _with_distinct_names(found.columns)]
    roles, warnings = _roles(columns), list(found.warnings)
    proposed = [
        ProposedColumn.model_construct(
            header=column.header,
            name=column.name,
            role=role,
            parameter=_parameter(column, columns),
            outcome=_outcome(column),
            examples=(distinct := _distinct(column))[:EXAMPLES],
            unreadable=list(column.unreadable[:MOST_LEVELS]),
            levels=sorted(distinct) if column.numeric and len(distinct) <= MOST_LEVELS else None,
            values=column.values if with_values else None,
        )
        for column, role in zip(columns, roles, strict=True)
    ]
    parameters = [c.parameter for c in proposed if c.role == "parameter" and c.parameter]
    outcomes = [c.outcome for c in proposed if c.role == "outcome" and c.outcome]
    if outcomes and not any("goal" in outcome for outcome in outcomes):
        outcomes[-1]["goal"] = "maximize"
        name = shown(outcomes[-1]["name"])
        warnings.append(f"the file does not say whether more of {name} is better; check its goal")
    if len(parameters) > MAX_PARAMETERS or len(outcomes) > MAX_OUTCOMES:
        warnings.append(f"a study has at most {MAX_PARAMETERS} settings and {MAX_OUTCOMES} results")
    settings = [c for c, role in zip(columns, roles, strict=True) if role == "parameter"]
    warnings += [warning for column in settings for warning in _spellings(column)]
    constraints = list(_mixtures([column for column in settings if column.numeric]))
    return Proposal.model_construct(
        definition={"parameters": parameters, "outcomes": outcomes, "constraints": constraints},
        columns=proposed,
        rows=len(columns[0].values),
        sheet=found.sheet,
        sheets=found.sheets,
        warnings=warnings,
    )


def _with_distinct_names(columns: list[Surveyed]) -> list[Surveyed]:
    """Beside "Ligand", "Ligand /g" keeps its unit."""
    uses = Counter(folded(column.name) for column in columns)
    return [
        replace(c, name=(c.name if uses[folded(c.name)] == 1 else c.header)[:LONGEST_NAME])
        for c in columns
    ]


def _settings(column: Surveyed) -> list[Any]:
    """Words for yes and no become what they mean."""
    words = set(map(loosely, _distinct(column)))
    if column.numeric or not words <= TRUTH.keys():
        return column.values
    return [None if value is None else TRUTH[loosely(value)] for value in column.values]


def _distinct(column: Surveyed) -> list[Any]:
    return [value for value in dict.fromkeys(column.values) if value is not None]


def _roles(columns: list[Surveyed]) -> list[Role]:
    """By the headings above the header if there are any, and else with the results last."""
    exported = any(column.header == STAMP.name for column in columns)
    usable = [
        c for c in columns if not (_is_bookkeeping(c) or (exported and c.header in _EXPORTED))
    ]
    measurable = [column for column in usable if _outcome(column)]
    evident = (c for c in measurable if c.censored or _goal(c) or _RESULTS.search(c.group))
    outcomes = list(evident) or measurable[-1:]
    results = {column.header for column in outcomes}
    headed = [column for column in usable if _SETTINGS.search(column.group)]
    before = list(takewhile(lambda column: column.header not in results, usable))
    # A result needs every setting of its row.
    rows = enumerate(zip(*(column.values for column in outcomes), strict=True))
    told = [index for index, row in rows if set(row) != {None}]
    complete = [
        c
        for c in headed or before or usable
        if c.header not in results and _varies(c) and None not in (c.values[i] for i in told)
    ]
    # Beside other settings, a text that never comes twice is the name of a sample.
    repeating = [c for c in complete if c.numeric or len(_distinct(c)) < len(c.values)]
    many = len(repeating) > 1 and len(columns[0].values) > FEW_ROWS
    settings = {column.header for column in (repeating if many else complete)}
    return [
        "outcome" if c.header in results else "parameter" if c.header in settings else "note"
        for c in columns
    ]


def _is_bookkeeping(column: Surveyed) -> bool:
    name = column.name
    named = _BOOKKEEPING.search(name) or _NUMBERING.fullmatch(name) or is_rewritten(name)
    return bool(named) or holds_statuses(name, map(str, _distinct(column)))


def _varies(column: Surveyed) -> bool:
    return 1 < len(_distinct(column)) <= (math.inf if column.numeric else MAX_VALUES)


def _goal(column: Surveyed) -> str | None:
    """Less comes first, for a "yield loss"."""
    less, more = _LESS.search(column.name), _MORE.search(column.name)
    return "minimize" if less else "maximize" if more else None


def _outcome(column: Surveyed) -> Fields | None:
    fields: Fields = {"name": column.name, "goal": _goal(column), "unit": column.unit}
    if not column.numeric:
        if not all(isinstance(v, bool) or loosely(v) in VERDICTS for v in _distinct(column)):
            return None
        fields["type"] = "binary"
    return {key: value for key, value in fields.items() if value is not None}


def _parameter(column: Surveyed, columns: list[Surveyed]) -> Fields | None:
    values = _distinct(column)
    fields: Fields = {"name": column.name} | ({"unit": column.unit} if column.unit else {})
    if not values or column.censored:
        return None
    if isinstance(values[0], bool):
        return fields | {"type": "bool"}
    if not column.numeric:
        fields |= {"type": "categorical", "values": values} | _structures(column, columns)
        return fields if len(values) <= MAX_VALUES else None
    if len(values) == 1:
        return fields | {"type": "ordinal", "values": values}
    low, high = min(values), max(values)
    if _COUNT.fullmatch(column.name) and all(value == int(value) for value in values):
        return fields | {"type": "int", "low": int(low), "high": int(high)}
    log = _is_logarithmic(values)
    low, high = (
        _rounded(low, low if log else high - low, ROUND_FLOOR),
        _rounded(high, high - low, ROUND_CEILING),
    )
    return fields | {"type": "float", "low": low, "high": high} | ({"log": True} if log else {})


def _is_logarithmic(values: list[float]) -> bool:
    """Whether they span decades, with their median nearer the middle of a logarithmic scale."""
    low, middle, high = min(values), float(np.median(values)), max(values)
    if low <= 0 or high < LOG_RATIO * low:
        return False
    logarithmic = (math.log(middle) - math.log(low)) / (math.log(high) - math.log(low))
    return abs(logarithmic - 0.5) < abs((middle - low) / (high - low) - 0.5)


def _rounded(value: float, span: float, direction: str) -> float:
    """Outwards to the span's third digit, so that no range reaches far beyond what was run."""
    place = Decimal(repr(span)).adjusted() - 2
    return float(Decimal(repr(value)).scaleb(-place).to_integral_value(direction).scaleb(place))


def _structures(column: Surveyed, columns: list[Surveyed]) -> Fields:
    """From a column such as "Ligand SMILES", if it gives each value one."""
    for other in (c for c in columns if folded(c.name) == folded(f"{column.name} smiles")):
        pairs = {pair for pair in zip(column.values, other.values, strict=True) if pair[0]}
        if len(smiles := dict(pairs)) == len(pairs) and all(smiles.values()):
            return {"smiles": {value: smiles[value] for value in _distinct(column)}}
    return {}


def _spellings(column: Surveyed) -> Iterator[str]:
    """They are left apart, for Co is not CO."""
    alike = defaultdict(list)
    for value in _distinct(column) if not column.numeric else ():
        alike[loosely(value)].append(value)
    for values in (values for values in alike.values() if len(values) > 1):
        advice = "If they are the same, keep one in the list, and the others are read as it"
        yield f"{shown(column.name)} has the values {shown(values, 300)}. {advice}"


def _mixtures(columns: Sequence[Surveyed]) -> Iterator[str]:
    """Neighbouring columns that add up to 1 or to 100 in every row."""
    table = np.array([column.values for column in columns], dtype=float).T
    table = table[~np.isnan(table).any(axis=1)] if columns else table
    start = 0
    while start < len(columns) - 1 and len(table) > 2:
        with np.errstate(all="ignore"):
            sums = table[:, start:].cumsum(axis=1)
        fits = [
            (int(count), total)
            for total in (1, 100)
            for count in np.flatnonzero((abs(sums - total) <= MIXTURE_SLACK * total).all(0)) + 1
            if count > 1 and np.ptp(table[:, start]) > 2 * MIXTURE_SLACK * total
        ]
        count, total = min(fits, default=(1, 0))
        if total:
            names = (written(column.name) for column in columns[start : start + count])
            yield f"{' + '.join(names)} == {total}"
        start += count
