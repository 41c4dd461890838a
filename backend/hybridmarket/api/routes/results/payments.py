"""What participants have earned, and the batches in which they are paid."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.auth.scopes import hide_identities
from hybridmarket.api.dependencies import Db, Live
from hybridmarket.api.downloads import attachment
from hybridmarket.studies.design.editing import change_payments
from hybridmarket.studies.design.schemas import MAX_PARTICIPANTS, PaymentRules
from hybridmarket.studies.payments import batches
from hybridmarket.studies.payments.files import Layout, batch_file
from hybridmarket.studies.payments.schemas import Batch, NewBatch, PaymentPage
from hybridmarket.studies.study import load_study

router = APIRouter(tags=["payments"])


@router.get("/studies/{study_id}/payments")
def get_payments(
    admin: Admin,
    study_id: str,
    db: Db,
    offset: Annotated[int, Query(ge=0, le=MAX_PARTICIPANTS)] = 0,
    limit: Annotated[int, Query(ge=1, le=1_000)] = 50,
    participant_id: Annotated[str | None, Query(description="Only this person's row.")] = None,
) -> PaymentPage:
    with db.read() as connection:
        page = batches.payment_page(connection, load_study(connection, study_id), offset, limit, participant_id)
    hide_identities(admin.scope, page.rows)
    return page


@router.put("/studies/{study_id}/payments/rules")
def set_payment_rules(_: Admin, study_id: str, rules: PaymentRules, live: Live) -> PaymentRules:
    return change_payments(live, study_id, rules)


@router.post("/studies/{study_id}/payments/batches")
def record_payment_batch(_: Admin, study_id: str, body: NewBatch, live: Live) -> Batch:
    """Record every fee, or every bonus, that is due now as paid. Its file says whom to pay."""
    return batches.record_batch(live, study_id, body.kind, body.total_cents)


@router.get("/payments/{batch_id}/file", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def download_payment_batch(
    _: Admin,
    batch_id: str,
    db: Db,
    layout: Layout = "csv",
    currency: Annotated[Literal["GBP", "USD"] | None, Query(description="That of the study on Prolific.")] = None,
    despite_changes: Annotated[bool, Query(description="Though someone in it has been excluded or erased.")] = False,
) -> Response:
    """For Prolific, a batch of bonuses is `id,amount` lines and a batch of fees is the ids to approve."""
    with db.read() as connection:
        name, content = batch_file(connection, batch_id, layout, currency, despite_changes)
    return Response(content, media_type="text/csv", headers=attachment(name))


@router.post("/payments/{batch_id}/cancel")
def cancel_payment_batch(_: Admin, batch_id: str, db: Db) -> Batch:
    """For a batch that was never paid: its amounts become due again."""
    return batches.cancel_batch(db, batch_id)
