"""The options that several commands share, and reading the table that they name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hybridmarket.cli.printing import tell
from hybridmarket.errors import Refusal

if TYPE_CHECKING:
    from hybridmarket.data import Dataset, LabelKind

Data = Annotated[str, typer.Argument(metavar="DATA", help="A CSV, TSV or xlsx file, or a catalogue name.")]
Label = Annotated[str | None, typer.Option("--label", metavar="COLUMN", help="The outcome to forecast.")]
Positive = Annotated[str | None, typer.Option("--positive", metavar="VALUE", help="The label that means yes.")]
Features = Annotated[str | None, typer.Option("--features", metavar="A,B", help="Use only these columns.")]
Ignore = Annotated[str | None, typer.Option("--ignore", metavar="A,B", help="Leave these columns out.")]
Id = Annotated[str | None, typer.Option("--id", metavar="COLUMN", help="The column that names each row.")]
Group = Annotated[str | None, typer.Option("--group", metavar="COLUMN", help="Rows that share this stay in one fold.")]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="For a file that is not Unicode, such as cp1251.")
]
Preset = Annotated[
    Literal["balanced", "paper"], typer.Option("--preset", help="The kind of bots and the market's rules.")
]
Seed = Annotated[
    int, typer.Option("--seed", metavar="N", min=0, max=2**32 - 1, help="The same seed gives the same result.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Kind = Annotated[
    Literal["yes_no", "options", "number"] | None,
    typer.Option("--kind", help="What the label is. By default, its values decide."),
]
Jobs = Annotated[int | None, typer.Option("--jobs", metavar="N", help="Cores to use; by default, all.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
Hours = Annotated[float, typer.Option("--max-cpu-hours", metavar="H", help="Refuse a job estimated to cost more.")]


def names(option: str | None) -> list[str]:
    """The names in an `A,B` option."""
    from hybridmarket.data.words import names_in

    return names_in(option)


def check_out(out: Path, *read: str) -> None:
    """Before any work is done, for a command that writes one file and reads these."""
    if out.is_dir() or not out.parent.is_dir():
        raise Refusal("bad_out", f"--out must name a file in a folder that exists, not {out}.")
    if out.exists() and any(Path(name).exists() and out.samefile(name) for name in read):
        raise Refusal("bad_out", f"--out would overwrite {out}, which the command reads.")


def read_dataset(
    data: str,
    label: str | None,
    positive: str | None,
    features: str | None,
    ignore: str | None,
    id: str | None,
    group: str | None,
    forecasts: str | None = None,
    encoding: str | None = None,
    kind: "LabelKind | None" = "yes_no",
) -> "Dataset":
    from hybridmarket.data import load_dataset, open_table
    from hybridmarket.data.forecasts import forecast_columns

    frame, used = open_table(data, [name for name in (id, group) if name], encoding), names(features)
    if used:
        used += [column for name in names(forecasts) for column in forecast_columns(name, list(frame.columns))]
    dataset = load_dataset(
        frame,
        label=label,
        positive=positive,
        features=used or None,
        ignore=names(ignore),
        id=id,
        group=group,
        kind=kind,
    )
    tell(dataset.notes)
    return dataset
