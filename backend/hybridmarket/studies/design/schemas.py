"""A study's design: everything a researcher decides, apart from the items and the people."""

import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, create_model, field_validator, model_validator

from hybridmarket.data.words import name_key
from hybridmarket.engine import ENGINE_VERSION, MarketSettings, Preset
from hybridmarket.errors import NotFound
from hybridmarket.languages import Language
from hybridmarket.live import PriceView
from hybridmarket.schemas import Body, Name, SourceName

MAX_PARTICIPANTS = 20_000
MAX_DURATION_SECONDS = 2 * 366 * 86_400
# Bots make the same visits however long a market lasts, so people need not wait for an arm of bots alone.
_BOTS_ALONE_SECONDS = 1

Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=50_000)]
CompletionCode = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
BonusFor = Literal["accuracy", "trading"]
Seconds = Annotated[float, Field(ge=0.1, le=MAX_DURATION_SECONDS)]


PANEL_FIELDS = ("prolific_code", "completion_code", "return_url")
"""They belong to one study on one panel, and let their holder claim its pay, so no copy or export has them."""

CHANGEABLE_WHILE_OPEN: dict[str, Any] = {
    **dict.fromkeys(["name", "feature_labels", "ongoing", "open_link", "seats", "prolific_code", "payments"], True),
    **dict.fromkeys(["shared_computers", "seats_per_address", "completion_code", "return_url"], True),
    **dict.fromkeys(["consent", "instructions", "debrief", "practice_market", "language"], True),
    **dict.fromkeys(["call_budget", "retrain_every", "digests"], True),
    "shows": {"features", "explanation", "training_rows", "rationales", "leaderboard", "comparison"},
}


class Part(Body):
    """A piece of a design, which is both sent and read back."""

    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


# The design has these three among its own fields.
_NOT_RULES = {"duration_seconds", "expected_participants", "engine_version"}

if TYPE_CHECKING:

    class Rules(Part):
        def __getattr__(self, name: str) -> Any: ...

else:
    Rules = create_model(
        "Rules",
        __base__=Part,
        __module__=__name__,
        __doc__="Changes to the preset's market settings. Null keeps the preset's value.",
        **{
            name: (field.annotation | None, Field(None, description=field.description))
            for name, field in MarketSettings.model_fields.items()
            if name not in _NOT_RULES
        },
    )


class Shows(Part):
    """What participants may see. What is off never leaves the server."""

    price: bool = True
    trades: bool = True
    features: bool = True
    explanation: bool = True
    training_rows: bool = False
    rationales: bool = True
    leaderboard: bool = True
    comparison: bool = Field(True, description="The bots' and the crowd's scores beside one's own.")


class Arm(Part):
    """One condition of a study. Null keeps the study's value."""

    name: Name
    bots: bool = True
    people: bool = True
    duration_seconds: Seconds | None = None
    rules: Rules = Rules()
    shows: Shows | None = None


class PracticeQuestion(Part):
    question: Sentence
    answer: bool


class SurveyQuestion(Part):
    question: Sentence
    choices: list[Name] = Field([], max_length=20, description="None asks for free text.")


class PaymentRules(Part):
    """What participants earn, in hundredths of the currency."""

    currency: Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")] = "USD"
    fee_cents: int = Field(0, ge=0, le=10_000_000)
    bonus_cents: int = Field(0, ge=0, le=10_000_000, description="The bonus of someone who breaks even.")
    bonus_for: BonusFor | None = Field(None, description="By default accuracy, or trading under the paper preset.")
    bonus_from: Literal["all", "one"] = Field("all", description="All markets, or one drawn at random.")
    needs_answer: bool = Field(True, description="Nothing is earned without a trade or a stated probability.")
    minimum_trades: int = Field(0, ge=0, le=1_000_000)
    minimum_for: Literal["bonus", "fee_and_bonus"] = "bonus"


class Design(Part):
    """The same fields create a study, change it, clone it and fill its design file."""

    name: Name
    model_id: str | None = Field(None, description="Without a model or sources, people trade alone.")
    retrain_every: int | None = Field(None, ge=10, le=100_000, description="Outcomes between retrainings of the bots.")
    language_models: list[SourceName] = Field([], max_length=5, description="By name. Each is asked about each item.")
    call_budget: int = Field(1_000, ge=0, le=1_000_000, description="The most calls to them, retries included.")
    preset: Preset | None = Field(None, description="By default, the model's.")
    duration_seconds: Seconds = 600
    expected_participants: int = Field(30, ge=1, le=MAX_PARTICIPANTS)
    seed: int | None = Field(None, ge=0, lt=2**32, description="By default, drawn at random.")
    rules: Rules = Rules()
    shows: Shows = Shows()
    arms: list[Arm] = Field([Arm(name="main")], min_length=1, max_length=12)
    feature_labels: dict[Name, Name] = Field({}, max_length=2_000)

    items_per_round: int | None = Field(None, ge=1, le=10_000, description="Null opens all together.")
    resolve_at_close: bool = Field(False, description="Resolve by the item's known label, if it has one.")
    close_when_all_answered: bool = False
    quorum: int | None = Field(None, ge=1, le=MAX_PARTICIPANTS, description="A market closes on this many answers.")
    ongoing: bool = Field(False, description="More items will come, so only closing the study ends it.")
    simulated_people: int = Field(0, ge=0, le=200)
    simulated_stakes: float = Field(1, ge=0.01, le=10, description="Each simulated person's money, in stakes.")

    people_per_item: int | None = Field(None, ge=1, le=MAX_PARTICIPANTS, description="In each arm. By default, all.")
    items_per_person: int | None = Field(None, ge=1, le=30_000, description="In place of `people_per_item`.")
    match_column: Name | None = Field(None, description="Of the roster. People are asked the items with their topics.")

    language: Language | None = Field(None, description="Of participants' screens and mail. By default, their own.")
    digests: bool = Field(True, description="Those who are mailed get the news, at most once a day.")
    consent: Text = ""
    entry_questions: list[SurveyQuestion] = Field([], max_length=50, description="Asked right after consent.")
    instructions: Text = ""
    debrief: Text = ""
    practice_market: bool = False
    practice_questions: list[PracticeQuestion] = Field([], max_length=50)
    private_forecast: bool = False
    exit_questions: list[SurveyQuestion] = Field([], max_length=50)

    open_link: bool = False
    seats: int | None = Field(None, ge=1, le=MAX_PARTICIPANTS)
    seats_per_address: int | None = Field(
        None, ge=1, le=MAX_PARTICIPANTS, description="In an hour. By default, it follows the people expected."
    )
    shared_computers: bool | None = Field(
        None, description="One browser may take several seats. By default, only with one arm of people and no pay."
    )
    prolific_code: CompletionCode | None = Field(
        None, description="The completion code. With one, the study admits people from Prolific."
    )
    completion_code: CompletionCode | None = Field(None, description="Shown at the end to those not from Prolific.")
    return_url: Annotated[str, StringConstraints(pattern=r"^https?://[^\s\x00]+$", max_length=2_000)] | None = Field(
        None, description="Where those not from Prolific are sent at the end."
    )
    payments: PaymentRules = PaymentRules()

    @model_validator(mode="after")
    def check_arms(self) -> Self:
        if len({arm.name.casefold() for arm in self.arms}) < len(self.arms):
            raise ValueError("two arms have the same name")
        for arm in self.arms:
            if not arm.people and not arm.bots:
                raise ValueError(f"the arm '{arm.name}' has no people, so it needs bots")
        if len(set(self.language_models)) < len(self.language_models):
            raise ValueError("a language model is named twice")
        return self

    @model_validator(mode="after")
    def check_shares(self) -> Self:
        if self.people_per_item and self.items_per_person:
            raise ValueError("give the people for each item or the items for each person, since one sets the other")
        if self.people_per_item and (self.quorum or 0) > self.people_per_item:
            raise ValueError(f"a quorum of {self.quorum} cannot be met by {self.people_per_item} people for each item")
        if self.match_column and (self.open_link or self.prolific_code):
            raise ValueError("people are matched by a roster's column, which those from an open link or Prolific lack")
        return self

    @property
    def has_shares(self) -> bool:
        return bool(self.people_per_item or self.items_per_person or self.match_column)

    @property
    def people_per_market(self) -> float:
        """The most who are expected in one."""
        return min(
            self.expected_participants / max(1, len(self.arms_with_people)), self.people_per_item or MAX_PARTICIPANTS
        )

    @property
    def consent_version(self) -> str | None:
        return hashlib.sha256(self.consent.encode()).hexdigest()[:12] if self.consent else None

    @property
    def arms_with_people(self) -> list[int]:
        return [number for number, arm in enumerate(self.arms) if arm.people]

    @property
    def pays(self) -> bool:
        return bool(self.payments.fee_cents or self.payments.bonus_cents)

    @property
    def asks_language_models(self) -> bool:
        return bool(self.language_models) and any(arm.bots for arm in self.arms)

    def with_first_bonus(self) -> Self:
        """For a design from when every bonus was for trading. One that has no bonus need not lose its reputation."""
        bonus_for = "trading" if self.payments.bonus_cents else None
        return self.model_copy(update={"payments": self.payments.model_copy(update={"bonus_for": bonus_for})})

    def has_bots(self, arm: int) -> bool:
        return self.model_id is not None and self.arms[arm].bots

    def shows_in(self, arm: int) -> Shows:
        """Trades and the bots' reasons tell the price, so they are hidden wherever it is."""
        shows = self.arms[arm].shows or self.shows
        return shows if shows.price else shows.model_copy(update={"trades": False, "explanation": False})

    def labels_for(self, features: Iterable[str]) -> dict[str, str]:
        """The words that people read for each of these columns."""
        labels = {name_key(name): label for name, label in self.feature_labels.items()}
        return {feature: labels.get(name_key(feature), feature) for feature in features}

    def arm_named(self, name: str) -> int:
        for number, arm in enumerate(self.arms):
            if arm.name == name:
                return number
        raise NotFound("unknown_arm", "This study has no arm of that name.")

    def round_of(self, item_number: int) -> int:
        return item_number // self.items_per_round if self.items_per_round else 0

    def shared_settings(self, engine_version: int = ENGINE_VERSION) -> MarketSettings:
        """The preset with the study's rules, which every arm starts from."""
        rules, crowd = self.rules.model_dump(exclude_none=True), self.expected_participants
        return MarketSettings.stored_preset(
            self.preset or "balanced", engine_version, **rules, expected_participants=crowd
        )

    def market_settings(self, arm: int, engine_version: int = ENGINE_VERSION) -> MarketSettings:
        """A stored design may be outside today's limits, so only `check_rules` applies them."""
        chosen, shared = self.arms[arm], self.shared_settings(engine_version)
        usual = self.duration_seconds
        if not chosen.people and self.arms_with_people:
            usual = min(usual, _BOTS_ALONE_SECONDS)
        changes = self._arm_changes(arm) | {"duration_seconds": chosen.duration_seconds or usual}
        simulated = self.simulated_people * self.simulated_stakes if chosen.people else 0
        if engine_version == 1:
            return _under_version_1(shared, changes, simulated, chosen.people)
        crowd = self.people_per_market + simulated
        return shared.replaced(**changes, expected_participants=max(1, crowd))

    def check_rules(self) -> None:
        for arm in range(len(self.arms)):
            self.market_settings(arm).changed(**self.rules.model_dump(exclude_none=True) | self._arm_changes(arm))
        self.shared_settings().changed(**self.rules.model_dump(exclude_none=True))

    def _arm_changes(self, arm: int) -> dict[str, Any]:
        return self.arms[arm].rules.model_dump(exclude_none=True)

    def price_view(self, arm: int) -> PriceView:
        if not self.shows_in(arm).price:
            return "hidden"
        return "after_forecast" if self.private_forecast else "shown"

    def changes_from(self, other: Self) -> list[str]:
        """The fields that differ, among those that markets and assignments are built from."""
        ours, theirs = (design.model_dump(exclude=CHANGEABLE_WHILE_OPEN) for design in (self, other))
        return [name for name in ours if ours[name] != theirs[name]]


def _under_version_1(shared: MarketSettings, changes: dict[str, Any], simulated: float, people: bool) -> MarketSettings:
    """All arms have one depth, and the bots start with the simulated people's matching money."""
    settings = shared.replaced(**{"liquidity": shared.depth(), "bot_stakes": shared.bots_stakes} | changes)
    if not people:
        return settings.offline()
    share = settings.people_share
    return settings.replaced(bot_stakes=settings.bots_stakes + (simulated * (1 - share) / share if share else 0))


class DesignFile(Part):
    format: Literal["hybridmarket-design"] = "hybridmarket-design"
    version: Literal[1] = 1
    design: Design

    @field_validator("design")
    @classmethod
    def name_the_bonus(cls, design: Design) -> Design:
        """A file that does not say what its bonus is for was written when every bonus was for trading."""
        return design if design.payments.bonus_for else design.with_first_bonus()
