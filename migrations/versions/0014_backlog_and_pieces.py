"""Large work in short transactions, and indexes in place of reading all of a study's markets."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_FINISHED = "status IN ('closed', 'resolved', 'void')"
_INDEXES = [
    ("markets", ["number"], None),
    ("markets", ["item"], None),
    ("markets", ["due_at_us"], None),
    ("markets", ["status", "planned_open_at_us", "round"], None),
    ("markets", ["status", "planned_close_at_us"], sa.text("planned_close_at_us IS NOT NULL")),
    ("markets", ["arm", "closes_at_us", "number"], sa.text(f"people > 0 AND {_FINISHED}")),
    ("markets", ["arm", "closes_at_us", "number", "id"], sa.text(f"closes_at_us IS NOT NULL AND {_FINISHED}")),
    ("resolutions", ["version"], None),
    ("resolutions", ["undone_version"], None),
]


def upgrade() -> None:
    op.create_table(
        "backlog",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.String(64), nullable=False),
        sa.Column("action", sa.String(32), nullable=False),
        sa.Column("halts", sa.Boolean(), nullable=False),
        sa.Column("at_us", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.String(64), nullable=False),
        *(
            sa.Column(name, sa.BigInteger(), server_default="0", nullable=False)
            for name in ("total", "done", "done_in_piece")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_backlog")),
    )
    op.create_table(
        "pieces",
        sa.Column("key", sa.String(64), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("key", "number", name=op.f("pk_pieces")),
    )
    op.create_table(
        "loose_pieces",
        sa.Column("key", sa.String(64), nullable=False),
        sa.Column("expires_at_us", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_loose_pieces")),
    )
    for name in ("backlogged", "halted"):
        op.add_column("study_locks", sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False))
    op.drop_index("ix_resolutions_study_id", "resolutions")
    for table, columns, where in _INDEXES:
        name = "_".join(["ix", table, "study_id", *columns])
        op.create_index(name, table, ["study_id", *columns], sqlite_where=where, postgresql_where=where)
