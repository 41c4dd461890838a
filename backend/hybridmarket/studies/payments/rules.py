"""What a study's payment rules imply for the rest of its design, and when they may change."""

from sqlalchemy import Connection, select

from hybridmarket.errors import Conflict
from hybridmarket.store.tables.payments import payment_batches
from hybridmarket.studies.design.schemas import Design, PaymentRules, Rules
from hybridmarket.studies.study import Study

PAY_VERSION = 2
"""Version 1 has no ceiling, lets stakes differ, may draw a void market, and omits any closed before enrolment."""


def with_pay_rules(design: Design, before: Study | None = None) -> Design:
    """The design with `bonus_for` filled in, and with equal stakes if that is trading.

    With unequal stakes, a large account could lose a little of its own to multiply a small one's.
    """
    was = before.design.payments.bonus_for if before else None
    kept = was if before and before.design.preset == design.preset else None
    bonus_for = design.payments.bonus_for or kept or ("trading" if design.preset == "paper" else "accuracy")
    if before and before.opens_at and bonus_for != was:
        raise Conflict("study_opened", f"The study has been opened, so its bonus must stay one for {was}.")
    design = design.model_copy(update={"payments": design.payments.model_copy(update={"bonus_for": bonus_for})})
    if before and before.pay_version == 1:
        return design
    if bonus_for == "trading" and any(design.market_settings(arm).reputation for arm in range(len(design.arms))):
        arms = [arm.model_copy(update={"rules": _reputation(arm.rules, None)}) for arm in design.arms]
        return design.model_copy(update={"rules": _reputation(design.rules, False), "arms": arms})
    if was == "trading" != bonus_for and not design.rules.reputation:
        return design.model_copy(update={"rules": _reputation(design.rules, None)})
    return design


def _reputation(rules: Rules, value: bool | None) -> Rules:
    return rules.model_copy(update={"reputation": value})


def trades_required(rules: PaymentRules, markets: int | None) -> int:
    """Where shares or a quorum leave someone only so many `markets`, answering each once meets the minimum."""
    return rules.minimum_trades if markets is None else min(rules.minimum_trades, markets)


def check_currency(connection: Connection, study_id: str, currency: str) -> None:
    query = select(payment_batches.c.currency).filter_by(study_id=study_id, cancelled_at=None)
    if (used := connection.scalar(query)) not in (None, currency):
        raise Conflict("currency_in_use", f"This study has made payments in {used}, so its currency must stay {used}.")
