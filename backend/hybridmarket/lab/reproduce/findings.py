"""The paper's claims, each judged from our numbers by a rule that does not depend on how they fell."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from hybridmarket.lab.reproduce import published
from hybridmarket.lab.reproduce.empty_markets import share_from_empty_markets
from hybridmarket.lab.reproduce.study import Results, Task
from hybridmarket.lab.reproduce.tables import TASKS, VARIED, WORDS, by_condition, published_falls

Verdict = Literal["holds", "partly", "does not hold"]

MATERIAL = 0.02
"""A change in F1 that matters. A quarter of it, in the claimed direction, makes a claim partly true."""


@dataclass(frozen=True, slots=True)
class Finding:
    claim: str
    verdict: Verdict
    evidence: str


def findings_of(results: Results) -> list[Finding]:
    return [*_scores(results), *_settings(results), *_people(results), *_empty_markets(results)]


def verdict(holds: bool, partly: bool = False) -> Verdict:
    return "holds" if holds else "partly" if partly else "does not hold"


def _by_size(change: float) -> Verdict:
    return verdict(change >= MATERIAL, change >= MATERIAL / 4)


def _by_count(agree: "pd.Series[bool]") -> Verdict:
    return verdict(agree.mean() >= 0.9, agree.mean() > 0.5)


def _scores(results: Results) -> Iterator[Finding]:
    for name, task in results.tasks.items():
        goal, honest = published.BEST[name]["f1"], task.unflattered.f1 or 0
        yield Finding(
            f"{TASKS[name]}: the best setting reaches F1 {goal:.2f}.",
            verdict(honest >= goal - MATERIAL, task.best["f1"] >= goal - MATERIAL),
            f"Our best is {task.best['f1']:.2f} with {task.best['scored']:.0%} scored, and {honest:.2f} with "
            f"{task.unflattered.scored:.0%} scored on folds that did not choose it."
            + " This is not the paper’s table."
            * (name == "replication"),
        )
    heart, replication = (results.tasks[name].sweep["scored"] for name in ("heart", "replication"))
    yield Finding(
        "Heart: bots trade on nearly every item (99%).",
        verdict(heart.mean() >= 0.97, heart.mean() >= 0.9),
        f"They trade on {heart.min():.0%} to {heart.max():.0%}, depending on the setting.",
    )
    yield Finding(
        "Replication: nearly every setting leaves over 40% of the items unscored.",
        _by_count(replication < 0.6),
        f"Our settings leave {1 - replication.max():.0%} to {1 - replication.min():.0%} unscored.",
    )


def _means(task: Task, setting: str, score: str = "f1") -> "pd.Series[float]":
    return task.sweep.groupby(setting)[score].mean()


def _spreads(task: Task, score: str) -> "pd.Series[float]":
    return pd.Series({name: _means(task, name, score).max() - _means(task, name, score).min() for name in VARIED})


def _ends(means: "pd.Series[float]", setting: str, digits: int = 3) -> str:
    (first, *_), (*_, last) = means.items(), means.items()
    return f"{first[1]:.{digits}f} at {WORDS[setting]} {first[0]:g} and {last[1]:.{digits}f} at {last[0]:g}"


def _settings(results: Results) -> Iterator[Finding]:
    for name, task in results.tasks.items():
        spreads = _spreads(task, "f1")
        largest = spreads["liquidity"] == spreads.max()
        yield Finding(
            f"{TASKS[name]}: liquidity drives the score more than any other setting.",
            _by_size(spreads["liquidity"] if largest else 0),
            "Mean F1 varies by " + ", ".join(f"{spreads[s]:.3f} with {WORDS[s]}" for s in VARIED) + "."
            f" Up to {task.sweep['tied'].max():.0%} of markets close at exactly 50%, which counts as no.",
        )
    for name, setting, sign in (("iris", "liquidity", 1), ("iris", "cash", -1), ("replication", "liquidity", -1)):
        means = _means(results.tasks[name], setting)
        yield Finding(
            f"{TASKS[name]}: F1 {'rises' if sign > 0 else 'falls'} as {WORDS[setting]} rises.",
            _by_size(sign * (means.iloc[-1] - means.iloc[0])),
            f"Mean F1 is {_ends(means, setting)}.",
        )
    spread = max(_spreads(task, "f1")["arrival_rate"] for task in results.tasks.values())
    yield Finding(
        "The arrival rate has no clear effect on F1.",
        verdict(spread < MATERIAL, spread < 2 * MATERIAL),
        f"Mean F1 varies with it by at most {spread:.3f} in any task.",
    )
    task = results.tasks["replication"]
    means, spreads = _means(task, "liquidity", "bots_trading"), _spreads(task, "bots_trading")
    rises = means.iloc[-1] > means.iloc[0]
    yield Finding(
        "Replication: more bots trade as liquidity rises, and no other setting matters as much.",
        verdict(rises and spreads["liquidity"] == spreads.max(), rises),
        f"A market draws {_ends(means, 'liquidity', 1)}; the arrival rate moves that by "
        f"{spreads['arrival_rate']:.1f} and cash by {spreads['cash']:.1f}.",
    )


def _people(results: Results) -> Iterator[Finding]:
    f1, bots = by_condition(results, "f1"), by_condition(results, "bots_trading")
    change, mean = f1.sub(f1["none"], axis=0), f1.mean()
    for kind, name, verb, sign in (("gt", "GT", "raises", 1), ("gtinv", "GTinv", "lowers", -1)):
        agree = sign * change[f"{kind} 0.1%"] >= MATERIAL
        yield Finding(
            f"Adding 0.1% {name} traders {verb} F1.",
            _by_count(agree),
            f"It does at {agree.sum()} of {len(agree)} settings: on average from {mean['none']:.2f} to "
            f"{mean[f'{kind} 0.1%']:.2f}, and to {mean[f'{kind} 1%']:.2f} with 1%.",
        )
    yield Finding(
        "With 0.1% GTinv traders, F1 is below 0.35 at every setting.",
        _by_count(f1["gtinv 0.1%"] < 0.35),
        f"It is between {f1['gtinv 0.1%'].min():.2f} and {f1['gtinv 0.1%'].max():.2f}.",
    )
    gain, loss = change["gt 0.1%"].mean(), -change["gtinv 0.1%"].mean()
    yield Finding(
        "GTinv traders do more harm than GT traders do good.",
        _by_size(loss - gain),
        f"At 0.1%, mean F1 falls by {loss:.2f} with GTinv and rises by {gain:.2f} with GT.",
    )
    random = change.filter(like="random")
    harmed = pd.Series(random.to_numpy().ravel()) < 0
    yield Finding(
        "Random traders lower F1.",
        _by_count(harmed),
        f"They do in {harmed.sum()} of {len(harmed)} cases. Mean F1 goes from {mean['none']:.2f} to "
        f"{mean['random 1%']:.2f} with 1%, and to {mean['random 50%']:.2f} with 50%.",
    )
    drawn = (bots["gt 1%"] > bots["none"]) & (bots["gtinv 1%"] > bots["none"])
    yield Finding(
        "GT and GTinv traders both draw more bots into a market.",
        _by_count(drawn),
        f"Both do at {drawn.sum()} of {len(drawn)} settings. On average {bots['none'].mean():.1f} bots trade alone, "
        f"{bots['gt 1%'].mean():.1f} beside 1% GT and {bots['gtinv 1%'].mean():.1f} beside 1% GTinv.",
    )


def _empty_markets(results: Results) -> Iterator[Finding]:
    for whose, falls in (("the paper’s", published_falls()), ("our", results.falls)):
        share, mean = share_from_empty_markets(falls), falls.mean()
        yield Finding(
            f"Our conjecture: {whose} fall in F1 under GTinv comes from the markets that bots leave empty.",
            verdict(share >= 0.75, share >= 0.25),
            f"Mean F1 falls from {mean['f1_alone']:.2f} to "
            f"{mean['f1_all_markets']:.2f}. Losing only the {mean['empty']:.0%} of markets that are empty would give "
            f"{mean['f1_empty_markets_only']:.2f}" + f", which is {share:.0%} of the fall" * (share == share) + ".",
        )
