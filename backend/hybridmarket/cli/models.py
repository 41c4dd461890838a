"""`train`, `predict` and `evaluate`: bots without a server."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hybridmarket.bots.progress import progress_bar
from hybridmarket.cli.options import (
    Data,
    Encoding,
    Features,
    Group,
    Id,
    Ignore,
    Json,
    Kind,
    Label,
    Positive,
    Preset,
    Seed,
    check_out,
    names,
    read_dataset,
)
from hybridmarket.cli.printing import tell

if TYPE_CHECKING:
    from hybridmarket.data import Dataset

Encoder = Annotated[
    str | None,
    typer.Option("--encoder", metavar="NAME", help="A pretrained sentence encoder's name or folder, for free text."),
]
Forecasts = Annotated[
    str | None, typer.Option(metavar="A,B", help="Columns of outside probabilities, each of which trades as a bot.")
]


def train(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    label: Label = None,
    positive: Positive = None,
    kind: Kind = None,
    features: Features = None,
    ignore: Ignore = None,
    id: Id = None,
    group: Group = None,
    encoding: Encoding = None,
    forecasts: Forecasts = None,
    encoder: Encoder = None,
    preset: Preset = "balanced",
    seed: Seed = 0,
    training_rows: Annotated[
        bool, typer.Option("--training-rows", help="Keep up to 5,000 rows in the file, to compare new items with.")
    ] = False,
) -> None:
    """Train bots on a labelled table, and save them."""
    from hybridmarket.bots import training
    from hybridmarket.bots.files import save
    from hybridmarket.bots.skill import NOTHING_LEARNED

    check_out(out, data)
    dataset = read_dataset(data, label, positive, features, ignore, id, group, forecasts, encoding, kind)
    with progress_bar("Training") as progress:
        model = training.train(**_training(dataset, preset, seed, forecasts, encoder), progress=progress)
    tell(model.notes_on_training(dataset.features_for(preset)))
    tell([NOTHING_LEARNED] * (model.has_skill is False))
    save(model, out, training_rows=training_rows)
    money = ", ".join(f"{name} {share:.0%}" for name, share in model.money.items())
    typer.echo(f"Trained {model.population.count:,} bots on {model.rows:,} rows. Their money: {money}.", err=True)


def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file that `train` wrote.")],
    data: Data,
    id: Id = None,
    by_doubt: Annotated[bool, typer.Option("--by-doubt", help="Put the most doubted rows first.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Add the reasons, and a flag on unusual rows.")] = False,
    encoder: Encoder = None,
    # The model has settled these already. They are taken so that one set of options serves every command.
    label: Label = None,
    positive: Positive = None,
    kind: Kind = None,
    features: Features = None,
    ignore: Ignore = None,
    group: Group = None,
    encoding: Encoding = None,
    preset: Preset = "balanced",
    seed: Seed = 0,
) -> None:
    """Forecast each row of a table, as CSV. The model decides the columns and the preset."""
    import numpy as np

    from hybridmarket.bots.explaining import explanation
    from hybridmarket.bots.files import load
    from hybridmarket.cli.forecast_columns import explanation_columns, forecast_columns
    from hybridmarket.data import csv_chunks, find_column, open_table

    bots = load(model, sentence_encoder=encoder)
    categories = [column.name for column in bots.encoder.columns if column.kind == "category"]
    table = open_table(data, text=categories + bots.texts + ([id] if id else []), encoding=encoding)
    tell([*table.attrs.get("notes", []), *bots.notes_on(table)])
    columns: dict[str, list[Any]] = {}
    if id:
        name = find_column(list(table.columns), id)
        columns[name] = table[name].tolist()
    elif by_doubt:
        columns["row"] = table.index.tolist()
    with progress_bar("Forecasting") as progress:
        columns |= forecast_columns(bots, table, None if explain else progress)
        if explain:
            columns |= explanation_columns(bots, explanation.explain(bots, table, progress=progress))
    rows = list(zip(*columns.values(), strict=True))
    order = np.argsort(-np.array(columns["doubt"]), kind="stable") if by_doubt else range(len(rows))
    sys.stdout.buffer.writelines(csv_chunks(list(columns), (rows[row] for row in order)))


def evaluate(
    data: Data,
    label: Label = None,
    positive: Positive = None,
    kind: Kind = None,
    features: Features = None,
    ignore: Ignore = None,
    id: Id = None,
    group: Group = None,
    encoding: Encoding = None,
    forecasts: Forecasts = None,
    encoder: Encoder = None,
    preset: Preset = "balanced",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Score bots on a labelled table, by 5-fold cross-validation."""
    import json

    from hybridmarket.bots.skill import NOTHING_LEARNED
    from hybridmarket.bots.validation import cross_validate

    dataset = read_dataset(data, label, positive, features, ignore, id, group, forecasts, encoding, kind)
    with progress_bar("Cross-validating") as progress:
        evaluation = cross_validate(**_training(dataset, preset, seed, forecasts, encoder), progress=progress)
    tell([NOTHING_LEARNED] * (not evaluation.has_skill))
    if as_json:
        print(json.dumps(evaluation.metrics.model_dump() | evaluation.model_dump(exclude={"metrics"})))
        return
    metrics = evaluation.metrics.model_dump(exclude={"items"})
    for name, value in metrics.items():
        print(f"{name:<{2 + max(map(len, metrics))}}{'none' if value is None else f'{value:.4f}'}")
    if referral := getattr(evaluation, "referral", None):
        print("\nsent to people  doubt above  bots' accuracy on the rest")
        for point in referral[:-1:2]:
            print(f"{point.share_sent:>14.0%}  {point.doubt_above:>11.2f}  {point.bots_accuracy:>26.4f}")


def _training(dataset: "Dataset", preset: str, seed: int, forecasts: str | None, encoder: str | None) -> dict[str, Any]:
    """The arguments that training and cross-validation share."""
    return {
        "features": dataset.features_for(preset),
        "labels": dataset.targets,
        "outcomes": dataset.roles.kind,
        "groups": dataset.groups,
        "preset": preset,
        "seed": seed,
        "forecasts": names(forecasts),
        "sentence_encoder": encoder,
    }
