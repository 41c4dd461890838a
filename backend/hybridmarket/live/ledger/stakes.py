"""The stake that a person starts a market with. It follows their reputation as it stood when that market opened."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from functools import cached_property

from sqlalchemy import Connection, bindparam, func, select

from hybridmarket.live.ledger.settlement import Payout, Totals, all_payouts
from hybridmarket.live.ledger.specs import RUNNING, MarketState
from hybridmarket.store.tables.ledger import resolutions, traders

_LAST_CHANGES = select(
    *(
        select(func.max(column)).where(resolutions.c.study_id == bindparam("study_id")).scalar_subquery()
        for column in (resolutions.c.version, resolutions.c.undone_version)
    )
)
_THEIRS = traders.c.participant_id.in_(bindparam("people", expanding=True))
_STARTS = select(traders.c.participant_id, traders.c.starting_reputation).where(_THEIRS)
_PRESENT = select(traders.c.participant_id, traders.c.reputation).where(_THEIRS, traders.c.reputation != 1)


class Stakes:
    """Of some people. Their past is read only for a market that opened before the last outcome, and then only once."""

    def __init__(self, connection: Connection, study_id: str, people: Collection[str]) -> None:
        self._connection = connection
        self._study_id = study_id
        self._people = list(people)

    def of(self, market: MarketState, person: str) -> int:
        if not market.settings.reputation:
            return market.settings.stake_micros
        opened_version = market.opened_version if market.status in RUNNING else None
        last_change, present = self._present
        if opened_version is None or opened_version >= last_change:
            reputation = present.get(person, 1.0)
        else:
            reputation = self._pasts[person].at(opened_version)
        return max(1, round(market.settings.stake_micros * reputation))

    @cached_property
    def _present(self) -> tuple[int, dict[str, float]]:
        """The version of the last resolution or undoing, and the reputations since then."""
        versions = self._connection.execute(_LAST_CHANGES, {"study_id": self._study_id}).one()
        reputations = self._connection.execute(_PRESENT, {"people": self._people}).all()
        return max(version or 0 for version in versions), dict(reputations)

    @cached_property
    def _pasts(self) -> dict[str, "_Past"]:
        starts = self._connection.execute(_STARTS, {"people": self._people}).all()
        paid: dict[str, list[Payout]] = {person: [] for person, _ in starts}
        for payout in all_payouts(self._connection, self._people):
            paid[payout.participant_id].append(payout)
        return {person: _Past(start, paid[person]) for person, start in starts}


class _Past:
    """One person's reputation at each version of their study."""

    def __init__(self, start: float, payouts: list[Payout]) -> None:
        self._start, self._payouts = start, payouts
        lasting = [paid for paid in payouts if paid.undone_version is None]
        self._undone = [(paid.version, paid.undone_version) for paid in payouts if paid.undone_version is not None]
        self._versions, self._reputations = [paid.version for paid in lasting], self._through(lasting)

    def at(self, version: int) -> float:
        if not any(made <= version < undone for made, undone in self._undone):
            return self._reputations[bisect_right(self._versions, version)]
        stood = (paid for paid in self._payouts if paid.version <= version < (paid.undone_version or version + 1))
        return self._through(stood)[-1]

    def _through(self, payouts: Iterable[Payout]) -> list[float]:
        """At the start, and after each."""
        totals, reputations = Totals(reputation=self._start), [self._start]
        for paid in payouts:
            totals.add(paid)
            reputations.append(totals.reputation)
        return reputations
