"""The studies that a study learns from."""

import hashlib
from collections.abc import Collection
from dataclasses import replace

from app.domain.errors import invalid, not_among, shown, within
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


def learners(cache: Cache, store: Store, name: str) -> list[str]:
    studies = (cache.study(store, head) for head in store.heads())
    return [study.name for study in studies if name in study.definition.learn_from]


def usable(cache: Cache, store: Store, study: Study) -> tuple[list[Head], list[str]]:
    """The sources that still exist and fit, and a warning for each other one."""
    found, warnings = [], []
    heads = store.heads_named(study.definition.learn_from)
    for name in study.definition.learn_from:
        head = heads.get(name)
        why = mismatch(study, cache.study(store, head)) if head else "it has been deleted"
        if why:
            warnings.append(f"the study no longer learns from {shown(name)}: {why}")
        elif head:
            found.append(head)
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
