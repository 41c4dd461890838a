"""A market to learn on, under the study's own rules. Nothing of it is stored: each request runs it afresh."""

import numpy as np
from pydantic import Field

from hybridmarket.bots.outcomes import Kind, Options, Outcomes, Range
from hybridmarket.engine import Bots, MarketSettings, Open, Run
from hybridmarket.languages import Language, sentence
from hybridmarket.languages.reader import Reader
from hybridmarket.live.feed.views import holding_of
from hybridmarket.live.frames import FillFrame, MarketView, NotedFrame, QuoteFrame, TradeMark
from hybridmarket.live.kinds import priced
from hybridmarket.live.ledger.charts import latest_marks
from hybridmarket.live.ledger.positions import PositionRow
from hybridmarket.live.outcomes import YES_NO, belief_of, headline
from hybridmarket.live.requests import Change, QuoteRequest
from hybridmarket.live.trading.quoting import as_input, quote_frame, receipt, stated_by
from hybridmarket.schemas import Body, Reply

MAX_INSTRUCTIONS = 200

_MARKET = "practice"
_LEARNER = "learner"
_DEPTH_STAKES = 3  # Sized for the learner alone, so that one trade visibly moves the price.
_WEATHER = sentence("Sun"), sentence("Cloud"), sentence("Rain")
_LEANINGS = np.linspace(0.3, 0.5, 5)[:, None]
_BOT_BELIEFS = {
    "yes_no": np.hstack([1 - _LEANINGS, _LEANINGS]),
    "options": np.hstack([_LEANINGS, 0.75 - _LEANINGS, np.full_like(_LEANINGS, 0.25)]),
    "number": 0.01 + np.exp(-0.5 * ((np.arange(30) - 35 * _LEANINGS) / 5) ** 2),
}


class PracticeRun(Body):
    kind: Kind = Field("yes_no", description="Options are tomorrow's weather, and the number its temperature.")
    language: Language = Field("en", description="Of the options' names.")
    instructions: list[Change] = Field([], max_length=MAX_INSTRUCTIONS, description="All so far, in order.")
    quote: QuoteRequest | None = Field(None, description="Priced after them.")


class PracticeState(Reply):
    market: MarketView
    trades: list[TradeMark]
    receipt: FillFrame | NotedFrame | None = Field(description="For the last instruction.")
    quote: QuoteFrame | None


def _outcomes(request: PracticeRun) -> Outcomes:
    if request.kind == "options":
        return Options(names=[Reader(request.language).say(name) for name in _WEATHER])
    return YES_NO if request.kind == "yes_no" else Range(min=0, max=30, unit="°C")


def practise(settings: MarketSettings, with_bots: bool, request: PracticeRun) -> PracticeState:
    outcomes, beliefs = _outcomes(request), _BOT_BELIEFS[request.kind]
    bots = (
        Bots.over_outcomes(beliefs / beliefs.sum(axis=1, keepdims=True), np.ones(len(beliefs))) if with_bots else None
    )
    if not settings.stepwise:
        settings = settings.replaced(liquidity=max(1, _DEPTH_STAKES * settings.cash), bot_stakes=1)
    # The learner has no clock to race, and the bots answer at once even where they would wait for a visit.
    run = Run(Open(settings.replaced(instant_answers=True), bots=bots, outcomes=outcomes.count))
    market = run.market
    stated = [stated_by(each, outcomes) for each in request.instructions]
    entries = [
        run.apply(as_input(_LEARNER, each, outcomes, said))
        for each, said in zip(request.instructions, stated, strict=True)
    ]
    trader, orders = market.trader_index(_LEARNER), sum(each.type == "order" for each in request.instructions)
    key = (_MARKET, _LEARNER, 0, -1 if trader is None else trader)
    row = PositionRow.of(key, market.position(_LEARNER), request.kind == "yes_no", orders, None)
    said = next((each for each in reversed(stated) if each is not None), None)
    held, price = holding_of(row, said, hidden=False, stepwise=settings.stepwise), belief_of(outcomes, market.prices)
    last = receipt(request.instructions[-1].id, entries[-1], held, outcomes, market.liquidity) if entries else None
    view = MarketView(
        market_id=_MARKET,
        status="open",
        seq=market.seq,
        price=headline(price),
        **priced(outcomes, price),
        needs_forecast=False,
        opened_at_ms=None,
        closes_at_ms=None,
        remaining_ms=None,
        outcome=None,
        holding=held,
    )
    quote = request.quote and quote_frame(market, outcomes, _LEARNER, None, request.quote)
    return PracticeState(
        market=view, trades=latest_marks(run.trades, outcomes, market.liquidity), receipt=last, quote=quote
    )
