"""The forecast beside its rivals, on real and simulated crowds: `python -m benchmarks.hybrid`.

Bots are out of fold, as in a backtest. A ratio is a Brier score over that of the better of the bots and the people's
mean. Intervals are 95%, over items or, for the replication findings, papers.
"""

import argparse
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.special import expit, logit
from sklearn.datasets import load_digits

from hybridmarket import MarketClassifier, ablate
from hybridmarket.bots.metrics import paired_interval
from hybridmarket.data import load_dataset, read_beliefs
from hybridmarket.forecasting import YES, Answer, Evidence, TrackRecord, answer_of_side, forecast, forecast_over_time
from hybridmarket.lab.backtest import Backtest, backtest
from hybridmarket.lab.backtesting.recorded import load_questions
from hybridmarket.lab.running.workers import Workers
from hybridmarket.studies.design.power import items_needed

FEATURES = ["discipline", "pub_year", "n_authors", "n_pages", "orig_effect_r", "orig_p", "orig_n"]
EXTREMISING = 1.5
RESAMPLES = 2000

Rewording = Callable[[str, float, float], Answer | None]
"""From a person, their probability and the opening price, to the answer that the forecast gets."""


@dataclass(frozen=True)
class RealCrowd:
    name: str
    plan: Backtest
    items: list[Evidence]
    price: np.ndarray

    @classmethod
    def of(cls, name: str, plan: Backtest) -> "RealCrowd":
        prices = plan.prices(Workers())
        return cls(name, plan, plan.evidence(prices), prices["hybrid"])

    @property
    def bots(self) -> np.ndarray | None:
        beliefs = [item.bots[YES] for item in self.items if item.bots is not None]
        return np.array(beliefs) if beliefs else None

    @property
    def mean(self) -> np.ndarray:
        return self.people(np.mean)

    @property
    def truths(self) -> np.ndarray:
        return np.asarray(self.plan.dataset.labels[self.plan.recorded.rows], int)

    def people(self, summary: Callable[[np.ndarray], float]) -> np.ndarray:
        return np.array([summary(item.stated[:, YES]) for item in self.items])

    def errors(self, probabilities: np.ndarray) -> np.ndarray:
        return np.asarray((probabilities - self.truths) ** 2)

    def forecasts(self, in_turn: bool, reword: Rewording | None = None) -> np.ndarray:
        items = [_reworded(item, reword) for item in self.items] if reword else self.items
        times = self.plan.times if in_turn else np.zeros((2, len(items)))
        results = forecast_over_time(items, self.truths, times[0], times[1], TrackRecord())
        return np.array([result.yes if result else 0.5 for result in results])

    def ratios(self, probabilities: np.ndarray, against: np.ndarray | None = None) -> np.ndarray:
        """On the items as they are, and then on each resample. The better side is the same in all of them."""
        sides = [self.errors(side) for side in (self.bots, self.mean) if side is not None]
        base = min(sides, key=np.mean) if against is None else self.errors(against)
        groups, rows = self.plan.dataset.groups, self.plan.recorded.rows
        units = np.unique(rows if groups is None else groups[rows], return_inverse=True)[1]
        count = units.max() + 1
        drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
        weights = np.vstack([np.ones(count), drawn])
        return np.asarray(
            weights @ np.bincount(units, self.errors(probabilities)) / (weights @ np.bincount(units, base))
        )


def _reworded(item: Evidence, reword: Rewording) -> Evidence:
    price = 0.5 if item.bots is None else float(item.bots[YES])
    answers = (reword(person, stated, price) for person, stated in zip(item.people, item.stated[:, YES], strict=True))
    return Evidence.of(bots=item.bots, answers=[answer for answer in answers if answer])


def pulled_halfway(person: str, stated: float, price: float) -> Answer:
    return Answer(person, (stated + price) / 2, price)


def side_only(person: str, stated: float, price: float) -> Answer | None:
    return None if stated == price else answer_of_side(person, price, int(stated > price))


def half_inverted(person: str, stated: float, _: float) -> Answer:
    return Answer(person, 1 - stated if zlib.crc32(person.encode()) % 2 else stated)


def extremised(stated: np.ndarray) -> float:
    return float(expit(EXTREMISING * logit(stated.clip(0.02, 0.98)).mean()))


def real_crowds(data: Path) -> list[RealCrowd]:
    findings = load_dataset(data / "replication.csv", features=FEATURES, id="finding_id", group="paper_id")
    beliefs = read_beliefs(data / "replication_human_beliefs.csv", "finding_id")
    plans = {"replication": Backtest(findings, beliefs, in_turn=True)}
    for name in ("neuroscience", "reoffending", "predictionbook"):
        items, beliefs = (
            data / "crowds" / name / "items.csv",
            read_beliefs(data / "crowds" / name / "beliefs.csv", "item_id"),
        )
        if name == "predictionbook":
            questions = load_questions(items, id="item_id")
            plans[name] = Backtest(questions, beliefs, bots=False, closes="closes", resolves="resolves")
        else:
            plans[name] = Backtest(load_dataset(items, id="item_id"), beliefs, in_turn=True)
    return [RealCrowd.of(name, plan) for name, plan in plans.items()]


def with_interval(draws: np.ndarray) -> str:
    low, high = np.quantile(draws[1:], [0.025, 0.975])
    return f"{draws[0]:.3f} ({low:.3f} to {high:.3f})"


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|---{'|--:' * (len(cells) - 1)}|")


def on_real_crowds(crowds: list[RealCrowd]) -> None:
    rivals: dict[str, Callable[[RealCrowd], np.ndarray | None]] = {
        "Bots": lambda crowd: crowd.bots,
        "People's mean": lambda crowd: crowd.mean,
        "People's median": lambda crowd: crowd.people(np.median),
        f"People's mean log-odds × {EXTREMISING}": lambda crowd: crowd.people(extremised),
        "Half bots, half people's mean": lambda crowd: None if crowd.bots is None else (crowd.bots + crowd.mean) / 2,
        "Closing price": lambda crowd: crowd.price,
        "Forecast, no outcome known": lambda crowd: crowd.forecasts(False),
        "Forecast, outcomes in turn": lambda crowd: crowd.forecasts(True),
    }
    heading("Brier score", *(crowd.name for crowd in crowds), "Mean ratio")
    for name, rival in rivals.items():
        given = [(crowd, rival(crowd)) for crowd in crowds]
        ratios = [crowd.ratios(values) for crowd, values in given if values is not None]
        scores = ["" if values is None else f"{crowd.errors(values).mean():.4f}" for crowd, values in given]
        row(name, *scores, with_interval(np.mean(ratios, axis=0)))

    heading("The forecast's ratio", *(crowd.name for crowd in crowds))
    for name, in_turn, reword in (
        ("Outcomes in turn", True, None),
        ("No outcome known", False, None),
        ("Pulled halfway to the opening price, in turn", True, pulled_halfway),
        ("Sides only, in turn", True, side_only),
    ):
        row(name, *(with_interval(crowd.ratios(crowd.forecasts(in_turn, reword))) for crowd in crowds))
    inverted = [
        "" if crowd.bots is None else with_interval(crowd.ratios(crowd.forecasts(False, half_inverted), crowd.bots))
        for crowd in crowds
    ]
    row("Half the people inverted, no outcome, over the bots", *inverted)


def items_needed_on(crowds: list[RealCrowd]) -> None:
    """Each crowd is split into two arms. Studies of the estimated size are drawn from its items."""
    heading("Arms", "Difference in Brier score", "Items estimated", "Studies that find it")
    for crowd in (crowd for crowd in crowds if crowd.bots is not None):
        arms = {"bots": (crowd.bots, 0.0)}
        for half, name in enumerate(("hybrid", "people")):
            items = [
                item.without({p for p in item.people if zlib.crc32(p.encode()) % 2 != half}) for item in crowd.items
            ]
            arm = replace(crowd, items=[replace(item, bots=None) for item in items] if half else items)
            arms[name] = arm.forecasts(False), np.mean([len(item.people) for item in items])
        for names in combinations(arms, 2):
            (first, first_people), (second, second_people) = map(arms.get, names)
            difference = abs(np.mean(crowd.errors(first) - crowd.errors(second)))
            if difference >= 0.01:  # The least that the launch form offers.
                needed = items_needed(difference, (first_people, second_people), nested="hybrid" in names)
                studies = np.random.default_rng(0).integers(len(first), size=(200, needed))
                noise = [paired_interval(crowd.truths[at], first[at], second[at]).within_noise for at in studies]
                row(
                    f"{crowd.name}: {' and '.join(names)}",
                    f"{difference:.3f}",
                    f"{needed}",
                    f"{1 - np.mean(noise):.0%}",
                )


def on_pictures(folder: Path) -> None:
    pictures, votes = (
        load_questions(folder / "items.csv", "options", id="item_id"),
        read_beliefs(folder / "beliefs.csv", "item_id"),
    )
    heading("Summed Brier score on objects", "Network", "People's mean", "Forecast", "Forecast less people's mean")
    for name, in_turn in (("Outcomes in turn", True), ("No outcome known", False)):
        result = backtest(pictures, votes, bots=False, forecasts=["network"], in_turn=in_turn, progress=lambda _: None)
        gap = next(
            gap.interval for gap in result.forecast_differences if (gap.against, gap.metric) == ("mean", "brier")
        )
        scores = (f"{metrics.brier:.4f}" for metrics in (result.sources["network"], result.mean, result.forecast))
        row(name, *scores, f"{gap.mean:+.3f} ({gap.low:+.3f} to {gap.high:+.3f})")


def with_simulated_people(heart: Path, repeats: int) -> None:
    heading("Heart", "Price's Brier", "Forecast's Brier", "Less the bots'", "Forecast's accuracy")
    for markets, traders, together in (
        ("at once", "gtinv:0.1,gtinv:0.3,gtinv:0.5,random:0.1,random:0.3,random:0.5", True),
        ("in turn", "gt:0.001,noisy:0.5,turncoat:0.001", False),
    ):
        table = ablate(load_dataset(heart), traders, together=together, repeats=repeats, progress=lambda _: None)
        for scores in table.to_dict("records")[0 if together else 1 :]:
            change = [scores[f"forecast_brier_change{end}"] for end in ("", "_low", "_high")]
            row(
                f"{scores['traders']}, {100 * scores['share']:g}% of the money, {markets}"
                if scores["share"]
                else "Bots alone",
                f"{scores['brier']:.3f}",
                f"{scores['forecast_brier']:.3f}",
                "{:+.3f} ({:+.3f} to {:+.3f})".format(*change),
                f"{scores['forecast_accuracy']:.3f}",
            )


def on_digits() -> None:
    """As in the demo: bots that learned from 40 digits, on the fifth of the others that they doubt most."""
    ink, digit = load_digits(return_X_y=True)
    order, odd = np.random.default_rng(0).permutation(len(digit)), digit % 2
    bots = MarketClassifier().fit(ink[order[:40]], odd[order[:40]]).predict_proba(ink[order[40:]])[:, YES]
    doubted = np.argsort(np.abs(bots - 0.5))[: len(bots) // 5]
    heading("Three people read a doubted digit rightly", "First markets that the forecast gets right")
    ways: dict[str, Callable[[str, float, int], Answer]] = {
        "They say 90%": lambda person, price, truth: Answer(person, 0.1 + 0.8 * truth, price),
        "They only back a side": answer_of_side,
    }
    for name, way in ways.items():
        right = 0
        for price, truth in zip(bots[doubted], odd[order[40:]][doubted], strict=True):
            item = Evidence.of(bots=price, answers=[way(person, price, truth) for person in "abc"])
            right += sum(
                each.probabilities[truth] > 0.5 for each in forecast([item], TrackRecord().with_items([item])) if each
            )
        row(name, f"{right} of {len(doubted)}")


def cost_of_a_close() -> None:
    random, people = np.random.default_rng(0), tuple(f"person-{number}" for number in range(1000))
    blank, items = Evidence.of(bots=0.6), []
    for _ in range(1001):
        stated = random.dirichlet([2, 2], len(people))
        items.append(replace(blank, people=people, stated=stated, seen=np.full_like(stated, 0.5)))
    started = time.process_time()
    record = (
        TrackRecord().with_items(items[1:]).with_outcomes(zip(items[1:], random.integers(2, size=1000), strict=True))
    )
    rebuilt = time.process_time()
    forecast(items[:1], record.with_items(items[:1]))
    closed = time.process_time()
    heading("1,000 people who each answered 1,000 resolved items", "CPU ms")
    row("Forecasting one more", f"{1000 * (closed - rebuilt):.1f}")
    row("Rebuilding the track record", f"{1000 * (rebuilt - started):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--repeats", type=int, default=3, help="Of the ablations.")
    options = parser.parse_args()
    crowds = real_crowds(options.data)
    on_real_crowds(crowds)
    items_needed_on(crowds)
    on_pictures(options.data / "crowds" / "objects")
    with_simulated_people(options.data / "heart.csv", options.repeats)
    on_digits()
    cost_of_a_close()


if __name__ == "__main__":
    main()
