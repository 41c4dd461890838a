"""A table and its beliefs as a study that has already happened: who said what, and what was known when."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from hybridmarket.bots.arrays import Ints
from hybridmarket.bots.outcomes import Options, Outcomes, Range
from hybridmarket.data import Dataset, LabelKind, Source, dataset_of, find_column, guess_label, load_dataset, open_table
from hybridmarket.data.beliefs import as_probabilities, kind_of_beliefs
from hybridmarket.data.columns.features import as_feature
from hybridmarket.data.columns.label_kinds import guess_any_label
from hybridmarket.data.columns.labels import is_undecided
from hybridmarket.data.dataset import relabelled
from hybridmarket.data.forecasts import source_of
from hybridmarket.data.reading.cells import Cells, cell_refusal
from hybridmarket.data.words import listing, name_key, spell, value_key
from hybridmarket.errors import Refusal
from hybridmarket.forecasting import Evidence
from hybridmarket.forecasting.evidence import Floats
from hybridmarket.lab.backtesting.guesses import as_bins
from hybridmarket.lab.questions import no_evidence, outcomes_of, require_yes_no

MAX_OPTIONS = 30
_ROUNDING = 0.0051
"""What rounding to whole percents may add to a sum of probabilities, for each option."""


@dataclass(frozen=True, eq=False)
class Recorded:
    """The items that have beliefs, in the table's order."""

    rows: Ints
    outcomes: Outcomes
    items: list[Evidence]
    """With the people and the sources, but no bots."""
    used_beliefs: int


def load_questions(source: Source, kind: LabelKind = "yes_no", **roles: Any) -> Dataset:
    """`load_dataset` for a table that needs no features, and whose options need not all have won."""
    frame = open_table(source, [roles[role] for role in ("id", "group") if roles.get(role)], roles.get("encoding"))
    label = find_column(
        frame.columns, roles.get("label") or (guess_label if kind == "yes_no" else guess_any_label)(frame)
    )
    notes = [] if roles.get("label") else [f"The label is {listing([label])}."]
    roles["label"] = label
    if kind != "options" or roles.get("positive"):
        dataset = load_dataset(frame, **roles, kind=kind, unlabelled=True)
        return replace(dataset, notes=notes + dataset.notes)
    roles["positive"] = next(map(spell, frame[label].mode()), None)  # This only gets the other columns their roles.
    dataset = load_dataset(frame, **roles, unlabelled=True)
    return dataset_of(dataset.frame, relabelled(dataset, "options", _winners(dataset)).roles, notes)


def resolved(dataset: Dataset, beliefs: pd.DataFrame, forecasts: Sequence[str] = ()) -> Dataset:
    """The rows whose outcome is known, with the label read as the kind of thing that the beliefs are about."""
    kind = kind_of_beliefs(beliefs)
    if kind == "yes_no":
        require_yes_no(dataset, "A beliefs file with no option or estimate column")
    elif dataset.label and kind == "number":
        dataset = relabelled(dataset, kind)
    elif dataset.label:
        believed, sources = _matched(dataset, beliefs)["option"], [_option_columns(dataset, name) for name in forecasts]
        dataset = relabelled(dataset, kind, _options(_winners(dataset), believed, sources))
    if np.isnan(dataset.answers).all():
        raise Refusal("no_label", "A backtest needs outcomes: name a label column that has some.")
    return dataset.take(~np.isnan(dataset.answers))


def recorded(dataset: Dataset, beliefs: pd.DataFrame, forecasts: Sequence[str] = ()) -> Recorded:
    """Of a dataset from `resolved` and a table from `read_beliefs`. `forecasts` names the sources among the columns."""
    stated, outcomes = _matched(dataset, beliefs), outcomes_of(dataset)
    rows, answers = np.unique(stated["row"]), stated[["row", "person_id"]].drop_duplicates()
    if isinstance(outcomes, Range):
        if forecasts:
            raise Refusal("bad_forecast", "An outside estimate of a number is no probability; leave it as a feature.")
        said = as_bins(stated, outcomes)
        seen = np.zeros_like(said)
    else:
        options = outcomes.names if isinstance(outcomes, Options) else None
        said, seen = (_by_outcome(stated, column, options) for column in ("probability", "price_seen"))
    sources = {name: source_views(dataset, name) for name in sorted(forecasts)}
    people, firsts = answers["person_id"].astype(str).tolist(), answers["row"].to_numpy().searchsorted(rows).tolist()
    blank = no_evidence(outcomes)
    items = [
        replace(
            blank,
            sources={name: views[row] for name, views in sources.items() if views[row].any()},
            people=tuple(people[first:end]),
            stated=said[first:end],
            seen=seen[first:end],
        )
        for row, first, end in zip(rows, firsts, [*firsts[1:], len(people)], strict=True)
    ]
    return Recorded(rows, outcomes, items, len(stated))


def _matched(dataset: Dataset, beliefs: pd.DataFrame) -> pd.DataFrame:
    """The beliefs about the table's items, with each one's `row`, sorted so that the file's order plays no part."""
    stated = beliefs.assign(row=pd.Index(dataset.ids).get_indexer(pd.Index(beliefs["item_id"].astype(str))))
    if (stated["row"] < 0).all():
        first = f", such as {beliefs['item_id'].iloc[0]!r}," if len(beliefs) else ""
        raise Refusal(
            "no_beliefs", f"None of the beliefs' ids{first} is among the table's, which start with {dataset.ids[0]!r}."
        )
    subject = [name for name in ("row", "person_id", "option") if name in stated]
    return stated[stated["row"] >= 0].drop_duplicates(subject, keep="last").sort_values(subject)


def times(frame: pd.DataFrame, in_turn: bool, closes: str | None, resolves: str | None) -> tuple[Floats, Floats]:
    """When each row closed, and when its outcome became known: infinity if that is empty."""
    if closes is None and resolves is None:
        turns = np.arange(len(frame), dtype=float) * in_turn
        return turns, turns
    if closes is None or resolves is None or in_turn:
        raise Refusal("bad_times", "Either take the items in turn, or name both columns: closes and resolves.")
    columns = [frame[find_column(frame.columns, name)] for name in (closes, resolves)]
    if columns[0].isna().any():
        raise cell_refusal(columns[0], int(columns[0].isna().argmax()), "bad_times", "needs the time of the close")
    if pd.api.types.is_numeric_dtype(columns[0]):
        closed, known = (as_feature(column, "number").to_numpy(float) for column in columns)
    else:
        moments = [as_feature(column, "date") for column in columns]
        closed, known = ((column - moments[0].min()).dt.total_seconds().to_numpy(float) for column in moments)
    return closed, np.nan_to_num(known, nan=np.inf)


def _winners(dataset: Dataset) -> list[str]:
    keys = Cells(dataset.frame[str(dataset.label)]).text(value_key).dropna().unique()
    return sorted(key for key in keys if not is_undecided(key))


def _options(winners: list[str], believed: pd.Series, sources: list[dict[str, str]]) -> list[str]:
    if not believed.isin(winners).any():
        raise Refusal(
            "unknown_option",
            f"None of the beliefs' options ({listing(believed.unique())}) is a label ({listing(winners)}).",
        )
    named = {*winners, *believed}
    # A source lists every option, so anything else is a slip.
    listed = set().union(*sources)
    if listed and (unknown := sorted(named - listed)):
        raise Refusal("unknown_option", f"The forecasts' columns have no option {listing(unknown)}.")
    if not 2 <= len(options := sorted(named | listed)) <= MAX_OPTIONS:
        raise Refusal("bad_options", f"An item has 2 to {MAX_OPTIONS} options, and these have {len(options):,}.")
    return options


def _option_columns(dataset: Dataset, source: str) -> dict[str, str]:
    """Each option's column `SOURCE:OPTION`."""
    parts = {str(column): source_of(str(column)) for column in dataset.frame.columns}
    found = {
        value_key(option): column
        for column, (name, option) in parts.items()
        if option and name_key(name) == name_key(source)
    }
    if not found:
        raise Refusal(
            "unknown_column", f"The forecast {listing([source])} needs a column {source}:OPTION for each option."
        )
    return found


def source_views(dataset: Dataset, name: str) -> Floats:
    """Shape (rows, outcomes), with zeros where it has no view."""
    frame, options = dataset.frame, dataset.roles.options
    if not options:
        if (column := find_column(frame.columns, name)) == dataset.label:
            raise Refusal("two_roles", f"The column {listing([column])} cannot be both the label and a forecast.")
        return _yes_and_no(as_probabilities(frame[column]))
    columns = {option: as_probabilities(frame[column]) for option, column in _option_columns(dataset, name).items()}
    given = pd.DataFrame(columns).reindex(columns=options).to_numpy(float)
    return _completed(given, [f"{name!r} on item {item!r}" for item in dataset.ids])


def _by_outcome(stated: pd.DataFrame, column: str, options: list[str] | None) -> Floats:
    """Shape (answers, outcomes), with zeros where the column is empty."""
    stated = stated if column in stated else stated.assign(**{column: np.nan})
    if options is None:
        return _yes_and_no(stated[column])
    table = stated.pivot(index=["row", "item_id", "person_id"], columns="option", values=column)
    whose = [f"{person!r} on item {item!r}" for _, item, person in table.index]
    return _completed(table.reindex(columns=options).to_numpy(float), whose)


def _yes_and_no(yes: pd.Series) -> Floats:
    return np.asarray(np.nan_to_num(np.column_stack([1 - yes, yes]).astype(float)))


def _completed(given: Floats, whose: list[str]) -> Floats:
    """Options that are left out share what is left over."""
    empty, totals = np.isnan(given), np.nansum(given, axis=1)
    left_out = empty.sum(axis=1)
    slack = _ROUNDING * (~empty).sum(axis=1)
    if (wrong := (totals > 1 + slack) | ((totals < 1 - slack) & (left_out == 0))).any():
        place = int(wrong.argmax())
        raise Refusal("bad_probability", f"The probabilities of {whose[place]} add up to {totals[place]:.3g}, not 1.")
    whole = np.where(empty, (np.maximum(1 - totals, 0) / np.maximum(left_out, 1))[:, None], given)
    return np.asarray(whole / whole.sum(axis=1, keepdims=True) * ~empty.all(axis=1, keepdims=True))
