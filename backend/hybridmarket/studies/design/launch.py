"""Making a study: from a design, or as a copy or a rehearsal of another."""

import secrets
from collections.abc import Sequence

from sqlalchemy import Connection, insert

from hybridmarket.engine import ENGINE_VERSION
from hybridmarket.errors import Conflict, Refusal
from hybridmarket.live import Exchange
from hybridmarket.models.stored import load_model
from hybridmarket.outbound.language_models.stored import require_language_models
from hybridmarket.store import new_id, upsert
from hybridmarket.store.tables.studies import consent_forms, studies
from hybridmarket.store.tokens import new_token
from hybridmarket.studies.design.requests import CreatedStudy, NewStudy, Rehearsal
from hybridmarket.studies.design.schemas import PANEL_FIELDS, Design
from hybridmarket.studies.items.adding import appraise
from hybridmarket.studies.items.dates import SHORTEST_REHEARSAL, for_a_clone, for_a_rehearsal, set_dates
from hybridmarket.studies.items.from_dataset import items_from_dataset
from hybridmarket.studies.items.schemas import NewItem, StoredItem
from hybridmarket.studies.items.stored import stored_items
from hybridmarket.studies.items.storing import added_markets, planned, store_items
from hybridmarket.studies.payments.rules import PAY_VERSION, with_pay_rules
from hybridmarket.studies.running.control import begin
from hybridmarket.studies.study import clock, load_study, locked

# A join code gets typed in from a projector, so it has no look-alike characters.
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def create_study(exchange: Exchange, wanted: NewStudy) -> CreatedStudy:
    with exchange.database.read() as connection:
        design = complete(connection, Design(**wanted.model_dump(exclude={"markets", "from_dataset"})))
        from_table = (
            items_from_dataset(connection, design, wanted.from_dataset, wanted.markets) if wanted.from_dataset else []
        )
    return create_from(exchange, design, [*wanted.markets, *from_table])


def create_from(
    exchange: Exchange, design: Design, new: Sequence[NewItem] = (), rehearsal_of: str | None = None
) -> CreatedStudy:
    with exchange.database.read() as connection:
        design = with_pay_rules(complete(connection, design))
        appraised = appraise(connection, design, new)
        if rehearsal_of:  # Calls cost money. Until here, they counted as the traders of an arm without people.
            design = design.model_copy(update={"language_models": []})
        require_language_models(connection, design.language_models)
    study_id = new_id()
    with (
        planned(exchange.database, design, ENGINE_VERSION, appraised) as plan,
        exchange.transaction(study_id) as transaction,
    ):
        transaction.connection.execute(
            insert(studies).values(
                id=study_id,
                model_id=design.model_id,
                design=design.model_dump(mode="json"),
                join_code="".join(secrets.choice(_CODE_LETTERS) for _ in range(10)),
                secret=new_token(),
                rehearsal_of=rehearsal_of,
                created_at=transaction.now,
                engine_version=ENGINE_VERSION,
                pay_version=PAY_VERSION,
            )
        )
        keep_consent_form(transaction.connection, study_id, design)
        market_ids = store_items(transaction, load_study(transaction.connection, study_id), plan, afresh=True)
    return CreatedStudy(id=study_id, markets=added_markets(design, plan, market_ids))


def complete(connection: Connection, design: Design) -> Design:
    """The design with its preset and seed filled in. Refuses one whose markets could not run."""
    model = load_model(connection, design.model_id) if design.model_id is not None else None
    preset = design.preset or (model.preset if model else "balanced")
    if model and model.preset == "paper" and preset != "paper":
        raise Refusal("wrong_preset", "This model's ellipsoid bots can only trade under the paper preset.")
    seed = secrets.randbelow(2**32) if design.seed is None else design.seed
    design = design.model_copy(update={"preset": preset, "seed": seed})
    design.check_rules()
    if design.language_models and design.shared_settings().stepwise:
        raise Refusal("no_sources", "Language models cannot trade under the paper preset.")
    for number, arm in enumerate(design.arms):
        settings = design.market_settings(number)
        if arm.people and design.price_view(number) == "hidden" and not settings.autopilot:
            raise Refusal("needs_autopilot", "People who cannot see the price need the autopilot to trade for them.")
    return design


def clone_study(exchange: Exchange, study_id: str) -> CreatedStudy:
    """The same design and items as a draft, with nobody in it. A rehearsal gives its real study's."""
    with exchange.database.read() as connection:
        while (study := load_study(connection, study_id)).rehearsal_of:
            study_id = study.rehearsal_of
        design, copied = study.design, for_a_clone(stored_items(connection, study_id), clock(connection))
    if study.pay_version == 1 and design.payments.bonus_for == "trading":
        design = design.with_first_bonus()
    changes = {"name": f"{design.name[:190]} (copy)", **_first_model(copied), **dict.fromkeys(PANEL_FIELDS)}
    return create_from(exchange, design.model_copy(update=changes), copied)


def rehearse(exchange: Exchange, study_id: str, rehearsal: Rehearsal) -> CreatedStudy:
    """Open a sped-up copy with simulated people. It is a study of its own, so the real one's data stays clean."""
    with exchange.database.read() as connection:
        study, copied = load_study(connection, study_id), stored_items(connection, study_id)
    design = study.design
    if not copied:
        raise Conflict("no_items", "This study has no items to rehearse.")

    def faster(seconds: float) -> float:
        return max(seconds / rehearsal.speed, min(seconds, SHORTEST_REHEARSAL.total_seconds()))

    arms = [
        a.model_copy(update={"duration_seconds": faster(a.duration_seconds)}) if a.duration_seconds else a
        for a in design.arms
    ]
    changes = {
        "name": f"{design.name[:185]} (rehearsal)",
        "duration_seconds": faster(design.duration_seconds),
        "arms": arms,
        "simulated_people": rehearsal.people,
        "resolve_at_close": True,
        "close_when_all_answered": False,
        "quorum": None,
        "ongoing": False,
        "retrain_every": None,
        **_first_model(copied),
        "open_link": False,
        **dict.fromkeys(PANEL_FIELDS),
    }
    created = create_from(exchange, design.model_copy(update=changes), copied, rehearsal_of=study_id)
    # Showing items to the bots takes a while, so the calendar is set only now, with the opening.
    with locked(exchange, created.id) as (transaction, copy):
        set_dates(transaction, for_a_rehearsal(copied, study, transaction.now, rehearsal.speed))
        begin(transaction, copy)
    return created


def _first_model(copied: Sequence[StoredItem]) -> dict[str, str | None]:
    """A later one may have learned the items' outcomes."""
    return {"model_id": copied[0].model_id} if copied else {}


def keep_consent_form(connection: Connection, study_id: str, design: Design) -> None:
    if design.consent:
        form = {"study_id": study_id, "version": design.consent_version, "text": design.consent}
        connection.execute(upsert(connection, consent_forms).values(form).on_conflict_do_nothing())
