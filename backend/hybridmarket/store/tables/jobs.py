"""Work that runs outside the serving process. A model or a simulation has the id of its job."""

from sqlalchemy import BigInteger, Column, Double, Integer, String, Table, Text

from hybridmarket.store.tables import Id, UtcDateTime, metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", String(16), nullable=False),
    Column("status", String(16), nullable=False, index=True),
    Column("progress", Double, nullable=False, default=0.0),
    Column("error", Text),
    Column("attempts", Integer, nullable=False, default=0),
    Column("claim_id", Id),  # New for each attempt, so a node that was thought dead cannot write its result.
    Column("heartbeat_us", BigInteger, nullable=False, default=0),
    Column("created_at", UtcDateTime, nullable=False),
    Column("started_at", UtcDateTime),
    Column("finished_at", UtcDateTime),
)
