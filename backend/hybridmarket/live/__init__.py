"""Markets on a real clock: the scheduler, order intake, the price feed and settlement. It knows no arms."""

from hybridmarket.live.exchange import Exchange
from hybridmarket.live.ledger.charts import history
from hybridmarket.live.ledger.presence import present
from hybridmarket.live.ledger.specs import Access, MarketSpec, MarketState, PriceView, Status, price_visible
from hybridmarket.live.ledger.writing.transaction import Transaction

__all__ = [
    "Access",
    "Exchange",
    "MarketSpec",
    "MarketState",
    "PriceView",
    "Status",
    "Transaction",
    "history",
    "present",
    "price_visible",
]
