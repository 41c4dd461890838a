"""Markets' own dates and quorums, changes to items, and what participants have seen."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def _belongs_to(table: str, name: str, **options: Any) -> sa.Column[str]:
    return sa.Column(name, sa.String(64), sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options)


def upgrade() -> None:
    op.add_column("markets", sa.Column("quorum", sa.Integer()))
    op.add_column("markets", sa.Column("planned_open_at_us", sa.BigInteger()))
    op.add_column("markets", sa.Column("planned_close_at_us", sa.BigInteger()))
    op.add_column("markets", sa.Column("keeps_duration", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "item_changes",
        sa.Column("id", sa.Integer(), primary_key=True),
        _belongs_to("items", "item_row_id", index=True),
        sa.Column("changed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("field", sa.String(16), nullable=False),
        sa.Column("before", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.Column("while_open", sa.Boolean(), nullable=False),
        sa.Column("resent", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "changes_read",
        _belongs_to("participants", "participant_id", primary_key=True),
        _belongs_to("items", "item_row_id", primary_key=True, index=True),
        sa.Column("change_id", sa.Integer(), nullable=False),
    )
    op.create_table(
        "last_visits",
        _belongs_to("participants", "participant_id", primary_key=True),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("seen_before_at", sa.DateTime(timezone=True)),
    )
