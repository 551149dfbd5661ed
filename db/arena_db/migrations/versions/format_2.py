"""Adds each move's processor time and extra statistics, and the files behind each version."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("moves", sa.Column("extra", sa.JSON(none_as_null=True)))
    op.add_column("moves", sa.Column("cpu_seconds", sa.Float()))
    op.add_column("entrants", sa.Column("files", sa.JSON(none_as_null=True)))
    op.add_column("tournaments", sa.Column("game_files", sa.JSON(none_as_null=True)))
