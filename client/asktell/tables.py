"""Answers as tables: pandas data frames, and HTML for notebooks. Only a frame needs pandas."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, TypeGuard, cast

from asktell.errors import Refused

if TYPE_CHECKING:
    from pandas import DataFrame

    from asktell.answers import Estimate, Recommendation, Trial

Row = dict[str, Any]

SHOWN_ROWS = 25
MARKS = {"below": "<", "above": ">"}
# The columns of a trial's own fields. As in an export, "trial " goes in front of one whose name the
# study uses.
_BEFORE, _AFTER = ("id", "status", "batch", "well"), ("worker", "metadata")


class Table[T](list[T]):
    """A list that is shown as a table in a notebook, and can become a data frame."""

    def __init__(
        self,
        items: Iterable[T],
        rows: Callable[[Sequence[T]], list[Row]],
        index: Any = None,
    ) -> None:
        super().__init__(items)
        self._rows, self._index = rows, index

    def to_frame(self) -> DataFrame:
        """One row for each item."""
        import pandas

        return pandas.DataFrame(self._rows(self), index=self._index)

    def _repr_html_(self) -> str:
        more = f"The first {SHOWN_ROWS} of {len(self)}" if len(self) > SHOWN_ROWS else ""
        return html_table(self._rows(self[:SHOWN_ROWS]), more)


def trial_rows(trials: Sequence[Trial]) -> list[Row]:
    """With the columns that an import reads, less those that no trial has a value for."""
    parameters = _keys(trial.parameters for trial in trials)
    outcomes = _keys(trial.outcomes for trial in trials)
    noisy, censored = _keys(t.noise for t in trials), _keys(t.censored for t in trials)
    before, after = (
        {
            f"trial {name}" if name in parameters or name in outcomes else name: name
            for name in names
            if any(getattr(trial, name) for trial in trials)
        }
        for names in (_BEFORE, _AFTER)
    )
    return [
        {column: getattr(trial, name) for column, name in before.items()}
        | {name: trial.parameters.get(name) for name in parameters}
        | {name: trial.outcomes.get(name) for name in outcomes}
        | {f"{name} censored": trial.censored.get(name) for name in censored}
        | {f"{name} noise": trial.noise.get(name) for name in noisy}
        | {column: getattr(trial, name) for column, name in after.items()}
        for trial in trials
    ]


def prediction_rows(predictions: Sequence[Mapping[str, Estimate]]) -> list[Row]:
    return [
        {
            f"{name} {part}": value
            for name, estimate in prediction.items()
            for part, value in zip(
                ("mean", "std", "low", "high"),
                (estimate.mean, estimate.std, *(estimate.interval or (None, None))),
                strict=True,
            )
        }
        for prediction in predictions
    ]


def recommendation_rows(points: Sequence[Recommendation]) -> list[Row]:
    return [point.parameters | prediction_rows([point.predicted])[0] for point in points]


def is_frame(value: object) -> TypeGuard[DataFrame]:
    """Nobody has a frame who has not imported pandas."""
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def records(points: Iterable[Mapping[str, Any]] | DataFrame) -> list[Row]:
    """Plain dicts, from mappings or from a frame's rows. A missing cell becomes None."""
    if not is_frame(points):
        return [dict(point) for point in cast("Iterable[Row]", points)]
    if points.columns.has_duplicates:
        twice = points.columns[points.columns.duplicated()][0]
        raise Refused(f"the data frame has two columns named {twice!r}")
    return cast("list[Row]", points.astype(object).where(points.notna(), None).to_dict("records"))


def as_csv(frame: DataFrame, encode: Callable[[object], str]) -> bytes:
    """The file that an import reads as this frame. An index is a column if it has a name."""
    import pandas

    rows = records(frame.reset_index() if any(frame.index.names) else frame)
    for row in rows:
        for name in list(row):
            if isinstance(row.get(name), dict):
                row[name] = encode(row[name])
            elif (sides := f"{name} censored") in row and (side := row.pop(sides)) is not None:
                if side not in MARKS:
                    raise Refused(f"the column {sides!r} takes 'below' or 'above', not {side!r}")
                row[name] = f"{MARKS[side]}{row[name]}"
    # Objects, so that a column of whole numbers with a gap is not written as floats.
    return pandas.DataFrame(rows, dtype=object).to_csv(index=False).encode()


def html_table(rows: Sequence[Row], caption: str = "") -> str:
    columns = _keys(rows)
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    body = "".join(
        "<tr>" + "".join(f"<td>{_cell(row.get(name))}</td>" for name in columns) + "</tr>"
        for row in rows
    )
    # The classes keep a notebook from reading the text between two dollar signs as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def _cell(value: object) -> str:
    if value is None or value == {}:
        return ""
    return f"{value:.6g}" if isinstance(value, float) else escape(str(value))


def _keys(mappings: Iterable[Mapping[str, Any]]) -> dict[str, None]:
    return dict.fromkeys(name for mapping in mappings for name in mapping)
