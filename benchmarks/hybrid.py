"""Bots beside real and simulated people, on the replication findings: `python -m benchmarks.hybrid`.

Bots are out of fold, with each paper's findings in one fold. Scores are means over the seeds, and intervals are
95% over papers.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from hybridmarket import ablate
from hybridmarket.bots.metrics import interval
from hybridmarket.data import Dataset, load_dataset, read_beliefs
from hybridmarket.lab.backtest import ARMS, Backtest
from hybridmarket.lab.workers import Workers

FEATURES = ["discipline", "pub_year", "n_authors", "n_pages", "orig_effect_r", "orig_p", "orig_n"]
SMALL_GTINV = "gtinv:0.001,gtinv:0.005,gtinv:0.01"
HALF_THE_MONEY = "gtinv:0.5,random:0.5"


def with_real_people(name: str, findings: Dataset, papers: Dataset, beliefs: pd.DataFrame, seeds: int) -> str:
    plans = [Backtest(findings, beliefs, seed=seed) for seed in range(seeds)]
    known = papers.take(plans[0].rows)
    errors = np.mean([(plan.prices(Workers()) - known.labels) ** 2 for plan in plans], axis=0)
    bots, people, hybrid = errors
    cells = [f"{arm.mean():.4f}" for arm in errors]
    for gap in (interval(hybrid - bots, known.groups), interval(hybrid - people, known.groups)):
        cells.append(f"{gap.mean:+.3f} ({gap.low:+.3f} to {gap.high:+.3f})")
    return f"| {name} | {' | '.join(cells)} |"


def with_simulated_people(markets: str, table: pd.DataFrame) -> str:
    alone = table.iloc[0]
    return "\n".join(
        f"| {markets} | {row.traders} | {100 * row.share:g}% | {row.accuracy:.3f} | {row.f1 - alone['f1']:+.3f} "
        f"| {row.brier:.3f} | {row.brier_change:+.3f} ({row.brier_change_low:+.3f} to {row.brier_change_high:+.3f}) |"
        for row in table.itertuples()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    by_paper, by_project = (
        load_dataset(options.data / "replication.csv", features=FEATURES, id="finding_id", group=group)
        for group in ("paper_id", "project")
    )
    beliefs = read_beliefs(options.data / "replication_human_beliefs.csv", "finding_id")

    print(f"| Brier with real people's beliefs | {' | '.join(ARMS)} | hybrid less bots | hybrid less people |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, findings in (("Papers held out", by_paper), ("Whole projects held out", by_project)):
        print(with_real_people(name, findings, by_paper, beliefs, options.seeds), flush=True)

    print("\n| Markets | Traders | Money | Accuracy | Change in F1 | Brier | Change in Brier |")
    print("|---|---|--:|--:|--:|--:|--:|")
    traders = f"gt:0.001,{SMALL_GTINV},{HALF_THE_MONEY}"
    for markets, groups, how in (
        ("In turn", f"{traders},noisy:0.5,turncoat:0.001", {}),
        ("In turn, no reputation", traders, {"reputation": False}),
        ("All at once", HALF_THE_MONEY, {"together": True}),
    ):
        print(with_simulated_people(markets, ablate(by_paper, groups, repeats=options.seeds, **how)), flush=True)


if __name__ == "__main__":
    main()
