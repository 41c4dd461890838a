"""The command that a reviewer runs on a study's export."""

import sys
from dataclasses import astuple, fields
from pathlib import Path
from typing import Annotated

import typer

from hybridmarket.bots.progress import progress_bar
from hybridmarket.errors import Refusal


def replay(
    export: Annotated[Path, typer.Argument(help="A study's export: the zip, or the folder it was unpacked to.")],
    registered: Annotated[str | None, typer.Option(help="The hash that was registered, to check it.")] = None,
) -> None:
    """Run every market of an export again, and compare each trade and forecast with the record."""
    from hybridmarket.data import csv_text
    from hybridmarket.studies.export.replaying import Export, Replayed

    opened = Export(export)
    found = opened.manifest.registration_sha256
    if registered is not None and registered.strip().lower() != found:
        raise Refusal("other_export", f"This export is not the one that was registered: its hash is {found}.")
    with progress_bar("Replaying") as progress:
        markets = opened.replay(progress)
    sys.stdout.buffer.write(csv_text([field.name for field in fields(Replayed)], map(astuple, markets)).encode())
    if differing := sum(not market.matches_record for market in markets):
        raise Refusal(
            "replay_differs",
            f"{differing:,} of {len(markets):,} markets differ from the record, which hybridmarket "
            f"{opened.manifest.hybridmarket_version} made on {opened.manifest.platform}.",
        )
    print(f"All {len(markets):,} markets match the record. Registration hash: {found}", file=sys.stderr)
