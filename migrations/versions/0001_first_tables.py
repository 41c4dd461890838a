"""First tables"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "floors",
        sa.Column("study_id", sa.String(length=64), nullable=False),
        sa.Column("version", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("epoch", sa.String(length=64), nullable=False),
        sa.Column("starts_at_us", sa.BigInteger(), nullable=True),
        sa.Column("due_at_us", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("study_id", name=op.f("pk_floors")),
    )
    with op.batch_alter_table("floors", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_floors_due_at_us"), ["due_at_us"], unique=False)

    op.create_table(
        "presence",
        sa.Column("study_id", sa.String(length=64), nullable=False),
        sa.Column("node_id", sa.String(length=64), nullable=False),
        sa.Column("participant_ids", sa.JSON(), nullable=False),
        sa.Column("clock_us", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("study_id", "node_id", name=op.f("pk_presence")),
    )
    op.create_table(
        "markets",
        sa.Column("id", sa.String(length=64), nullable=False),
        sa.Column("study_id", sa.String(length=64), nullable=False),
        sa.Column("version", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("number", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("room", sa.String(length=64), nullable=False),
        sa.Column("round", sa.Integer(), nullable=True),
        sa.Column("label", sa.Boolean(), nullable=True),
        sa.Column("close_when_answered", sa.Boolean(), nullable=False),
        sa.Column("price_view", sa.String(length=16), nullable=False),
        sa.Column("show_trades", sa.Boolean(), nullable=False),
        sa.Column("practice", sa.Boolean(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("status", sa.String(length=8), nullable=False),
        sa.Column("outcome", sa.String(length=4), nullable=True),
        sa.Column("price", sa.Double(), nullable=False),
        sa.Column("opening_price", sa.Double(), nullable=False),
        sa.Column("scored", sa.Boolean(), nullable=False),
        sa.Column("seq", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("trades", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("people", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("duration_us", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("opened_version", sa.BigInteger(), nullable=True),
        sa.Column("opened_at_us", sa.BigInteger(), nullable=True),
        sa.Column("origin_us", sa.BigInteger(), nullable=True),
        sa.Column("paused_at_us", sa.BigInteger(), nullable=True),
        sa.Column("closed_at_us", sa.BigInteger(), nullable=True),
        sa.Column("due_at_us", sa.BigInteger(), nullable=True),
        sa.Column("late_us", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["floors.study_id"], name=op.f("fk_markets_study_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_markets")),
    )
    with op.batch_alter_table("markets", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_markets_study_id_version"), ["study_id", "version"], unique=False
        )

    op.create_table(
        "notices",
        sa.Column("study_id", sa.String(length=64), nullable=False),
        sa.Column("version", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("room", sa.String(length=64), nullable=True),
        sa.Column("participant_id", sa.String(length=64), nullable=True),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("clock_us", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["floors.study_id"], name=op.f("fk_notices_study_id")),
        sa.PrimaryKeyConstraint("study_id", "version", "number", name=op.f("pk_notices")),
    )
    op.create_table(
        "seats",
        sa.Column("participant_id", sa.String(length=64), nullable=False),
        sa.Column("study_id", sa.String(length=64), nullable=False),
        sa.Column("version", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("rooms", sa.JSON(), nullable=False),
        sa.Column("barred", sa.JSON(), nullable=False),
        sa.Column("may_trade", sa.Boolean(), nullable=False),
        sa.Column("orders", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("markets_traded", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("markets_settled", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("stake_micros", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("payout_micros", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("return_sum", sa.Double(), server_default="0", nullable=False),
        sa.Column("reputation", sa.Double(), server_default="1", nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["floors.study_id"], name=op.f("fk_seats_study_id")),
        sa.PrimaryKeyConstraint("participant_id", name=op.f("pk_seats")),
    )
    with op.batch_alter_table("seats", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_seats_study_id_version"), ["study_id", "version"], unique=False)

    op.create_table(
        "answers",
        sa.Column("market_id", sa.String(length=64), nullable=False),
        sa.Column("participant_id", sa.String(length=64), nullable=False),
        sa.Column("version", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("clock_us", sa.BigInteger(), nullable=False),
        sa.Column("probability", sa.Double(), nullable=False),
        sa.Column("private_probability", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["market_id"], ["markets.id"], name=op.f("fk_answers_market_id")),
        sa.PrimaryKeyConstraint("market_id", "participant_id", name=op.f("pk_answers")),
    )
    with op.batch_alter_table("answers", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_answers_participant_id"), ["participant_id"], unique=False)

    op.create_table(
        "entries",
        sa.Column("market_id", sa.String(length=64), nullable=False),
        sa.Column("seq", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("at_us", sa.BigInteger(), nullable=False),
        sa.Column("clock_us", sa.BigInteger(), nullable=False),
        sa.Column("participant_id", sa.String(length=64), nullable=True),
        sa.Column("order_id", sa.String(length=64), nullable=True),
        sa.Column("input", sa.Text(), nullable=True),
        sa.Column("trades", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["market_id"], ["markets.id"], name=op.f("fk_entries_market_id")),
        sa.PrimaryKeyConstraint("market_id", "seq", name=op.f("pk_entries")),
        sa.UniqueConstraint("participant_id", "order_id", name=op.f("uq_entries_participant_id_order_id")),
    )
    op.create_table(
        "forecasts",
        sa.Column("participant_id", sa.String(length=64), nullable=False),
        sa.Column("message_id", sa.String(length=64), nullable=False),
        sa.Column("market_id", sa.String(length=64), nullable=False),
        sa.Column("clock_us", sa.BigInteger(), nullable=False),
        sa.Column("probability", sa.Double(), nullable=False),
        sa.Column("rationale", sa.Text(), nullable=True),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("price", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["market_id"], ["markets.id"], name=op.f("fk_forecasts_market_id")),
        sa.PrimaryKeyConstraint("participant_id", "message_id", name=op.f("pk_forecasts")),
    )
    with op.batch_alter_table("forecasts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_forecasts_market_id"), ["market_id"], unique=False)

    op.create_table(
        "market_blobs",
        sa.Column("market_id", sa.String(length=64), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("seq", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["market_id"], ["markets.id"], name=op.f("fk_market_blobs_market_id")),
        sa.PrimaryKeyConstraint("market_id", "kind", name=op.f("pk_market_blobs")),
    )
    op.create_table(
        "positions",
        sa.Column("market_id", sa.String(length=64), nullable=False),
        sa.Column("participant_id", sa.String(length=64), nullable=False),
        sa.Column("version", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("trader", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("stake_micros", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("cash_micros", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("yes", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("no", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("orders", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("autopilot_probability", sa.Double(), nullable=True),
        sa.Column("autopilot_cap_micros", sa.BigInteger(), nullable=True),
        sa.Column("payout_micros", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["market_id"], ["markets.id"], name=op.f("fk_positions_market_id")),
        sa.PrimaryKeyConstraint("market_id", "participant_id", name=op.f("pk_positions")),
    )
    with op.batch_alter_table("positions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_positions_participant_id"), ["participant_id"], unique=False)

    op.create_table(
        "resolutions",
        sa.Column("market_id", sa.String(length=64), nullable=False),
        sa.Column("version", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("study_id", sa.String(length=64), nullable=False),
        sa.Column("outcome", sa.String(length=4), nullable=False),
        sa.Column("at_us", sa.BigInteger(), nullable=False),
        sa.Column("undone_version", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["market_id"], ["markets.id"], name=op.f("fk_resolutions_market_id")),
        sa.ForeignKeyConstraint(["study_id"], ["floors.study_id"], name=op.f("fk_resolutions_study_id")),
        sa.PrimaryKeyConstraint("market_id", "version", name=op.f("pk_resolutions")),
    )
    with op.batch_alter_table("resolutions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_resolutions_study_id"), ["study_id"], unique=False)
