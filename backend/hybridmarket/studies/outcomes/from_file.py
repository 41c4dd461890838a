"""Resolving a study's items from a file of outcomes."""

from collections import Counter, defaultdict
from functools import partial
from typing import Any

import pandas as pd
from sqlalchemy import Connection, Row

from hybridmarket.bots.outcomes import Options, Range
from hybridmarket.data import find_column, read_table, spreadsheet_csv, yes_no
from hybridmarket.data.reading.cells import cell_refusal
from hybridmarket.data.reading.numerals import is_number
from hybridmarket.data.words import listing, name_key, spell, value_key
from hybridmarket.errors import Refusal
from hybridmarket.live import Exchange
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.specs import UNFINISHED
from hybridmarket.live.outcomes import outcome_text, shown_outcome
from hybridmarket.models.stored import training_roles
from hybridmarket.store import Database
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.outcomes.numbers import numbers_in
from hybridmarket.studies.outcomes.schemas import Effect, FileResolution, OutcomeFile, OutcomeRow
from hybridmarket.studies.outcomes.words import Meaning, meanings_of
from hybridmarket.studies.study import load_study, locked

_OUTCOME_NAMES = ("outcome", "resolution", "result", "label")
_Markets = dict[str, list[Row[*tuple[Any, ...]]]]


def resolve_from_file(
    database: Database, exchange: Exchange, study_id: str, content: bytes, options: OutcomeFile
) -> FileResolution:
    """Resolve every arm's market for each row. If any row cannot be applied, none is."""
    with database.read() as connection:
        model_id = load_study(connection, study_id).model_id
        trained = training_roles(connection, model_id) if model_id else None
        by_item = _markets_by_item(connection, study_id)
    # The file is read before the study is locked, so that a large one holds up no order.
    mixed = any(its[0].kind == "number" for its in by_item.values())
    own_words = {*by_item, *(name for its in by_item.values() for name in getattr(its[0].outcomes, "names", ()))}
    read = partial(read_table, content, mixed=mixed, values=own_words, encoding=options.encoding)
    frame = read(text=list(read().columns))
    for name in frame.columns:  # The template keeps a spreadsheet from running an id as a formula.
        frame[name] = frame[name].where(frame[name].isin(by_item), frame[name].str.removeprefix("'"))
    id_column = _id_column(frame, options.id_column, by_item)
    ids = frame.pop(id_column)
    known = ids.isin(by_item)
    if any(its[0].kind == "options" for its in by_item.values()):
        _restore_options(frame, read_table(content, verbatim=True, encoding=options.encoding), ids[known], by_item)
    answers = frame[_outcome_column(frame, options.outcome_column, ids, by_item)][known]
    of_yes_no = ids[known].map(lambda item: by_item[item][0].kind == "yes_no").astype(bool)
    values = answers[of_yes_no].dropna().unique().tolist()
    meanings = meanings_of(values, options, trained)
    unmapped = [value for value in values if value not in meanings]
    if options.positive and len(values) > 1 and "yes" not in meanings.values() and unmapped:
        raise Refusal("unknown_positive", f"No item has the outcome {listing([options.positive])}; check its spelling.")
    if unmapped and not options.dry_run:
        others = f" (nor are {listing(unmapped[1:])})" if unmapped[1:] else ""
        problem = f"is not known to mean yes, no or void{others}; correct it, or say what it means"
        raise cell_refusal(answers, int(((answers == unmapped[0]) & of_yes_no).argmax()), "bad_outcome", problem)
    outcomes = _outcomes(ids[known], answers, meanings, by_item, options)

    changes = {item: _to_resolve(item, by_item[item], outcome) for item, outcome in outcomes.items()}
    if not options.dry_run:
        by_market = {market.id: outcomes[item] for item, rows in changes.items() for market in rows}
        with locked(exchange, study_id) as (transaction, _):
            transaction.resolve(by_market)  # It refuses if any of them has changed meanwhile so as not to fit.

    def effect(item: str) -> Effect:
        if item not in outcomes:
            return "none"
        if changes[item]:
            return "resolves"
        return "unchanged" if any(market.outcome == outcomes[item] for market in by_item[item]) else "stays_void"

    written = dict.fromkeys(ids[known]) | dict(zip(ids[known][answers.notna()], answers.dropna(), strict=True))
    listed = [
        OutcomeRow(
            item_id=item,
            question=by_item[item][0].question,
            value=value,
            outcome=shown_outcome(by_item[item][0].outcomes, outcomes.get(item)),
            effect=effect(item),
        )
        for item, value in written.items()
        if by_item[item]
    ]

    def tally(row: OutcomeRow) -> object:
        if row.effect != "resolves":
            return row.effect
        return row.outcome if row.outcome == "void" or by_item[row.item_id][0].kind == "yes_no" else "others"

    counts, skipped = Counter(map(tally, listed)), set(map(value_key, options.skip_values))
    unknown = ids[~known].dropna()
    return FileResolution(
        applied=not options.dry_run,
        id_column=id_column,
        outcome_column=str(answers.name),
        yes=counts["yes"],
        no=counts["no"],
        void=counts["void"],
        others=counts["others"],
        unchanged=counts["unchanged"],
        stay_void=counts["stays_void"],
        blank=int(answers.isna().sum()) + sum(value_key(value) in skipped for value in answers.dropna()),
        still_trading=sum(any(market.status in UNFINISHED for market in rows) for rows in changes.values()),
        unknown=len(unknown),
        unknown_ids=unknown.head(20).tolist(),
        unmapped=unmapped[:100],
        items=listed,
        notes=frame.attrs.get("notes", []),
    )


def outcomes_template(connection: Connection, study_id: str) -> bytes:
    by_item = _markets_by_item(connection, load_study(connection, study_id).id)
    rows = []
    for item, its in by_item.items():
        outcomes = {shown_outcome(market.outcomes, market.outcome) for market in its}
        rows.append([item, its[0].question, outcomes.pop() if len(outcomes) == 1 else None])
    return spreadsheet_csv(["item_id", "question", "outcome"], rows)


def _markets_by_item(connection: Connection, study_id: str) -> _Markets:
    by_item = defaultdict(list)
    query = study_markets(
        study_id, *items.c["item_id", "question"], *markets.c["id", "status", "kind", "outcomes", "outcome", "opened"]
    )
    for market in connection.execute(query):
        by_item[market.item_id].append(market)
    return by_item


def _id_column(frame: pd.DataFrame, named: str | None, by_item: _Markets) -> str:
    """The column that holds the most of the study's item ids."""
    names = [find_column(frame.columns, named)] if named else list(frame.columns)
    found = {name: sum(spell(value) in by_item for value in frame[name].dropna().unique()) for name in names}
    if not any(found.values()):
        raise Refusal("no_known_items", f"The file has none of this study's item ids, such as {listing(by_item, 3)}.")
    # Where items are numbered, any column of small numbers holds some of the ids.
    best = [name for name in names if found[name] and name_key(name).endswith("id")] or names
    best = [name for name in best if found[name] == max(found[other] for other in best)]
    if len(best) > 1:
        raise Refusal("unclear_column", f"Name the id column: it could be any of {listing(best)}.")
    return best[0]


def _restore_options(frame: pd.DataFrame, written: pd.DataFrame, ids: pd.Series, by_item: _Markets) -> None:
    """A cell such as N/A is blank, unless its item has an option of that name."""
    names = {item: set(map(value_key, getattr(by_item[item][0].outcomes, "names", ()))) for item in set(ids)}
    for column in frame.columns.intersection(written.columns):
        cells = written[column].reindex(ids.index).dropna()
        changed = cells[cells != frame[column][cells.index]]
        fits = [value_key(cell) in names[item] for item, cell in zip(ids[changed.index], changed, strict=True)]
        if any(fits):
            frame.loc[changed.index[fits], column] = changed[fits]


def _outcome_column(frame: pd.DataFrame, named: str | None, ids: pd.Series, by_item: _Markets) -> str:
    if named:
        return find_column(frame.columns, named)
    names = [name for name in frame.columns if name_key(name) in _OUTCOME_NAMES] or list(frame.columns)
    if len(names) > 1:
        names = [name for name in names if _holds_outcomes(frame[name], ids, by_item)]
    if len(names) != 1:
        raise Refusal("unclear_column", f"Name the outcome column; the file has {listing(frame.columns)}.")
    return names[0]


def _holds_outcomes(column: pd.Series, ids: pd.Series, by_item: _Markets) -> bool:
    def is_outcome(item: str, value: str) -> bool:
        outcomes = by_item[item][0].outcomes
        if isinstance(outcomes, Options):
            return value_key(value) in map(value_key, outcomes.names)
        return is_number(value) if isinstance(outcomes, Range) else yes_no(value) is not None

    rows = column.notna() & ids.isin(by_item)
    cells = zip(ids[rows], column[rows], strict=True)
    return bool(rows.any()) and all(value_key(value) == "void" or is_outcome(item, value) for item, value in cells)


def _outcomes(
    ids: pd.Series, answers: pd.Series, meanings: dict[str, Meaning], by_item: _Markets, options: OutcomeFile
) -> dict[str, str]:
    given = dict.fromkeys(map(value_key, options.skip_values), "skip")
    given |= dict.fromkeys(map(value_key, ["void", *options.void_values]), "void")
    asks = [by_item[item][0].outcomes for item in ids]
    cells = [None if pd.isna(answer) or value_key(answer) in given else answer for answer in answers]
    numbers = numbers_in(
        answers, {row: each for row, each in enumerate(asks) if isinstance(each, Range) and cells[row]}
    )
    outcomes: dict[str, str] = {}
    for position, (item, answer, asked) in enumerate(zip(ids, answers, asks, strict=True)):
        outcome: str | None
        if asked.kind == "yes_no":
            outcome = None if meanings.get(answer) == "skip" else meanings.get(answer)
        elif cells[position] is None:
            outcome = "void" if given.get(value_key(answer)) == "void" else None
        else:
            try:
                outcome = outcome_text(asked, numbers.get(position, answer))
            except Refusal:
                problem = f"is not one of that item's options, {listing(getattr(asked, 'names', ()))}"
                raise cell_refusal(answers, position, "bad_outcome", problem) from None
        if outcome is not None and outcomes.setdefault(item, outcome) != outcome:
            raise cell_refusal(ids, position, "bad_outcome", "has another outcome in an earlier row")
    return outcomes


def _to_resolve(item: str, rows: list[Row[*tuple[Any, ...]]], outcome: str) -> list[Row[*tuple[Any, ...]]]:
    """The item's markets that the outcome changes. One that was voided without ever opening stays void."""
    for market in rows:
        if market.status == "pending" and outcome != "void":
            raise Refusal("market_not_open", f"The item {listing([item])} has not opened, so it cannot be resolved.")
        if market.opened and market.outcome not in (None, outcome):
            raise Refusal(
                "already_resolved",
                f"The item {listing([item])} is resolved as {market.outcome} but the file says {outcome}; "
                "undo its resolution first.",
            )
    return [market for market in rows if market.outcome is None]
