"""Inviting a study's people by mail, and seeing how that goes."""

from fastapi import APIRouter

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Config, Db, Live
from hybridmarket.api.routes.running.participants import Managed
from hybridmarket.errors import Conflict
from hybridmarket.settings import Settings
from hybridmarket.studies.mail import invitations, status
from hybridmarket.studies.mail.schemas import (
    Mailing,
    MailingToOne,
    Queued,
    StudyMail,
)

router = APIRouter(tags=["mail"])


def require_mail_server(settings: Settings) -> None:
    if not settings.smtp_url:
        raise Conflict("no_mail_server", "This server sends no mail; start it with HYBRIDMARKET_SMTP_URL.")


@router.get("/studies/{study_id}/mail")
def get_study_mail(admin: Admin, db: Db, settings: Config, study_id: str) -> StudyMail:
    require_mail_server(settings)
    with db.read() as connection:
        return status.study_mail(connection, study_id, settings.mail_sender)


@router.post("/studies/{study_id}/mail/invitations")
def mail_invitations(admin: Admin, live: Live, settings: Config, study_id: str, body: Mailing | None = None) -> Queued:
    """To everyone with an address who has not had one. The links that they have keep working."""
    require_mail_server(settings)
    return Queued(queued=invitations.invite_all(live, study_id, body.time_zone if body else None))


@router.post("/participants/{participant_id}/mail/invitation")
def mail_invitation(
    admin: Admin, live: Live, settings: Config, person: Managed, body: MailingToOne | None = None
) -> Queued:
    """To one person, even if they have had one."""
    require_mail_server(settings)
    return Queued(queued=invitations.invite_one(live, person, body or MailingToOne()))


@router.post("/studies/{study_id}/mail/retry")
def retry_mail(admin: Admin, db: Db, settings: Config, study_id: str) -> Queued:
    """Try the waiting mail now."""
    require_mail_server(settings)
    with db.write() as connection:
        return Queued(queued=status.try_now(connection, study_id))
