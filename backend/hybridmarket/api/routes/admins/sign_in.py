"""How an admin's browser gets and gives up its session cookie."""

from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, StringConstraints
from sqlalchemy import Row

from hybridmarket import __version__
from hybridmarket.admins import accounts
from hybridmarket.api.auth.admins import SESSION_COOKIE, Admin, MaybeAdmin, SignedIn, identify, turn_away
from hybridmarket.api.auth.cookies import set_cookie
from hybridmarket.api.auth.passwords import Passwords
from hybridmarket.api.dependencies import Config, Db
from hybridmarket.errors import Forbidden, NotSignedIn
from hybridmarket.schemas import Body, Name, Reply
from hybridmarket.settings import Settings
from hybridmarket.store import Database

router = APIRouter(tags=["sign-in"])

Secret = Annotated[str, StringConstraints(min_length=1, max_length=1000)]
NewPassword = Annotated[str, StringConstraints(min_length=10, max_length=1000)]


class CurrentAdmin(Reply):
    id: str
    name: str


class Session(Reply):
    admin: CurrentAdmin | None
    needs_setup: bool = Field(description="Nobody has a password yet: use the link that the server printed.")
    public_url: str = Field(description="The address that links and QR codes are built on.")
    loopback: bool = Field(description="Only this computer can open those links.")
    version: str


class SignIn(Body):
    name: Name
    password: Secret


class LinkSignIn(Body):
    token: Secret


class NewAdmin(Body):
    token: Secret = Field(description="From an invitation, or from the link that the server printed.")
    name: Name
    password: NewPassword


class PasswordChange(Body):
    current_password: Secret
    new_password: NewPassword


@router.get("/session")
def get_session(admin: MaybeAdmin, settings: Config, db: Db) -> Session:
    with db.read() as connection:
        needs_setup = accounts.needs_setup(connection)
    return Session(
        admin=CurrentAdmin.model_validate(admin) if admin else None,
        needs_setup=needs_setup,
        public_url=settings.address,
        loopback=urlsplit(settings.address).hostname in ("127.0.0.1", "::1", "localhost"),
        version=__version__,
    )


@router.post("/session")
async def sign_in(
    body: SignIn, request: Request, response: Response, settings: Config, db: Db, passwords: Passwords
) -> CurrentAdmin:
    admin = await run_in_threadpool(_named, db, body.name)
    right = await passwords.check(request, body.name, body.password, admin.password_hash if admin else None)
    if not (admin and right):
        raise NotSignedIn("wrong_password", "The name or the password is wrong.")
    await run_in_threadpool(_start_session, response, settings, db, admin.id)
    return CurrentAdmin.model_validate(admin)


@router.post("/session/link")
def sign_in_with_token(body: LinkSignIn, request: Request, response: Response, settings: Config) -> CurrentAdmin:
    """Let this browser act with an API token, for as long as the token lasts."""
    admin = identify(request, body.token)
    if admin is None:
        raise turn_away(request, "spent_link", "This link no longer works; use the one that was printed last.")
    _keep(response, settings, body.token)
    return CurrentAdmin.model_validate(admin)


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response, db: Db) -> None:
    if secret := request.cookies.get(SESSION_COOKIE):
        with db.write() as connection:
            accounts.end_session(connection, secret)
    response.delete_cookie(SESSION_COOKIE)


@router.put("/session/password", status_code=204)
async def change_password(
    admin: Admin,
    body: PasswordChange,
    request: Request,
    response: Response,
    settings: Config,
    db: Db,
    passwords: Passwords,
) -> None:
    """Change one's own password, which signs out one's other browsers."""
    row = await run_in_threadpool(_named, db, admin.name)
    if not await passwords.check(request, admin.name, body.current_password, row.password_hash if row else None):
        raise Forbidden("wrong_password", "The current password is wrong.")
    password_hash = await passwords.hash(body.new_password)

    def change() -> None:
        with db.write() as connection:
            accounts.set_password(connection, admin.id, password_hash)
        _start_session(response, settings, db, admin.id)

    await run_in_threadpool(change)


@router.post("/admins/accept")
async def accept_invitation(
    body: NewAdmin, request: Request, response: Response, settings: Config, db: Db, passwords: Passwords
) -> CurrentAdmin:
    """Become an admin through a one-time link, and sign in."""

    def find() -> Row[Any]:
        with db.read() as connection:
            return accounts.invitation(connection, body.token)

    def accept() -> str:
        with db.write() as connection:
            admin_id = accounts.accept(connection, invitation, body.name, password_hash)
        _start_session(response, settings, db, admin_id)
        return admin_id

    invitation = await run_in_threadpool(find)  # First, so that a stranger cannot make the server hash.
    password_hash = await passwords.hash(body.password)
    request.state.audited_admin = admin = SignedIn(await run_in_threadpool(accept), body.name)
    return CurrentAdmin.model_validate(admin)


def _named(db: Database, name: str) -> Row[Any] | None:
    with db.read() as connection:
        return accounts.named(connection, name)


def _start_session(response: Response, settings: Settings, db: Database, admin_id: str) -> None:
    with db.write() as connection:
        session = accounts.issue(connection, "session", admin_id)
    _keep(response, settings, session.secret)


def _keep(response: Response, settings: Settings, secret: str) -> None:
    lifetime = int(accounts.LIFETIMES["session"].total_seconds())
    set_cookie(response, settings, SESSION_COOKIE, secret, max_age_seconds=lifetime)
