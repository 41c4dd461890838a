"""The rows of an export's files about what was asked."""

from itertools import pairwise
from typing import Any

from sqlalchemy import Integer, Select, cast, func, select

from hybridmarket.bots.outcomes import Options, Range
from hybridmarket.live.ledger.relations import markets
from hybridmarket.store.tables.changes import item_changes
from hybridmarket.store.tables.studies import item_markets, items
from hybridmarket.studies.export.cells import belief_cell, time_cell
from hybridmarket.studies.export.snapshot import Rows, Snapshot
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.items.showing import shown_features


class ItemFiles(Snapshot):
    def items(self) -> Rows:
        columns = items.c["item_id", "round", "question", "description", "bots_forecast", "bots_forecasts"]
        rows = self._stream(select(*columns).filter_by(study_id=self._study.id).order_by(items.c.number))
        return ((*row, belief_cell(each or one)) for *row, one, each in rows)

    def _asked(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        """An item that was voided unopened may yet get new dates, and that must change no hash."""
        asked = study_markets(self._study.id, items.c.id).where(markets.c.opened | markets.c.unfinished)
        chosen = items.c.id.in_(asked.order_by(None).correlate(None))
        return select(items.c.item_id, *columns).select_from(items).where(chosen).order_by(items.c.number)

    def terms(self) -> Rows:
        rows = self._stream(self._asked(*items.c["opens_at", "closes_at", "criteria"]))
        return (
            (item, time_cell(opens_at), time_cell(closes_at), criteria) for item, opens_at, closes_at, criteria in rows
        )

    def corrections(self) -> Rows:
        number = func.row_number().over(partition_by=items.c.id, order_by=item_changes.c.id)
        query = self._asked(number, *item_changes.c["changed_at", "field", "before", "after", "while_open"])
        for item, place, at, *change, while_open in self._stream(query.join(item_changes).order_by(item_changes.c.id)):
            yield item, place, time_cell(at), *change, int(while_open)

    def options(self) -> Rows:
        query = study_markets(self._study.id, items.c.item_id, markets.c.outcomes).where(item_markets.c.arm == 0)
        for item, outcomes in self._stream(query):
            if isinstance(outcomes, Options):
                yield from ((item, *option, None, None, None) for option in enumerate(outcomes.names))
            elif isinstance(outcomes, Range):
                for place, ends in enumerate(pairwise(outcomes.edges.tolist())):
                    yield item, place, None, *ends, outcomes.unit

    def features(self) -> Rows:
        query = (
            select(*items.c["item_id", "features", "shown"]).filter_by(study_id=self._study.id).order_by(items.c.number)
        )
        for item, features, shown in self._stream(query):
            seen = shown_features(features, shown)
            yield from ((item, name, value, int(name in seen)) for name, value in features.items())

    def topics(self) -> Rows:
        query = select(items.c.item_id, items.c.topics).filter_by(study_id=self._study.id).order_by(items.c.number)
        return ((item, topic) for item, topics in self._stream(query) for topic in topics or ())

    def selection(self) -> Rows:
        query = select(items.c.item_id, cast(items.c.picked_by_doubt, Integer), items.c.model_id)
        return self._stream(query.filter_by(study_id=self._study.id).order_by(items.c.number))
