"""Titles and tags, batches and wells, and candidate lists that can be replaced."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# The trials of one suggest have always had the same time of issue, and the same worker.
NUMBER_BATCHES = """
UPDATE trials SET batch = numbered.batch
FROM (
    SELECT study_id, id,
        dense_rank() OVER (PARTITION BY study_id ORDER BY issued_at, leader) AS batch
    FROM (
        SELECT study_id, id, issued_at,
            min(id) OVER (PARTITION BY study_id, issued_at, worker) AS leader
        FROM trials WHERE issued_at IS NOT NULL
    ) AS issued
) AS numbered
WHERE trials.study_id = numbered.study_id AND trials.id = numbered.id
"""


def upgrade() -> None:
    for name in ("title", "description", "tags"):
        op.add_column("studies", sa.Column(name, sa.JSON()))
    op.add_column("trials", sa.Column("batch", sa.BigInteger()))
    op.add_column("trials", sa.Column("well", sa.String()))
    op.execute(NUMBER_BATCHES)
    op.create_index("ix_trials_batch", "trials", ["study_id", "batch", "id"])
    for column in (
        sa.Column("revision", sa.Integer(), nullable=False, server_default="1"),
        sa.Column("replaced", sa.JSON(), nullable=False, server_default="[]"),
    ):
        op.add_column("candidates", column)
