"""Censored results, and the reason for a suggestion."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("trials", sa.Column("censored", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("trials", sa.Column("reason", sa.JSON()))
