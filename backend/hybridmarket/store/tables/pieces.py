"""What is too large to write in one transaction, in numbered pieces under one key."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Table

from hybridmarket.store.tables import Id, metadata

pieces = Table(
    "pieces",
    metadata,
    Column("key", Id, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("data", LargeBinary, nullable=False),
)

# The keys whose pieces belong to nothing: not yet, or no longer.
loose_pieces = Table(
    "loose_pieces",
    metadata,
    Column("key", Id, primary_key=True),
    Column("expires_at_us", BigInteger, nullable=False),
)
