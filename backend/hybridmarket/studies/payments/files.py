"""The file that a batch is paid from. It never differs in silence from the batch, or from what is owed today."""

from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Row, select

from hybridmarket.data import csv_text, spreadsheet_csv
from hybridmarket.errors import Conflict
from hybridmarket.store.tables.payments import payments
from hybridmarket.store.tables.studies import participants, roster
from hybridmarket.studies.payments.batches import load_batch
from hybridmarket.studies.payments.money import amount
from hybridmarket.studies.people.conditions import EXCLUDED

Layout = Literal["csv", "prolific"]
_Payee = Row[*tuple[Any, ...]]
_PROLIFIC_CURRENCIES = ("GBP", "USD")


def batch_file(
    connection: Connection, batch_id: str, layout: Layout, currency: str | None, despite_changes: bool
) -> tuple[str, bytes]:
    """The file's name and content. `currency` is that of the study on Prolific."""
    batch = load_batch(connection, batch_id)
    if batch.cancelled_at:
        raise Conflict("batch_cancelled", "This batch was cancelled, so it must not be paid.")
    query = (
        select(*participants.c["id", "pseudonym"], *roster.c["name", "email", "prolific_id"], payments.c.amount_cents)
        .add_columns(participants.c.source, participants.c.standing, EXCLUDED.label("excluded"))
        .select_from(payments.join(participants).outerjoin(roster))
        .where(payments.c.batch_id == batch_id)
        .order_by(participants.c.number)
    )
    payees, name = connection.execute(query).all(), f"batch-{batch.number}-{batch.kind}"
    if layout == "csv":
        return f"{name}.csv", _for_people(payees, batch.currency)
    payees = [payee for payee in payees if payee.source == "prolific"]
    if batch.kind == "bonus":
        _check_prolific_currency(batch.currency, currency)
    if not despite_changes and (changed := [f"{each.pseudonym} ({_note(each)})" for each in payees if _note(each)]):
        raise Conflict(
            "batch_changed",
            f"Prolific's file would pay anyone excluded, and cannot name anyone erased: {', '.join(changed[:5])}"
            f"{' and others' if changed[5:] else ''}; cancel the batch if it is unpaid, or ask with despite_changes.",
        )
    lines = [(each.prolific_id, amount(each.amount_cents, batch.currency)) for each in payees if each.prolific_id]
    if batch.kind == "fee":  # Prolific pays the fee on approval; as a bonus too, it would be paid twice.
        return f"{name}-prolific-approve.csv", csv_text([], [line[:1] for line in lines]).encode()
    return f"{name}-prolific-{batch.currency}.csv", csv_text([], lines).encode()


def _for_people(payees: Sequence[_Payee], currency: str) -> bytes:
    header = ["participant_id", "pseudonym", "name", "email", "prolific_id", "amount", "currency", "note"]
    rows = [(*each[:5], amount(each.amount_cents, currency), currency, _note(each)) for each in payees]
    width = len(header) if any(map(_note, payees)) else len(header) - 1
    return spreadsheet_csv(header[:width], [row[:width] for row in rows])


def _note(payee: _Payee) -> str | None:
    if payee.excluded:
        return "excluded since this batch was recorded"
    return "erased" if payee.standing == "erased" else None


def _check_prolific_currency(ours: str, theirs: str | None) -> None:
    """Its bulk form takes bare numbers, in the currency of the study there."""
    if ours not in _PROLIFIC_CURRENCIES or theirs not in (None, ours):
        raise Conflict(
            "wrong_currency",
            f"This batch is in {ours}, but Prolific would pay the same numbers in"
            f" {theirs or ' or '.join(_PROLIFIC_CURRENCIES)}; cancel the batches and change the study's currency.",
        )
