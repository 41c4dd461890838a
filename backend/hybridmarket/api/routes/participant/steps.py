"""The steps that a participant takes around the trading. A step answers with their new profile."""

from typing import Annotated

from fastapi import APIRouter, Path

from hybridmarket.api.auth.participants import Me
from hybridmarket.api.dependencies import Db, Live
from hybridmarket.api.queueing import queued
from hybridmarket.api.routes.participant.pages import get_profile
from hybridmarket.languages import Locale
from hybridmarket.studies.participant import steps
from hybridmarket.studies.participant.schemas import Consent, PracticeAnswer, Profile, SurveyAnswers
from hybridmarket.studies.people import removal

router = APIRouter(tags=["me"], dependencies=[queued()])


@router.post("/me/{participant_id}/consent")
def give_consent(me: Me, db: Db, live: Live, body: Consent) -> Profile:
    steps.give_consent(live, me, body.version)
    return get_profile(me, db)


@router.post("/me/{participant_id}/entry-questions")
def answer_entry_questions(me: Me, db: Db, live: Live, body: SurveyAnswers) -> Profile:
    steps.answer_entry(live, me, body.answers)
    return get_profile(me, db)


@router.post("/me/{participant_id}/instructions")
def pass_instructions(me: Me, db: Db, live: Live) -> Profile:
    steps.pass_instructions(live, me)
    return get_profile(me, db)


@router.post("/me/{participant_id}/practice-questions/{number}")
def answer_practice_question(
    me: Me, db: Db, live: Live, number: Annotated[int, Path(ge=0)], body: PracticeAnswer
) -> Profile:
    steps.answer_practice(live, me, number, body.probability)
    return get_profile(me, db)


@router.post("/me/{participant_id}/finish")
def finish_study(me: Me, db: Db, live: Live, body: SurveyAnswers) -> Profile:
    steps.finish(live, me, body.answers)
    return get_profile(me, db)


@router.put("/me/{participant_id}/locale", status_code=204)
def note_locale(me: Me, live: Live, body: Locale) -> None:
    """The language and time zone for one's mail. A null changes nothing."""
    steps.note_locale(live, me, body)


@router.post("/me/{participant_id}/withdraw")
def withdraw(me: Me, db: Db, live: Live) -> Profile:
    """Leave for good. One's autopilots stop."""
    removal.withdraw(live, me)
    return get_profile(me, db)
