"""Markets on a real clock: the scheduler, order intake, the price feed and settlement. It knows no arms."""

from hybridmarket.live.charts import history
from hybridmarket.live.exchange import Exchange
from hybridmarket.live.floor import Floor
from hybridmarket.live.presence import present
from hybridmarket.live.specs import MarketSpec, MarketState, PriceView, Seat, Status, price_visible

__all__ = [
    "Exchange",
    "Floor",
    "MarketSpec",
    "MarketState",
    "PriceView",
    "Seat",
    "Status",
    "history",
    "present",
    "price_visible",
]
