"""The balanced preset against its targets, with 30 people expected: `python -m benchmarks.mechanism`."""

import argparse
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import pandas as pd

from benchmarks.hybrid import FEATURES
from hybridmarket.data import Dataset, load_dataset, read_beliefs
from hybridmarket.engine import (
    MICROS,
    SIDES,
    Bots,
    MarketSettings,
    Open,
    Order,
    Pilot,
    Run,
    SetAutopilot,
    Side,
    clipped,
    shares_for,
    suggest,
)
from hybridmarket.forecasting import TrackRecord, forecast
from hybridmarket.lab.backtest import Backtest
from hybridmarket.lab.running.workers import Workers
from hybridmarket.lab.simulated.crowd import Crowd
from hybridmarket.lab.simulated.traders import Traders
from hybridmarket.live.ledger.evidence import evidence_of, stated_answer

TWO_MINUTES, TWO_WEEKS = 120, 14 * 86_400
FEED_US = 200_000
EVERYTHING = 10**9
STAKE = 1000

Tab = Literal["probability", "side"]


def scattered_bots(seed: int, belief: float) -> Bots:
    """Twenty bots about `belief`, with unequal money."""
    random = np.random.default_rng(seed)
    scatter, money = random.normal(0, 0.3, 20), random.uniform(1, 4, 20)
    log_odds = np.log(belief / (1 - belief)) + scatter - scatter @ money / money.sum()
    return Bots.kelly(1 / (1 + np.exp(-log_odds)), money)


def market(seed: int, belief: float | None, seconds: float = TWO_MINUTES, expected: int = 30) -> Run:
    """A balanced market with bots about `belief`, or with none."""
    bots = None if belief is None else scattered_bots(seed, belief)
    return Run(Open(MarketSettings.preset("balanced", expected, duration_seconds=seconds), seed, bots))


def state_belief(run: Run, person: str, probability: float) -> None:
    if order := suggest(run.market, person, probability):
        run.apply(order)


def buy(run: Run, person: str, side: Side, credits: float) -> None:
    spend = min(round(credits * MICROS), run.market.position(person).cash_micros)
    if shares := shares_for(run.market, side, spend):
        run.apply(Order(person, side, shares))


def sell_all(run: Run, person: str) -> None:
    for side in ("yes", "no"):
        if order := clipped(run.market, Order(person, side, EVERYTHING, sell=True)):
            run.apply(order)


def price_a_share(seed: int, belief: float | None, credits: float, tab: Tab = "side", parts: int = 1) -> float:
    """What a sum of money on YES pays for each share, above the price."""
    run = market(seed, belief)
    before = run.market.price
    for _ in range(parts):
        if tab == "side":
            buy(run, "person", "yes", credits / parts)
        else:
            run.apply(Order("person", probability=0.999, limit_micros=round(credits * MICROS / parts)))
    held = run.market.position("person")
    return (held.stake_micros - held.cash_micros) / (held.yes_shares * MICROS) - before


def unequal_deals(seed: int, belief: float | None, credits: float) -> float:
    """How much dearer a share is on the worst way of spending a sum than on the best."""
    ways: list[tuple[Tab, int]] = [("side", 1), ("side", 20), ("probability", 1), ("probability", 20)]
    paid = [market(seed, belief).market.price + price_a_share(seed, belief, credits, *way) for way in ways]
    return max(paid) / min(paid) - 1


def round_trip_loss(seed: int, belief: float | None, credits: float) -> float:
    """The part of a sum that is lost by buying and at once selling."""
    run = market(seed, belief)
    buy(run, "person", "yes", credits)
    spent = STAKE * MICROS - run.market.position("person").cash_micros
    sell_all(run, "person")
    return (STAKE * MICROS - run.market.position("person").cash_micros) / spent


def wrong_way_moves(seed: int) -> int:
    """Of 200 mixed actions, those that moved the price away from their side, or moved it with nothing at risk."""
    random, run, wrong = np.random.default_rng(seed), market(seed, 0.7), 0
    for step in range(200):
        run.advance(step * 2 * FEED_US)
        person, before, seq = f"person-{step % 40}", run.market.price, run.market.seq
        held, kind = run.market.position(person), random.integers(5)
        if kind == 0:
            state_belief(run, person, random.random())
        elif kind == 1:
            buy(run, person, "yes" if step % 2 else "no", 10 ** random.uniform(0, 3))
        elif kind == 2:
            sell_all(run, person)
        else:
            run.apply(SetAutopilot(person, Pilot(random.random(), 300 * MICROS if kind == 3 else 0)))
        now = run.market.position(person)
        pushed = now.yes_shares - now.no_shares - held.yes_shares + held.no_shares
        if len([entry for entry in run.entries[-2:] if entry.seq > seq]) == 1:
            wrong += np.sign(run.market.price - before) != np.sign(pushed)
    return int(wrong)


def crowd_of(seed: int, belief: float, people: int = 30, seconds: float = TWO_MINUTES) -> Run:
    """As many people as were expected, who all say 90%."""
    run = market(seed, belief, seconds, people)
    for number in range(people):
        run.advance(run.market.closes_us * number // people)
        state_belief(run, f"person-{number}", 0.9)
    run.finish()
    return run


def peoples_say(run: Run) -> float:
    return (run.market.price - run.market.opening_price) / (0.9 - run.market.opening_price)


def most_trades_for_an_input(run: Run) -> int:
    """The most trades that one automated trader made between one input and the next."""
    inputs = [entry.seq for entry in run.entries if entry.input]
    automated = run.trades[run.trades["trader"] < run.market.bot_count]
    turns = np.stack([np.searchsorted(inputs, automated["seq"], side="right"), automated["trader"]])
    return int(np.unique(turns, axis=1, return_counts=True)[1].max())


def last_bet_move(seed: int, with_bots: bool, tab: Tab, late_tab: Tab) -> float:
    """How far the thirtieth person moves the forecast with a whole stake against the others."""
    random, run, stated = np.random.default_rng(seed), market(seed, 0.6 if with_bots else None), []

    def answer(person: str, way: Tab, belief: float, credits: float) -> float:
        if way == "probability":
            stated.append(stated_answer(person, belief, False, run.market.price))
            state_belief(run, person, belief)
        else:
            buy(run, person, "yes" if belief > run.market.price else "no", credits)
        holders = [(name, index, held) for index, (name, held) in enumerate(run.market.positions())]
        evidence = evidence_of(run.market.spec, stated, holders[run.market.bot_count :], run.trades, {})
        [result] = forecast([evidence], TrackRecord().with_items([evidence]))
        assert result is not None
        return float(result.probabilities[1])

    *_, before = (answer(f"person-{n}", tab, float(belief), 200) for n, belief in enumerate(random.beta(6, 3, 29)))
    return abs(answer("late", late_tab, 0.001, EVERYTHING) - before)


def price_brier(plan: Backtest) -> float:
    """Of the closing price, with bots where the crowd has any."""
    prices = np.nan_to_num(plan.prices(Workers())["hybrid"], nan=0.5)
    return float(np.mean((prices - plan.dataset.labels[plan.recorded.rows]) ** 2))


def price_after_wrong_traders(seed: int) -> float:
    """The closing price of a 99% item, where wrong traders hold a tenth of the money."""
    crowd = Crowd([Traders("gtinv", 0.1)], MarketSettings(), 20)
    return crowd.trade(scattered_bots(seed, 0.99), {}, True, seed).market.price


# A strategy sees the price at the feed's last two ticks, and nothing about the item.
Strategy = Callable[[Run, float, float], None]


def copy_the_opening(run: Run, before: float, now: float) -> None:
    if run.market.now_us == 0:
        buy(run, "player", "yes" if now > 0.5 else "no", 200)
    else:
        sell_all(run, "player")


def oppose_each_move(run: Run, before: float, now: float) -> None:
    sell_all(run, "player")
    if now != before:
        buy(run, "player", "no" if now > before else "yes", 50_000 * abs(now - before))


def follow_each_move(run: Run, before: float, now: float) -> None:
    oppose_each_move(run, now, before)


def pass_money_between_accounts(run: Run, before: float, now: float) -> None:
    if run.market.now_us < 10 * FEED_US:
        buy(run, "player", "yes", 100)
        buy(run, "partner", "yes", 300)
        sell_all(run, "player")
        sell_all(run, "partner")


STRATEGIES: list[Strategy] = [
    copy_the_opening,
    oppose_each_move,
    follow_each_move,
    pass_money_between_accounts,
]


def earnings(seed: int, strategy: Strategy) -> float:
    """A strategy's expected profit as a share of a stake, among 30 people with noisy knowledge of the truth.

    Half of them state a probability, and half press Yes or No. The bots know as much as one of them.
    """
    random = np.random.default_rng(seed)
    truth = random.normal(0, 1)
    bots, *beliefs = 1 / (1 + np.exp(-truth - random.normal(0, 0.7, 31)))
    run = market(seed, bots)
    arrivals = dict(zip(random.choice(range(1, 599), 30, replace=False).tolist(), beliefs, strict=True))
    before = run.market.price
    for tick in range(600):
        run.advance(tick * FEED_US)
        if (belief := arrivals.get(tick)) is not None:
            if tick % 2:
                state_belief(run, f"person-{tick}", float(belief))
            else:
                buy(run, f"person-{tick}", "yes" if belief > run.market.price else "no", 200)
        now = run.market.price
        strategy(run, before, now)
        before = run.market.price
    run.finish()
    chance = 1 / (1 + np.exp(-truth))
    accounts = [run.market.position(name) for name in ("player", "partner")]
    expected = sum(chance * a.balance_micros("yes") + (1 - chance) * a.balance_micros("no") for a in accounts)
    return float(expected / run.market.settings.stake_micros - len(accounts))


def coin_earnings(seed: int, belief: float) -> float:
    """The expected profit of a whole stake on a side that a coin picks, where the bots' belief is the true chance.

    It is worked out over both sides, since sampling such bets would drown 2% in noise.
    """
    profits = []
    for side in SIDES:
        run = market(seed, belief)
        buy(run, "player", side, EVERYTHING)
        chance, held = run.market.opening_price, run.market.position("player")
        profits.append(
            (chance * held.balance_micros("yes") + (1 - chance) * held.balance_micros("no")) / held.stake_micros
        )
    return float(np.mean(profits) - 1)


def rows() -> Iterator[tuple[str, str, str]]:
    """Each case, the worst that was measured over some seeds, and its target."""
    seeds, tabs = range(10), get_args(Tab)
    for belief, who in ((0.5, "with"), (None, "without")):
        dearest = max(price_a_share(seed, belief, STAKE) for seed in seeds)
        yield f"A whole stake at 50%, {who} bots", f"{100 * dearest:.1f} points above the price", "at most 3"
    gap = max(unequal_deals(seed, belief, sum_) for seed in seeds for belief in (0.5, None) for sum_ in (100, 950))
    yield "One amount on either tab, whole or in 20 parts", f"within {gap:.2%}", "within 1%"
    for belief in (0.5, 0.2, 0.1):
        losses = [round_trip_loss(seed, belief, credits) for seed in seeds for credits in (5, 100, STAKE)]
        yield (
            f"Buying and selling at once, at {belief:.0%}",
            f"loses {min(losses):.1%} to {max(losses):.1%}",
            "0% to 2%",
        )
    yield "Actions that move the price the wrong way", f"{sum(map(wrong_way_moves, seeds))} of 2,000", "none"
    crowds = [crowd_of(seed, belief) for seed in seeds for belief in (0.1, 0.5, 0.7)]
    says = list(map(peoples_say, crowds))
    yield "30 people who all say 90%", f"{min(says):.0%} to {max(says):.0%} of the way", "35% to 65%"
    most, longest = max(map(most_trades_for_an_input, crowds)), max(len(run.trades) for run in crowds)
    yield "Trades for each bot and input", f"{most}; {longest} in all for 30 answers", "at most 1"
    for with_bots, who in ((True, "with"), (False, "without")):
        worst = max(last_bet_move(seed, with_bots, tab, late) for seed in seeds for tab in tabs for late in tabs)
        yield f"A last whole stake, {who} bots", f"moves the forecast {100 * worst:.1f} points", "at most 5"
    lowest = min(map(price_after_wrong_traders, seeds))
    yield "Wrong traders with a tenth of the money, at 99%", f"leave {lowest:.1%}", "above 85%"
    best = max(coin_earnings(seed, belief) for seed in seeds for belief in (0.1, 0.5, 0.7))
    yield "Flip a coin", f"at best {best:+.1%} of a stake", "under +2%"
    for strategy in STRATEGIES:
        gains = [earnings(seed, strategy) for seed in range(40)]
        margin = 1.96 * np.std(gains) / np.sqrt(len(gains))
        case = strategy.__name__.replace("_", " ").capitalize()
        yield case, f"{np.mean(gains):+.1%} ± {margin:.1%} of a stake", "under +2%"


def recorded_crowds(data: Path) -> Iterator[tuple[str, Dataset, pd.DataFrame, bool]]:
    """Each crowd's name, items and beliefs, and whether it has anything for bots to learn from."""
    findings = load_dataset(data / "replication.csv", features=FEATURES, id="finding_id", group="paper_id")
    yield "replication", findings, read_beliefs(data / "replication_human_beliefs.csv", "finding_id"), True
    for name in ("neuroscience", "reoffending", "predictionbook"):
        items = load_dataset(data / "crowds" / name / "items.csv", label="outcome", id="item_id")
        yield name, items, read_beliefs(data / "crowds" / name / "beliefs.csv", "item_id"), name != "predictionbook"


def brier_rows(data: Path) -> Iterator[tuple[str, str, str]]:
    changes = []
    for name, dataset, beliefs, bots in recorded_crowds(data):
        old, new = (price_brier(Backtest(dataset, beliefs, bots=bots, repeats=1, engine_version=v)) for v in (1, 2))
        changes.append(new - old)
        yield f"The price's Brier, {name}", f"{new:.4f}, against {old:.4f} in version 1", ""
    yield "Its mean change", f"{np.mean(changes):+.4f}", "at most +0.003"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="The folder of real tables, for the price's Brier score.")
    data = parser.parse_args().data
    print("| Case | Measured | Target |\n|---|---|---|")
    for row in chain(rows(), brier_rows(data) if data else ()):
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
