"""Writes in the form that the driver takes, so that making them needs no lock."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Dialect, Insert, Update

Converter = Callable[[Any], Any] | None


class Statement(NamedTuple):
    sql: str
    rows: list[Any]


def prepared(
    dialect: Dialect, statement: Insert | Update, rows: Sequence[Mapping[str, Any]]
) -> Statement:
    """All rows have the same keys."""
    sql, converters = _compiled(dialect, statement, tuple(rows[0]))
    values = [
        tuple([convert(row[name]) if convert else row[name] for name, convert in converters])
        for row in rows
    ]
    if dialect.positional:
        return Statement(sql, values)
    names = [name for name, _ in converters]
    return Statement(sql, [dict(zip(names, row, strict=True)) for row in values])


@lru_cache
def _compiled(
    dialect: Dialect, statement: Insert | Update, keys: tuple[str, ...]
) -> tuple[str, list[tuple[str, Converter]]]:
    compiled = statement.compile(dialect=dialect, column_keys=list(keys))
    return compiled.string, [
        (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
        for name in compiled.positiontup or keys
    ]
