"""Running a recorded market again: as it was, or with something left out or changed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from hybridmarket.bots.outcomes import Options, Outcomes, Range
from hybridmarket.engine import MICROS, Entry, Market, Run, Simulated, counterfactual, prices_after, replay
from hybridmarket.errors import Conflict, Refusal, TooLarge
from hybridmarket.lab.simulated.crowd import Crowd, house_stakes
from hybridmarket.live.frames import Lines
from hybridmarket.live.kinds import asked, quantiles
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.charts import lines
from hybridmarket.live.outcomes import Label, belief_of, headline, listed, outcome_text, place_of
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.results.replay_schemas import Band, Overlay, ReplayRequest, ReplayResult

OVERLAY_POINTS = 400
MAX_OVERLAY_EVENTS = 5_000_000
HELD_FIXED = (
    "People's recorded orders are held fixed: they keep their times and sizes, cut to what the person could "
    "afford. Bots and autopilots trade afresh. Real people might have acted differently at other prices."
)


class Record:
    """One market's ledger, and the state that it adds up to."""

    def __init__(self, connection: Connection, market_id: str) -> None:
        item = select(*items.c["study_id", "label"]).join(item_markets).filter_by(market_id=market_id)
        row = connection.execute(item).first()
        if row is None:
            raise records.no_such_market()
        self.entries: list[Entry] = list(records.entries(connection, market_id))
        if not self.entries:
            raise Conflict("market_not_open", "This market has not opened, so it has nothing to replay.")
        self.study_id: str = row.study_id
        self.label: Label | None = row.label
        self.state = records.market_state(connection, market_id)
        self.market = Market(records.opening(connection, market_id))
        for entry in self.entries:
            self.market.absorb(entry)

    def truth(self, given: Label | None) -> int | None:
        """The place of the outcome that is given, or else of the market's own, or else of the item's label."""
        outcomes = self.state.outcomes
        known = (outcome_text(outcomes, each) for each in (given, self.state.outcome, self.label) if each is not None)
        return next((place_of(outcomes, text) for text in known if text != "void"), None)


def check_names(connection: Connection, record: Record, without: Sequence[str]) -> None:
    """A misspelt name would leave nobody out, and pass for a person who made no difference."""
    names = set(without) - {"people", "bots"} - {trader.name for trader in record.market.spec.simulated}
    names -= {record.market.trader_id(index) for index in record.market.sources.values()}
    query = select(participants.c.id).filter_by(study_id=record.study_id).where(participants.c.id.in_(names))
    if unknown := names.difference(connection.scalars(query)):
        raise Refusal("unknown_trader", f"{min(unknown)!r} is not 'people', 'bots' or a participant of this study.")


def run_again(record: Record, request: ReplayRequest) -> ReplayResult:
    market, outcomes, truth = record.market, record.state.outcomes, record.truth(request.truth)
    changes = request.settings.model_dump(exclude_none=True)
    settings = market.settings.changed(**changes)

    def changed(seed: int) -> Run:
        added = _added_traders(record, request, seed)
        return counterfactual(record.entries, without=request.without, settings=settings, seed=seed, simulated=added)

    again = None if request.without or changes or request.traders else replay(record.entries)
    run = again.run if again else changed(market.spec.seed)
    overlay = None
    if request.seeds:
        if (events := request.seeds * (market.seq + run.market.seq)) > MAX_OVERLAY_EVENTS:
            raise TooLarge(
                "overlay_too_large",
                f"That overlay would run about {events:,} events and the limit is {MAX_OVERLAY_EVENTS:,}; "
                "ask for fewer seeds.",
            )
        times_us = np.linspace(0, record.entries[-1].at_us, OVERLAY_POINTS)
        seeds = range(market.spec.seed, market.spec.seed + request.seeds)
        followed = int(market.prices.argmax()) if truth is None else truth
        overlay = _overlay(
            times_us,
            np.array([_prices(changed(seed), times_us, outcomes) for seed in seeds]),
            np.array([_prices(counterfactual(record.entries, seed=seed), times_us, outcomes) for seed in seeds]),
            outcomes,
            followed,
            _note(record, request),
        )
    final, recorded = (
        each.price if outcomes.kind == "yes_no" else belief_of(outcomes, each.prices) for each in (run.market, market)
    )
    return ReplayResult(
        **asked(outcomes),
        final_price=headline(final),
        final_prices=listed(final),
        final_quantiles=quantiles(outcomes, final),
        matches_record=again.matches_record if again else None,
        first_difference=again.first_difference if again else None,
        recorded_price=headline(recorded),
        recorded_prices=listed(recorded),
        recorded_quantiles=quantiles(outcomes, recorded),
        scored=run.market.scored,
        overlay=overlay,
    )


def _added_traders(record: Record, request: ReplayRequest, seed: int) -> list[Simulated]:
    """Sized against all who were in the recorded market: their number under `paper`, and otherwise their money."""
    if not request.traders:
        return []
    market = record.market
    truth, generator = record.truth(request.truth), np.random.default_rng(seed)
    stakes = [position.stake_micros for _, position in market.positions()] or [market.settings.stake_micros]
    crowd = Crowd([group.traders() for group in request.traders], market.settings, len(stakes), record.state.outcomes)
    scale = 1.0
    if market.settings.people_share is not None:
        maker_micros = 0 if market.settings.stepwise else market.liquidity * MICROS
        scale = (sum(stakes) + maker_micros) / (house_stakes(market.settings) * market.settings.stake_micros)
    return [
        replace(trader, name=f"added-{trader.name}", stake_micros=max(1, round((trader.stake_micros or 0) * scale)))
        for trader in crowd.simulated(truth, generator)
    ]


def _note(record: Record, request: ReplayRequest) -> str:
    part = record.entries[-1].at_us / record.market.settings.duration_us
    if request.traders and part < 0.9:
        return f"{HELD_FIXED} The market ran for {part:.0%} of its planned time, so the added traders had few visits."
    return HELD_FIXED


def _prices(run: Run, times_us: NDArray[np.float64], outcomes: Outcomes) -> NDArray[np.float64]:
    """Shape (times,) for yes or no, and otherwise (times, outcomes)."""
    trades, market = run.trades, run.market
    counts = np.searchsorted(trades["at_us"], times_us, side="right")
    if outcomes.kind == "yes_no":
        return np.asarray(np.concatenate([[market.opening_price], trades["price"]])[counts])
    return prices_after(Market(market.spec).prices, market.liquidity, trades, counts)


def _overlay(
    times_us: NDArray[np.float64],
    changed: NDArray[np.float64],
    unchanged: NDArray[np.float64],
    outcomes: Outcomes,
    followed: int,
    note: str,
) -> Overlay:
    """`changed` and `unchanged` have what `_prices` gives for each seed."""
    after, before = (_band(prices, outcomes, followed) for prices in (changed, unchanged))
    effects = np.subtract(after.final_prices, before.final_prices)
    return Overlay(
        option=outcomes.names[followed] if isinstance(outcomes, Options) else None,
        seconds=(times_us / MICROS).tolist(),
        changed=after,
        unchanged=before,
        effect=effects.mean(),
        effect_low=effects.min(),
        effect_high=effects.max(),
        note=note,
    )


def _band(prices: NDArray[np.float64], outcomes: Outcomes, followed: int) -> Band:
    mean = None if outcomes.kind == "yes_no" else Lines(**lines(outcomes, prices.mean(axis=0)))
    if isinstance(outcomes, Range):
        values = outcomes.quantiles(prices, [0.5])[..., 0]
    else:
        values = prices[..., followed] if mean else prices
    spread = np.quantile(values, [0, 0.5, 1], axis=0)
    low, median, high = (spread if isinstance(outcomes, Range) else spread.round(5)).tolist()
    return Band(median=median, low=low, high=high, final_prices=values[:, -1].tolist(), lines=mean)
