"""What has been paid. What is due is worked out from the ledger each time."""

from sqlalchemy import BigInteger, Column, Integer, String, Table, UniqueConstraint

from hybridmarket.store.tables import Id, UtcDateTime, metadata
from hybridmarket.store.tables.studies import belongs_to

payment_batches = Table(
    "payment_batches",
    metadata,
    Column("id", Id, primary_key=True),
    Column("study_id", Id, belongs_to("studies"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("kind", String(8), nullable=False),  # fee or bonus
    Column("currency", String(3), nullable=False),
    Column("people", Integer, nullable=False),
    Column("total_cents", BigInteger, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("cancelled_at", UtcDateTime),
    UniqueConstraint("study_id", "number"),
)

payments = Table(
    "payments",
    metadata,
    Column("batch_id", Id, belongs_to("payment_batches"), primary_key=True),
    Column("participant_id", Id, belongs_to("participants"), primary_key=True, index=True),
    Column("amount_cents", BigInteger, nullable=False),
)
