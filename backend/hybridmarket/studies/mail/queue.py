"""Mail in the outbox. A row names only a person and a topic: the mail is written when it is sent."""

from typing import Literal

from sqlalchemy import ColumnElement, exists

from hybridmarket.outbound.outbox import UNSENT, NewMessage
from hybridmarket.store.tables.outbox import outbox
from hybridmarket.store.tables.studies import participants

Topic = Literal["invitation", "link", "digest"]

KIND = "mail"
IS_MAIL = outbox.c.receiver.startswith(f"{KIND}:")


def new_mail(topic: Topic, study_id: str, participant_id: str) -> NewMessage:
    """Each topic has a queue of its own, so that a link does not wait behind a thousand digests."""
    return NewMessage(f"{KIND}:{topic}", study_id, {}, participant_id, topic)


def is_queued(topic: Topic) -> ColumnElement[bool]:
    """Of a row of `participants`."""
    theirs = outbox.c.participant_id == participants.c.id
    return exists().where(theirs, outbox.c.topic == topic, outbox.c.status.in_(UNSENT)).correlate(participants)
