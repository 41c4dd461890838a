"""Participants ask for a link, and anyone with a mail in hand unsubscribes."""

from fastapi import APIRouter, BackgroundTasks
from fastapi.responses import RedirectResponse

from hybridmarket.api.auth.participants import Me
from hybridmarket.api.dependencies import Config, Db
from hybridmarket.api.queueing import queued
from hybridmarket.api.routes.running.mail import require_mail_server
from hybridmarket.studies.mail import invitations, subscriptions
from hybridmarket.studies.mail.schemas import (
    LinkRequest,
    MailOffer,
    MyMail,
    Subscribing,
    Subscription,
)
from hybridmarket.studies.people.links import unsubscribe_link

router = APIRouter(tags=["mail"])
_IN_TURN = [queued()]


@router.get("/mail")
async def get_mail_offer(settings: Config) -> MailOffer:
    return MailOffer(available=bool(settings.smtp_url))


@router.post("/mail/link", status_code=204, dependencies=[queued("request")])
async def ask_for_link(db: Db, settings: Config, body: LinkRequest, afterwards: BackgroundTasks) -> None:
    """The address is looked up after the reply, so that not even the time taken tells whether it is known."""
    require_mail_server(settings)
    afterwards.add_task(invitations.ask_for_link, db, body)


@router.get("/mail/subscription", dependencies=_IN_TURN)
def get_subscription(db: Db, key: str = "") -> Subscription:
    with db.read() as connection:
        return subscriptions.subscription_of(connection, key)[1]


@router.get("/mail/unsubscribe", status_code=303, response_class=RedirectResponse, dependencies=_IN_TURN)
def show_unsubscribe_page(db: Db, settings: Config, key: str = "") -> str:
    """For a mail program that opens the address in a browser. It changes nothing, since scanners open it too."""
    get_subscription(db, key)
    return unsubscribe_link(settings.address, key)


@router.post("/mail/unsubscribe", dependencies=_IN_TURN)
def unsubscribe(db: Db, key: str = "") -> Subscription:
    """The one-click address of RFC 8058."""
    return subscriptions.subscribe_by_key(db, key, subscribed=False)


@router.post("/mail/resubscribe", dependencies=_IN_TURN)
def resubscribe(db: Db, key: str = "") -> Subscription:
    return subscriptions.subscribe_by_key(db, key, subscribed=True)


@router.get("/me/{participant_id}/mail", dependencies=_IN_TURN)
def get_my_mail(me: Me, db: Db, settings: Config) -> MyMail:
    with db.read() as connection:
        return subscriptions.my_mail(connection, me) if settings.smtp_url else MyMail(subscribed=None)


@router.put("/me/{participant_id}/mail", dependencies=_IN_TURN)
def set_my_mail(me: Me, db: Db, settings: Config, body: Subscribing) -> MyMail:
    with db.write() as connection:
        subscriptions.subscribe(connection, me.id, body.subscribed)
    return get_my_mail(me, db, settings)
