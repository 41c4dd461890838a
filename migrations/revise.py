"""Write the migration that brings the database up to the tables: `python -m migrations.revise MESSAGE`."""

import sys
import tempfile

from alembic import command
from alembic.config import Config

from hybridmarket.store import Database
from hybridmarket.store.database import MIGRATIONS


def revise(message: str) -> None:
    number = len(list(MIGRATIONS.glob("versions/*.py"))) + 1
    with tempfile.TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/empty.sqlite")
        database.migrate()
        with database.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS))
            command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")
        database.close()


if __name__ == "__main__":
    revise(sys.argv[1])
