"""Tables, and one way to reach them on SQLite and on PostgreSQL."""

from hybridmarket.store.database import Database, sqlite_url, upsert
from hybridmarket.store.tokens import new_id

__all__ = ["Database", "new_id", "sqlite_url", "upsert"]
