"""What other optimisers call their columns."""

import re

from app.studies.sheets.headers import Vocabulary

# Optuna's trials_dataframe, and the download of its dashboard. A name in both groups is the first.
_OPTUNA = re.compile(r"params_.+|Param .+|datetime_start")
_PREFIXED = (
    re.compile(r"(?:params?|values?)[_ ](.+)", re.I),
    re.compile(r"(?:user_attrs_|UserAttribute )(.+)"),
)
_OBJECTIVE = re.compile(r"value|(?:values_|objective )([0-9]{1,2})", re.I)
# EDBO+ writes its advice anew in every round, and pandas numbers the rows anew.
_REWRITTEN = re.compile(
    r"priority|.+_(predicted_(mean|variance|std_dev)|expected_improvement)|Unnamed: [0-9.]+"
)


def study_names(headers: list[str], vocabulary: Vocabulary) -> list[str]:
    """The headers, with the study's names for those that Optuna wrote."""
    if not any(map(_OPTUNA.fullmatch, headers)):
        return headers
    names, goals = list(headers), [goal.name for goal in vocabulary.study.goals]
    named = {reading.field for header in headers for reading in vocabulary.readings(header)}

    def rename(place: int, name: str) -> None:
        fields = {r.field for r in vocabulary.readings(name) if r.field.is_variable}
        taken = vocabulary.readings(names[place]) or vocabulary.mapped(names[place]) is not None
        if fields - named and not taken:
            names[place] = name
            named.update(fields)

    for pattern in _PREFIXED:
        for place, header in enumerate(headers):
            if match := pattern.fullmatch(header):
                rename(place, match[1])
    objectives = {place: m for place, h in enumerate(headers) if (m := _OBJECTIVE.fullmatch(h))}
    numbers = [int(match[1] or 0) for match in objectives.values()]
    if sorted(numbers) == list(range(len(goals))):
        for place, number in zip(objectives, numbers, strict=True):
            rename(place, goals[number])
    return names


def is_unnamed_objective(header: str) -> bool:
    return _OBJECTIVE.fullmatch(header) is not None


def is_rewritten(header: str) -> bool:
    """Whether the column changes while the experiment stays the same."""
    return _REWRITTEN.fullmatch(header) is not None
