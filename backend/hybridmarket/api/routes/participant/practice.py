"""The practice market."""

from fastapi import APIRouter

from hybridmarket.api.auth.participants import Me
from hybridmarket.api.dependencies import Db
from hybridmarket.studies.participant.practice_market import PracticeRun, PracticeState, practise
from hybridmarket.studies.study import load_study

router = APIRouter(tags=["me"])


@router.post("/me/{participant_id}/practice")
def run_practice_market(me: Me, db: Db, body: PracticeRun) -> PracticeState:
    """Run a market that counts for nothing through the given instructions. Nothing is stored."""
    with db.read() as connection:
        study = load_study(connection, me.study_id)
    return practise(study.design.market_settings(me.arm, study.engine_version), study.design.has_bots(me.arm), body)
