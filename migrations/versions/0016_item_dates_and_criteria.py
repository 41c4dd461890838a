"""Items' own dates, and their resolution criteria."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("items", sa.Column("criteria", sa.Text(), nullable=False, server_default=""))
    op.add_column("items", sa.Column("opens_at", sa.DateTime(timezone=True)))
    op.add_column("items", sa.Column("closes_at", sa.DateTime(timezone=True)))
