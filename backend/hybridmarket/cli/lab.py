"""`sweep`, `ablate` and `reproduce`."""

import json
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
    Kind,
    Label,
    Positive,
    Preset,
    Scheduler,
    Seed,
    names,
    read_dataset,
)
from hybridmarket.cli.printing import show
from hybridmarket.errors import Refusal

if TYPE_CHECKING:
    import pandas as pd

    from hybridmarket.data import Dataset

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder for the results.")]
Repeats = Annotated[int, typer.Option("--repeats", metavar="N", help="Runs, each with new folds, bots and chance.")]
Values = Annotated[str | None, typer.Option(metavar="A,B", help="Values to try; by default, the paper's.")]
Value = Annotated[float | None, typer.Option(metavar="X", help="By default, the preset's.")]
Table = Annotated[str, typer.Option(metavar="DATA", help="A file, or a catalogue name.")]


def sweep(
    data: Data,
    out: Out,
    label: Label = None,
    positive: Positive = None,
    features: Features = None,
    ignore: Ignore = None,
    id: Id = None,
    group: Group = None,
    encoding: Encoding = None,
    preset: Preset = "paper",
    seed: Seed = 0,
    liquidity: Values = None,
    arrival_rate: Values = None,
    cash: Values = None,
    duration: Values = None,
    generations: Values = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    max_cpu_hours: Hours = 4,
) -> None:
    """Score the market on five folds at each setting of a grid. Run it again to resume after an interruption."""
    from hybridmarket.lab.running.workers import Workers
    from hybridmarket.lab.sweep import Sweep, ranked

    grid = _grid(liquidity=liquidity, arrival_rate=arrival_rate, cash=cash, duration=duration, generations=generations)
    dataset = read_dataset(data, label, positive, features, ignore, id, group, encoding=encoding, kind=None)
    plan = Sweep(dataset, grid, preset, seed, max_cpu_hours)
    partial = out / "sweep.partial"
    if partial.exists():
        typer.echo("Resuming: settings already finished on the same data and seed are kept.", err=True)
    with progress_bar(f"Sweeping {len(plan.settings):,} settings") as progress:
        workers = Workers(jobs, scheduler, progress)
        out.mkdir(parents=True, exist_ok=True)
        table = plan.run(workers, partial)
    _save(out / "sweep.csv", table, dataset, preset=preset, seed=seed, settings=plan.axes)
    partial.unlink()
    show(ranked(table).head(5))
    typer.echo("These are the best by F1, on the folds that chose them, which flatters them.", err=True)


def ablate(
    data: Data,
    out: Out,
    traders: Annotated[
        str | None,
        typer.Option(
            metavar="KIND:SHARE,...",
            help="Of gt, gtinv, random, turncoat and noisy (noisy:SHARE:ACCURACY); by default, the paper's ten.",
        ),
    ] = None,
    label: Label = None,
    positive: Positive = None,
    kind: Kind = None,
    features: Features = None,
    ignore: Ignore = None,
    id: Id = None,
    group: Group = None,
    encoding: Encoding = None,
    preset: Preset = "balanced",
    seed: Seed = 0,
    repeats: Repeats = 3,
    together: Annotated[bool, typer.Option("--together", help="Open all markets at once, not in turn.")] = False,
    reputation: Annotated[bool | None, typer.Option(help="By default, on under balanced.")] = None,
    liquidity: Value = None,
    arrival_rate: Value = None,
    cash: Value = None,
    duration: Value = None,
    generations: Annotated[int, typer.Option(metavar="N", help="Of the paper's training.")] = 5,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    max_cpu_hours: Hours = 4,
) -> None:
    """Score the market with bots alone, then with each group of simulated people added."""
    from hybridmarket.engine import MarketSettings
    from hybridmarket.lab.ablation import Ablation
    from hybridmarket.lab.running.workers import Workers
    from hybridmarket.lab.simulated.traders import PAPER_TRADERS, as_groups

    given = {"liquidity": liquidity, "arrival_rate": arrival_rate, "cash": cash, "horizon": duration}
    changes: dict[str, Any] = {k: v for k, v in (given | {"reputation": reputation}).items() if v is not None}
    groups, settings = as_groups(traders or PAPER_TRADERS), MarketSettings.preset(preset, **changes)
    dataset = read_dataset(data, label, positive, features, ignore, id, group, encoding=encoding, kind=kind)
    options: dict[str, Any] = {"repeats": repeats, "together": together, "generations": generations, "seed": seed}
    plan = Ablation(dataset, groups, preset, settings, max_cpu_hours=max_cpu_hours, **options)
    with progress_bar("Ablating") as progress:
        workers = Workers(jobs, scheduler, progress)
        out.mkdir(parents=True, exist_ok=True)
        table = plan.run(workers)
    _save(out / "ablation.csv", table, dataset, preset=preset, settings=settings.model_dump(), **options)
    forecasts = ["forecast_accuracy", "forecast_brier", "forecast_crps", "forecast_coverage"]
    prices = ["accuracy", "f1", "brier", "auc", "log_loss", "crps", "coverage", "scored", "bots_trading"]
    show(table.filter(["traders", "share", "people", *forecasts, *prices]))


def reproduce(
    out: Out,
    iris: Table = "iris",
    heart: Table = "heart",
    replication: Annotated[
        str, typer.Option(metavar="DATA", help="The table for the hard task; the options below are about it.")
    ] = "replication-wide",
    label: Label = None,
    positive: Positive = None,
    features: Features = None,
    ignore: Ignore = None,
    id: Id = None,
    group: Group = None,
    encoding: Encoding = None,
    seed: Seed = 0,
    repeats: Repeats = 3,
    liquidity: Values = None,
    arrival_rate: Values = None,
    cash: Values = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    max_cpu_hours: Hours = 4,
) -> None:
    """Rerun the paper's whole study: its tables, its figures, and a report on which findings hold."""
    from hybridmarket.data import load_dataset
    from hybridmarket.lab.reproduce.report import write_report
    from hybridmarket.lab.reproduce.study import Study
    from hybridmarket.lab.running.workers import Workers

    grid = _grid(liquidity=liquidity, arrival_rate=arrival_rate, cash=cash)
    tables = {
        "iris": (Path(iris).name, load_dataset(iris)),
        "heart": (Path(heart).name, load_dataset(heart)),
        "replication": (
            Path(replication).name,
            read_dataset(replication, label, positive, features, ignore, id, group, encoding=encoding),
        ),
    }
    plan = Study(tables, grid, seed, repeats, max_cpu_hours)
    with progress_bar("Reproducing") as progress:
        workers = Workers(jobs, scheduler, progress)
        out.mkdir(parents=True, exist_ok=True)
        findings = write_report(plan.run(workers, out / "reproduce.partial"), out)
    (out / "reproduce.partial").unlink()
    for finding in findings:
        typer.echo(f"{finding.verdict.upper():<13} {finding.claim}")
    typer.echo(f"Wrote {out / 'report.html'}, with its tables and figures beside it.", err=True)


def _grid(**options: str | None) -> dict[str, list[float]]:
    grid = {}
    for name, option in options.items():
        try:
            if option is not None:
                grid[name] = [float(value) for value in names(option)]
        except ValueError:
            flag = "--" + name.replace("_", "-")
            raise Refusal("bad_grid", f"{flag} takes numbers separated by commas, not {option!r}.") from None
    return grid


def _save(path: Path, table: "pd.DataFrame", dataset: "Dataset", **how: Any) -> None:
    from hybridmarket.lab.running.provenance import VERSION, data_hash
    from hybridmarket.lab.running.saving import write_csv

    write_csv(path, table)
    record = {"version": VERSION, "data_hash": data_hash(dataset)} | how
    path.with_suffix(".json").write_text(json.dumps(record, indent=2) + "\n")
    typer.echo(f"Wrote {path}.", err=True)
