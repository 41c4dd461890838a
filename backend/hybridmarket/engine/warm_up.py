"""Loading the kernels before anyone waits on them."""

from hybridmarket.engine.ledger import Open, Order
from hybridmarket.engine.market import Market
from hybridmarket.engine.quotes import suggest
from hybridmarket.engine.replay import run_market
from hybridmarket.engine.settings import MarketSettings
from hybridmarket.engine.traders import Bots


def warm_up() -> None:
    """Compile, or load from the cache, every kernel that a live market calls."""
    spec = Open(MarketSettings(), bots=Bots.kelly([0.4, 0.6], [1, 1]))
    market = Market(spec)
    for entry in run_market(spec, [(0, Order("person", "yes", 1))]).entries:
        market.absorb(entry)
    suggest(market, "person", 0.9)
