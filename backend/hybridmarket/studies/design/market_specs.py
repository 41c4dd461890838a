"""One item in one arm as a plain market: the markets themselves know nothing of studies."""

import random

import numpy as np

from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.engine import Belief, Bots, Open, Simulated, Source
from hybridmarket.engine.traders import probabilities
from hybridmarket.forecasting import METHOD_VERSION
from hybridmarket.live import MarketSpec
from hybridmarket.live.ledger.specs import PRICE_AS_FORECAST
from hybridmarket.live.outcomes import Label
from hybridmarket.studies.design.schemas import Design

# Simulated people's beliefs have the spread of this many coin tosses.
_CONVICTION = 6


def market_spec(
    design: Design,
    market_id: str,
    arm: int,
    number: int,
    bots: Bots | None,
    bots_forecast: Belief | None,
    label: Label | None,
    engine_version: int,
    sources: tuple[Source, ...],
    outcomes: Outcomes,
    dates_us: tuple[int | None, int | None] = (None, None),
) -> MarketSpec:
    """An item has one seed in all its arms, so that they differ by their design and not by their luck."""
    chance = random.Random(f"market {design.seed} {number}")
    seed = chance.getrandbits(48)
    has_bots, has_people = design.has_bots(arm), design.arms[arm].people
    settings, count = design.market_settings(arm, engine_version), design.simulated_people if has_people else 0
    stake_micros = round(settings.stake_micros * design.simulated_stakes)
    centre = bots_forecast if has_bots else None
    crowd = tuple(
        Simulated(f"simulated-{n + 1}", probability=_belief(chance, outcomes, centre), stake_micros=stake_micros)
        for n in range(count)
    )
    return MarketSpec(
        market_id,
        Open(
            settings,
            seed,
            bots if has_bots else None,
            crowd,
            outcomes=outcomes.count,
            sources=sources if design.arms[arm].bots else (),
        ),
        arm=str(arm),
        round=design.round_of(number),
        label=label if design.resolve_at_close else None,
        item=str(number),
        close_when_answered=design.close_when_all_answered and has_people,
        price_view=design.price_view(arm),
        show_trades=design.shows_in(arm).trades,
        forecast_method=PRICE_AS_FORECAST if design.preset == "paper" else METHOD_VERSION,
        held=design.asks_language_models,
        outcomes=outcomes,
        quorum=design.quorum if has_people else None,
        planned_open_at_us=dates_us[0],
        planned_close_at_us=dates_us[1],
        keeps_duration=bool(design.arms[arm].duration_seconds or (design.arms_with_people and not has_people)),
    )


def _belief(chance: random.Random, outcomes: Outcomes, bots_forecast: Belief | None) -> Belief:
    """Simulated people scatter around the bots' view. They never see the label, or their trades would give it away."""
    count = outcomes.count
    centre = np.full(count, 1 / count) if bots_forecast is None else np.array(probabilities(bots_forecast))
    if outcomes.kind == "yes_no":
        no, yes = (1 + _CONVICTION * centre).tolist()
        return chance.betavariate(yes, no)
    if outcomes.kind == "options":
        own = np.array([chance.gammavariate(1 + _CONVICTION * each, 1) for each in centre.tolist()]) * np.sqrt(centre)
    else:
        [guess] = chance.choices(range(count), centre.tolist())
        own = centre * (0.2 + np.exp(-0.5 * ((np.arange(count) - guess) * _CONVICTION / count) ** 2))
    return tuple((own / own.sum()).tolist())
