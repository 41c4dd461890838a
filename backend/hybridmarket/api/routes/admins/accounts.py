"""Admins, their API tokens and the log of what they did. All admins have the same rights."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from hybridmarket.admins import accounts, audit_log
from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Config, Db
from hybridmarket.api.paging import Listed, with_total
from hybridmarket.errors import Conflict
from hybridmarket.schemas import Body, Name, Reply
from hybridmarket.studies.study import load_study

router = APIRouter(tags=["admins"])


class AdminRow(Reply):
    id: str
    name: str
    created_at: datetime


class AdminInvitation(Reply):
    link: str = Field(description="It works once, within a week.")


class NewToken(Body):
    label: Name
    read_only: bool = Field(False, description="It changes nothing, and sees no link, code or other secret.")
    study_id: str | None = Field(None, description="The only study that it opens.")


class IssuedToken(Reply):
    id: str
    token: str = Field(description="Only its hash is stored, so this is the one time that it is shown.")


class TokenRow(Reply):
    id: str
    label: str
    admin: str
    read_only: bool
    study_id: str | None
    study: str | None = Field(description="That study's name, unless it has been deleted.")
    created_at: datetime
    last_used_at: datetime | None


class AuditEntry(Reply):
    id: int
    at: datetime
    admin: str
    token: str | None = Field(description="The label of the API token, if one was used.")
    action: str
    path: str


@router.get("/admins")
def list_admins(_: Admin, db: Db, page: Listed, response: Response) -> list[AdminRow]:
    with db.read() as connection:
        rows, total = accounts.people(connection, page)
    return with_total(response, [AdminRow.model_validate(row) for row in rows], total)


@router.post("/admins/invitations")
def invite_admin(admin: Admin, settings: Config, db: Db) -> AdminInvitation:
    with db.write() as connection:
        return AdminInvitation(link=accounts.invitation_link(connection, settings.address, admin.id, adds=True))


@router.delete("/admins/{admin_id}", status_code=204)
def remove_admin(admin: Admin, admin_id: str, db: Db) -> None:
    if admin_id == admin.id:
        raise Conflict("own_account", "You cannot remove yourself; ask another admin.")
    with db.write() as connection:
        accounts.remove_admin(connection, admin_id)


@router.get("/tokens")
def list_tokens(_: Admin, db: Db, page: Listed, response: Response) -> list[TokenRow]:
    with db.read() as connection:
        rows, total = accounts.tokens(connection, page)
    return with_total(response, [TokenRow.model_validate(row) for row in rows], total)


@router.post("/tokens")
def create_token(admin: Admin, body: NewToken, db: Db) -> IssuedToken:
    with db.write() as connection:
        study_id = None if body.study_id is None else load_study(connection, body.study_id).id
        issued = accounts.issue(connection, "token", admin.id, body.label, accounts.Scope(body.read_only, study_id))
    return IssuedToken(id=issued.id, token=issued.secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(_: Admin, token_id: str, db: Db) -> None:
    with db.write() as connection:
        accounts.revoke_token(connection, token_id)


@router.get("/audit")
def read_audit_log(
    _: Admin,
    db: Db,
    before: Annotated[int, Query(ge=0, lt=2**31, description="The last id of the page before.")] = 2**31 - 1,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> list[AuditEntry]:
    """Admins' changes and downloads, newest first."""
    with db.read() as connection:
        return [AuditEntry.model_validate(row) for row in audit_log.entries(connection, before, limit)]
