"""`backtest`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hybridmarket.bots.progress import progress_bar
from hybridmarket.cli.options import (
    Data,
    Encoding,
    Features,
    Group,
    Hours,
    Id,
    Ignore,
    Jobs,
    Json,
    Label,
    Positive,
    Preset,
    Scheduler,
    Seed,
    check_out,
    names,
)
from hybridmarket.cli.printing import show, tell
from hybridmarket.errors import Refusal

if TYPE_CHECKING:
    import pandas as pd

    from hybridmarket.lab.backtesting.comparison import Comparison

Beliefs = Annotated[
    str,
    typer.Option(
        metavar="FILE",
        help="The id column, person_id and probability (with price_seen, option) or estimate; or a catalogue name.",
    ),
]
Forecasts = Annotated[str | None, typer.Option(metavar="A,B", help="Columns of outside models' probabilities.")]
Closes = Annotated[str | None, typer.Option(metavar="COLUMN", help="When each item closed.")]
Resolves = Annotated[str | None, typer.Option(metavar="COLUMN", help="When each outcome became known.")]
Draws = Annotated[
    int | None, typer.Option(metavar="N", help="Draws of the folds to average; by default, up to 5 on a small table.")
]


def backtest(
    data: Data,
    beliefs: Beliefs,
    id: Id = None,
    label: Label = None,
    positive: Positive = None,
    features: Features = None,
    ignore: Ignore = None,
    group: Group = None,
    encoding: Encoding = None,
    no_bots: Annotated[bool, typer.Option("--no-bots", help="Train no bots; the table needs no features.")] = False,
    forecasts: Forecasts = None,
    in_turn: Annotated[bool, typer.Option("--in-turn", help="Resolve each item before the next row closes.")] = False,
    closes: Closes = None,
    resolves: Resolves = None,
    repeats: Draws = None,
    preset: Preset = "balanced",
    seed: Seed = 0,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV of each item's probabilities.")] = None,
    as_json: Json = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    max_cpu_hours: Hours = 4,
) -> None:
    """Score the forecast from people's recorded probabilities, beside the bots, the people and their market."""
    from hybridmarket.data import catalogue, load_dataset, read_beliefs
    from hybridmarket.data.beliefs import kind_of_beliefs
    from hybridmarket.lab.backtest import Backtest
    from hybridmarket.lab.backtesting.recorded import load_questions
    from hybridmarket.lab.running.saving import write_csv
    from hybridmarket.lab.running.workers import Workers

    if out:
        check_out(out, data, beliefs)

    def read(id_column: str) -> "pd.DataFrame":
        from_catalogue = beliefs in catalogue.NAMES and not Path(beliefs).is_file()
        found = catalogue.beliefs(beliefs) if from_catalogue else read_beliefs(Path(beliefs), id_column, encoding)
        tell([f"In the beliefs: {note}" for note in found.attrs.get("notes", [])])
        return found

    stated = read(id) if id else None
    kind = None if stated is None else kind_of_beliefs(stated)
    roles: dict[str, Any] = {
        "label": label,
        "positive": positive,
        "ignore": names(ignore),
        "id": id,
        "group": group,
        "encoding": encoding,
    }
    roles["features"] = names(features) or None
    dataset = (
        load_questions(data, kind or "yes_no", **roles)
        if no_bots or kind == "options"
        else load_dataset(data, **roles, kind=kind)
    )
    tell(dataset.notes)
    if dataset.id is None:
        raise Refusal("no_id", "Name the column that links the beliefs to the items with --id.")
    plan = Backtest(
        dataset,
        read(dataset.id) if stated is None else stated,
        preset,
        seed,
        max_cpu_hours,
        bots=not no_bots,
        forecasts=names(forecasts),
        in_turn=in_turn,
        closes=closes,
        resolves=resolves,
        repeats=repeats,
    )
    with progress_bar("Backtesting") as progress:
        result = plan.run(Workers(jobs, scheduler, progress))
    if result.unmatched_beliefs:
        typer.echo(f"Beliefs about ids with no labelled row are left out: {result.unmatched_beliefs:,}.", err=True)
    if out:
        write_csv(out, result.items())
        typer.echo(f"Wrote {out}.", err=True)
    if as_json:
        typer.echo(result.model_dump_json())
    else:
        _show(result)


def _show(result: "Comparison") -> None:
    show(result.table())
    for name, gaps in (("forecast", result.forecast_differences), ("hybrid", result.differences)):
        for gap in gaps:
            interval = gap.interval
            typer.echo(
                f"{name} less {gap.against}, {gap.metric}: {interval.mean:+.3f} "
                f"(95%: {interval.low:+.3f} to {interval.high:+.3f}){', within noise' * interval.within_noise}"
            )
