"""Keep text from running as a formula, in a way that can be undone."""

import re

# A spreadsheet that expects another separator starts cells in the middle of ours.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=['" ]*[-+=@－＋＝＠\t\r])"""
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(_CELL_START + "'" + _FORMULA)


def escaped(text: str) -> str:
    return _UNGUARDED.sub("'", text)


def unescaped(text: str) -> str:
    return _GUARDED.sub("", text)
