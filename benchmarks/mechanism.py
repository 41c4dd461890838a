"""The balanced preset's rules against the faults that they answer: `python -m benchmarks.mechanism`."""

from collections.abc import Callable

import numpy as np

from hybridmarket.engine import (
    MICROS,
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

TWO_MINUTES, TWO_WEEKS = 120, 14 * 86_400
FEED_US = 200_000
EVERYTHING = 10**9


def market(seed: int, belief: float | None, seconds: float = TWO_MINUTES, expected: int = 0) -> Run:
    """A balanced market with twenty bots scattered about `belief`, or with none."""
    bots = None
    if belief is not None:
        log_odds = np.log(belief / (1 - belief)) + np.random.default_rng(seed).normal(0, 0.3, 20)
        bots = Bots.kelly(1 / (1 + np.exp(-log_odds)), np.ones(20))
    return Run(Open(MarketSettings.preset("balanced", expected, duration_seconds=seconds), seed, bots))


def state_belief(run: Run, person: str, probability: float) -> None:
    """What the trading screen sends by default: the suggested order, with autopilot on."""
    pilot = Pilot(probability)
    run.apply(suggest(run.market, person, probability, pilot=pilot) or SetAutopilot(person, pilot))


def buy(run: Run, person: str, side: Side, credits: float) -> None:
    spend = min(round(credits * MICROS), run.market.position(person).cash_micros)
    if shares := shares_for(run.market, side, spend):
        run.apply(Order(person, side, shares))


def sell_all(run: Run, person: str) -> None:
    for side in ("yes", "no"):
        if order := clipped(run.market, Order(person, side, EVERYTHING, sell=True)):
            run.apply(order)


def peoples_say(seed: int, people: int, seconds: float, expected: int = 0) -> float:
    """How far the forecast goes from the bots' 30% to the 75% of people who all agree."""
    run = market(seed, 0.3, seconds, expected)
    for number in range(people):
        run.advance(run.market.closes_us * number // people)
        state_belief(run, f"person-{number}", 0.75)
    run.finish()
    return (run.market.price - run.market.opening_price) / (0.75 - run.market.opening_price)


def last_second_move(seed: int, with_bots: bool) -> float:
    """How far the thirtieth person moves the forecast by going all in just before the close."""
    run = market(seed, 0.45 if with_bots else None)
    for number, belief in enumerate(np.random.default_rng(seed).beta(5, 5, 29)):
        state_belief(run, f"person-{number}", float(belief))
    before = run.market.price
    run.advance(run.market.closes_us - 1)
    buy(run, "late", "yes", EVERYTHING)
    run.finish()
    return abs(run.market.price - before)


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
        buy(run, "player", "no" if now > before else "yes", 1000 * abs(now - before))


def follow_each_move(run: Run, before: float, now: float) -> None:
    oppose_each_move(run, now, before)


def flip_a_coin(run: Run, before: float, now: float) -> None:
    if run.market.now_us == 0:
        buy(run, "player", "yes" if run.market.spec.seed % 2 else "no", EVERYTHING)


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
    flip_a_coin,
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


def main() -> None:
    print("| Case | Measured | Target |\n|---|---|---|")
    for people in (1, 3, 30, 300):
        says = [
            peoples_say(seed, people, seconds, expected)
            for seed in range(5)
            for seconds in (TWO_MINUTES, TWO_WEEKS)
            for expected in (0, people)
        ]
        print(f"| People's say, {people} against the bots | {min(says):.0%} to {max(says):.0%} | 35% to 60% |")
    for with_bots in (True, False):
        worst = max(last_second_move(seed, with_bots) for seed in range(20))
        case = f"All in at the last second, {'with' if with_bots else 'without'} bots"
        print(f"| {case} | at most {100 * worst:.1f} points | at most 3 |")
    for strategy in STRATEGIES:
        gains = [earnings(seed, strategy) for seed in range(200)]
        margin = 1.96 * np.std(gains) / np.sqrt(len(gains))
        case = strategy.__name__.replace("_", " ").capitalize()
        print(f"| {case} | {np.mean(gains):+.1%} ± {margin:.1%} of a stake | under +2% |")


if __name__ == "__main__":
    main()
