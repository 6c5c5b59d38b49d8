"""Answers as JSON, a piece at a time: no other thread runs while pydantic writes one."""

from pydantic import BaseModel
from pydantic_core import to_json

ITEMS_AT_ONCE = 100


def as_json(answer: BaseModel) -> str:
    """NaN becomes null."""
    return encoded(dict(answer)).decode()


def encoded(value: object) -> bytes:
    if isinstance(value, dict):
        return b"{%b}" % b",".join(to_json(name) + b":" + encoded(v) for name, v in value.items())
    if isinstance(value, list):
        pieces = (value[at : at + ITEMS_AT_ONCE] for at in range(0, len(value), ITEMS_AT_ONCE))
        return b"[%b]" % b",".join(to_json(piece, inf_nan_mode="null")[1:-1] for piece in pieces)
    return to_json(value, inf_nan_mode="null")
