"""Adding items to a study, and removing them. Each gets one market in every arm."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from sqlalchemy import Connection, delete, select

from hybridmarket.bots.model import Model
from hybridmarket.data.words import listing
from hybridmarket.engine import bots_prices
from hybridmarket.errors import Conflict, Refusal, TooLarge
from hybridmarket.live import Exchange
from hybridmarket.models.stored import load_model, training_roles
from hybridmarket.models.training_rows import were_trained_on
from hybridmarket.store.tables.models import pictures
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.items.asking import bots_by_question, settled
from hybridmarket.studies.items.resending import differences, take_differences, with_known_outcomes
from hybridmarket.studies.items.schemas import AddedMarket, NewItem, StoredItem
from hybridmarket.studies.items.showing import with_shown
from hybridmarket.studies.items.stored import agree, find_item, markets_of
from hybridmarket.studies.items.storing import AppraisedItem, added_markets, known_names, planned, store_items
from hybridmarket.studies.people.completion import note_ending
from hybridmarket.studies.people.shares import share_out, take_back
from hybridmarket.studies.sources.adding import check_sources
from hybridmarket.studies.study import Study, load_study, locked

# Every market stores what each of its bots thinks.
_MAX_OPINIONS = 10_000_000


def add_items(
    exchange: Exchange, study_id: str, new: Sequence[NewItem], *, refuse_clashes: bool = False
) -> list[AddedMarket]:
    """With `refuse_clashes`, a known id is refused if its features differ, or words or a picture that are fixed."""
    while True:
        with exchange.database.read() as connection:
            before = load_study(connection, study_id)
            design = before.design
            appraised = appraise(connection, design, with_known_outcomes(connection, study_id, new))
            known = known_names(connection, study_id, [item.item_id for item in new if item.item_id])
            as_before = known - {each.sent.item.item_id for each in differences(connection, before, appraised).values()}
        with (
            planned(exchange.database, design, before.engine_version, appraised, known) as plan,
            locked(exchange, study_id) as (transaction, study),
        ):
            study.require_not_closed()
            if study.design.changes_from(design) == ["model_id"]:
                continue  # A program that feeds the study must not be refused because its bots were retrained.
            require_unchanged(study, design)
            if refuse_clashes:
                _refuse_clashes(transaction.connection, study_id, [each.item for each in appraised])
            note_ending(transaction, study)
            rest = [each for each in appraised if each.item.item_id not in as_before]
            found = differences(transaction.connection, study, rest)
            kept = take_differences(transaction, study, found, refuse_clashes=refuse_clashes)
            market_ids = store_items(transaction, study, plan)
        return added_markets(design, plan, market_ids, kept)


def appraise(connection: Connection, design: Design, new: Sequence[NewItem]) -> list[AppraisedItem]:
    """Check items and show them to the bots. This is the slow part, so it comes before the study's lock."""
    wanted = {item.picture_id for item in new if item.picture_id is not None}
    if missing := wanted - set(connection.scalars(select(pictures.c.id).where(pictures.c.id.in_(wanted)))):
        raise Refusal("unknown_picture", f"There is no picture {listing(sorted(missing))}.")
    trained = training_roles(connection, design.model_id) if design.model_id else None
    model = load_model(connection, design.model_id) if design.model_id and new else None
    new = with_shown([settled(item, model) for item in new], design.model_id, trained)
    check_sources(design, new)
    appraised = [AppraisedItem(item) for item in new]
    if model is None or design.model_id is None:
        return appraised
    widest = max(1 if item.outcomes.kind == "yes_no" else item.outcomes.count for item in new)
    if len(new) > (most := _MAX_OPINIONS // (model.population.count * widest * len(design.arms))):
        raise TooLarge("too_many_items", f"With so many bots in each market, add at most {most:,} items at a time.")
    for places, bots in bots_by_question(model, new):
        alone = bots_prices(design.shared_settings(), bots, design.seed or 0)
        _refuse_training_rows(connection, design.model_id, model, [new[place] for place in places])
        for row, (place, prices) in enumerate(zip(places, alone.tolist(), strict=True)):
            belief = tuple(prices) if bots.outcomes > 2 else prices
            appraised[place] = AppraisedItem(new[place], bots[row], None if np.isnan(prices).any() else belief)
    return appraised


def _refuse_training_rows(connection: Connection, model_id: str, model: Model, new: Sequence[NewItem]) -> None:
    """Rows that were held out of a draft's first model may have trained the one that takes its place."""
    moved = [item for item in new if isinstance(item, StoredItem) and item.model_id != model_id]
    if not moved:
        return
    ids = [str(item.item_id) for item in moved]
    known = were_trained_on(connection, model_id, model.conform([item.features for item in moved]), ids)
    if known.any():
        raise Conflict(
            "training_rows",
            f"This model was trained on {known.sum():,} of the study's items ({listing(compress(ids, known), 3)}), "
            "so its bots know their answers; remove those, or choose a model that held them out.",
        )


def require_unchanged(study: Study, design: Design) -> None:
    if study.design.changes_from(design):
        raise Conflict("study_changed", "Someone changed this study's design just now; try again.")


def _refuse_clashes(connection: Connection, study_id: str, new: Sequence[NewItem]) -> None:
    features = {item.item_id: item.features for item in new}
    known = select(items.c.item_id, items.c.features).where(items.c.study_id == study_id, items.c.item_id.in_(features))
    for name, stored in connection.execute(known):
        if not agree(stored, features[name]):
            raise Conflict(
                "item_id_taken",
                f"The study already has another item with the id {listing([name])}; give the table an id column "
                "whose values are new.",
            )


def remove_item(exchange: Exchange, study_id: str, item_id: str) -> None:
    """Only before anyone has seen it. The other items keep their markets and their rounds."""
    with locked(exchange, study_id) as (transaction, study):
        row_id = find_item(transaction.connection, study_id, item_id)
        market_ids = markets_of(transaction.connection, row_id)
        if any(transaction.markets[market_id].status != "pending" for market_id in market_ids):
            raise Conflict("item_opened", "Only an item that is waiting to open can be removed; void this one instead.")
        transaction.connection.execute(delete(items).where(items.c.id == row_id))
        take_back(transaction, market_ids)
        transaction.discard(market_ids)
        share_out(transaction, study)
