"""The code in the documentation."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def recipe(page, containing, places=None):
    """The one block of the page that holds this text, with `places` put in for its examples."""
    blocks = re.findall(r"```\w*\n(.*?)```", (ROOT / page).read_text("utf-8"), flags=re.DOTALL)
    (block,) = [block for block in blocks if containing in block]
    return translated(block, places) if places else block


def translated(text, places):
    return re.sub("|".join(map(re.escape, places)), lambda found: str(places[found[0]]), text)
