"""What one study's sockets must be told next, worked out from the store.

Every node follows the study's version in the same way, so it does not matter which of them made a change.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, Row, Table, select

from hybridmarket.live import charts, records
from hybridmarket.live.books import PositionRow
from hybridmarket.live.clients import NO_ACCESS, Client
from hybridmarket.live.messages import (
    AnnouncementFrame,
    HistoryFrame,
    Holding,
    MarketsFrame,
    PriceHistory,
    PricePoint,
    PricesFrame,
    RefreshFrame,
    RefusalFrame,
    SnapshotFrame,
    TradesFrame,
    WatchRequest,
)
from hybridmarket.live.specs import MarketState, Seat
from hybridmarket.live.standings import Stakes, Standings
from hybridmarket.live.views import holding, market_view, milliseconds, sees_price
from hybridmarket.store.database import clock_us
from hybridmarket.store.tables import ledger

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


@dataclass(slots=True)
class _Own:
    """One person's positions and last stated probabilities, by market."""

    positions: dict[str, PositionRow] = field(default_factory=dict)
    answers: dict[str, tuple[int, float]] = field(default_factory=dict)


class Channel:
    """Only the feed's thread uses it."""

    def __init__(self, study_id: str, epoch: str) -> None:
        self.study_id = study_id
        self.epoch = epoch
        self.version = -1
        self.markets: dict[str, MarketState] = {}
        self._charts: dict[str, charts.Chart] = {}
        self._untouched: dict[str, dict[int, str]] = {}

    def tick(
        self,
        connection: Connection,
        floor: Row[Any],
        clients: Sequence[Client],
        joining: Collection[Client],
        watches: Iterable[tuple[Client, WatchRequest]],
    ) -> Post:
        """`clients` have had a snapshot; those `joining` need one."""
        post, joining = Post(floor.version), set(joining)
        since, self.version = self.version, floor.version
        if since != floor.version:
            changed = records.market_states(connection, self.study_id, since)
            turned = [state for state in changed if _timing(state) != _timing(self.markets.get(state.id))]
            moved = [state for state in changed if state.seq != getattr(self.markets.get(state.id), "seq", 0)]
            for state in changed:
                self.markets[state.id] = state
                self._untouched[state.id] = {}
            if clients:
                joining |= self._notices(connection, since, clients, post)
                clients = [client for client in clients if client not in joining]
                self._own_changes(connection, since, changed, turned, clients, post)
                self._prices(moved, clients, post)
            self._trades(connection, moved, clients, post)
        if joining:
            self._snapshots(connection, floor, joining, post)
        for client, request in watches:
            post.frames.append((client, self._watch(connection, client, request).model_dump_json()))
        return post

    def _notices(self, connection: Connection, since: int, clients: Sequence[Client], post: Post) -> set[Client]:
        """Pass on the notices, and give the clients whose seats have changed."""
        seats = ledger.seats
        reseated = set(connection.scalars(select(seats.c.participant_id).where(self._newer(seats, since))))
        notices = connection.execute(self._notice_query().where(self._newer(ledger.notices, since))).all()
        if notices:
            ejected = {notice.participant_id for notice in notices if notice.kind == "disconnect"}
            post.closings += [(client, NO_ACCESS) for client in clients if client.participant_id in ejected]
        if any(notice.kind == "refresh" for notice in notices):
            frame = RefreshFrame().model_dump_json()
            post.frames += [(client, frame) for client in clients]
        for notice in notices:
            if notice.kind == "announcement":
                frame = _announcement(notice).model_dump_json()
                post.frames += [(client, frame) for client in clients if _hears(client.seat, notice)]
        return {client for client in clients if client.participant_id in reseated}

    def _own_changes(
        self,
        connection: Connection,
        since: int,
        changed: Sequence[MarketState],
        turned: Sequence[MarketState],
        clients: Sequence[Client],
        post: Post,
    ) -> None:
        """Markets whose status or timing turned, and holdings that changed without a reply to say so."""
        newer = _changes(connection, [state.id for state in changed], since)
        work: list[tuple[Client, list[MarketState], list[MarketState]]] = []
        for client in clients:
            assert client.seat
            shown, held = [state for state in turned if client.seat.sees(state)], []
            for market_id, version, answered in newer.get(client.participant_id, ()):
                state = self.markets[market_id]
                unlocked = answered and state.price_view == "after_forecast" and market_id not in client.answered
                if unlocked:
                    client.answered.add(market_id)
                if client.seat.sees(state) and state not in shown and state not in held:
                    if unlocked:
                        shown.append(state)
                    elif client.told.get(market_id, -1) < version:
                        held.append(state)
            if shown or held:
                work.append((client, shown, held))
        if not work:
            return
        people = {client.participant_id for client, _, _ in work}
        owns = _owns(connection, people, {state.id for _, shown, held in work for state in shown + held})
        stakes = self._stakes(connection, people)
        for client, shown, held in work:
            person, own = client.participant_id, owns[client.participant_id]
            if shown:
                views = self._views(shown, person, own, stakes)
                post.views.append((client, _with_markets(MarketsFrame(markets=[]), views)))
            if held:
                post.holdings.append((client, [_holding(state, person, own, stakes) for state in held]))

    def _prices(self, moved: Sequence[MarketState], clients: Sequence[Client], post: Post) -> None:
        """One frame for all who see the same markets."""
        points = {s.id: PricePoint(market_id=s.id, seq=s.seq, price=s.price) for s in moved}
        private = frozenset(state.id for state in moved if state.price_view == "after_forecast")
        frames: dict[object, str] = {}
        for client in clients if moved else ():
            seat = client.seat
            assert seat
            audience = (seat.admitted, seat.rooms, seat.barred, private and private & client.answered)
            if audience not in frames:
                seen = [points[state.id] for state in moved if _sees_price(client, state)]
                frames[audience] = PricesFrame(markets=seen).model_dump_json() if seen else ""
            if frame := frames[audience]:
                post.frames.append((client, frame))

    def _trades(
        self, connection: Connection, moved: Sequence[MarketState], clients: Sequence[Client], post: Post
    ) -> None:
        watched = {client.watching for client in clients}
        self._charts = {market_id: chart for market_id, chart in self._charts.items() if market_id in watched}
        for state in moved:
            if state.id not in watched:
                continue
            if state.id not in self._charts:
                self._charts[state.id] = charts.Chart.load(connection, state)
                trades = charts.recent_trades(connection, state.id)
            else:
                trades = charts.marks(charts.latest(self._charts[state.id].follow(connection)))
            if trades and state.show_trades:
                frame = TradesFrame(market_id=state.id, trades=trades).model_dump_json()
                watchers = (client for client in clients if client.watching == state.id)
                post.frames += [(client, frame) for client in watchers if _sees_price(client, state)]

    def _watch(self, connection: Connection, client: Client, request: WatchRequest) -> BaseModel:
        state = self.markets.get(request.market_id)
        if state is None or client.seat is None or not client.seat.sees(state):
            refusal = records.no_such_market()
            return RefusalFrame(id=request.id, code=refusal.code, message=refusal.message)
        client.watching = state.id
        nothing = PriceHistory(at_ms=[], price=[])
        frame = HistoryFrame(id=request.id, market_id=state.id, seq=0, history=nothing, trades=[], own_trades=[])
        if _sees_price(client, state):
            if state.id not in self._charts:
                self._charts[state.id] = charts.Chart.load(connection, state)
            frame.seq, frame.history = state.seq, self._charts[state.id].history()
            frame.own_trades = charts.own_trades(connection, state.id, client.participant_id)
            if state.show_trades:
                frame.trades = charts.recent_trades(connection, state.id)
        return frame

    def _snapshots(self, connection: Connection, floor: Row[Any], joining: set[Client], post: Post) -> None:
        people = {client.participant_id for client in joining}
        seats = records.seats(connection, ledger.seats.c.participant_id.in_(people))
        owns, stakes = _owns(connection, people), self._stakes(connection, people)
        said = ledger.notices.c.study_id == self.study_id, ledger.notices.c.kind == "announcement"
        notices = connection.execute(self._notice_query().where(*said)).all()
        now_ms = clock_us(connection) // 1000
        for client in joining:
            person, own = client.participant_id, owns[client.participant_id]
            seat = seats.get(person)
            if seat is None:
                post.closings.append((client, NO_ACCESS))
                continue
            client.seat, client.answered = seat, set(own.answers)
            heard = [_announcement(notice) for notice in notices if _hears(seat, notice)]
            snapshot = SnapshotFrame(
                server_time_ms=now_ms,
                participant_id=person,
                may_trade=seat.may_trade,
                starts_at_ms=milliseconds(floor.starts_at_us),
                markets=[],
                announcements=heard[-_ANNOUNCEMENTS_KEPT:],
            )
            views = self._views(filter(seat.sees, self.markets.values()), person, own, stakes)
            post.views.append((client, _with_markets(snapshot, views)))

    def _views(self, states: Iterable[MarketState], person: str, own: _Own, stakes: Stakes) -> list[str]:
        views = []
        for state in states:
            position, answer = own.positions.get(state.id), own.answers.get(state.id)
            if position or answer:
                view = market_view(state, position or stakes.of(state, person), answer and answer[1])
                views.append(view.model_dump_json())
                continue
            # Most people have not touched most markets, and all those with one stake see the same.
            stake, shared = stakes.of(state, person), self._untouched[state.id]
            if stake not in shared:
                if len(shared) > 8:
                    shared.clear()
                shared[stake] = market_view(state, stake, None).model_dump_json()
            views.append(shared[stake])
        return views

    def _stakes(self, connection: Connection, people: Collection[str]) -> Stakes:
        return Stakes(Standings(connection, self.study_id, self.markets), people, self.version)

    def _newer(self, table: Table, since: int) -> ColumnElement[bool]:
        return (table.c.study_id == self.study_id) & (table.c.version > since)

    def _notice_query(self) -> Any:
        return select(ledger.notices).order_by(ledger.notices.c.version, ledger.notices.c.number)


def _changes(connection: Connection, market_ids: list[str], since: int) -> dict[str, list[tuple[str, int, bool]]]:
    """For each person: the market, the version and whether it was an answer, of each change of theirs."""
    changes = defaultdict(list)
    for table in (ledger.answers, ledger.positions) if market_ids else ():
        query = select(table.c.participant_id, table.c.market_id, table.c.version)
        query = query.where(table.c.market_id.in_(market_ids), table.c.version > since)
        for person, market_id, version in connection.execute(query).all():
            changes[person].append((market_id, version, table is ledger.answers))
    return changes


def _owns(connection: Connection, people: Collection[str], market_ids: Collection[str] = ()) -> dict[str, _Own]:
    def theirs(table: Table) -> ColumnElement[bool]:
        of_people = table.c.participant_id.in_(people)
        return of_people & table.c.market_id.in_(market_ids) if market_ids else of_people

    owns = {person: _Own() for person in people}
    for row in connection.execute(select(ledger.positions).where(theirs(ledger.positions))).all():
        position = PositionRow(*row)
        owns[position.participant_id].positions[position.market_id] = position
    for answer in connection.execute(select(ledger.answers).where(theirs(ledger.answers))).all():
        owns[answer.participant_id].answers[answer.market_id] = (answer.version, answer.probability)
    return owns


def _holding(state: MarketState, person: str, own: _Own, stakes: Stakes) -> tuple[int, Holding]:
    position = own.positions.get(state.id)
    version, probability = own.answers.get(state.id, (0, None))
    held = holding(state, position or stakes.of(state, person), probability)
    return max(version, position.version if position else 0), held


def _timing(state: MarketState | None) -> object:
    return state and (state.status, state.outcome, state.closes_at_us, state.remaining_us)


def _sees_price(client: Client, state: MarketState) -> bool:
    return bool(client.seat and client.seat.sees(state)) and sees_price(state, state.id in client.answered)


def _hears(seat: Seat | None, notice: Row[Any]) -> bool:
    return notice.room is None or (seat is not None and notice.room in seat.rooms)


def _announcement(notice: Row[Any]) -> AnnouncementFrame:
    return AnnouncementFrame(text=notice.text, at_ms=notice.clock_us // 1000)


def _with_markets(frame: BaseModel, views: list[str]) -> str:
    """A frame's JSON with views that are already serialised."""
    return f'{frame.model_dump_json(exclude={"markets"})[:-1]},"markets":[{",".join(views)}]}}'
