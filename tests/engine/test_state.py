import copy
import hashlib
import pickle
import random

import numpy as np
import pytest

from hybridmarket.engine import MICROS, Bots, Market, MarketSettings, Open, Order, Pilot, quote, quote_in_turn
from hybridmarket.errors import Refusal


def opened(**settings):
    market = Market(Open(MarketSettings(**settings), 7, Bots.kelly([0.25, 0.5, 0.75], [1, 2, 1])))
    market.open()
    return market


def crowd(people):
    chance = random.Random(0)
    for number in range(people):
        belief = chance.randint(2, 98) / 100
        pilot = Pilot(belief, chance.choice([None, 100 * MICROS, 500 * MICROS])) if number % 4 else None
        yield Order(f"person {number}", probability=belief, pilot=pilot)


@pytest.mark.parametrize("engine_version", [1, 2])
def test_quotes_leave_no_trace_even_as_the_table_grows(engine_version):
    quoted, plain = opened(engine_version=engine_version), opened(engine_version=engine_version)
    for order in crowd(40):
        quote(quoted, Order("passer-by", probability=0.99, pilot=Pilot(0.99)))
        with pytest.raises(Refusal):
            quote_in_turn(quoted, [Order("another", "yes", 5), Order("another", "no", 5, sell=True)])
        assert quoted.apply(order).trades.tobytes() == plain.apply(order).trades.tobytes()
    assert quoted.checkpoint() == plain.checkpoint()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda market: pickle.loads(pickle.dumps(market))])
def test_a_copy_trades_in_arrays_of_its_own(duplicate):
    market = opened()
    twin, before = duplicate(market), market.checkpoint()
    twin.apply(Order("ada", "yes", 500))
    assert market.checkpoint() == before
    market.apply(Order("ada", "yes", 500))
    assert market.checkpoint() == twin.checkpoint()


def test_an_array_that_kernels_know_cannot_be_replaced():
    with pytest.raises(AttributeError):
        opened().state.sold = np.zeros(2, np.int64)


def test_passing_over_traders_who_cannot_trade_changes_no_trade():
    """The digest is that of an engine which sized a trade for everyone."""
    market, digest = opened(), hashlib.sha256()
    for order in crowd(200):
        for entry in filter(None, [market.advance(market.now_us + 100_000), market.apply(order)]):
            digest.update(repr(entry.trades[["at_us", "trader", "side", "shares", "cost_micros"]].tolist()).encode())
    assert digest.hexdigest()[:16] == "526c7bb345939d71"
