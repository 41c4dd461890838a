"""Running a study: opening, pausing, extending, closing, resolving and announcing."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Select

from hybridmarket.errors import Conflict, Refusal
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.specs import RUNNING, UNFINISHED
from hybridmarket.live.outcomes import Label
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.items.corrections import note_extension
from hybridmarket.studies.items.dates import require_time_to_trade
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.items.stored import find_item, markets_of
from hybridmarket.studies.people.completion import note_ending
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.study import Study, locked, update_study

_FURTHEST_OPENING = timedelta(days=2 * 366)


def open_study(exchange: Exchange, study_id: str, at: datetime | None = None) -> None:
    """Open now, or set the time. Until that time comes, it can be set again."""
    with locked(exchange, study_id) as (transaction, study):
        study.require_not_closed()
        if _has_begun(transaction, study):
            if at:
                raise Conflict("study_opened", "This study has already opened.")
            return
        if not transaction.markets and not study.design.ongoing:
            raise Conflict("no_items", "This study has no items; add some, or make it ongoing to add them later.")
        if at and at < transaction.now:
            raise Refusal("time_passed", "That opening time has already passed.")
        if at and at > transaction.now + _FURTHEST_OPENING:
            raise Refusal("time_too_far", "An opening can be scheduled at most two years ahead.")
        require_time_to_trade(transaction.connection, study_id, at or transaction.now)
        begin(transaction, study, at)


def begin(transaction: Transaction, study: Study, at: datetime | None = None) -> None:
    update_study(transaction.connection, study.id, opens_at=at or transaction.now)
    transaction.start(at)


def pause_study(exchange: Exchange, study_id: str) -> None:
    with locked(exchange, study_id) as (transaction, study):
        _require_running(transaction, study)
        update_study(transaction.connection, study_id, paused=True)
        transaction.hold()
        transaction.pause(transaction.markets.having("open"))


def resume_study(exchange: Exchange, study_id: str) -> None:
    with locked(exchange, study_id) as (transaction, study):
        _require_running(transaction, study)
        update_study(transaction.connection, study_id, paused=False)
        transaction.resume(transaction.markets.having("paused"))
        transaction.start()


def extend_study(exchange: Exchange, study_id: str, seconds: float) -> None:
    """Add time to the markets that are open now. Later rounds keep their duration."""
    with locked(exchange, study_id) as (transaction, _):
        running = transaction.markets.having(*RUNNING)
        if not running:
            raise Conflict("nothing_open", "None of this study's markets is open, so there is nothing to extend.")
        transaction.extend(running, seconds)
        note_extension(transaction, running)


def extend_one(transaction: Transaction, market_id: str, seconds: float) -> None:
    if transaction.state(market_id).status not in RUNNING:
        raise Conflict("market_not_open", "Only a market that is open or paused can be extended.")
    transaction.extend([market_id], seconds)
    note_extension(transaction, [market_id])


def close_study(exchange: Exchange, study_id: str) -> None:
    """Close for good. Markets that have not opened become void."""
    with locked(exchange, study_id) as (transaction, study):
        if study.closed_at:
            return
        if study.opens_at is None:
            raise Conflict("study_not_open", "This study has not been opened.")
        update_study(transaction.connection, study_id, closed_at=transaction.now, paused=False)
        transaction.hold()
        transaction.close(transaction.markets.having(*UNFINISHED))


def _has_begun(transaction: Transaction, study: Study) -> bool:
    return study.opens_at is not None and (study.opens_at <= transaction.now or transaction.any_opened)


def _require_running(transaction: Transaction, study: Study) -> None:
    study.require_not_closed()
    if not _has_begun(transaction, study):
        raise Conflict("study_not_open", "This study has not been opened.")


def resolve_item(exchange: Exchange, study_id: str, item_id: str, outcome: Label | None) -> int:
    """Resolve an item's market in every arm, or with no outcome undo that. Gives the number of markets."""
    with locked(exchange, study_id) as (transaction, study):
        ids = markets_of(transaction.connection, find_item(transaction.connection, study_id, item_id))
        if outcome is not None:
            transaction.resolve(dict.fromkeys(ids, outcome))
        else:
            ids = undo(transaction, study, ids)
    return len(ids)


def undo(transaction: Transaction, study: Study, market_ids: Sequence[str]) -> Sequence[str]:
    """Take resolutions back, and give the markets concerned. In a closed study, one that never opened stays void."""
    if study.closed_at:
        market_ids = [key for key in market_ids if transaction.state(key).opened_version is not None]
        if not market_ids:
            raise Conflict("study_closed", "This market never opened, and its study has closed, so it stays void.")
    if unopened := any(transaction.state(key).opened_version is None for key in market_ids):
        note_ending(transaction, study)
    transaction.undo(market_ids)
    if unopened:
        share_out(transaction, study)
    return market_ids


def awaiting_known_label(study_id: str) -> Select[*tuple[Any, ...]]:
    """The closed markets whose items have a label and are finished in every arm, with that label."""
    unfinished = study_markets(study_id, items.c.id).where(markets.c.unfinished).correlate(None)
    return study_markets(study_id, markets.c.id, items.c.label).where(
        items.c.label.is_not(None), markets.c.status == "closed", items.c.id.not_in(unfinished.order_by(None))
    )


def resolve_by_labels(exchange: Exchange, study_id: str) -> int:
    with locked(exchange, study_id) as (transaction, _):
        known = transaction.connection.execute(awaiting_known_label(study_id)).all()
        transaction.resolve(dict(known))
    return len(known)


def announce(exchange: Exchange, study_id: str, text: str) -> None:
    with locked(exchange, study_id) as (transaction, _):
        transaction.announce(text)
