"""Previews"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("participants", sa.Column("is_preview", sa.Boolean(), nullable=False, server_default=sa.false()))
