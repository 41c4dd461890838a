"""What finished markets have to teach the bots."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, select

from hybridmarket import data
from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.outcomes import Options, Range
from hybridmarket.data.words import value_key
from hybridmarket.datasets.stored import stored_roles
from hybridmarket.errors import Conflict
from hybridmarket.forecasting import YES
from hybridmarket.live.ledger.relations import counts_people, markets
from hybridmarket.live.outcomes import place_of
from hybridmarket.models.schemas import Teaching
from hybridmarket.models.stored import own_dataset_id, queue_model, ready_model_row
from hybridmarket.models.training import TaughtItems
from hybridmarket.store.tables.studies import item_markets, items, studies
from hybridmarket.studies.study import load_study


def queue_teaching(connection: Connection, model_id: str, teaching: Teaching) -> str:
    """Ask for a new model, of this one's rows and a study's items."""
    model, study = ready_model_row(connection, model_id), load_study(connection, teaching.study_id)
    dataset_id = own_dataset_id(connection, model_id)
    if study.rehearsal_of:
        raise Conflict("rehearsal", "A rehearsal's prices come from simulated people, so it teaches nothing.")
    finished_markets(connection, [study.id], stored_roles(model.roles))
    if set(model.study_ids) - set(connection.scalars(select(studies.c.id))):
        raise Conflict("study_deleted", "A study that taught this model has been deleted; teach the original.")
    return queue_model(
        connection,
        dataset_id,
        teaching.name or f"{model.name}, taught by {study.design.name}"[:200],
        **{name: model._mapping[name] for name in ("roles", "preset", "seed", "hold_out")},
        study_ids=sorted({*model.study_ids, study.id}),
    )


def finished_markets(
    connection: Connection, study_ids: Sequence[str], roles: data.Roles
) -> Sequence[Row[*tuple[Any, ...]]]:
    """The studies' markets that ask what the label does, and have an outcome or closed with people in them."""
    # A forecast that only bots made would teach them their own opinion.
    answered = counts_people() & markets.c.forecasts.is_not(None)
    informative = (markets.c.status == "resolved") | ((markets.c.status == "closed") & answered)
    rows = connection.execute(
        select(items.c.item_id, items.c.features, *markets.c["outcomes", "outcome", "forecasts"])
        .select_from(items.join(item_markets).join(markets, markets.c.id == item_markets.c.market_id))
        .where(items.c.study_id.in_(study_ids), informative, markets.c.kind == roles.kind)
        .order_by(items.c.study_id, items.c.number)
    ).all()
    keys = sorted(map(value_key, roles.options))
    if roles.kind != "yes_no":
        rows = [
            row for row in rows if row.features and (not keys or sorted(map(value_key, row.outcomes.names)) == keys)
        ]
    if not rows:
        raise Conflict("nothing_to_teach", "No market of this study has been resolved, or closed with people in it.")
    return rows


def taught_items(
    connection: Connection, study_ids: Sequence[str], schema: Mapping[str, data.FeatureKind], roles: data.Roles
) -> TaughtItems:
    """Each item with its outcome or, while it has none, the mean of its markets' forecasts."""
    # An item has a market in each arm, and may have been in several of the studies.
    by_item = defaultdict(list)
    for market in finished_markets(connection, study_ids, roles):
        by_item[market.item_id, frozenset(market.features.items())].append(market)
    labels = [
        np.array([_lesson(market, roles) for market in [each for each in its if each.outcome] or its]).mean(axis=0)
        for its in by_item.values()
    ]
    cells = [its[0].features for its in by_item.values()]
    return TaughtItems([name for name, _ in by_item], cells, data.conform(cells, schema), np.array(labels))


def _lesson(market: Row[*tuple[Any, ...]], roles: data.Roles) -> float | Floats:
    """Its outcome or else its forecast, as a label. The forecast of a number teaches its median."""
    outcomes = market.outcomes
    if isinstance(outcomes, Range):
        return float(market.outcome or outcomes.quantiles(market.forecasts, [0.5])[0])
    shares = (
        np.eye(outcomes.count)[place_of(outcomes, market.outcome)] if market.outcome else np.array(market.forecasts)
    )
    if isinstance(outcomes, Options):
        keys = list(map(value_key, outcomes.names))
        return shares[[keys.index(value_key(name)) for name in roles.options]]
    return float(shares[YES])
