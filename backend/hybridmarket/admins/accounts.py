"""Admins and their credentials: sessions, API tokens and invitations. Only hashes of secrets are stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from hybridmarket.errors import Conflict, Forbidden, NotFound
from hybridmarket.store.database import Database, upsert
from hybridmarket.store.paging import Page, count_rows
from hybridmarket.store.tables.accounts import admins, credentials
from hybridmarket.store.tables.studies import studies
from hybridmarket.store.tokens import digest, new_id, new_token

Kind = Literal["session", "token", "invitation"]

LIFETIMES: dict[Kind, timedelta] = {"session": timedelta(days=30), "invitation": timedelta(days=7)}

OPERATOR = "operator"
"""The id and name of the admin that the server's own configuration acts as. It has no password."""

_ADDS_AN_ADMIN = "adds an admin"
_PEOPLE = select(admins).where(admins.c.id != OPERATOR).order_by(admins.c.created_at, admins.c.id)


@dataclass(frozen=True)
class Issued:
    id: str
    secret: str


@dataclass(frozen=True)
class Scope:
    """The limits of an API token."""

    read_only: bool = False
    study_id: str | None = None


UNLIMITED = Scope()


def add_operator(connection: Connection) -> None:
    row = {"id": OPERATOR, "name": OPERATOR, "folded_name": OPERATOR, "created_at": datetime.now(UTC)}
    connection.execute(upsert(connection, admins).values(row).on_conflict_do_nothing())


def people(connection: Connection, page: Page) -> tuple[list[Row[Any]], int]:
    """The admins who sign in with a password, oldest first, and their number."""
    return list(connection.execute(page.of(_PEOPLE))), count_rows(connection, _PEOPLE)


def needs_setup(connection: Connection) -> bool:
    return not count_rows(connection, _PEOPLE)


def named(connection: Connection, name: str) -> Row[Any] | None:
    return connection.execute(select(admins).where(admins.c.folded_name == name.casefold())).first()


def remove_admin(connection: Connection, admin_id: str) -> None:
    """Delete an admin with their sessions, tokens and unused invitations."""
    if not connection.execute(delete(admins).where(admins.c.id == admin_id, admins.c.id != OPERATOR)).rowcount:
        raise NotFound("unknown_admin", "There is no such admin.")


def set_password(connection: Connection, admin_id: str, password_hash: str) -> None:
    """Change a password, and sign out every browser that the old one let in."""
    connection.execute(update(admins).where(admins.c.id == admin_id).values(password_hash=password_hash))
    _revoke(connection, "session", credentials.c.admin_id == admin_id)


def issue(
    connection: Connection, kind: Kind, admin_id: str | None, label: str | None = None, scope: Scope = UNLIMITED
) -> Issued:
    now, issued = datetime.now(UTC), Issued(new_id(), new_token())
    connection.execute(delete(credentials).where(credentials.c.expires_at < now))
    connection.execute(
        insert(credentials).values(
            id=issued.id,
            kind=kind,
            digest=digest(issued.secret),
            admin_id=admin_id,
            label=label,
            read_only=scope.read_only,
            study_id=scope.study_id,
            created_at=now,
            expires_at=now + LIFETIMES[kind] if kind in LIFETIMES else None,
        )
    )
    return issued


@contextmanager
def temporary_token(database: Database, label: str) -> Iterator[str]:
    """An operator's token that ends with the block or, after a crash, with the next one of its label."""
    same_label = (credentials.c.admin_id == OPERATOR) & (credentials.c.label == label)
    with database.write() as connection:
        _revoke(connection, "token", same_label)
        token = issue(connection, "token", OPERATOR, label)
    try:
        yield token.secret
    finally:
        with database.write() as connection:
            _revoke(connection, "token", same_label)


def tokens(connection: Connection, page: Page) -> tuple[list[Row[Any]], int]:
    """API tokens, oldest first, each with its `admin`'s name and its `study`'s, and their number."""
    names = admins.c.name.label("admin"), studies.c.design["name"].as_string().label("study")
    joined = credentials.join(admins).outerjoin(studies, studies.c.id == credentials.c.study_id)
    query = select(credentials, *names).select_from(joined).where(credentials.c.kind == "token")
    rows = connection.execute(page.of(query.order_by(credentials.c.created_at, credentials.c.id)))
    return list(rows), count_rows(connection, query)


def note_use(connection: Connection, token_id: str) -> None:
    connection.execute(update(credentials).where(credentials.c.id == token_id).values(last_used_at=datetime.now(UTC)))


def revoke_token(connection: Connection, token_id: str) -> None:
    if not _revoke(connection, "token", credentials.c.id == token_id):
        raise NotFound("unknown_token", "There is no such token.")


def end_session(connection: Connection, secret: str) -> None:
    _revoke(connection, "session", credentials.c.digest == digest(secret))


def credential(connection: Connection, secret: str, *kinds: Kind) -> Row[Any] | None:
    """The unexpired credential with this secret, and its admin's `name`."""
    unexpired = credentials.c.expires_at.is_(None) | (credentials.c.expires_at > datetime.now(UTC))
    query = select(credentials, admins.c.name).outerjoin(admins)
    return connection.execute(
        query.where(credentials.c.digest == digest(secret), credentials.c.kind.in_(kinds), unexpired)
    ).first()


def invitation_link(connection: Connection, address: str, sender_id: str | None, *, adds: bool) -> str:
    """A one-time link. Its secret is in the fragment, which browsers never send.

    One with no sender was printed on the server's machine, so it may replace a forgotten password. Unless it `adds`
    an admin it takes no new name, once there are admins: that would be a misspelling.
    """
    issued = issue(connection, "invitation", sender_id, _ADDS_AN_ADMIN if adds else None)
    return f"{address}/admin/setup#{issued.secret}"


def invitation(connection: Connection, secret: str) -> Row[Any]:
    found = credential(connection, secret, "invitation")
    if found is None:
        raise _spent()
    return found


def accept(connection: Connection, invitation: Row[Any], name: str, password_hash: str) -> str:
    """Spend an invitation on a new admin or a new password, and return the admin's id."""
    printed = invitation.admin_id is None
    if not _revoke(connection, "invitation", credentials.c.id == invitation.id):
        raise _spent()
    if printed:  # Each start prints one, and the others may be lying in logs.
        _revoke(connection, "invitation", credentials.c.admin_id.is_(None))
    existing = named(connection, name)
    if printed and existing and existing.id != OPERATOR:
        set_password(connection, existing.id, password_hash)
        return str(existing.id)
    if printed and invitation.label != _ADDS_AN_ADMIN and (known := people(connection, Page(0, 20))[0]):
        raise NotFound(
            "unknown_admin",
            f"No admin is named '{name}'. This link resets the password of {' or '.join(row.name for row in known)}; "
            "`hybridmarket admin-link --new` prints one that adds an admin.",
        )
    admin_id = new_id()
    row = upsert(connection, admins).values(
        id=admin_id,
        name=name,
        folded_name=name.casefold(),
        password_hash=password_hash,
        created_at=datetime.now(UTC),
    )
    if not connection.scalar(row.on_conflict_do_nothing().returning(admins.c.id)):
        raise Conflict("name_taken", f"There is already an admin named '{name}'.")
    return admin_id


def _revoke(connection: Connection, kind: Kind, which: ColumnElement[bool]) -> int:
    return connection.execute(delete(credentials).where(credentials.c.kind == kind, which)).rowcount


def _spent() -> Forbidden:
    return Forbidden("spent_link", "This link has been used or has expired; ask for a new one.")
