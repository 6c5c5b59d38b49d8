"""From another program's description of a problem to a study."""

import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from asktell.answers import StudyInfo
from asktell.client import Client
from asktell.errors import Unsupported
from asktell.study import Study

Fields = dict[str, Any]


def create(
    client: Client | None,
    study: str | None,
    prefix: str,
    definition: Fields,
    more: Mapping[str, Any],
) -> Study:
    """The study of that name, or a new one, since a second run of such a script starts afresh."""
    if study is None:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", prefix)[:80]
        study = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    return (client or Client()).create_study(study, **merged(definition, more))


def merged(definition: Fields, more: Mapping[str, Any]) -> Fields:
    """With the user's own fields. Those of a parameter or an outcome go to the one of that name."""
    fields = {**definition, **more}
    fields["constraints"] = [*definition["constraints"], *more.get("constraints", ())]
    for part in ("parameters", "outcomes"):
        by_name = {each["name"]: each for each in definition[part]}
        for each in more.get(part, ()):
            by_name[each["name"]] = {**by_name.get(each["name"], {}), **each}
        fields[part] = list(by_name.values())
    return fields


def edited(held: StudyInfo, before: Fields, after: Fields) -> Fields:
    """What the study holds, with a script's edit. What someone else has changed there stays."""
    kept = [
        c for c in held.constraints if c in after["constraints"] or c not in before["constraints"]
    ]
    fields: Fields = {"constraints": list(dict.fromkeys(kept + after["constraints"]))}
    for part in ("parameters", "outcomes"):
        old, new, by_name = (
            {each["name"]: each for each in listed}
            for listed in (before[part], after[part], getattr(held, part))
        )
        for name, each in new.items():
            was = old.get(name, {})
            news = {key: each.get(key) for key in was | each if each.get(key) != was.get(key)}
            by_name[name] = each if "type" in news else {**by_name.get(name, each), **news}
        fields[part] = [each for name, each in by_name.items() if name in new or name not in old]
    return fields


def interval(name: str, bounds: Sequence[float], whole: bool, step: float | None = None) -> Fields:
    low, high = bounds
    kind = "int" if whole else "float"
    return {"name": name, "type": kind, "low": low, "high": high} | ({"step": step} if step else {})


def choice(name: str, values: Iterable[Any], ordered: bool | None = None) -> Fields:
    """Unless told otherwise, numbers are ordered and text is not."""
    listed = [value.item() if hasattr(value, "item") else value for value in values]
    kinds = {float if type(value) is int else type(value) for value in listed}
    if kinds == {bool} and len(set(listed)) == 2:
        return {"name": name, "type": "bool"}
    if kinds not in ({float}, {str}):
        raise Unsupported(
            f"the values of {name!r} must be all numbers, all text, or True and False, not {listed}"
        )
    ordinal = kinds == {float} if ordered is None else ordered
    return {"name": name, "type": "ordinal" if ordinal else "categorical", "values": listed}


def goal(name: str, minimize: bool) -> Fields:
    return {"name": name, "goal": "minimize" if minimize else "maximize"}
