"""What each kind of simulation leaves, as it is stored and sent."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, cast

import numpy as np
from pydantic import Field

from hybridmarket.bots.ensemble.scale import LIKELY_LEVELS
from hybridmarket.bots.explaining.explanation import Estimate
from hybridmarket.bots.outcomes import Options, Outcomes, Range
from hybridmarket.data import Dataset, records
from hybridmarket.engine import MICROS, Run, Side, TraderKind, prices_after
from hybridmarket.errors import NotFound
from hybridmarket.lab.backtesting.comparison import ARMS, Arm, Comparison, Gap
from hybridmarket.lab.questions import YES_NO, Truth, names_of, place_of
from hybridmarket.lab.simulation import Simulation
from hybridmarket.schemas import Reply, optional

MAX_STORED_TRADES = 100_000
MAX_LISTED_ITEMS = 2_000
_MOMENTS = 121


class _Result(Reply):
    matches_record: bool | None = Field(None, description="Of a replay: whether every number came out the same.")


class SimulatedTrade(Reply):
    seq: int
    seconds: float
    trader_id: str
    trader_kind: TraderKind
    side: Side
    option: str | float | None = optional("The one traded, or the middle of the bin. `price` is then its own.")
    shares: int
    cost_micros: int
    price: float
    followed_price: float | None = optional("Of the option or bin that the result follows, after the trade.")


class ItemOutcome(Reply):
    id: str
    truth: Truth
    probability: float | None = Field(description="The closing price of yes, or else of the true option or bin.")
    option: str | None = optional("The likeliest at the close.")
    estimate: Estimate | None = optional("Of a number, at the close.")
    trades: int

    @classmethod
    def of(cls, item_id: str, truth: Truth, simulation: Simulation) -> Self:
        market, outcomes = simulation.run.market, simulation.outcomes
        price = market.price if outcomes.kind == "yes_no" else market.prices[place_of(truth, outcomes)]
        return cls(
            id=item_id,
            truth=truth,
            probability=price if market.scored else None,
            option=outcomes.names[market.prices.argmax()] if isinstance(outcomes, Options) else None,
            estimate=simulation.estimate,
            trades=len(simulation.run.trades),
        )


class Course(Reply):
    """How a market of options or of a number went, at even steps of time."""

    names: list[str] | list[float] = Field(description="The options, or the middles of the bins.")
    range: Range | None
    followed: int = Field(description="The place of the true one or, if that is unknown, of the likeliest.")
    seconds: list[float]
    prices: list[list[float]] = Field(description="Of each option or bin, at each of those times.")
    estimates: list[Estimate] | None = Field(description="Of a number, at each of those times.")


class MarketResult(_Result):
    kind: Literal["market"] = "market"
    opening_price: float
    final_price: float = Field(description="Of yes, or among options or bins the highest.")
    final_prices: list[float] | None = optional("Of each option or bin.")
    estimate: Estimate | None = optional("Of a number, by the final prices.")
    course: Course | None = optional("Of options or a number.")
    scored: bool
    truth: Truth | None
    duration_seconds: float
    bots: int
    trade_count: int
    trades: list[SimulatedTrade] = Field(description=f"The first {MAX_STORED_TRADES:,}.")
    item_id: str | None = None
    items: list[ItemOutcome] = Field([], description="Where it is one market of a table's row, that row's items.")
    item_count: int = Field(
        0, description=f"Of that row, though `items` holds only the first {MAX_LISTED_ITEMS:,} and this one."
    )

    @classmethod
    def of(cls, simulation: Simulation, truth: Truth | None, **more: Any) -> Self:
        trades, market = simulation.trades, simulation.run.market
        kept = trades.head(MAX_STORED_TRADES)
        if simulation.outcomes.kind != "yes_no":
            course, followed_prices = _course(simulation, truth, len(kept))
            kept = kept.assign(followed_price=followed_prices)
            more |= {"final_prices": market.prices.tolist(), "estimate": simulation.estimate, "course": course}
        return cls(
            opening_price=simulation.opening_price,
            final_price=simulation.final_price,
            scored=simulation.scored,
            truth=truth,
            duration_seconds=market.settings.duration_seconds,
            bots=market.bot_count,
            trade_count=len(trades),
            trades=records(kept),
            **more,
        )

    @classmethod
    def among(
        cls, markets: Iterable[tuple[int, Run]], dataset: Dataset, item_id: str | None, outcomes: Outcomes = YES_NO
    ) -> Self:
        """One item's market, with a summary of the others to choose from."""
        items, chosen, truths = {}, None, cast(list[Truth], dataset.truths)
        for row, run in markets:
            items[row] = item = ItemOutcome.of(dataset.ids[row], truths[row], Simulation.of(run, outcomes))
            rank = item.id != item_id, item.trades == 0, row
            if chosen is None or rank < chosen[0]:
                chosen = rank, item, run
        if chosen is None or item_id not in (None, chosen[1].id):
            raise NotFound("unknown_item", "No market was run on an item with that id.")
        _, item, run = chosen
        listed = [
            items[row] for place, row in enumerate(sorted(items)) if place < MAX_LISTED_ITEMS or items[row] is item
        ]
        return cls.of(Simulation.of(run, outcomes), item.truth, item_id=item.id, items=listed, item_count=len(items))


def _course(simulation: Simulation, truth: Truth | None, trade_count: int) -> tuple[Course, list[float]]:
    """With the followed price after each of the first trades."""
    market, trades, outcomes = simulation.run.market, simulation.run.trades, simulation.outcomes
    followed = int(market.prices.argmax()) if truth is None else place_of(truth, outcomes)
    times_us = np.linspace(0, market.closes_us, _MOMENTS)
    counts = np.append(0, trades["at_us"].searchsorted(times_us[1:], "right"))
    prices, by_trade = (
        prices_after(simulation.prices["opening"], market.liquidity, trades, each)
        for each in (counts, np.arange(trade_count) + 1)
    )
    likely = outcomes.quantiles(prices, LIKELY_LEVELS).tolist() if isinstance(outcomes, Range) else None
    course = Course(
        names=names_of(outcomes),
        range=outcomes if isinstance(outcomes, Range) else None,
        followed=followed,
        seconds=(times_us / MICROS).tolist(),
        prices=prices.round(5).tolist(),
        estimates=likely and [Estimate(low=low, median=median, high=high) for low, median, high in likely],
    )
    return course, by_trade[:, followed].round(6).tolist()


class _Scores(Reply):
    accuracy: float | None
    f1: float | None
    brier: float | None
    auc: float | None
    scored: float


class _AnyScores(Reply):
    """Each is null, or left out, where it does not apply to the kind of question."""

    accuracy: float | None = None
    f1: float | None = None
    brier: float | None = Field(None, description="Among options, summed over them.")
    auc: float | None = None
    crps: float | None = optional("Of a number, in its unit.")
    coverage: float | None = optional("The share of the numbers within their 90% intervals.")
    absolute_error: float | None = optional("The mean, of a number's medians.")
    scored: float


class _Setting(Reply):
    liquidity: float
    arrival_rate: float
    cash: float
    duration: float
    generations: int


class SweepRow(_Scores, _Setting):
    tied: float = Field(description="The share of items that closed at exactly 0.5, which counts as no.")
    bots_trading: float


class SweepResult(_Result):
    kind: Literal["sweep"] = "sweep"
    rows: list[SweepRow]
    best_row: int


class _Condition(Reply):
    traders: str
    share: float


class AblationRow(_AnyScores, _Condition):
    people: int
    bots_trading: float
    bot_scored_accuracy: float | None = None
    bot_scored_f1: float | None = None
    accuracy_low: float | None = None
    accuracy_high: float | None = None
    f1_low: float | None = None
    f1_high: float | None = None
    brier_low: float | None = None
    brier_high: float | None = None
    brier_change: float | None = None
    brier_change_low: float | None = None
    brier_change_high: float | None = None
    forecast_accuracy: float | None = None
    forecast_f1: float | None = None
    forecast_brier: float | None = None
    forecast_brier_change: float | None = None
    forecast_brier_change_low: float | None = None
    forecast_brier_change_high: float | None = None
    log_loss: float | None = optional()
    log_loss_low: float | None = optional()
    log_loss_high: float | None = optional()
    forecast_log_loss: float | None = optional()
    crps_low: float | None = optional()
    crps_high: float | None = optional()
    coverage_low: float | None = optional()
    coverage_high: float | None = optional()
    absolute_error_low: float | None = optional()
    absolute_error_high: float | None = optional()
    crps_change: float | None = optional()
    crps_change_low: float | None = optional()
    crps_change_high: float | None = optional()
    forecast_crps: float | None = optional()
    forecast_coverage: float | None = optional()
    forecast_absolute_error: float | None = optional()
    forecast_crps_change: float | None = optional()
    forecast_crps_change_low: float | None = optional()
    forecast_crps_change_high: float | None = optional()


class AblationResult(_Result):
    kind: Literal["ablation"] = "ablation"
    outcomes: Outcomes = YES_NO
    rows: list[AblationRow]


class _Arm(Reply):
    arm: Arm


class _Forecaster(Reply):
    arm: str = Field(description="`forecast`, the people's `mean`, or `source:NAME`.")


class _BacktestScores(_AnyScores):
    log_loss: float | None = None
    items: int


class BacktestRow(_BacktestScores, _Arm):
    pass


class BacktestForecastRow(_BacktestScores, _Forecaster):
    pass


class BacktestResult(_Result):
    kind: Literal["backtest"] = "backtest"
    rows: list[BacktestRow] = Field(description="The closing prices: `bots` (if any), `people` and `hybrid`.")
    differences: list[Gap] = Field(description="The hybrid's price less the other two.")
    beliefs: int
    unmatched_beliefs: int
    forecast_rows: list[BacktestForecastRow] = Field([], description="What needs no market.")
    forecast_differences: list[Gap] = Field([], description="The forecast less each of the others.")
    weights: dict[str, float] = Field({}, description="The mean part in the forecast of `bots`, `people` and sources.")
    options: list[str] | None = None
    range: Range | None = None
    repeats: int = 1

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        rows = records(comparison.table())
        return cls(
            rows=[row for row in rows if row["arm"] in ARMS],
            forecast_rows=[row for row in rows if row["arm"] not in ARMS],
            **comparison.model_dump(),
        )


SimulationResult = Annotated[MarketResult | SweepResult | AblationResult | BacktestResult, Field(discriminator="kind")]
