"""Counterparts of the paper's Tables 1 to 8, each with the paper's numbers for the same rows."""

from dataclasses import dataclass

import pandas as pd

from hybridmarket.lab.reproduce import published
from hybridmarket.lab.reproduce.empty_markets import f1_if_empty_markets_are_lost
from hybridmarket.lab.reproduce.study import Results, rank_names

VARIED = ["liquidity", "arrival_rate", "cash"]
WORDS = {"liquidity": "liquidity", "arrival_rate": "arrival rate", "cash": "cash"}
TASKS = {"iris": "Iris", "heart": "Heart", "replication": "Replication"}
_SCORES = ["accuracy", "f1", "scored"]
_RANKS = pd.Index(rank_names(len(published.EXTREMES)), name="rank")


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    ours: pd.DataFrame
    paper: pd.DataFrame
    """Indexed as `ours` is."""

    @property
    def flat(self) -> pd.DataFrame:
        return self.ours.join(self.paper.add_prefix("paper_")).reset_index()


def tables_of(results: Results) -> dict[str, Table]:
    """By the name of its file."""
    tables = {f"table-{number}": _slice(results, *given) for number, given in published.SLICES.items()}
    sweep = results.tasks["replication"].sweep
    tables["table-5"] = Table(
        "Replication: bots that trade in a market, averaged over the other two settings",
        _stacked({name: sweep.groupby(name)["bots_trading"].mean() for name in VARIED}),
        _stacked({name: pd.Series(published.BOTS_TRADING[name]) for name in VARIED}),
    )
    extremes = published.EXTREMES.set_axis(_RANKS)
    tables["table-6"] = Table(
        "Replication: the five best and five worst settings by F1", results.extremes[extremes.columns], extremes
    )
    for number, title, score, paper in (
        (7, "F1", "f1", published.F1_WITH_TRADERS),
        (8, "Bots that trade in a market", "bots_trading", published.BOTS_WITH_TRADERS),
    ):
        tables[f"table-{number}"] = Table(
            f"{title} at those settings, with simulated people added",
            by_condition(results, score)[paper.columns],
            paper.set_axis(_RANKS),
        )
    tables["empty-markets"] = Table(
        "F1 as one GTinv trader is let into the empty markets, the bots’ markets, or all",
        results.falls.rename_axis("rank"),
        published_falls().set_axis(_RANKS),
    )
    return {
        name: Table(table.title, table.ours, table.paper.reindex(table.ours.index)) for name, table in tables.items()
    }


def by_condition(results: Results, score: str) -> pd.DataFrame:
    """One score of the ablations: a row for each rank, and a column for each group of traders."""
    wide = results.ablations.pivot(index="rank", columns="condition", values=score)
    return wide.reindex(index=results.extremes.index, columns=list(dict.fromkeys(results.ablations["condition"])))


def published_falls() -> pd.DataFrame:
    """The paper's side of the empty-market test, worked out from its Tables 6 and 7."""
    return pd.DataFrame(
        {
            "empty": 1 - published.EXTREMES["scored"],
            "f1_alone": published.EXTREMES["f1"],
            "f1_empty_markets_only": f1_if_empty_markets_are_lost(published.EXTREMES),
            "f1_all_markets": published.F1_WITH_TRADERS["gtinv 0.1%"],
        }
    )


def published_cells(task: str) -> pd.DataFrame:
    """Every setting of a task for which the paper prints a score."""
    if task == "replication":
        return published.EXTREMES
    held = {name: published.BEST[task][name] for name in VARIED}
    slices = [pd.DataFrame(held | dict(rows.items())) for of, _, rows in published.SLICES.values() if of == task]
    return pd.concat(slices).drop_duplicates(VARIED)


def _slice(results: Results, task: str, varied: str, paper: pd.DataFrame) -> Table:
    """The other two settings stay at the paper's values, or the grid's nearest."""
    rows, held = results.tasks[task].sweep, []
    for name in (name for name in VARIED if name != varied):
        value = rows[name].iloc[(rows[name] - published.BEST[task][name]).abs().argmin()]
        rows = rows[rows[name] == value]
        held.append(f"{WORDS[name]} {value:g}")
    title = f"{TASKS[task]}: varying {WORDS[varied]}, at {' and '.join(held)}"
    return Table(title, rows.set_index(varied)[_SCORES], paper.set_index(varied)[_SCORES])


def _stacked(by_setting: dict[str, pd.Series]) -> pd.DataFrame:
    return pd.DataFrame({"bots_trading": pd.concat(by_setting, names=["setting", "value"])})
