"""Cut the text of an expression into words."""

import re
from typing import NamedTuple

from app.domain.errors import Invalid, invalid, shown

KEYWORDS = frozenset({"and", "or", "not", "in"})

_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<word>[^\W\d]\w*)
      | `(?P<name>(?:[^`]|``)+)`
      | (?P<text>'[^']*'|"[^"]*")
      | (?P<symbol><=|>=|==|!=|\*\*|[-+*/^<>()\[\],])
      | (?P<stray>\S)""",
    re.VERBOSE,
)
_HINTS = {
    "=": "write == to compare",
    "&": "write and",
    "|": "write or",
    "!": "write not",
    "≤": "write <=",
    "≥": "write >=",
    **dict.fromkeys("'\"`", "it is never closed"),
}


class Token(NamedTuple):
    kind: str  # a group of _TOKEN, or "end"
    text: str
    start: int


def written(name: str) -> str:
    """A name as an expression has to spell it."""
    token = _TOKEN.fullmatch(name)
    plain = token and token["word"] and name not in KEYWORDS
    return name if plain else f"`{name.replace('`', '``')}`"


def error_at(source: str, start: int, message: str) -> Invalid:
    excerpt = source[max(0, start - 60) : start + 60]
    return invalid(f"at character {start + 1} of {shown(excerpt, 200)}: {message}")


def tokenize(source: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(source):
        kind = str(found.lastgroup)
        text = found[kind]
        if kind == "stray":
            hint = _HINTS.get(text, "a name that holds it goes in backticks")
            raise error_at(source, found.start(), f"unexpected {shown(text)}; {hint}")
        if kind == "text":
            text = text[1:-1]
        elif kind == "name":
            text = text.replace("``", "`")
        elif text in KEYWORDS:
            kind = "symbol"
        tokens.append(Token(kind, text, found.start()))
    return [*tokens, Token("end", "", len(source))]
