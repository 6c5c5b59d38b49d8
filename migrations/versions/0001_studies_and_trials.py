"""Studies, their trials, and the answers kept for idempotency keys."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _study_key() -> sa.Column[int]:
    owner = sa.ForeignKey("studies.id", ondelete="CASCADE")
    return sa.Column("study_id", sa.Integer, owner, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "studies",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("turn", sa.BigInteger, nullable=False),
        sa.Column("edit", sa.BigInteger, nullable=False),
        sa.Column("last_trial_id", sa.BigInteger, nullable=False),
        sa.Column("state", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "definitions",
        _study_key(),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("body", sa.JSON, nullable=False),
    )
    op.create_table("candidates", _study_key(), sa.Column("points", sa.JSON, nullable=False))
    op.create_table(
        "trials",
        _study_key(),
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("edit", sa.BigInteger, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("source", sa.String, nullable=False),
        sa.Column("worker", sa.String),
        sa.Column("parameters", sa.JSON, nullable=False),
        sa.Column("suggested", sa.JSON),
        sa.Column("outcomes", sa.JSON, nullable=False),
        sa.Column("noise", sa.JSON, nullable=False),
        sa.Column("gradients", sa.JSON, nullable=False),
        sa.Column("predicted", sa.JSON),
        sa.Column("metadata", sa.JSON, nullable=False),
        sa.Column("history", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("issued_at", sa.DateTime),
        sa.Column("expires_at", sa.DateTime),
        sa.Column("completed_at", sa.DateTime),
        sa.Index("ix_trials_expiry", "expires_at"),
        sa.Index("ix_trials_edit", "study_id", "edit"),
        sa.Index("ix_trials_status", "study_id", "status", "id"),
    )
    op.create_table(
        "replies",
        _study_key(),
        sa.Column("route", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("status", sa.Integer, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "retired_names",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("last_trial_id", sa.BigInteger, nullable=False),
    )
