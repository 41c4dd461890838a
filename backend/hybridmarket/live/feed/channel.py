"""What one study's sockets must be told next, worked out from the store.

Every node follows the study's version in the same way, so it does not matter which of them made a change.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from sqlalchemy import Connection

from hybridmarket.live.feed.clients import NO_ACCESS, Client
from hybridmarket.live.feed.portfolios import Portfolios
from hybridmarket.live.feed.views import milliseconds
from hybridmarket.live.feed.watching import Watching
from hybridmarket.live.frames import (
    AnnouncementFrame,
    Frame,
    Holding,
    MarketsFrame,
    PricePoint,
    PricesFrame,
    RefreshFrame,
    RefusalFrame,
    SnapshotFrame,
)
from hybridmarket.live.kinds import quantiles
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.asked import gained_only
from hybridmarket.live.ledger.changes import new_answers, new_positions
from hybridmarket.live.ledger.notices import latest_announcements, notices_since
from hybridmarket.live.ledger.specs import UNFINISHED, MarketState
from hybridmarket.live.ledger.stakes import Stakes
from hybridmarket.live.requests import WatchRequest
from hybridmarket.store.bulk import AnyRow
from hybridmarket.store.database import clock_us

VIEWS_PER_TICK = 25_000
"""Markets times sockets. Any more wait for later ticks, which bounds a tick's time and cache."""

HOLDINGS_PER_TICK = 200
"""In a crowd of autopilots, each order moves dozens. The rest wait their turn, and go out as they stand by then."""

FINISHED_KEPT = 200
"""A snapshot has only this many finished markets, those that changed last, so it does not grow with a study's age."""

_ANNOUNCEMENTS_KEPT = 20


@dataclass(slots=True)
class Post:
    """What one tick has for a study's sockets."""

    version: int
    views: list[tuple[Client, str]] = field(default_factory=list)
    """Snapshots and `markets` frames, which carry holdings."""
    frames: list[tuple[Client, str]] = field(default_factory=list)
    holdings: list[tuple[Client, list[tuple[int, Holding]]]] = field(default_factory=list)
    """Each with the version of its last change."""
    closings: list[tuple[Client, int]] = field(default_factory=list)
    behind: list[Client] = field(default_factory=list)
    """Those who must queue for a snapshot."""


class Channel:
    """Only the feed's thread uses it."""

    def __init__(self, study_id: str, epoch: str) -> None:
        self.study_id = study_id
        self.epoch = epoch
        self.version = -1
        self.markets: dict[str, MarketState] = {}
        """Those that a snapshot has."""
        self._finished: dict[str, None] = {}
        self._withheld: dict[str, MarketState] = {}
        self._owed: dict[Client, dict[str, int]] = {}
        """By market, the version of each holding that has changed with no reply to say so."""
        self._watching = Watching()
        self._untouched: dict[str, dict[int, str]] = {}

    def tick(
        self,
        connection: Connection,
        study: AnyRow,
        clients: Sequence[Client],
        joining: Collection[Client],
        watches: Sequence[tuple[Client, WatchRequest]],
    ) -> Post:
        """`clients` have had a snapshot; those `joining` need one."""
        post, joining = Post(study.version), set(joining)
        if self.version < 0 and study.backlogged:
            return Post(study.version, behind=list(joining))
        since, self.version = self.version, study.version
        if since != study.version:
            changed = self._changes(connection, since, study.backlogged)
            turned = [state for state in changed if _timing(state) != _timing(self.markets.get(state.id))]
            moved = [state for state in changed if state.seq != getattr(self.markets.get(state.id), "seq", 0)]
            for state in changed:
                self.markets[state.id], self._untouched[state.id] = state, {}
                self._finished.pop(state.id, None)
                if state.status not in UNFINISHED:
                    self._finished[state.id] = None
            if clients:
                self._pass_on_notices(connection, since, clients, post)
                joining.update(self._with_new_access(connection, since, clients, turned))
                clients = [client for client in clients if client not in joining]
                if len(turned) > 1 and len(turned) * len(clients) > VIEWS_PER_TICK:
                    post.behind = clients
                else:
                    self._tell_own(connection, since, [state.id for state in changed], turned, clients, post)
                post.frames += _prices(moved, clients)
            post.frames += self._watching.follow(connection, moved, clients)
            for market_id in list(islice(self._finished, max(0, len(self._finished) - FINISHED_KEPT))):
                del self._finished[market_id], self.markets[market_id], self._untouched[market_id]
        if joining:
            self._greet(connection, study, joining, post)
        self._tell_holdings(connection, post)
        post.frames += [(client, self._watch(connection, client, asked).model_dump_json()) for client, asked in watches]
        return post

    def _changes(self, connection: Connection, since: int, backlogged: bool) -> list[MarketState]:
        """While the study has a backlog only prices are told, so that nobody sees a part of its work."""
        if since < 0:
            return records.current_states(connection, self.study_id, FINISHED_KEPT)
        changed = {state.id: state for state in records.market_states(connection, self.study_id, since)}
        if not backlogged:
            changed, self._withheld = self._withheld | changed, {}
            return list(changed.values())
        for key, state in changed.items():
            if key in self._withheld or _timing(state) != _timing(self.markets.get(key)):
                self._withheld[key] = state
        return [state for key, state in changed.items() if key not in self._withheld]

    def _with_new_access(
        self, connection: Connection, since: int, clients: Sequence[Client], turned: Sequence[MarketState]
    ) -> Iterator[Client]:
        """Those who need a new snapshot. A share that has only gained markets which are about to be told needs none."""
        changed = records.access_since(connection, self.study_id, since)
        to_be_told = {state.number for state in (*turned, *self._withheld.values())} if changed else set()
        for client in clients:
            if access := changed.get(client.participant_id):
                before = client.access
                gained = gained_only(before.asked, access.asked)
                if gained is not None and gained <= to_be_told and replace(before, asked=access.asked) == access:
                    client.access = access
                else:
                    yield client

    def _pass_on_notices(self, connection: Connection, since: int, clients: Sequence[Client], post: Post) -> None:
        new = notices_since(connection, self.study_id, since)
        if ejected := {notice.participant_id for notice in new if notice.kind == "disconnect"}:
            post.closings += [(client, NO_ACCESS) for client in clients if client.participant_id in ejected]
        if any(notice.kind == "refresh" for notice in new):
            frame = RefreshFrame().model_dump_json()
            post.frames += [(client, frame) for client in clients]
        for notice in new:
            if notice.kind == "announcement":
                frame = _announcement(notice).model_dump_json()
                post.frames += [(client, frame) for client in clients]

    def _tell_own(
        self,
        connection: Connection,
        since: int,
        changed: list[str],
        turned: Sequence[MarketState],
        clients: Sequence[Client],
        post: Post,
    ) -> None:
        """Markets whose status or timing turned. Holdings that changed in the others are noted as owed."""
        answered, traded = new_answers(connection, changed, since), new_positions(connection, changed, since)
        work: list[tuple[Client, dict[str, MarketState]]] = []
        for client in clients:
            stated = answered.get(client.participant_id, {})
            shown = {state.id: state for state in turned if client.access.sees(state)}
            for market_id in stated.keys() - client.answered:
                if (state := self.markets[market_id]).price_view == "after_forecast" and client.access.sees(state):
                    client.answered.add(market_id)
                    shown[market_id] = state
            for market_id, version in (*stated.items(), *traded.get(client.participant_id, {}).items()):
                if version > client.told.get(market_id, -1) and market_id not in shown:
                    owed = self._owed.setdefault(client, {})
                    owed[market_id] = max(version, owed.get(market_id, -1))
            if shown:
                work.append((client, shown))
        if not work:
            return
        market_ids = {market_id for _, shown in work for market_id in shown}
        portfolios = self._portfolios(connection, {client.participant_id for client, _ in work}, market_ids)
        for client, shown in work:
            frame = portfolios.frame(MarketsFrame(markets=[]), shown.values(), client.participant_id, self._untouched)
            post.views.append((client, frame))

    def _tell_holdings(self, connection: Connection, post: Post) -> None:
        """To those who have waited longest. A market that is withheld or dropped is told whole, or has been."""
        work: dict[Client, list[tuple[int, MarketState]]] = {}
        room = HOLDINGS_PER_TICK
        for client in list(self._owed):
            if room <= 0:
                break
            news = [
                (version, state)
                for key, version in self._owed.pop(client).items()
                if version > client.told.get(key, -1) and key not in self._withheld
                if (state := self.markets.get(key)) and client.access.sees(state)
            ]
            if news and not client.closed.done():
                work[client], room = news, room - len(news)
        if not work:
            return
        market_ids = {state.id for news in work.values() for _, state in news}
        portfolios = self._portfolios(connection, {client.participant_id for client in work}, market_ids)
        for client, news in work.items():
            held = [(version, portfolios.holding(state, client.participant_id)) for version, state in news]
            post.holdings.append((client, held))

    def _greet(self, connection: Connection, study: AnyRow, joining: set[Client], post: Post) -> None:
        people = {client.participant_id for client in joining}
        allowed = records.access_of(connection, self.study_id, people)
        portfolios = self._portfolios(connection, people)
        said = latest_announcements(connection, self.study_id, _ANNOUNCEMENTS_KEPT)[::-1]
        now_ms = clock_us(connection) // 1000
        in_order = sorted(self.markets.values(), key=lambda state: state.number)
        for client in joining:
            person = client.participant_id
            self._owed.pop(client, None)
            if person not in allowed:
                post.closings.append((client, NO_ACCESS))
                continue
            client.access, client.answered = allowed[person], set(portfolios.stated[person])
            snapshot = SnapshotFrame(
                server_time_ms=now_ms,
                participant_id=person,
                may_trade=client.access.may_trade,
                starts_at_ms=milliseconds(study.starts_at_us),
                markets=[],
                announcements=[_announcement(notice) for notice in said],
            )
            theirs = filter(client.access.sees, in_order)
            post.views.append((client, portfolios.frame(snapshot, theirs, person, self._untouched)))

    def _watch(self, connection: Connection, client: Client, request: WatchRequest) -> Frame:
        state = self.markets.get(request.market_id) or records.find_state(connection, self.study_id, request.market_id)
        if state and client.access.sees(state):
            return self._watching.start(connection, client, state, request.id)
        refusal = records.no_such_market()
        return RefusalFrame(id=request.id, code=refusal.code, message=refusal.message)

    def _portfolios(self, connection: Connection, people: set[str], market_ids: Collection[str] = ()) -> Portfolios:
        stakes = Stakes(connection, self.study_id, people)
        return Portfolios(connection, people, stakes, market_ids)


def _prices(moved: Sequence[MarketState], clients: Sequence[Client]) -> Iterator[tuple[Client, str]]:
    """One frame for all who see the same markets."""
    points = {state.id: _price_point(state) for state in moved}
    private = frozenset(state.id for state in moved if state.price_view == "after_forecast")
    frames: dict[object, str] = {}
    for client in clients if moved else ():
        access = client.access
        audience = (access.admitted, access.arms, access.barred, access.asked, private & client.answered)
        if audience not in frames:
            seen = [points[state.id] for state in moved if client.sees_price(state)]
            frames[audience] = PricesFrame(markets=seen).model_dump_json() if seen else ""
        if frame := frames[audience]:
            yield client, frame


def _price_point(state: MarketState) -> PricePoint:
    likely = quantiles(state.outcomes, state.prices)
    return PricePoint(market_id=state.id, seq=state.seq, price=state.price, prices=state.prices, quantiles=likely)


def _timing(state: MarketState | None) -> object:
    return state and (state.status, state.outcome, state.forecast, state.closes_at_us, state.remaining_us)


def _announcement(notice: AnyRow) -> AnnouncementFrame:
    return AnnouncementFrame(text=notice.text, at_ms=notice.clock_us // 1000)
