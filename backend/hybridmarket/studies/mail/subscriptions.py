"""Unsubscribing, and undoing that. The key in a mail does only this, so it may travel in an address."""

import hmac

from sqlalchemy import Connection

from hybridmarket.errors import NotSignedIn
from hybridmarket.languages import sentence
from hybridmarket.store import Database
from hybridmarket.studies.mail.mailboxes import REACHABLE, Mailbox, find_mailbox, update_mailbox
from hybridmarket.studies.mail.schemas import MyMail, Subscription
from hybridmarket.studies.people.participant import Participant, load_participant
from hybridmarket.studies.study import Study, clock, load_study


def subscription_key(study: Study, box: Mailbox) -> str:
    return f"{box.participant_id}.{study.sign('mail', box.participant_id, box.folded_address)}"


def subscription_of(connection: Connection, key: str) -> tuple[str, Subscription]:
    """Whose key this is, and where they stand."""
    if key.isascii() and key.isprintable() and (box := find_mailbox(connection, key.partition(".")[0])):
        study = load_study(connection, load_participant(connection, box.participant_id).study_id)
        if hmac.compare_digest(key, subscription_key(study, box)):
            name, language = study.design.name, study.design.language
            stands = Subscription(study_name=name, language=language, subscribed=not box.unsubscribed_at)
            return box.participant_id, stands
    raise NotSignedIn("unknown_link", sentence("This link is incomplete, or the study no longer has your address."))


def subscribe_by_key(database: Database, key: str, *, subscribed: bool) -> Subscription:
    with database.read() as connection:
        who, subscription = subscription_of(connection, key)
    if subscription.subscribed != subscribed:
        with database.write() as connection:
            subscribe(connection, who, subscribed)
    return subscription.model_copy(update={"subscribed": subscribed})


def subscribe(connection: Connection, participant_id: str, subscribed: bool) -> None:
    update_mailbox(connection, participant_id, unsubscribed_at=None if subscribed else clock(connection))


def my_mail(connection: Connection, person: Participant) -> MyMail:
    box = find_mailbox(connection, person.id, REACHABLE)
    sends = load_study(connection, person.study_id).design.digests
    return MyMail(subscribed=not box.unsubscribed_at if box and sends else None)
