"""Notes on standard error, and tables on standard output."""

from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    import pandas as pd


def tell(notes: list[str]) -> None:
    for note in notes:
        typer.echo(note, err=True)


def show(table: "pd.DataFrame") -> None:
    typer.echo(table.to_string(index=False, na_rep="-", float_format=lambda value: f"{round(value, 3) or value:.4g}"))
