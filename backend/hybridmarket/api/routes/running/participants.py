"""A study's people, as its admins manage them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form

from hybridmarket.api.auth.admins import Admin, ReadingAdmin
from hybridmarket.api.auth.scopes import hide_identities
from hybridmarket.api.dependencies import Config, Db, Live
from hybridmarket.api.paging import Paged, Search
from hybridmarket.api.uploads import TableUpload
from hybridmarket.errors import Conflict
from hybridmarket.live import Exchange
from hybridmarket.settings import Settings
from hybridmarket.store.tables.studies import participants
from hybridmarket.studies.mail.invitations import welcome
from hybridmarket.studies.people import enrolment, listing, removal
from hybridmarket.studies.people.conditions import ACTIVE, JOINED
from hybridmarket.studies.people.participant import Participant, load_participant
from hybridmarket.studies.people.roster import RosterPreview, preview_roster, read_roster
from hybridmarket.studies.people.schemas import (
    Exclusion,
    Invitation,
    Invitations,
    ParticipantPage,
    PeopleFilter,
    RosterFile,
)

router = APIRouter(tags=["participants"])


def _managed(admin: Admin, db: Db, participant_id: str) -> Participant:
    with db.read() as connection:
        return load_participant(connection, participant_id)


Managed = Annotated[Participant, Depends(_managed)]


class RosterForm(TableUpload, RosterFile):
    pass


RosterUpload = Annotated[RosterForm, Form(media_type="multipart/form-data")]


@router.post("/studies/{study_id}/participants")
def invite_participants(
    admin: Admin, live: Live, settings: Config, study_id: str, body: Invitations
) -> list[Invitation]:
    return _with_mail(live, settings, enrolment.invite(live, study_id, body, settings.address))


@router.post("/studies/{study_id}/participants/roster")
def invite_roster(admin: Admin, live: Live, settings: Config, study_id: str, form: RosterUpload) -> list[Invitation]:
    """One participant for each row of a table with a name or an email column, unless the study has them already."""
    wanted = Invitations(roster=read_roster(form.file.file.read(), form.encoding))
    return _with_mail(live, settings, enrolment.invite(live, study_id, wanted, settings.address, file=form))


def _with_mail(live: Exchange, settings: Settings, invited: list[Invitation]) -> list[Invitation]:
    if settings.smtp_url:
        welcome(live.database, [each.id for each in invited if each.email])
    return invited


@router.post("/studies/{study_id}/participants/roster/preview")
def preview_roster_file(admin: ReadingAdmin, db: Db, study_id: str, form: RosterUpload) -> RosterPreview:
    """The people of a roster as they are read. Nobody is enrolled."""
    with db.read() as connection:
        return preview_roster(connection, study_id, form.file.file.read(), form.encoding)


@router.get("/studies/{study_id}/participants")
def list_participants(
    admin: Admin, db: Db, study_id: str, page: Paged, q: Search = "", only: PeopleFilter | None = None, arm: Search = ""
) -> ParticipantPage:
    with db.read() as connection:
        found = listing.list_participants(connection, study_id, page, q, only, arm, by_name=not admin.scope.read_only)
    hide_identities(admin.scope, found.participants)
    return found


@router.post("/studies/{study_id}/participants/reissue")
def reissue_unused_links(admin: Admin, live: Live, settings: Config, study_id: str) -> list[Invitation]:
    """New links for everyone who has not joined, as when the first ones were lost."""
    unused = ACTIVE, ~JOINED
    return enrolment.reissue(live, study_id, settings.address, *unused)


@router.post("/participants/{participant_id}/reissue")
def reissue_link(admin: Admin, live: Live, settings: Config, person: Managed) -> Invitation:
    for invitation in enrolment.reissue(live, person.study_id, settings.address, participants.c.id == person.id):
        return invitation
    raise Conflict("participant_erased", "This participant has been erased.")


@router.post("/participants/{participant_id}/exclude", status_code=204)
def exclude_participant(admin: Admin, live: Live, person: Managed, body: Exclusion | None = None) -> None:
    removal.exclude(live, person, body or Exclusion())


@router.post("/participants/{participant_id}/erase", status_code=204)
def erase_participant(admin: Admin, live: Live, person: Managed) -> None:
    """Forget their name, address, Prolific id and words. Their trades stay, so the ledger still balances."""
    removal.erase(live, person)
