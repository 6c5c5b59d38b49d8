"""The schema. Every change to it needs a migration."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so none is stored."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)


def _study_key() -> Column[int]:
    return Column("study_id", ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)


studies = Table(
    "studies",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String, nullable=False, unique=True),
    Column("revision", Integer, nullable=False),  # of the definition in force
    Column("turn", BigInteger, nullable=False),  # suggests that have issued trials
    Column("edit", BigInteger, nullable=False),  # rises by a random step with each write to trials
    Column("last_trial_id", BigInteger, nullable=False),
    Column("state", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("token", String),  # drawn with each definition
    # As JSON, because PostgreSQL's text cannot hold every character.
    *(Column(name, JSON(none_as_null=True)) for name in ("title", "description", "tags")),
    sqlite_autoincrement=True,  # ids are cache keys, so a deleted one must not come back
)

definitions = Table(
    "definitions",
    metadata,
    _study_key(),
    Column("revision", Integer, primary_key=True),
    Column("body", JSON, nullable=False),
)

candidates = Table(
    "candidates",
    metadata,
    _study_key(),
    Column("points", JSON, nullable=False),  # JSON's null once the list is removed
    Column("revision", Integer, nullable=False, server_default="1"),  # that they were given with
    Column("replaced", JSON, nullable=False, server_default="[]"),  # digests of earlier lists
)

trials = Table(
    "trials",
    metadata,
    _study_key(),
    Column("id", BigInteger, primary_key=True),
    Column("edit", BigInteger, nullable=False),  # the study's, when this row was last written
    Column("status", String, nullable=False),
    Column("source", String, nullable=False),
    Column("worker", String),
    Column("batch", BigInteger),
    Column("well", String),
    Column("by", String),  # a name and no foreign key, for it outlasts the key
    Column("parameters", JSON, nullable=False),
    Column("suggested", JSON(none_as_null=True)),
    Column("outcomes", JSON, nullable=False),
    Column("censored", JSON, nullable=False, server_default="{}"),
    Column("noise", JSON, nullable=False),
    Column("gradients", JSON, nullable=False),
    Column("predicted", JSON(none_as_null=True)),
    Column("reason", JSON(none_as_null=True)),
    Column("metadata", JSON, nullable=False),
    Column("history", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("issued_at", Moment),
    Column("expires_at", Moment),  # of pending trials only
    Column("completed_at", Moment),
    Index("ix_trials_expiry", "expires_at"),
    Index("ix_trials_edit", "study_id", "edit"),
    Index("ix_trials_status", "study_id", "status", "id"),
    Index("ix_trials_batch", "study_id", "batch", "id"),
)

replies = Table(
    "replies",
    metadata,
    _study_key(),
    Column("route", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("fingerprint", String, nullable=False),
    Column("status", Integer, nullable=False),
    Column("body", Text, nullable=False),
)

# Trial ids carry on when a deleted study's name is used again.
retired_names = Table(
    "retired_names",
    metadata,
    Column("name", String, primary_key=True),
    Column("last_trial_id", BigInteger, nullable=False),
)

keys = Table(
    "access_keys",
    metadata,
    Column("name", String, primary_key=True),
    Column("digest", String, nullable=False, unique=True),  # SHA-256 of the secret
    Column("role", String, nullable=False),
    Column("studies", String),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
)
