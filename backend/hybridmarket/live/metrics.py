"""The live runtime's Prometheus metrics. None is labelled by market or person."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram


class Metrics(CollectorRegistry):
    def __init__(self) -> None:
        super().__init__(auto_describe=True)
        self.replies = Counter(
            "hybridmarket_replies", "Replies to requests on sockets, by type.", ["type"], registry=self
        )
        self.refusals = Counter("hybridmarket_refusals", "Refusals on sockets, by code.", ["code"], registry=self)
        self.failures = Counter("hybridmarket_live_failures", "Batches and ticks that failed.", ["task"], registry=self)
        self.batch_seconds = Histogram(
            "hybridmarket_batch_seconds", "From taking a batch of orders to its commit.", registry=self
        )
        self.waiting = Gauge("hybridmarket_waiting_orders", "Requests waiting for a commit.", registry=self)
