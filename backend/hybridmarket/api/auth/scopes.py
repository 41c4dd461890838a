"""What a limited API token may call, by the names of the routes. A route that is not listed here refuses it."""

from collections.abc import Callable, Iterable, Mapping

from pydantic import BaseModel
from sqlalchemy import Connection

from hybridmarket.admins.accounts import Scope
from hybridmarket.errors import Forbidden, NotFound
from hybridmarket.live.ledger.records import market_state
from hybridmarket.studies.payments.batches import load_batch
from hybridmarket.studies.people.participant import load_participant

# fmt: off
ABOUT_NOTHING = {"get_session", "default_design"}

STUDY_READS = {
    "get_study", "get_monitor", "list_study_markets", "list_shown_columns", "list_participants", "list_events",
    "get_market", "get_market_item", "list_trades", "get_price_history", "get_market_path", "get_why", "replay_market",
    "list_source_views", "get_calls", "list_model_changes", "download_outcomes_template",
    "get_report", "get_people_scores", "get_registration", "download_export", "get_payments", "get_coverage",
}
"""None of these gives a reader a secret that lets them act. `get_study` leaves its links and codes out for one.
Those that name people pass them through `hide_identities`."""

STUDY_CHANGES = {
    "open_study", "pause_study", "resume_study", "extend_study", "close_study", "send_announcement",
    "add_markets", "correct_study_item", "remove_study_item", "set_shown_columns", "post_source_view", "retry_calls",
    "close_market", "extend_market", "resolve_market", "undo_resolution", "resolve_item", "undo_item", "resolve_known",
    "resolve_outcomes_file", "invite_participants", "invite_roster", "preview_roster_file", "reissue_link",
    "reissue_unused_links", "exclude_participant", "erase_participant",
    "mail_invitations", "mail_invitation", "retry_mail",
    "set_payment_rules", "record_payment_batch", "cancel_payment_batch",
    "add_webhook", "delete_webhook", "resend_events", "list_deliveries",
    "download_design", "list_webhooks",  # Completion codes and webhooks' addresses are secrets.
    "download_payment_batch", "get_study_mail",  # These are lists of names and addresses.
}
"""None of these makes or deletes a study, or names a dataset or a model, which may be another study's."""

SERVER_READS = {
    "metrics", "list_studies", "design_reach", "design_items_needed", "list_usual_columns",
    "list_catalogue", "list_datasets", "get_dataset", "get_dataset_rows", "list_beliefs",
    "list_encoders", "list_models", "get_model", "download_model", "rank_items", "predict_items", "explain_items",
    "list_simulations", "get_simulation", "download_simulation", "estimate_simulation",
}
# fmt: on

UPLOADS = {"upload_picture"}
"""What an item needs before it is in any study."""

_IDENTIFYING: dict[str, object] = {"name": None, "email": None, "prolific_id": None, "details": {}}

_STUDY_OF: dict[str, Callable[[Connection, str], str]] = {
    "study_id": lambda _, study_id: study_id,
    "market_id": lambda connection, market_id: market_state(connection, market_id).study_id,
    "participant_id": lambda connection, participant_id: load_participant(connection, participant_id).study_id,
    "batch_id": lambda connection, batch_id: load_batch(connection, batch_id).study_id,
}


def check_scope(connection: Connection, scope: Scope, route: str, ids: Mapping[str, str]) -> None:
    """`ids` are those in the address."""
    if route in ABOUT_NOTHING:
        return
    if scope.read_only and route not in STUDY_READS | SERVER_READS:
        raise Forbidden("read_only_token", "This token is read-only, so it can neither change things nor see secrets.")
    if scope.study_id is None or route in UPLOADS:
        return
    if route not in STUDY_READS | STUDY_CHANGES:
        raise Forbidden("study_token", "This token is limited to one study, and this call reaches beyond it.")
    if _studies_named(connection, ids) != {scope.study_id}:
        raise Forbidden("study_token", "This token is limited to one study, and this is not part of it.")


def hide_identities(scope: Scope, people: Iterable[BaseModel]) -> None:
    """A program that only reads invites nobody and pays nobody, so pseudonyms do for it."""
    for person in people if scope.read_only else ():
        for field, nothing in _IDENTIFYING.items():
            if hasattr(person, field):
                setattr(person, field, nothing)


def _studies_named(connection: Connection, ids: Mapping[str, str]) -> set[str]:
    try:
        return {study_of(connection, ids[name]) for name, study_of in _STUDY_OF.items() if name in ids}
    except NotFound:  # The same refusal, so that it is not told what exists elsewhere.
        return set()
