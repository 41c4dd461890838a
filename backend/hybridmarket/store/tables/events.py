"""What happened to a study's markets, as outside programs are told it. These are tables of the ledger."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, String, Table, Text

from hybridmarket.store.tables import Id, Packed, metadata


def _study() -> Column[str]:
    return Column("study_id", Id, ForeignKey("study_locks.study_id", ondelete="CASCADE"), primary_key=True)


# A row holds what may change later. The rest is read from the closed market, so erasing a reason erases it here too.
market_events = Table(
    "market_events",
    metadata,
    _study(),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    Column("market_id", Id, nullable=False),
    Column("kind", String(8), nullable=False),  # opened, closed, resolved or undone
    Column("clock_us", BigInteger, nullable=False),
    Column("status", String(8), nullable=False),
    Column("outcome", Text),
    Column("price", Double, nullable=False),
    Column("prices", Packed()),
    Column("after_close", Boolean, nullable=False),
    Column("last_step", BigInteger, nullable=False),  # Of the study's history, which says who was excluded.
)

# Apart from the events, since a restore takes those back and must not give their numbers out again.
event_counters = Table("event_counters", metadata, _study(), Column("seq", BigInteger, nullable=False))
