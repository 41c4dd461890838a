"""The three ways in: a personal link, the open link and Prolific. Coming in twice is harmless on each."""

from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection, select

from hybridmarket.errors import Forbidden, NotFound, NotSignedIn, Refusal
from hybridmarket.languages import sentence
from hybridmarket.live import Exchange
from hybridmarket.store import Database
from hybridmarket.store.tables.studies import participants, studies
from hybridmarket.store.tokens import new_token
from hybridmarket.studies.people import prolific
from hybridmarket.studies.people.enrolment import enrol
from hybridmarket.studies.people.participant import Admission, find_participants, holder_of, update_participant
from hybridmarket.studies.people.schemas import OpenLink
from hybridmarket.studies.people.seats import SeatsByAddress, require_seat, shares_computers
from hybridmarket.studies.study import Study, clock, locked

Cookies = Mapping[str, str]
"""The tokens that a browser holds, by the participant's id that each cookie is named after."""


def join_by_token(database: Database, token: str) -> Admission:
    """A personal link is never used up, since a mail scanner may be the first to follow it."""
    with database.read() as connection:
        person = holder_of(connection, token)
    if person is None:
        raise NotSignedIn("unknown_link", sentence("This link is incomplete or has been replaced; ask for a new one."))
    if person.joined_at is None:
        with database.write() as connection:
            update_participant(connection, person.id, joined_at=clock(connection))
    return Admission(person, token, returning=person.joined_at is not None)


def join_by_code(
    exchange: Exchange,
    link: OpenLink,
    cookies: Cookies,
    address: str,
    by_address: SeatsByAddress,
    *,
    is_preview: bool = False,
) -> Admission:
    with exchange.database.read() as connection:
        study = _study_behind(connection, link)
    try:
        return replace(
            _admit(exchange, study, link, cookies, address, by_address, is_preview), language=study.design.language
        )
    except Refusal as refusal:
        refusal.language = study.design.language
        raise


def _admit(
    exchange: Exchange,
    study: Study,
    link: OpenLink,
    cookies: Cookies,
    address: str,
    by_address: SeatsByAddress,
    is_preview: bool,
) -> Admission:
    # Those who return never take the study's lock, which orders wait for.
    with exchange.database.read() as connection:
        if known := _returning(connection, study, link, cookies):
            return known
    with locked(exchange, study.id) as (transaction, study):
        connection = transaction.connection
        if known := _returning(connection, study, link, cookies):
            return known
        if link.prolific_pid and (back := prolific.next_wave(transaction, study, link, cookies.values())):
            return back
        _require_welcome(connection, study, link, cookies)
        require_seat(connection, study)
        by_address.take(study, address)
        if link.prolific_pid:
            return prolific.first_wave(transaction, study, link, is_preview=is_preview)
        token = new_token()
        [person] = enrol(transaction, study, "open_link", [token])
    return Admission(person, token, returning=False)


def _study_behind(connection: Connection, link: OpenLink) -> Study:
    row = connection.execute(select(studies).where(studies.c.join_code == link.code.lower())).first()
    if row is None:
        raise NotFound("unknown_link", sentence("No study has this link; check that all of it was copied."))
    return Study.of(row)


def _returning(connection: Connection, study: Study, link: OpenLink, cookies: Cookies) -> Admission | None:
    """The place that this visitor already has."""
    if link.prolific_pid:
        return prolific.same_wave(connection, study, link, cookies.values())
    may_share = shares_computers(study.design)
    if cookies and not (link.someone_else and may_share):
        held = [
            Admission(person, token, returning=True, may_share=may_share)
            for token in cookies.values()
            if (person := holder_of(connection, token)) and person.study_id == study.id
        ]
        return max(held, key=lambda admission: admission.participant.number, default=None)
    return None


def _require_welcome(connection: Connection, study: Study, link: OpenLink, cookies: Cookies) -> None:
    """Refuses a newcomer whom this link does not admit."""
    design = study.design
    if link.prolific_pid and not design.prolific_code:
        raise Forbidden("not_on_prolific", sentence("This study does not take people from Prolific."))
    if not link.prolific_pid and not design.open_link:
        if design.prolific_code:
            raise Forbidden("link_off", sentence("This study can only be joined through Prolific."))
        raise Forbidden("link_off", sentence("This study can only be joined through a personal link."))
    # By the cookies' names, which outlast an erasure or a reissued link.
    been_here = participants.c.study_id == study.id, participants.c.id.in_(cookies)
    if cookies and not shares_computers(design) and find_participants(connection, *been_here):
        raise Forbidden("browser_has_joined", sentence("This browser has already been used to join this study."))
