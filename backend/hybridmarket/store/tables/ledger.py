"""The ledger, what is derived from it, and what people say beside it.

`entries` and `resolutions` are the truth. `markets`, `positions` and the totals of `traders` are projections,
written in the same transaction. Times ending in `_us` are microseconds since 1970, but `entries.at_us`,
which is market time. A `version` is the study's counter at the row's last change.

A price or a probability is that of yes. Among options or bins it is the highest, and a `Packed` column has them all.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

from hybridmarket.store.tables import Id, Packed, metadata


def _count(name: str) -> Column[int]:
    return Column(name, BigInteger, nullable=False, server_default="0")


def _study(**options: Any) -> Column[str]:
    return Column("study_id", Id, ForeignKey("study_locks.study_id"), nullable=False, **options)


def _market(**options: Any) -> Column[str]:
    return Column("market_id", Id, ForeignKey("markets.id"), nullable=False, **options)


# One row a study. Whoever changes any table below first locks this row, then raises its version.
study_locks = Table(
    "study_locks",
    metadata,
    Column("study_id", Id, primary_key=True),
    _count("version"),
    Column("epoch", Id, nullable=False),  # Changes when rows vanish, as in a restore. That voids every node's cache.
    Column("starts_at_us", BigInteger),  # Rounds open by themselves from this time on.
    Column("due_at_us", BigInteger, index=True),  # The scheduler has no work here before this.
    Column("backlogged", Boolean, nullable=False, server_default=false()),  # It has rows in `backlog`,
    Column("halted", Boolean, nullable=False, server_default=false()),  # and one of them halts it.
)

# Large tasks that have been accepted, in their order. The values that remain are JSON lines in `pieces`.
backlog = Table(
    "backlog",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", Id, nullable=False),  # No foreign key, since the task may be to delete the study.
    Column("action", String(32), nullable=False),
    Column("halts", Boolean, nullable=False),
    Column("at_us", BigInteger, nullable=False),
    Column("key", Id, nullable=False),
    _count("total"),
    _count("done"),
    _count("done_in_piece"),
)

# As text, since a partial index serves only a query that repeats its condition with no parameters.
ATTENDED = text("people > 0 AND status IN ('closed', 'resolved', 'void')")
OVER = text("closes_at_us IS NOT NULL AND status IN ('closed', 'resolved', 'void')")  # It opened, and has closed.
_DATED = text("planned_close_at_us IS NOT NULL")

markets = Table(
    "markets",
    metadata,
    Column("id", Id, primary_key=True),
    _study(),
    _count("version"),
    _count("number"),  # The order of creation within the study.
    Column("arm", Id, nullable=False),
    Column("round", Integer),
    Column("label", JSON(none_as_null=True)),  # Secret: the outcome that it resolves to at its close.
    Column("item", Id),  # Shared by the markets that have one outcome.
    Column("close_when_answered", Boolean, nullable=False),
    Column("held", Boolean, nullable=False, server_default=false()),  # It does not open with its round just yet.
    Column("price_view", String(16), nullable=False),
    Column("show_trades", Boolean, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("status", String(8), nullable=False),
    Column("outcome", Text),  # yes, no, an option, a number or void.
    Column("price", Double, nullable=False),
    Column("opening_price", Double, nullable=False),
    Column("scored", Boolean, nullable=False),
    _count("seq"),
    _count("trades"),
    _count("people"),
    _count("duration_us"),
    Column("opened_version", BigInteger),
    Column("opened_at_us", BigInteger),
    Column("origin_us", BigInteger),  # Market time is the clock minus this; a pause moves it later.
    Column("paused_at_us", BigInteger),
    Column("closes_at_us", BigInteger),  # When it will close, or did. Unknown if pending, or paused and undated.
    Column("due_at_us", BigInteger),
    _count("late_us"),  # How long past its closing time a server came back to close it.
    Column("engine_version", Integer, nullable=False, server_default="1"),
    Column("forecast_method", Integer, nullable=False, server_default="1"),  # Its version, or 0 for the price.
    Column("forecast", JSON(none_as_null=True)),  # From the close on: a probability for each outcome.
    Column("forecast_due", Boolean, nullable=False, server_default=false(), index=True),  # Closed, and yet to get it.
    Column("forecast_afterwards", Boolean, nullable=False, server_default=false()),  # Made before there were forecasts.
    Column("outcomes", JSON(none_as_null=True)),  # Its options or its range. Null for yes or no.
    Column("prices", Packed()),
    Column("opening_prices", Packed()),
    Column("people_asked", Double),  # As of its opening, with those still to come. Null where everyone is.
    Column("quorum", Integer),  # It closes once this many have answered.
    Column("planned_open_at_us", BigInteger),  # Its own dates, in place of its round and its duration.
    Column("planned_close_at_us", BigInteger),
    Column("keeps_duration", Boolean, nullable=False, server_default=false()),  # That date only cuts it short.
    # With these, nothing that a transaction asks of a study's markets has to read them all.
    Index(None, "study_id", "version"),
    Index(None, "study_id", "number"),
    Index(None, "study_id", "item"),
    Index(None, "study_id", "due_at_us"),
    Index(None, "study_id", "status", "planned_open_at_us", "round"),
    Index(None, "study_id", "status", "planned_close_at_us", sqlite_where=_DATED, postgresql_where=_DATED),
    Index(None, "study_id", "arm", "closes_at_us", "number", "id", sqlite_where=OVER, postgresql_where=OVER),
    Index(None, "study_id", "arm", "closes_at_us", "number", sqlite_where=ATTENDED, postgresql_where=ATTENDED),
)

# Large and seldom changed, so kept out of the market's own row.
market_blobs = Table(
    "market_blobs",
    metadata,
    _market(primary_key=True),
    Column("kind", String(16), primary_key=True),  # "opening", "checkpoint", "chart" or "weights"
    _count("seq"),
    Column("data", LargeBinary, nullable=False),
)

# One input to the engine, or one advance of its clock, with all the trades that followed from it.
entries = Table(
    "entries",
    metadata,
    _market(primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),  # Of the entry's last event.
    Column("at_us", BigInteger, nullable=False),
    Column("clock_us", BigInteger, nullable=False),
    Column("participant_id", Id),
    Column("order_id", Id),
    Column("input", Text),  # JSON
    Column("trades", LargeBinary, nullable=False),
    UniqueConstraint("participant_id", "order_id"),
)

# Undone resolutions stay, because stakes in the markets that opened meanwhile follow them.
resolutions = Table(
    "resolutions",
    metadata,
    Column("id", Integer, primary_key=True),  # The order in which they shaped reputations.
    _market(index=True),
    _study(),
    _count("version"),
    Column("outcome", String(4), nullable=False),  # yes, no, void, or the place of an option or a bin.
    Column("at_us", BigInteger, nullable=False),
    Column("undone_version", BigInteger),
    Index(None, "study_id", "version"),
    Index(None, "study_id", "undone_version"),
)

positions = Table(
    "positions",
    metadata,
    _market(primary_key=True),
    Column("participant_id", Id, primary_key=True, index=True),
    _count("version"),
    _count("trader"),  # The number that this market's trades know the person by.
    _count("stake_micros"),
    _count("cash_micros"),
    _count("yes"),
    _count("no"),
    _count("orders"),
    Column("autopilot_probability", Double),
    Column("autopilot_cap_micros", BigInteger),
    Column("payout_micros", BigInteger),  # The final balance, once resolved or void.
    _count("autopilot_trades"),
    _count("autopilot_cost_micros"),
    Column("shares", Packed("q")),  # In place of `yes` and `no`.
    Column("autopilot_probabilities", Packed()),
)

# Who may see and trade what, and each one's totals.
traders = Table(
    "traders",
    metadata,
    Column("participant_id", Id, primary_key=True),
    _study(),
    _count("version"),  # Of the last change of access; the totals do not raise it.
    Column("arms", JSON, nullable=False),
    Column("barred", JSON, nullable=False),
    Column("may_trade", Boolean, nullable=False),
    Column("admitted", Boolean, nullable=False),
    Column("starting_reputation", Double, nullable=False),
    _count("orders"),
    _count("markets_traded"),
    _count("markets_settled"),  # Resolved, and not void; the next three columns are sums over these.
    _count("stake_micros"),
    _count("payout_micros"),
    Column("return_sum", Double, nullable=False, server_default="0"),  # Of payout / stake.
    Column("reputation", Double, nullable=False, server_default="1"),
    Column("asked", LargeBinary),  # A bit for each market, by its number. Null is all of them.
    Index(None, "study_id", "version"),
)

# Stated probabilities are outside the ledger, so that their words can be erased.
stated_probabilities = Table(
    "stated_probabilities",
    metadata,
    Column("participant_id", Id, primary_key=True),
    Column("message_id", Id, primary_key=True),
    _market(index=True),
    Column("clock_us", BigInteger, nullable=False),  # Strictly increasing for one person in one market.
    Column("probability", Double, nullable=False),
    Column("rationale", Text),
    Column("private", Boolean, nullable=False),  # Stated without having seen the price.
    Column("price", Double, nullable=False),
    Column("probabilities", Packed()),
    Column("prices", Packed()),
)

# Each person's first private and last stated probability in a market: a projection of `stated_probabilities`.
answers = Table(
    "answers",
    metadata,
    _market(primary_key=True),
    Column("participant_id", Id, primary_key=True, index=True),
    _count("version"),
    Column("clock_us", BigInteger, nullable=False),
    Column("probability", Double, nullable=False),
    Column("private_probability", Double),
    Column("probabilities", Packed()),
    Column("private_probabilities", Packed()),
)

# The views that sources sent after a market was made. The ledger has their probabilities, and not their reasons.
source_views = Table(
    "source_views",
    metadata,
    Column("id", Integer, primary_key=True),
    _market(index=True),
    Column("source", Text, nullable=False),
    Column("probability", JSON, nullable=False),  # Of yes, or a list with one for each outcome.
    Column("reason", Text, nullable=False),
    Column("clock_us", BigInteger, nullable=False),
    Column("seq", BigInteger),  # This and the next are null for a view that went into the opening.
    Column("trader", Integer),
)

# What an arm's forecasts may know, in order. Rows are only added, so each forecast can be worked out again.
forecast_steps = Table(
    "forecast_steps",
    metadata,
    Column("id", Integer, primary_key=True),
    _study(),
    Column("arm", Id, nullable=False),
    Column("at_us", BigInteger, nullable=False),
    Column("kind", String(16), nullable=False),
    Column("market_id", Id),
    Column("participant_id", Id),
    Column("question", Integer),
    Column("probability", Double),
    Column("outcome", Integer),
    Index(None, "study_id", "id"),
)

notices = Table(
    "notices",
    metadata,
    _study(primary_key=True),
    Column("version", BigInteger, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("kind", String(16), nullable=False),  # "announcement", "refresh" or "disconnect"
    Column("participant_id", Id),
    Column("text", Text),
    Column("clock_us", BigInteger, nullable=False),
)

# Each node's list of who is connected to it, rewritten every few seconds.
presence = Table(
    "presence",
    metadata,
    Column("study_id", Id, primary_key=True),
    Column("node_id", Id, primary_key=True),
    Column("participant_ids", JSON, nullable=False),
    Column("clock_us", BigInteger, nullable=False),
)
