"""What queries ask of a row of `participants`, so that pay, seats, mail and reports count people alike."""

from sqlalchemy import case, func

from hybridmarket.live.ledger.relations import has_taken_part, totals
from hybridmarket.store.tables.studies import participants

ACTIVE = participants.c.standing == "active"
EXCLUDED = func.coalesce(participants.c.left_standing, participants.c.standing) == "excluded"
# Where the price is hidden, people trade only through their autopilot and send no orders.
TRADES = case((totals.c.orders > totals.c.markets_traded, totals.c.orders), else_=totals.c.markets_traded)
ANSWERED = has_taken_part(participants.c.id)
"""They have traded or stated a probability, a private one included. REST calls this `traded`."""
# A program trades with its token and never follows a link.
JOINED = participants.c.joined_at.is_not(None) | ANSWERED
