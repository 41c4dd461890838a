"""Languages and time zones"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("participants", sa.Column("language", sa.String(16)))
    op.add_column("participants", sa.Column("time_zone", sa.String(64)))
