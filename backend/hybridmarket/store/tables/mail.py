"""Who is sent mail, what they have been told, and the links that went to them."""

from sqlalchemy import JSON, Column, String, Table, Text

from hybridmarket.store.tables import Id, UtcDateTime, metadata
from hybridmarket.store.tables.studies import belongs_to

# Nobody without a row here is mailed, so a new mail server does not wake old studies.
mailboxes = Table(
    "mailboxes",
    metadata,
    Column("participant_id", Id, belongs_to("participants"), primary_key=True),
    Column("address", Text, nullable=False),
    Column("folded_address", Text, nullable=False, index=True),
    # The digest of their own token at the time. Once that token is replaced, this row counts for nothing.
    Column("beside", String(64), nullable=False),
    Column("time_zone", String(64)),  # The inviting admin's, for as long as their own is unknown.
    Column("invited_at", UtcDateTime),
    Column("unsubscribed_at", UtcDateTime),
    Column("bad_address", Text),  # Why nothing can be sent there.
    Column("links_asked", JSON, nullable=False),  # When, over the last day, in seconds since 1970.
    Column("digest_due_at", UtcDateTime, nullable=False, index=True),
    Column("digest_sent_at", UtcDateTime),
    Column("told", JSON, nullable=False),  # By market, what the digests have said of it.
)

# Each mail carries a token of its own, since a stored digest cannot be turned back into a link.
mailed_links = Table(
    "mailed_links",
    metadata,
    Column("token_digest", String(64), primary_key=True),
    Column("participant_id", Id, belongs_to("participants"), nullable=False, index=True),
    Column("beside", String(64), nullable=False),  # As above.
)
