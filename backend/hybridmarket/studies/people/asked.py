"""Who is asked what: the markets of a person's arm that are in their share, but for those they are excluded from."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, select

from hybridmarket.live.ledger.asked import are_asked, as_flags, side_by_side
from hybridmarket.live.ledger.relations import markets, totals
from hybridmarket.store.tables.studies import item_exclusions, item_markets, items, participants
from hybridmarket.studies.items.markets import study_markets


class Asked:
    """For a study's people, or for some of them. Unlike their `Access`, it still holds for those who have left."""

    def __init__(self, connection: Connection, study_id: str, *which: ColumnElement[bool]) -> None:
        which = (participants.c.study_id == study_id, *which)
        people = select(participants.c.id, participants.c.arm, totals.c.asked).where(*which)
        rows = connection.execute(people.join(totals, totals.c.participant_id == participants.c.id))
        self._people = {person: (arm, asked) for person, arm, asked in rows}
        rows = connection.execute(study_markets(study_id, markets.c.id, item_markets.c.arm, markets.c.market_number))
        self._markets = {market_id: (arm, number) for market_id, arm, number in rows}
        by_arm: dict[int, dict[str, int]] = defaultdict(dict)
        for market_id, (arm, number) in self._markets.items():
            by_arm[arm][market_id] = number
        self._by_arm = {arm: (list(numbers), np.array([*numbers.values()])) for arm, numbers in by_arm.items()}
        self._barred = defaultdict(set)
        exclusions = study_markets(study_id, item_exclusions.c.participant_id, markets.c.id)
        for person, market_id in connection.execute(
            exclusions.join(item_exclusions, item_exclusions.c.item_row_id == items.c.id)
        ):
            self._barred[person].add(market_id)

    def markets(self, participant_id: str, *, with_barred: bool = False) -> list[str]:
        """In the order of their items."""
        arm, asked = self._people[participant_id]
        ids, numbers = self._by_arm.get(arm, ([], np.zeros(0, np.intp)))
        if asked is not None:
            ids = [ids[place] for place in np.flatnonzero(as_flags(asked, numbers.max(initial=0) + 1)[numbers])]
        barred = None if with_barred else self._barred.get(participant_id)
        return [key for key in ids if key not in barred] if barred else list(ids)

    def dealt_to(self, market_id: str) -> list[str]:
        """Those who have it in their arm and their share, excluded or not."""
        (ids, arms, shares), (arm, number) = self._table, self._markets[market_id]
        return [ids[row] for row in np.flatnonzero((arms == arm) & are_asked(shares, number)).tolist()]

    @cached_property
    def _table(self) -> tuple[list[str], NDArray[np.intp], NDArray[np.uint8]]:
        count = max(number for _, number in self._markets.values()) + 1
        arms = np.array([arm for arm, _ in self._people.values()], np.intp)
        return list(self._people), arms, side_by_side([asked for _, asked in self._people.values()], count)
