"""What a reader of the report should keep in mind."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress
from threading import Lock

from cachetools import LRUCache, cached
from sqlalchemy import Connection, func, select

from hybridmarket.data.words import listing
from hybridmarket.errors import Refusal
from hybridmarket.live.ledger.relations import markets
from hybridmarket.models.stored import load_model, model_row
from hybridmarket.models.training_rows import were_trained_on
from hybridmarket.store.tables.sources import language_calls
from hybridmarket.store.tables.studies import item_exclusions, items, participants
from hybridmarket.studies.people.conditions import ACTIVE, ANSWERED, EXCLUDED
from hybridmarket.studies.results.scores import Scores
from hybridmarket.studies.study import Study


def notes(connection: Connection, study: Study, scores: Scores) -> list[str]:
    return [
        *_on_items(connection, study, scores),
        *_on_training_rows(connection, study),
        *_on_people(connection, study, scores),
        *_on_sources(connection, study),
        *_on_markets(connection, study),
        *_on_intervals(scores),
    ]


def _on_items(connection: Connection, study: Study, scores: Scores) -> Iterator[str]:
    if not (scores.resolved_items or scores.options or scores.numbers):
        yield "No item has been resolved, so there is nothing to score yet."
    if scores.disputed_items:
        yield f"Items resolved one way in one arm and another way in another are left out: {scores.disputed_items}."
    counts = select(func.count().filter(items.c.picked_by_doubt), func.count()).where(items.c.study_id == study.id)
    picked, total = connection.execute(counts).one()
    if picked:
        yield (
            f"Items picked because the bots doubted them: {picked:,} of {total:,}. "
            "That favours arms with people, so these scores do not hold for items in general."
        )


def _on_training_rows(connection: Connection, study: Study) -> Iterator[str]:
    """A table's items leave these out. Items that are typed or sent by a program are taken as they come."""
    by_model = select(items.c.model_id, items.c.id).filter_by(study_id=study.id).where(items.c.model_id.is_not(None))
    traded = defaultdict(list)
    for model_id, row_id in connection.execute(by_model):
        traded[model_id].append(row_id)
    known: list[str] = []
    unchecked = 0
    for model_id, row_ids in traded.items():
        known += _trained_on(connection, study.id, model_id, frozenset(row_ids))
        if model_row(connection, model_id).dataset_id is None:
            unchecked += len(row_ids) * (not load_model(connection, model_id).knows_its_rows)
    if known:
        yield (
            f"Items that the bots were trained on: {len(known):,} ({listing(known, 3)}). "
            "The bots knew their answers, so their scores, and the forecast's, say too much."
        )
    if unchecked:
        yield (
            f"Items traded by an uploaded model that cannot recognise all its training rows: {unchecked:,}. "
            "If it was trained on any of them, its scores say too much."
        )


@cached(LRUCache(32), key=lambda _, *state: state, lock=Lock())
def _trained_on(connection: Connection, study_id: str, model_id: str, _items: frozenset[str]) -> list[str]:
    """It goes through the whole training table, so it is remembered until the items change."""
    query = select(*items.c["item_id", "features"]).filter_by(study_id=study_id, model_id=model_id)
    rows = {name: features for name, features in connection.execute(query.order_by(items.c.number)) if features}
    with suppress(Refusal):  # A dataset that can no longer be read must not take the report with it.
        table = load_model(connection, model_id).conform(list(rows.values()))
        return list(compress(rows, were_trained_on(connection, model_id, table, list(rows)))) if rows else []
    return []


def _on_people(connection: Connection, study: Study, scores: Scores) -> Iterator[str]:
    arms, ours = study.design.arms, participants.c.study_id == study.id
    for who, which in {
        "People excluded from the study": EXCLUDED,
        "People excluded from some items": participants.c.id.in_(select(item_exclusions.c.participant_id)),
        "People who answered, and then withdrew or were erased": ~ACTIVE & ~EXCLUDED & ANSWERED,
    }.items():
        query = select(participants.c.arm, func.count()).where(ours, which).group_by("arm").order_by("arm")
        if counts := connection.execute(query).all():
            by_arm = (f"{count:,} in “{arms[arm].name}”" if len(arms) > 1 else f"{count:,}" for arm, count in counts)
            yield f"{who}: {', '.join(by_arm)}."
    parts = [part for part in (scores, scores.options, scores.numbers) if part]
    if any(forecast.without_excluded for part in parts for forecast in part.forecasts):
        yield (
            "A forecast counts everyone who still took part at its close. "
            "It is also scored without those who have been excluded, or have left, since."
        )
    if study.design.simulated_people or study.rehearsal_of:
        said = "" if study.design.preset == "paper" else " They move prices, and have no say in forecasts."
        yield f"Simulated people traded in these markets.{said}"


def _on_sources(connection: Connection, study: Study) -> Iterator[str]:
    if study.design.asks_language_models:
        yield (
            f"Language models took part: {listing(study.design.language_models)}. One may already know the outcome "
            "of an item that is older than its training, and then its scores, and the forecast's, say too much."
        )
        calls = select(func.count()).select_from(language_calls).join(items)
        if failed := connection.scalar(calls.where(items.c.study_id == study.id, language_calls.c.status == "failed")):
            yield f"Times that a language model gave no view of an item: {failed:,}."
    models = connection.execute(select(func.count(items.c.model_id.distinct())).filter_by(study_id=study.id))
    if (count := models.scalar_one()) > 1:
        yield f"The bots changed as the study went on: its items were traded by {count:,} models."


def _on_markets(connection: Connection, study: Study) -> Iterator[str]:
    counts = select(
        func.count().filter(markets.c.closed_while_down), func.count().filter(markets.c.forecast_afterwards)
    )
    late, afterwards = connection.execute(counts.where(markets.c.study_id == study.id)).one()
    if late:
        yield f"Markets that closed while the server was down, so that people had less time: {late:,}."
    if study.design.preset == "paper":
        yield "Under the paper preset, a market's forecast is its closing price."
    elif afterwards:
        yield (
            "These forecasts were worked out afterwards, since the study began in a version that had only prices. "
            "Its registration hash covers the prices, and not the forecasts."
        )


def _on_intervals(scores: Scores) -> Iterator[str]:
    if scores.mixed_ranges:
        yield "The questions about a number have different ranges, so the widest rule the CRPS; go by the ranked score."
    if any(part and part.differences for part in (scores, scores.options, scores.numbers)):
        yield (
            "Intervals are 95%, from resampling items. They take these participants as given, "
            "and are not widened for the number of comparisons."
        )
