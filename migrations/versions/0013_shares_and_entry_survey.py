"""Each person's share of the items, the roster's other columns, and the entry survey."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("traders", sa.Column("asked", sa.LargeBinary()))
    op.add_column("markets", sa.Column("people_asked", sa.Double()))
    op.add_column("items", sa.Column("topics", sa.JSON(none_as_null=True)))
    op.add_column("items", sa.Column("added_late", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("participants", sa.Column("surveyed_at", sa.DateTime(timezone=True)))
    op.add_column("participants", sa.Column("missed_items", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("roster", sa.Column("details", sa.JSON(none_as_null=True)))
    op.create_table(
        "entry_answers",
        sa.Column(
            "participant_id", sa.String(64), sa.ForeignKey("participants.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("answer", sa.Text(), nullable=False),
    )
