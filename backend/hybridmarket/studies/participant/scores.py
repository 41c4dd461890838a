"""How a participant is doing: their portfolio, and their scores beside the bots' and the crowd's."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from sqlalchemy import Connection, select

from hybridmarket.bots.metrics import calibration, score
from hybridmarket.bots.outcomes import Kind
from hybridmarket.engine import Belief, sale_value_micros
from hybridmarket.live.kinds import asked, priced
from hybridmarket.live.ledger.relations import own_markets, totals
from hybridmarket.live.ledger.settlement import reputation_history
from hybridmarket.live.outcomes import belief_of, place_of, shown_outcome
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.participant.leaderboard import points
from hybridmarket.studies.participant.schemas import Losses, MyResult, MyResults, Portfolio, PortfolioLine, Score, Views
from hybridmarket.studies.participant.visitor import MY_OPENED_MARKETS, Visitor, visible_price
from hybridmarket.studies.payments.multiples import for_accuracy
from hybridmarket.studies.payments.scoring import loss
from hybridmarket.studies.people.participant import Participant


def reputation_of(connection: Connection, person: Participant) -> float:
    return float(
        connection.execute(select(totals.c.reputation).where(totals.c.participant_id == person.id)).scalar_one()
    )


def portfolio(connection: Connection, visitor: Visitor) -> Portfolio:
    held = MY_OPENED_MARKETS.where(own_markets.c.stake_micros.is_not(None))
    lines = []
    for row in visitor.rows(connection, held.order_by(own_markets.c.opened_at.desc(), items.c.number)):
        price, balance = visible_price(row), row.payout_micros
        if balance is None and price is not None:
            balance = row.cash_micros + sale_value_micros(
                row.prices or price, row.liquidity, row.shares or (row.no, row.yes)
            )
        # What was paid for how many shares would tell a hidden price.
        cash, yes, no = (None, None, None) if price is None else (row.cash_micros, row.yes, row.no)
        lines.append(
            PortfolioLine(
                market_id=row.id,
                question=row.question,
                status=row.status,
                outcome=shown_outcome(row.outcomes, row.outcome),
                price=price,
                **priced(row.outcomes, None if price is None else row.prices),
                shares=None if price is None else row.shares,
                stake_micros=row.stake_micros,
                cash_micros=cash,
                yes_shares=yes,
                no_shares=no,
                profit_micros=None if balance is None else balance - row.stake_micros,
            )
        )
    return Portfolio(
        reputation=reputation_of(connection, visitor.person),
        settled_profit_micros=sum(line.profit_micros or 0 for line in lines if line.outcome is not None),
        holdings=lines,
    )


def my_results(connection: Connection, visitor: Visitor) -> MyResults:
    """The resolved markets that they took part in, the latest first."""
    compare, person = visitor.shows.comparison, visitor.person
    history = reputation_history(connection, person.study_id, person.id, visitor.access.starting_reputation)
    took_part = own_markets.c.probability.is_not(None) | own_markets.c.stake_micros.is_not(None)
    resolved = MY_OPENED_MARKETS.add_columns(*items.c["bots_forecast", "bots_forecasts"])
    resolved = resolved.where(own_markets.c.outcome.is_not(None), took_part)
    rows = {row.id: row for row in visitor.rows(connection, resolved)}
    by_accuracy = visitor.study.design.payments.bonus_for == "accuracy"
    accuracy = for_accuracy(connection, visitor.study, person.arm, person.id).of(person.id) if by_accuracy else {}
    results = []
    losses: dict[Kind, list[dict[str, float]]] = {"options": [], "number": []}
    for row in (rows[market_id] for market_id in history if market_id in rows):
        sees_price = compare and visible_price(row) is not None
        views: dict[str, Belief | None] = {
            "mine": row.probabilities or row.probability,
            "bots": row.bots_forecasts or row.bots_forecast
            if compare and visitor.has_bots and visitor.shows.price
            else None,
            "crowd": row.prices or row.price if sees_price and row.scored else None,
            "forecast": belief_of(row.outcomes, row.forecasts) if sees_price else None,
        }
        place = None if row.status == "void" else place_of(row.outcomes, row.outcome)
        if row.probabilities and place is not None:
            ordered = row.kind == "number"
            losses[row.kind].append(
                {who: float(loss(np.array(view), place, ordered)) for who, view in views.items() if view}
            )
        results.append(
            MyResult(
                market_id=row.id,
                question=row.question,
                picture_id=row.picture_id,
                outcome=shown_outcome(row.outcomes, row.outcome),
                **asked(row.outcomes),
                **{who: _given_to(place, view) for who, view in views.items()},
                views=None if row.kind == "yes_no" else Views.model_validate(views),
                points=points(accuracy.get(row.id, 1.0)) if by_accuracy else None,
                profit_micros=row.payout_micros - row.stake_micros if row.stake_micros else 0,
                reputation_before=history[row.id][0],
                reputation_after=history[row.id][1],
            )
        )
    forecast = [
        result for result in results if result.mine is not None and result.outcome != "void" and not result.views
    ]
    truths = [result.outcome == "yes" for result in forecast]
    return MyResults(
        reputation=reputation_of(connection, visitor.person),
        mine=_score(truths, [result.mine for result in forecast]),
        bots=_score(truths, [result.bots for result in forecast]),
        crowd=_score(truths, [result.crowd for result in forecast]),
        forecast=_score(truths, [result.forecast for result in forecast]),
        options=_mean_losses(losses["options"]),
        numbers=_mean_losses(losses["number"]),
        practice_questions=visitor.practice_questions,
        markets=results[::-1],
    )


def _given_to(place: int | None, view: Belief | None) -> float | None:
    if isinstance(view, tuple):
        return None if place is None else view[place]
    return view


def _mean_losses(markets: Sequence[dict[str, float]]) -> Losses | None:
    given = {who: [each[who] for each in markets if who in each] for who in Views.model_fields}
    means = {who: fmean(losses) if losses else None for who, losses in given.items()}
    return Losses(markets=len(markets), **means) if markets else None


def _score(truths: Sequence[bool], forecasts: Sequence[float | None]) -> Score | None:
    given = [(truth, forecast) for truth, forecast in zip(truths, forecasts, strict=True) if forecast is not None]
    if not given:
        return None
    labels, probabilities = zip(*given, strict=True)
    brier = score(labels, probabilities).brier or 0.0
    return Score(brier=brier, markets=len(given), calibration=calibration(labels, probabilities, bins=5))
