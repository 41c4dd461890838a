"""A group of people's requests, checked and applied within one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hybridmarket.engine import Belief, Entry, Order, SetAutopilot
from hybridmarket.errors import Conflict, Forbidden, Refusal
from hybridmarket.languages import sentence
from hybridmarket.live.feed.views import holding, sees_price
from hybridmarket.live.frames import FillFrame, NotedFrame, QuoteFrame, RefusalFrame
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.answers import Key, NewAnswers
from hybridmarket.live.ledger.specs import MarketState
from hybridmarket.live.ledger.stakes import Stakes
from hybridmarket.live.ledger.writing.cache import LoadedMarket
from hybridmarket.live.ledger.writing.transaction import Transaction
from hybridmarket.live.outcomes import YES_NO
from hybridmarket.live.requests import Change, QuoteRequest
from hybridmarket.live.trading.quoting import as_input, hold_to_terms, quote_frame, receipt, stated_by

Reply = FillFrame | NotedFrame | QuoteFrame | RefusalFrame

_NOT_OPEN = {
    "pending": ("market_not_open", sentence("This market has not opened yet.")),
    "paused": ("market_paused", sentence("This market is paused.")),
}
_CLOSED = ("market_closed", sentence("This market has closed."))


@dataclass(slots=True)
class _Accepted:
    market_id: str
    entry: Entry | None


class OrderGroup:
    """The replies hold only once the transaction has committed."""

    def __init__(self, transaction: Transaction, requests: Sequence[tuple[str, Change | QuoteRequest]]) -> None:
        self.transaction = transaction
        self.requests = requests
        self._loaded: dict[str, LoadedMarket] = {}
        self._stakes = Stakes(transaction.connection, transaction.study_id, {person for person, _ in requests})
        sent = [(person, request) for person, request in requests if request.type != "quote"]
        done = records.entries_by_order(transaction.connection, [(person, request.id) for person, request in sent])
        self._accepted = {key: _Accepted(*found) for key, found in done.items()}
        beliefs = [(person, request.id) for person, request in sent if _states_belief(request)]
        self._answers = NewAnswers(transaction.journal, transaction.now_us, beliefs)

    def run(self) -> list[Reply]:
        results: list[_Accepted | Reply] = []
        for person, request in self.requests:
            try:
                if request.type == "quote":
                    results.append(self._quote(person, request))
                else:
                    results.append(self._change(person, request))
            except Refusal as refusal:
                results.append(RefusalFrame(id=request.id, code=refusal.code, message=refusal.message))
        self._answers.save()
        self.transaction.close_answered(self._loaded)
        self.transaction.journal.flush()
        return [
            self._receipt(person, request.id, result) if isinstance(result, _Accepted) else result
            for (person, request), result in zip(self.requests, results, strict=True)
        ]

    def _quote(self, person: str, request: QuoteRequest) -> QuoteFrame:
        loaded = self._open_market(person, request.market_id)
        if not sees_price(loaded.state, person in loaded.answers):
            raise _no_price(loaded.state)
        return quote_frame(loaded.market, loaded.state.outcomes, person, self._first_stake(loaded, person), request)

    def _change(self, person: str, request: Change) -> _Accepted:
        key, market_id = (person, request.id), request.market_id
        state = self._state(market_id)
        outcomes = state.outcomes if state else YES_NO
        try:
            stated = stated_by(request, outcomes)
            given = as_input(person, request, outcomes, stated)
        except Refusal:
            self._open_market(person, market_id)  # The sentence may name options that they must not see.
            raise
        if (key in self._accepted or key in self._answers.stated) and (
            earlier := self._earlier(key, request, given, stated)
        ):
            return earlier
        steering = request.type == "autopilot"
        loaded = self._open_market(person, market_id, even_paused=steering and given.pilot is None)
        if (expires_at_ms := request.expires_at_ms) is not None and self.transaction.now_us > expires_at_ms * 1000:
            raise Conflict("expired", sentence("This arrived too late, so nothing was done."))
        # A cost would tell the price, so without the price a person can only leave it to their autopilot.
        blind = not sees_price(loaded.state, person in loaded.answers)
        if blind and (request.type == "order" or (steering and loaded.state.price_view == "after_forecast")):
            raise _no_price(loaded.state)
        if stated is not None and request.type != "autopilot":
            self._answers.add(loaded, key, stated, request.rationale, private=blind)
        entry = None
        if isinstance(given, Order) or given.pilot or loaded.market.position(person).pilot:
            given.stake_micros = self._first_stake(loaded, person)
            if isinstance(given, Order) and request.type == "order":
                hold_to_terms(loaded.market, given, request)
            entry = self.transaction.apply(loaded, given, key[1])
        accepted = self._accepted[key] = _Accepted(market_id, entry)
        return accepted

    def _earlier(
        self, key: Key, request: Change, given: Order | SetAutopilot, stated: Belief | None
    ) -> _Accepted | None:
        """What was done under this id before, if anything."""
        accepted = self._accepted.get(key)
        if accepted and accepted.entry:
            first = accepted.entry.input
            assert isinstance(first, Order | SetAutopilot)
            if isinstance(first, Order) and request.type == "order" and request.shares:
                was_fitted = (request.min_shares or request.shares) <= first.shares < request.shares
                first = replace(first, shares=request.shares) if was_fitted else first
            if (accepted.market_id, replace(first, stake_micros=None)) == (request.market_id, given):
                return accepted
        elif request.type == "forecast" and key in self._answers.stated:
            if self._answers.stated[key] == (request.market_id, stated):
                return None if given.pilot else _Accepted(request.market_id, None)
        elif key not in self._answers.private or stated is None:
            # A refused order may be tried again with a new belief, but none may replace a private forecast.
            return None
        raise Conflict("id_reused", "This id was already used for something else; send a new one.")

    def _open_market(self, person: str, market_id: str, even_paused: bool = False) -> LoadedMarket:
        state, access = self._state(market_id), self.transaction.access.get(person)
        if state is None or access is None or not access.sees(state):
            raise records.no_such_market()
        if not access.may_trade:
            raise Forbidden("may_not_trade", sentence("You cannot trade in this study at the moment."))
        if state.status != "open" and not (even_paused and state.status == "paused"):
            raise Conflict(*_NOT_OPEN.get(state.status, _CLOSED))
        return self._loaded.get(market_id) or self._load(state)

    def _state(self, market_id: str) -> MarketState | None:
        loaded = self._loaded.get(market_id)
        return loaded.state if loaded else self.transaction.markets.get(market_id)

    def _load(self, state: MarketState) -> LoadedMarket:
        loaded = self._loaded[state.id] = self.transaction.load(state)
        return loaded

    def _first_stake(self, loaded: LoadedMarket, person: str) -> int | None:
        return self._stakes.of(loaded.state, person) if loaded.market.trader_index(person) is None else None

    def _receipt(self, person: str, request_id: str, accepted: _Accepted) -> FillFrame | NotedFrame:
        loaded = self._loaded.get(accepted.market_id) or self._load(self.transaction.markets[accepted.market_id])
        position = self.transaction.journal.positions.get((accepted.market_id, person)) or loaded.position(person)
        held = holding(loaded.state, position or self._stakes.of(loaded.state, person), loaded.answers.get(person))
        return receipt(request_id, accepted.entry, held, loaded.state.outcomes, loaded.market.liquidity)


def _states_belief(request: Change) -> bool:
    return request.type != "autopilot" and (request.probability is not None or request.probabilities is not None)


def _no_price(market: MarketState) -> Conflict:
    if market.price_view == "hidden":
        return Conflict("price_hidden", sentence("This market's price is hidden: state a probability instead."))
    return Conflict("forecast_first", sentence("Give your own forecast first; then you will see the price."))
