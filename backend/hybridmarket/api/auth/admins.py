"""The admin permission: an API token in the bearer header, or the session cookie."""

import hmac
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import Depends, Request
from fastapi.requests import HTTPConnection
from fastapi.security.utils import get_authorization_scheme_param
from sqlalchemy.exc import OperationalError

from hybridmarket.admins import accounts
from hybridmarket.api import idempotency
from hybridmarket.api.auth.scopes import check_scope
from hybridmarket.errors import NotSignedIn, Refusal
from hybridmarket.store.tokens import digest
from hybridmarket.studies.people.participant import holder_of

SESSION_COOKIE = "hybridmarket_admin"
_LAST_USE_PRECISION = timedelta(minutes=10)
_UNGUESSABLE_CHARACTERS = 32


@dataclass(frozen=True)
class SignedIn:
    id: str
    name: str
    token_label: str | None = None
    scope: accounts.Scope = accounts.UNLIMITED


def identify(caller: HTTPConnection, secret: str) -> SignedIn | None:
    """The admin whose session or API token this is."""
    state = caller.app.state
    if _is_operators(caller, secret):
        return SignedIn(accounts.OPERATOR, accounts.OPERATOR, "HYBRIDMARKET_ADMIN_TOKEN")
    with state.database.read() as connection:
        found = accounts.credential(connection, secret, "session", "token")
        if found is None:
            if holder_of(connection, secret) is None:
                state.token_guesses.count_once(caller, accounts.OPERATOR, digest(secret))
            return None
    now = datetime.now(UTC)
    if found.kind == "token" and (not found.last_used_at or now - found.last_used_at > _LAST_USE_PRECISION):
        # A full disk must not lock out the admin who has come to look.
        with suppress(OperationalError), state.database.write() as connection:
            accounts.note_use(connection, found.id)
    return SignedIn(found.admin_id, found.name, found.label, accounts.Scope(found.read_only, found.study_id))


def _is_operators(caller: HTTPConnection, secret: str) -> bool:
    """Only a short token, chosen by a person, could be guessed. So guessers hold up no other, and lock nobody out."""
    state = caller.app.state
    token = state.settings.admin_token
    if not (token and hmac.compare_digest(digest(secret), digest(token))):
        return False
    return len(token) >= _UNGUESSABLE_CHARACTERS or not state.token_guesses.refusal(caller, accounts.OPERATOR)


def turn_away(caller: HTTPConnection, code: str, message: str) -> Refusal:
    """The refusal for a token that let nobody in."""
    return caller.app.state.token_guesses.refusal(caller, accounts.OPERATOR) or NotSignedIn(code, message)


def _secret(connection: HTTPConnection) -> str:
    scheme, bearer = get_authorization_scheme_param(connection.headers.get("authorization"))
    return bearer if scheme.lower() == "bearer" else connection.cookies.get(SESSION_COOKIE, "")


def optional_admin(connection: HTTPConnection) -> SignedIn | None:
    secret = _secret(connection)
    return identify(connection, secret) if secret else None


def _admin_within_scope(caller: HTTPConnection) -> SignedIn | None:
    admin = optional_admin(caller)
    if admin and admin.scope != accounts.UNLIMITED:
        with caller.app.state.database.read() as connection:
            check_scope(connection, admin.scope, caller.scope["route"].name, caller.path_params)
    return admin


MaybeAdmin = Annotated[SignedIn | None, Depends(_admin_within_scope)]
"""Every permission for admins goes through this one, which refuses a limited token what is not its own."""


async def _reading_admin(admin: MaybeAdmin, connection: HTTPConnection) -> SignedIn:
    if admin is None:
        why = "not_signed_in", "Sign in as an admin, or send an admin's API token."
        raise turn_away(connection, *why) if _secret(connection) else NotSignedIn(*why)
    return admin


ReadingAdmin = Annotated[SignedIn, Depends(_reading_admin)]
"""For a POST that only computes an answer, and so stays out of the audit log."""


async def _admin(admin: ReadingAdmin, request: Request) -> SignedIn:
    # Programs for different studies may well choose the same keys.
    owner = admin.id if admin.scope == accounts.UNLIMITED else digest(_secret(request))
    await idempotency.begin(request, owner, _secret(request))
    request.state.audited_admin = admin
    return admin


Admin = Annotated[SignedIn, Depends(_admin)]
"""Admins only. Their changes and downloads enter the audit log, and their POSTs take an idempotency key."""
