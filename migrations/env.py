"""Runs the migrations on the connection that `Database.migrate` passes in.

To add one, change the tables and run `python -m migrations.revise "What changed"`.
"""

from alembic import context

from hybridmarket.store.tables import UtcDateTime, whole_schema


def render_item(kind: str, item: object, _: object) -> str | bool:
    """Keep our own types out of migrations, which must not change when the code does."""
    return "sa.DateTime(timezone=True)" if kind == "type" and isinstance(item, UtcDateTime) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=whole_schema(),
    render_as_batch=True,
    render_item=render_item,
)
with context.begin_transaction():
    context.run_migrations()
