"""Admins, the secrets they sign in with, what they did, and where they find the servers."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, String, Table, Text, false

from hybridmarket.store.tables import Id, UtcDateTime, metadata

admins = Table(
    "admins",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("folded_name", Text, nullable=False, unique=True),
    Column("password_hash", Text),  # Null for an admin who has only tokens.
    Column("created_at", UtcDateTime, nullable=False),
)

credentials = Table(
    "credentials",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", String(16), nullable=False),
    Column("digest", String(64), nullable=False, unique=True),
    # An invitation belongs to whoever sent it, and to nobody if the server printed it.
    Column("admin_id", ForeignKey("admins.id", ondelete="CASCADE"), index=True),
    Column("label", Text),
    Column("created_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime),
    Column("last_used_at", UtcDateTime),
    Column("read_only", Boolean, nullable=False, server_default=false()),
    Column("study_id", Id),  # The only one that a token opens. No foreign key: a restore keeps tokens and not studies.
)

# Names are copied in, so that the log outlives the admins and tokens in it.
audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", UtcDateTime, nullable=False),
    Column("admin", Text, nullable=False),
    Column("token", Text),
    Column("action", Text, nullable=False),
    Column("path", Text, nullable=False),
)

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("created_at", UtcDateTime, nullable=False, index=True),
    Column("sealed_reply", LargeBinary),  # Null until the call has ended.
)

nodes = Table(
    "nodes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("seen_at", UtcDateTime, nullable=False),
)
