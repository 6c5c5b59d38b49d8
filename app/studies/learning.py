"""The studies that a study learns from.

A source informs the model whoever asks, but is named only to a caller who may see it.
"""

import hashlib
from collections.abc import Collection
from dataclasses import replace

from app.domain.access import Caller
from app.domain.definition import MAX_SOURCES, Amendment, Definition
from app.domain.errors import invalid, no_study, not_among, shown, within
from app.domain.sources import mismatch
from app.domain.study import Study
from app.engine.jobs import Earlier, Snapshot
from app.storage.store import Head, Store
from app.studies.cache import Cache


def check_sources(cache: Cache, store: Store, study: Study, kept: Collection[str] = ()) -> None:
    """Those that are `kept` from the definition before may have been deleted since."""
    names = study.definition.learn_from
    heads = store.heads_named(names)
    for index, name in enumerate(names):
        with within("learn_from", index):
            if name not in heads and name not in kept:
                raise invalid(not_among(name, "a study", [head.name for head in store.heads()]))
            if name in heads and (why := mismatch(study, cache.study(store, heads[name]))):
                raise invalid(why)


def keeping_hidden(caller: Caller, amendment: Amendment, before: Definition) -> Amendment:
    """A new `learn_from` replaces only the sources that the caller sees."""
    if (given := amendment.learn_from) is None:
        return amendment
    for index, name in enumerate(given):
        if not caller.sees(name):
            raise invalid(no_study(name).detail, "learn_from", index)
    hidden = [name for name in before.learn_from if not caller.sees(name)]
    if len(given) + len(hidden) > MAX_SOURCES:
        raise invalid(f"the study has room for {MAX_SOURCES - len(hidden)} sources", "learn_from")
    same = given == caller.visible(before).learn_from
    names = before.learn_from if same else given + hidden
    return amendment.model_copy(update={"learn_from": names})


def learners(cache: Cache, store: Store, name: str) -> list[str]:
    """Hidden ones too."""
    studies = (cache.study(store, head) for head in store.heads(hidden=True))
    return [study.name for study in studies if name in study.definition.learn_from]


def usable(cache: Cache, store: Store, study: Study) -> tuple[list[Head], list[str]]:
    """The sources that still exist and fit, and a warning for each other one."""
    found, warnings = [], []
    heads = store.heads_named(study.definition.learn_from, hidden=True)
    for name in study.definition.learn_from:
        head = heads.get(name)
        why = mismatch(study, cache.study(store, head)) if head else "it has been deleted"
        if head and not why:
            found.append(head)
        elif store.caller.sees(name):
            warnings.append(f"the study no longer learns from {shown(name)}: {why}")
    return found, warnings


def for_model(cache: Cache, store: Store, head: Head) -> Snapshot:
    """The study's snapshot, with its sources."""
    snapshot = cache.snapshot(store, head)
    heads, warnings = usable(cache, store, snapshot.study)
    sources = [
        Earlier(each.name, _version(head, each), cache.packed(store, each)) for each in heads
    ]
    return replace(snapshot, sources=sources, warnings=warnings)


def _version(learner: Head, source: Head) -> str:
    described = repr((learner.definition, source.definition, source.edit))
    return hashlib.sha256(described.encode()).hexdigest()
