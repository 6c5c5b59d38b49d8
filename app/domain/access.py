"""Who is calling, what they may do, and which studies they see."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Literal, get_args

from app.domain.definition import Definition
from app.domain.errors import NotPermitted, ReadOnly, invalid, shown
from app.domain.values import Value

Role = Literal["read", "run", "manage"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that those before it may."""

MAX_PATTERN_CHARACTERS = 2000
_KEY_NAME = re.compile(r"(?!ASKTELL_)\w[\w.@-]{0,63}", re.IGNORECASE)
_GLOB = re.compile(r"(?:[A-Za-z0-9._~*?-]|\[!?[A-Za-z0-9._~-]+\])+")


class Caller(Value):
    """What a key allows."""

    name: str | None
    """The key's name, or its variable's. Null on a service without keys."""
    role: Role
    studies: str | None
    """Patterns, divided by commas, for the names of the studies that it sees. Null for all."""

    def sees(self, study: str) -> bool:
        return self.studies is None or any(
            fnmatchcase(study, pattern) for pattern in self.studies.split(",")
        )

    def visible[Shown: Definition](self, definition: Shown) -> Shown:
        """Without the sources that this caller does not see."""
        seen = [name for name in definition.learn_from if self.sees(name)]
        whole = seen == definition.learn_from
        return definition if whole else definition.model_copy(update={"learn_from": seen})

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role) -> None:
        if self.may(role):
            return
        needed = f'this needs ASKTELL_API_KEY or a key with the role "{role}"'
        if self.role == "read":
            raise ReadOnly(f"this key can read, predict and recommend; {needed}")
        raise NotPermitted(f"this key can read, suggest, observe, queue and import; {needed}")

    def require_sight(self, study: str) -> None:
        """Refuses by the name alone, so that it does not tell whether the study exists."""
        if not self.sees(study):
            raise NotPermitted(
                f"this key is for studies named like {shown(self.studies, 300)}, "
                f"and {shown(study)} is not"
            )

    @property
    def is_owner(self) -> bool:
        """Whether it has the service's own key, or the service has none."""
        return self in (KEYLESS, FULL_KEY)


KEYLESS = Caller(name=None, role="manage", studies=None)
FULL_KEY = Caller(name="ASKTELL_API_KEY", role="manage", studies=None)
READ_ONLY_KEY = Caller(name="ASKTELL_READ_ONLY_KEY", role="read", studies=None)


def named_key(name: str, role: Role, patterns: Iterable[str] = ()) -> Caller:
    """With no pattern, it sees every study."""
    if not _KEY_NAME.fullmatch(name):
        raise invalid(
            f"{shown(name)} cannot name a key: use up to 64 letters, digits and _ . @ -, "
            "starting with a letter or digit, and not with ASKTELL_"
        )
    globs = [glob.strip() for pattern in patterns for glob in pattern.split(",")]
    for glob in globs:
        if not _GLOB.fullmatch(glob):
            raise invalid(
                f"{shown(glob)} is not a pattern for studies: use the characters of their names, "
                "with * for any text, ? for one character and [abc] for one of those"
            )
    if len(studies := ",".join(globs)) > MAX_PATTERN_CHARACTERS:
        raise invalid(f"the patterns have at most {MAX_PATTERN_CHARACTERS} characters together")
    return Caller(name=name, role=role, studies=None if "*" in globs else studies or None)
