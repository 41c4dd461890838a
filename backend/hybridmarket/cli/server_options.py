"""The options that stand for a server's settings, and the database that they name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hybridmarket.errors import Refusal

if TYPE_CHECKING:
    from hybridmarket.settings import Settings
    from hybridmarket.store import Database

Host = Annotated[
    str | None, typer.Option(help="Address to listen on; 0.0.0.0 lets other devices in.", show_default="127.0.0.1")
]
Port = Annotated[int | None, typer.Option(help="Port to listen on.", show_default="8000")]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The address that people use, for links and QR codes.")
]
DataDir = Annotated[
    Path | None,
    typer.Option(metavar="DIR", file_okay=False, help="Where the database is kept.", show_default="your data folder"),
]


def load_settings(**options: Any) -> "Settings":
    """The environment's settings, under the options that were given."""
    from pydantic import ValidationError

    from hybridmarket.settings import Settings

    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
        raise Refusal("bad_setting", f"The setting {first['loc'][0]} {reason}.") from None


@contextmanager
def opened(data_dir: Path | None, existing: bool = True) -> Iterator["Database"]:
    """The database, brought up to this version, for a command that runs beside the server."""
    from hybridmarket.store import Database

    with closing(Database(load_settings(data_dir=data_dir).database)) as database, database.explaining_failures():
        if database.exists():
            database.migrate()
        elif existing:
            raise Refusal("no_database", f"There is no database at {database}; check --data-dir.")
        yield database
