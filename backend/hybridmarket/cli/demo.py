"""The command that shows the product in one step."""

import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated

import typer

from hybridmarket.cli.serve import say_starting
from hybridmarket.cli.server_options import DataDir, Host, Port, PublicUrl, load_settings


def demo(
    browser: Annotated[bool, typer.Option(help="Open the trading page.")] = True,
    host: Host = None,
    port: Port = None,
    public_url: PublicUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Trade against bots on handwritten digits. It needs no data."""
    settings = load_settings(host=host, port=port, public_url=public_url, data_dir=data_dir)
    if "data_dir" not in settings.model_fields_set:
        # The demo's admin link needs no password, so by default it is kept away from real studies.
        settings = settings.model_copy(update={"data_dir": settings.data_dir / "demo"})
    say_starting()

    from hybridmarket.admins import accounts
    from hybridmarket.api.app import create_app
    from hybridmarket.api.logs import configure_logs
    from hybridmarket.api.serving import Server
    from hybridmarket.demo.study import Demo
    from hybridmarket.studies.people.links import open_link

    configure_logs(settings.log_level if "log_level" in settings.model_fields_set else "warning")
    app = create_app(settings)

    def announce(trade_link: str, admin_token: str) -> None:
        print(f"\n  Trade: {trade_link}\n  Admin: {settings.address}/admin/enter#{admin_token}\n", flush=True)
        print("Stop with Ctrl-C.", file=sys.stderr)
        if browser:
            threading.Thread(target=webbrowser.open, args=[trade_link], daemon=True).start()

    @contextmanager
    def run_demo() -> Iterator[Callable[[], None]]:
        print("Getting the bots and their markets ready.", file=sys.stderr)
        digits = Demo(app.state.exchange)
        with digits.kept_going(), accounts.temporary_token(app.state.database, "demo link") as token:
            yield partial(announce, open_link(settings.address, digits.study) or settings.address, token)

    Server(app, run_demo).run()
