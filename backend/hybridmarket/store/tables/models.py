"""Datasets, pictures and models. Their files are in the database, so every node and backup has them."""

from sqlalchemy import JSON, BigInteger, Column, Double, ForeignKey, LargeBinary, String, Table, Text

from hybridmarket.store.tables import Id, UtcDateTime, metadata

# Each file is its table's last column: SQLite reads through a blob to reach any column after it.
datasets = Table(
    "datasets",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("sha256", String(64), nullable=False),
    Column("options", JSON, nullable=False),
    Column("preview", JSON, nullable=False),
    Column("file", LargeBinary, nullable=False),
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
    Column("dataset_id", ForeignKey("datasets.id"), nullable=False, index=True),
    Column("options", JSON, nullable=False),  # The dataset's, when training was asked for.
    Column("preset", String(16), nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("hold_out", Double, nullable=False),
    Column("study_ids", JSON, nullable=False),  # The studies that taught it.
    Column("report", JSON),
    Column("unseen_rows", JSON),  # Positions in the dataset.
    Column("file", LargeBinary),
)
