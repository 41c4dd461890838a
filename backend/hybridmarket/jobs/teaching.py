"""What finished markets have to teach the bots."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import Connection, Row, select

from hybridmarket import data
from hybridmarket.errors import Conflict
from hybridmarket.store.tables.ledger import markets
from hybridmarket.store.tables.studies import item_markets, items


def finished_markets(connection: Connection, study_ids: Sequence[str]) -> Sequence[Row[Any]]:
    """The studies' markets that have an outcome, or closed with people in them, item by item."""
    # A price that only bots set would teach them their own opinion.
    informative = (markets.c.status == "resolved") | ((markets.c.status == "closed") & (markets.c.people > 0))
    rows = connection.execute(
        select(items.c.id, items.c.features, markets.c.outcome, markets.c.price)
        .select_from(items.join(item_markets).join(markets, markets.c.id == item_markets.c.market_id))
        .where(items.c.study_id.in_(study_ids), informative)
        .order_by(items.c.study_id, items.c.number)
    ).all()
    if not rows:
        raise Conflict("nothing_to_teach", "No market of this study has been resolved, or closed with people in it.")
    return rows


def lessons(
    connection: Connection, study_ids: Sequence[str], schema: Mapping[str, data.FeatureKind]
) -> tuple[pd.DataFrame, NDArray[np.float64]]:
    """Each item's features, and its outcome or, while it has none, the mean of its arms' closing prices."""
    features, labels = [], []
    for _, group in groupby(finished_markets(connection, study_ids), key=lambda market: market.id):
        arms = list(group)
        outcomes = [arm.outcome == "yes" for arm in arms if arm.outcome]
        features.append(arms[0].features)
        labels.append(fmean(outcomes or [arm.price for arm in arms]))
    return data.conform(features, schema), np.array(labels)
