"""Starting the server, and getting into it."""

import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from hybridmarket.cli.server_options import DataDir, Host, Port, PublicUrl, load_settings, opened


def say_starting() -> None:
    if sys.stderr.isatty():
        print("Starting. The first start also compiles the engine, so it takes longer.", file=sys.stderr)


def serve(host: Host = None, port: Port = None, public_url: PublicUrl = None, data_dir: DataDir = None) -> None:
    """Run the server."""
    settings = load_settings(host=host, port=port, public_url=public_url, data_dir=data_dir)
    say_starting()

    from hybridmarket.admins import accounts
    from hybridmarket.api.app import create_app
    from hybridmarket.api.logs import configure_logs
    from hybridmarket.api.serving import Server

    configure_logs(settings.log_level)
    app = create_app(settings)
    database = app.state.database

    def announce() -> None:
        print(f"Serving from {database.file or 'PostgreSQL'}. Stop with Ctrl-C.", file=sys.stderr)
        with database.write() as connection:
            line = f"Admin: {settings.address}/admin"
            if accounts.needs_setup(connection):
                link = accounts.invitation_link(connection, settings.address, None, adds=False)
                line = f"Create the first admin (works once): {link}"
        print(line, flush=True)

    Server(app, lambda: nullcontext(announce)).run()


def admin_link(
    new: Annotated[bool, typer.Option("--new", help="Add another admin instead.")] = False,
    port: Annotated[int | None, typer.Option(help="The port in the link.", show_default="the server's")] = None,
    public_url: PublicUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Print a one-time link that resets a forgotten password, or creates the first admin."""
    settings = load_settings(port=port, public_url=public_url, data_dir=data_dir)

    from hybridmarket.admins import accounts
    from hybridmarket.store import nodes

    with opened(data_dir) as database, database.write() as connection:
        served_at = None if port or settings.public_url else nodes.latest_address(connection)
        link = accounts.invitation_link(connection, served_at or settings.address, None, adds=new)
    print(link)
