"""Following a link into a study. The page posts it, so fetching a link changes nothing."""

from fastapi import APIRouter, Request, Response

from hybridmarket.api.auth.admins import SESSION_COOKIE, identify
from hybridmarket.api.auth.cookies import set_cookie
from hybridmarket.api.auth.participants import COOKIE_PREFIX
from hybridmarket.api.dependencies import Config, Db, Live
from hybridmarket.api.queueing import queued
from hybridmarket.settings import Settings
from hybridmarket.studies.people.joining import join_by_code, join_by_token
from hybridmarket.studies.people.participant import Admission
from hybridmarket.studies.people.schemas import Joined, JoinProblem, OpenLink, PersonalLink

router = APIRouter(tags=["joining"], dependencies=[queued()])

# Outcomes can take a year, and browsers keep no cookie for longer than this.
_COOKIE_SECONDS = 400 * 86_400


@router.post("/join")
def join_with_personal_link(db: Db, settings: Config, body: PersonalLink, response: Response) -> Joined:
    return _welcome(response, settings, join_by_token(db, body.token))


@router.post("/join/open", responses={"4XX": {"model": JoinProblem}})
def join_with_open_link(live: Live, settings: Config, body: OpenLink, request: Request, response: Response) -> Joined:
    """The open link, or with `prolific_pid` and `session_id` the link from Prolific."""
    cookies, address = request.cookies.items(), request.client.host if request.client else ""
    held = {name.removeprefix(COOKIE_PREFIX): token for name, token in cookies if name.startswith(COOKIE_PREFIX)}
    # Nothing in Prolific's link marks a preview. A token in the header would not: a program may relay real people.
    session = request.cookies.get(SESSION_COOKIE)
    is_preview = bool(body.prolific_pid and session and identify(request, session))
    admission = join_by_code(live, body, held, address, request.app.state.seats_by_address, is_preview=is_preview)
    return _welcome(response, settings, admission)


def _welcome(response: Response, settings: Settings, admission: Admission) -> Joined:
    person = admission.participant
    name = f"{COOKIE_PREFIX}{person.id}"
    set_cookie(response, settings, name, admission.token, max_age_seconds=_COOKIE_SECONDS, path="/api")
    return Joined(
        participant_id=person.id,
        study_id=person.study_id,
        pseudonym=person.pseudonym,
        returning=admission.returning,
        may_share=admission.may_share,
        language=admission.language,
    )
