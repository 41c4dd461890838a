"""What the server has to send or has sent, and the addresses that studies send their events to."""

from sqlalchemy import BigInteger, Column, Index, Integer, String, Table, Text

from hybridmarket.store.tables import Id, UtcDateTime, metadata
from hybridmarket.store.tables.studies import belongs_to

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("receiver", String(96), nullable=False),  # KIND:NAME, such as a webhook's id after "webhook:".
    Column("study_id", Id, belongs_to("studies"), nullable=False, index=True),
    Column("participant_id", Id, index=True),
    Column("topic", String(32), nullable=False),
    Column("key", Text, unique=True),
    Column("payload", Text, nullable=False),  # JSON
    Column("status", String(8), nullable=False),  # waiting, retrying, sending, sent, failed or dropped
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("created_us", BigInteger, nullable=False),
    Column("due_us", BigInteger, nullable=False),  # When to try, or when the lease of one being sent runs out.
    Column("lease", Id),  # New at each attempt, so that only the latest attempt's result is kept.
    Column("tried_us", BigInteger),
    Column("error", Text),
    Index(None, "status", "receiver", "due_us", "id"),
    Index(None, "receiver", "id"),
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Id, primary_key=True),
    Column("study_id", Id, belongs_to("studies"), nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),  # It signs calls, so it cannot be kept as a digest.
    Column("created_at", UtcDateTime, nullable=False),
)
