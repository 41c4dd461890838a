"""Datasets, pictures and models. Their files are in the database, so every node and backup has them."""

from sqlalchemy import JSON, BigInteger, Column, Double, ForeignKey, LargeBinary, String, Table, Text

from hybridmarket.store.tables import Id, UtcDateTime, metadata

# Files come last in their tables: SQLite reads through a blob to reach any column after it.
datasets = Table(
    "datasets",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("sha256", String(64), nullable=False),
    Column("roles", JSON, nullable=False),
    Column("preview", JSON, nullable=False),
    Column("file", LargeBinary, nullable=False),  # This and the next may go on in `pieces`.
    Column("cells", LargeBinary),  # The table as it was read. Null if an upgrade could not read it as before.
)

pictures = Table(
    "pictures",
    metadata,
    Column("id", Id, primary_key=True),
    Column("file", LargeBinary, nullable=False),
)

models = Table(
    "models",
    metadata,
    Column("id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, nullable=False),
    Column("dataset_id", ForeignKey("datasets.id"), index=True),  # Null for one that was uploaded.
    Column("roles", JSON, nullable=False),  # The dataset's, when training was asked for.
    Column("preset", String(16), nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("hold_out", Double, nullable=False),
    Column("study_ids", JSON, nullable=False),  # The studies that taught it.
    Column("report", JSON),
    Column("unseen_rows", JSON),  # Positions in the dataset's stored table, which never changes.
    Column("file", LargeBinary),
    Column("taught_rows", JSON),  # The features of the items that studies taught it.
)
