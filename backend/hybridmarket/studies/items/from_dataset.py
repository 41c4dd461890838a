"""Turning the rows of an uploaded table into items."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, time
from itertools import count
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
from pydantic import ValidationError
from sqlalchemy import Connection

from hybridmarket.bots.outcomes import Options, Outcomes, Range, YesNo
from hybridmarket.data import Dataset, find_column, records
from hybridmarket.data.forecasts import options_in, views_by_row
from hybridmarket.data.reading.moments import read_moments
from hybridmarket.data.words import listing, name_key, spell, value_key
from hybridmarket.datasets.stored import dataset_roles, load_table
from hybridmarket.errors import Refusal, TooLarge
from hybridmarket.live.outcomes import Label
from hybridmarket.models.candidates import load_items, sure_of_no
from hybridmarket.models.stored import load_model, model_row, training_roles
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.items.asking import asking_for
from hybridmarket.studies.items.pictures import PictureNames
from hybridmarket.studies.items.schemas import MAX_ITEMS_PER_CALL, MAX_OPTIONS, DatasetItems, NewItem, ShownColumn
from hybridmarket.studies.items.showing import label_shown, table_columns
from hybridmarket.studies.items.stored import agree
from hybridmarket.studies.people.topics import topics_under
from hybridmarket.studies.study import clock

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def items_from_dataset(
    connection: Connection, design: Design, wanted: DatasetItems, earlier: Sequence[NewItem]
) -> list[NewItem]:
    """The chosen rows in a seeded order of their own, since a table is often sorted by its label.

    `{#}` in a question counts on from the study's `earlier` items.
    """
    source = _source(connection, design.model_id, wanted.dataset_id)
    table = _choose(connection, design, wanted, source)
    table = table.take(np.random.default_rng(design.seed).permutation(len(table)))
    outcomes = _outcomes(connection, design, wanted, source)
    labels = _labels(table, outcomes)
    template, asking = wanted.question or _plain_question(table, outcomes), asking_for(outcomes)
    terms = wanted.criteria_column, wanted.opens_column, wanted.closes_column
    told_apart = wanted.picture_column, *terms
    named = wanted.question_column, wanted.description_column, wanted.link_column, *told_apart
    columns = {
        name: _public_column(table, name) for name in (*named, *_PLACEHOLDER.findall(template)) if name and name != "#"
    }

    for_bots = {name_key(name) for name in load_model(connection, design.model_id).features} if design.model_id else ()
    # Other features would make it another item, so dates and criteria are none. Without ids they tell rows apart.
    correctable = {columns[name] for name in terms if name and _has_own_ids(table)}
    features = {name for name in table.frame.columns if name_key(name) in for_bots}
    features |= set(table.names("feature")) - correctable
    if wanted.shown_columns is None:
        # Words that the question has already are not said again, and a picture's name often says what it shows.
        used = (set(columns.values()) - features) | {columns[name] for name in told_apart if name}
        usual = _usual_columns(connection, design.model_id, wanted.dataset_id, source)
        shown = {column.name for column in usual if column.shown and column.name not in used}
    else:
        shown = {_public_column(table, name) for name in wanted.shown_columns}
    # Features that this model does not use stay with the item, for a draft may be given another.
    kept = [name for name in table.frame.columns if name in features or name in shown]

    topics_column = _topics_column(table, design, wanted)

    def cell(row: dict[str, Any], name: str | None) -> str:
        value = row[columns[name]] if name else None
        return "" if value is None else spell(value)

    def question(row: dict[str, Any], number: str) -> str:
        worded = _PLACEHOLDER.sub(lambda name: number if name[1] == "#" else cell(row, name[1]), template)
        return cell(row, wanted.question_column) or worded

    rows, views = records(table.frame), views_by_row(table.frame, table.names("forecast"))
    cells = [{name: row[name] for name in kept} for row in rows]
    known = {str(item.item_id): item for item in earlier}
    ids = _free_ids(table, cells, [question(row, "{#}") for row in rows], known)
    numbers, pictures = count(len(earlier) + 1), PictureNames(wanted.pictures)
    places = {name: str(place) for place, name in enumerate(known, start=1)}
    dates = _dates(source, wanted, clock(connection))
    by_doubt = len(table) < len(source) and (wanted.picked_by_doubt or wanted.most_doubted is not None)

    def item(place: int, row: dict[str, Any]) -> NewItem:
        earlier_one = None if wanted.reword else known.get(ids[place])
        if earlier_one and not _has_own_ids(table):  # Nothing shows that it is the same question, so it stays as it is.
            return NewItem(
                item_id=ids[place],
                question=earlier_one.question,
                features=earlier_one.features,
                forecasts={**views[place]},
            )
        # A form that suggests a sentence for new rows must not reword the earlier ones.
        asked = cell(row, wanted.question_column) or (earlier_one and earlier_one.question)
        number = places.get(ids[place]) or str(next(numbers))
        picture = cell(row, wanted.picture_column)
        # What no column gives is left unset, so that a correction does not erase it.
        given: dict[str, Any] = {name: by_row[table.frame.index[place]] for name, by_row in dates.items()}
        texts = {"description": wanted.description_column, "criteria": wanted.criteria_column}
        given |= {name: cell(row, column) for name, column in texts.items() if column}
        if wanted.link_column:
            given["links"] = [_address(link) for link in cell(row, wanted.link_column).split()]
        if topics_column:
            given["topics"] = topics_under(topics_column, row)
        return NewItem(
            item_id=ids[place],
            question=asked or question(row, number),
            **given,
            picture_id=pictures.find(picture, table.frame.index[place]) if picture else None,
            features=cells[place],
            shown=[name for name in kept if name in shown],
            forecasts={**views[place]},
            label=labels[place],
            **({} if ids[place] in known and not (wanted.options or wanted.range) else asking),
            picked_by_doubt=by_doubt,
        )

    found = []
    for place, row in enumerate(rows):
        try:
            found.append(item(place, row))
        except ValidationError as error:
            field = str(error.errors()[0]["loc"][0])
            cause = {"links": "is not a web address", "criteria": "are too long"}.get(field, "is empty or too long")
            raise Refusal("bad_item", f"In row {table.frame.index[place]}, the {field.rstrip('s')} {cause}.") from None
    return found


def _dates(source: Dataset, wanted: DatasetItems, now: datetime) -> dict[str, dict[Any, datetime | None]]:
    """By field and row. All rows are read, since any of them may show whether 01/02 starts with the day."""
    if not (wanted.opens_column or wanted.closes_column):
        return {}
    if wanted.time_zone and wanted.time_zone not in available_timezones():
        raise Refusal(
            "unknown_time_zone", f"There is no time zone {listing([wanted.time_zone])}; write it like Europe/Berlin."
        )
    zone = ZoneInfo(wanted.time_zone) if wanted.time_zone else None

    def read(name: str, usual_time: time) -> dict[Any, datetime | None]:
        moments = read_moments(source.frame[_public_column(source, name)], zone, usual_time)
        return dict(zip(source.frame.index, moments, strict=True))

    found = {"closes_at": read(wanted.closes_column, time(23, 59, 59))} if wanted.closes_column else {}
    if wanted.opens_column:
        today = zone and datetime.combine(now.astimezone(zone), time(), zone)
        opening = read(wanted.opens_column, time())
        found["opens_at"] = {row: now if moment and moment == today else moment for row, moment in opening.items()}
    return found


def usual_columns(connection: Connection, model_id: str | None, dataset_id: str | None) -> list[ShownColumn]:
    """The columns that a table's items could show, and which they do unless the admin chooses."""
    return _usual_columns(connection, model_id, dataset_id, _source(connection, model_id, dataset_id))


def _usual_columns(
    connection: Connection, model_id: str | None, dataset_id: str | None, source: Dataset
) -> list[ShownColumn]:
    roles = dataset_roles(connection, dataset_id or model_row(connection, str(model_id)).dataset_id)
    trained = training_roles(connection, model_id) if model_id else None
    return table_columns(source, roles.named_columns, trained)


def _source(connection: Connection, model_id: str | None, dataset_id: str | None) -> Dataset:
    if model_id is None:
        if dataset_id is None:
            raise Refusal("no_dataset", "A study without a model has no held-out rows; name a dataset.")
        roles = dataset_roles(connection, dataset_id)
        return load_table(connection, dataset_id, sure_of_no(roles).model_dump())
    table = load_items(connection, model_id, dataset_id)
    if not len(table):
        raise Refusal(
            "nothing_held_out",
            "The model was trained on every row of this table; train one that holds some out, or use another table.",
        )
    return table


def _choose(connection: Connection, design: Design, wanted: DatasetItems, table: Dataset) -> Dataset:
    if wanted.item_ids is not None:
        chosen = set(wanted.item_ids)
        if unknown := chosen - set(table.ids):
            raise Refusal("unknown_item", f"These are not among the rows that can be used: {listing(sorted(unknown))}.")
        table = table.take([name in chosen for name in table.ids])
    if wanted.most_doubted:
        if design.model_id is None:
            raise Refusal("no_model", "Only a study with a model can rank items by the bots' doubt.")
        doubts = load_model(connection, design.model_id).doubt(table.frame)
        table = table.take(np.argsort(-doubts, kind="stable")[: wanted.most_doubted])
    if len(table) > MAX_ITEMS_PER_CALL:
        raise TooLarge("too_many_items", f"That is {len(table):,} items; add at most {MAX_ITEMS_PER_CALL:,} at a time.")
    return table


def _has_own_ids(table: Dataset) -> bool:
    return any(column.role == "id" and column.reason != "a row number" for column in table.columns)


def _free_ids(
    table: Dataset, cells: Sequence[Mapping[str, Any]], questions: Sequence[str], known: Mapping[str, NewItem]
) -> list[str]:
    """Every table has a row 7. If the study has another table's, this one is 2-7, or else 3-7."""
    if _has_own_ids(table):
        return table.ids

    def is_same(item: NewItem, row: Mapping[str, Any], question: str) -> bool:
        if row or item.features:
            return agree(item.features, row)
        # A plain list of questions has nothing else to tell its rows by.
        return bool(re.fullmatch(r"\d+".join(map(re.escape, question.strip().split("{#}"))), item.question))

    def free(number: str, row: Mapping[str, Any], question: str) -> str:
        names = (number if turn == 1 else f"{turn}-{number}" for turn in count(1))
        return next(name for name in names if name not in known or is_same(known[name], row, question))

    return [free(*row) for row in zip(table.ids, cells, questions, strict=True)]


def _outcomes(connection: Connection, design: Design, wanted: DatasetItems, source: Dataset) -> Outcomes:
    """Those that the admin gave, or else the model's, or else those of the table's own label."""
    if wanted.range:
        return Range(**wanted.range.model_dump())
    if wanted.options:
        return Options(names=wanted.options)
    if design.model_id:
        return load_model(connection, design.model_id).outcomes
    if source.roles.kind == "number":
        if np.isnan(source.answers).all():
            raise Refusal("no_range", "This table's label has no numbers to tell a range from; give one.")
        return Range.around(source.answers[~np.isnan(source.answers)])
    # The label may lack an option that has never come true.
    named = [*source.roles.options, *options_in(source.names("forecast"))]
    options = {value_key(name): name for name in named}
    if len(options) > MAX_OPTIONS:
        raise Refusal("bad_item", f"A question has at most {MAX_OPTIONS} options, and this table has {len(options):,}.")
    won = [source.positive, *source.roles.negative] if source.positive and not np.isnan(source.answers).all() else []
    fits = len(options) > 1 and all(value_key(name) in options for name in won)
    return Options(names=list(options.values())) if fits else YesNo()


def _labels(table: Dataset, outcomes: Outcomes) -> Sequence[Label | None]:
    """A label in which only two options or numbers occur was read as yes or no."""
    if table.label is None or table.roles.kind != "yes_no" or outcomes.kind == "yes_no":
        return table.truths
    written = zip(table.frame[table.label], table.truths, strict=True)
    return [None if truth is None else spell(cell) for cell, truth in written]


def _plain_question(table: Dataset, outcomes: Outcomes) -> str:
    if table.label is None:
        return "Item {#}: is the answer yes?" if outcomes.kind == "yes_no" else "Item {#}: what is the answer?"
    asked = f"is “{table.label}” {table.positive}?" if outcomes.kind == "yes_no" else f"what is “{table.label}”?"
    return "Item {#}: " + re.sub(r"[{}]", "", asked)


def _topics_column(table: Dataset, design: Design, wanted: DatasetItems) -> str | None:
    name = wanted.topics_column or design.match_column
    return name and _public_column(table, name)


def _public_column(table: Dataset, name: str) -> str:
    column = find_column(table.frame.columns, name)
    if column == table.label:
        raise label_shown(column)
    return column


def _address(link: str) -> str:
    """Tables of papers give bare DOIs as often as addresses."""
    return f"https://doi.org/{link}" if re.match(r"10\.\d{4,}/", link) else link
