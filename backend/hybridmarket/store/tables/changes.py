"""What has changed in a study's items, and how much of it each participant has seen."""

from sqlalchemy import Boolean, Column, Integer, String, Table, Text

from hybridmarket.store.tables import Id, UtcDateTime, metadata
from hybridmarket.store.tables.studies import belongs_to

# Rows are only added. The item's own row has its present wording and dates.
item_changes = Table(
    "item_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("item_row_id", Id, belongs_to("items"), nullable=False, index=True),
    Column("changed_at", UtcDateTime, nullable=False),
    Column("field", String(16), nullable=False),  # The name of a column of `items`, or "note".
    Column("before", Text, nullable=False),  # A date is in ISO 8601, and empty if there is none.
    Column("after", Text, nullable=False),
    Column("while_open", Boolean, nullable=False),  # Participants are told of these, and of no others.
    Column("resent", Boolean, nullable=False),  # It came from adding the item again.
)

# The last change to an item that a participant has had on their screen.
changes_read = Table(
    "changes_read",
    metadata,
    Column("participant_id", Id, belongs_to("participants"), primary_key=True),
    Column("item_row_id", Id, belongs_to("items"), primary_key=True, index=True),
    Column("change_id", Integer, nullable=False),
)

last_visits = Table(
    "last_visits",
    metadata,
    Column("participant_id", Id, belongs_to("participants"), primary_key=True),
    Column("seen_at", UtcDateTime, nullable=False),  # When they last had their list, to within a few minutes.
    Column("seen_before_at", UtcDateTime),  # The end of the visit before. What opened later is new to them.
)
