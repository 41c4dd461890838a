"""What a simulated market gives the forecast."""

from dataclasses import replace

import numpy as np

from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.engine import MICROS, Market, Open, Run, prices_after, run_market
from hybridmarket.forecasting import Evidence, implied_probabilities
from hybridmarket.forecasting.evidence import Floats, as_rows
from hybridmarket.lab.questions import no_evidence, spelt_out


def evidence_of(run: Run, outcomes: Outcomes) -> Evidence:
    """The bots' belief, and the belief that each simulated person's position implies."""
    market, trades = run.market, run.trades
    people = market.spec.simulated
    places = np.flatnonzero(trades["trader"] >= market.bot_count)
    theirs = trades[places]
    who = theirs["trader"] - market.bot_count
    stakes = np.array([person.stake_micros or market.settings.stake_micros for person in people], float)
    wealth = np.tile((stakes - np.bincount(who, theirs["cost_micros"], len(people)))[:, None], market.outcomes)
    np.add.at(wealth, (who, theirs["side"]), theirs["shares"] * float(MICROS))
    last_trade = np.zeros(len(people), np.intp)
    last_trade[who] = places
    holders = np.flatnonzero(np.ptp(wealth, axis=1))
    if market.outcomes == 2:
        seen = spelt_out(trades["price"][last_trade[holders]])
    else:
        seen = prices_after(Market(market.spec).prices, market.liquidity, trades, last_trade[holders] + 1)
    return replace(
        no_evidence(outcomes),
        bots=_bots_belief(market.spec),
        people=tuple(people[place].name for place in holders.tolist()),
        stated=implied_probabilities(seen, wealth[holders]),
        seen=seen,
    )


def _bots_belief(spec: Open) -> Floats | None:
    """What they think by themselves. Ellipsoids can only say so by trading, and may have no view."""
    if (bots := spec.bots) is None:
        return None
    belief: float | Floats
    if bots.outcomes > 2:
        belief = (bots.weights @ bots.values.reshape(bots.count, -1)).astype(float)
    elif bots.rule == "kelly":
        belief = min(float(bots.values @ bots.weights), 1.0)
    elif (alone := run_market(replace(spec, simulated=())).market).scored:
        belief = alone.price
    else:
        return None
    return np.asarray(as_rows([belief], bots.outcomes)[0])
