"""What participants send and receive, and what a room sees on the projector.

No field here names an arm or holds a label. A null stands for something the study does not show.
"""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, computed_field

from hybridmarket.bots.explaining.explanation import Explanation
from hybridmarket.bots.metrics import CalibrationBin
from hybridmarket.bots.outcomes import Kind
from hybridmarket.languages import Language, Locale
from hybridmarket.live import PriceView, Status
from hybridmarket.live.kinds import Asked, Each, Priced
from hybridmarket.live.outcomes import Resolution
from hybridmarket.schemas import Body, Reply, optional
from hybridmarket.studies.design.schemas import BonusFor, Shows, SurveyQuestion
from hybridmarket.studies.items.schemas import Feature, Worded
from hybridmarket.studies.markdown import as_html
from hybridmarket.studies.people.schemas import Key
from hybridmarket.studies.running.schemas import Announcement
from hybridmarket.studies.sources.schemas import SourceTrader, SourceView
from hybridmarket.studies.study import StudyStatus

Step = Literal[
    "consent",
    "entry_questions",
    "instructions",
    "practice_questions",
    "trading",
    "exit",
    "done",
    "withdrawn",
    "excluded",
]
News = Literal["changed", "closing", "new"]


class StudyCard(Reply):
    id: str
    name: str
    status: StudyStatus
    opens_at: datetime | None


class Allowed(Reply):
    selling: bool
    autopilot: bool
    one_share: bool
    reputation: bool


class Practice(Reply):
    """A practice question. Its answer is shown once the participant has given theirs."""

    number: int
    question: str
    probability: float | None
    answer: bool | None


class PayExample(Reply):
    """The bonus for stating a probability in a study of one market, measured from 50%."""

    probability: float
    if_yes_cents: int
    if_no_cents: int


class PayTerms(Reply):
    currency: str
    fee_cents: int
    bonus_cents: int = Field(description="For breaking even.")
    most_bonus_cents: int | None
    bonus_for: BonusFor
    bonus_from: Literal["all", "one"]
    needs_answer: bool
    minimum_trades: int
    own_share: bool = Field(description="They are asked only some of the items, and only those count.")
    minimum_for: Literal["bonus", "fee_and_bonus"]
    price_view: PriceView = Field(description="It decides what a skipped market and a private forecast count for.")
    example: PayExample | None


class Profile(Reply):
    id: str
    pseudonym: str
    study: StudyCard
    language: Language | None = Field(description="The study's. Without one, the screens follow the browser.")
    locale: Locale
    now: datetime
    step: Step
    shows: Shows
    allowed: Allowed
    has_bots: bool
    has_sources: bool
    simulated_people: int
    private_forecast: bool
    practice_market: bool
    kinds: list[Kind] = Field(description="Of the study's questions, for the practice market to teach.")
    reputation: float
    pay: PayTerms | None
    consent: str
    consent_version: str | None
    entry_questions: list[SurveyQuestion] = Field(description="While they are the step.")
    instructions: str
    practice_questions: list[Practice]
    later_wave: bool = Field(description="They have come back from Prolific, and must answer anew to finish.")
    can_finish: bool
    exit_questions: list[SurveyQuestion]
    debrief: str | None
    completion_code: str | None
    completion_url: str | None
    announcements: list[Announcement]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def consent_html(self) -> str:
        return as_html(self.consent)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def instructions_html(self) -> str:
        return as_html(self.instructions)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def debrief_html(self) -> str:
        return as_html(self.debrief or "")


class Consent(Body):
    version: Key


class PracticeAnswer(Body):
    probability: float = Field(ge=0, le=1, strict=True)


class SurveyAnswers(Body):
    answers: list[Annotated[str, StringConstraints(strip_whitespace=True, max_length=5_000)]] = Field(
        [], max_length=50, description="One for each exit question, in order. An empty one skips it."
    )


class MyMarket(Reply, Priced):
    id: str
    question: str
    picture_id: str | None
    status: Status
    closes_at: datetime | None
    price: float | None
    forecast: float | None = Field(description="The study's best estimate, once the market has closed.")
    outcome: Resolution | None
    needs_private_forecast: bool
    private_forecast: float | None
    last_forecast: float | None
    private_forecasts: Each = optional("For each option or bin.")
    last_forecasts: Each = optional("For each option or bin.")
    traded: bool
    profit_micros: int | None = Field(description="What their stake gained, once it is paid out.")
    news: News | None = Field(description="Why it leads their list.")


class MyMarkets(Reply):
    now: datetime
    total: int = Field(description="Of those that match the search.")
    opened: int
    next_opens_at: datetime | None = Field(description="If every upcoming market has a date, the first.")
    upcoming: int = Field(description="Markets not yet open, whose questions are not shown.")
    markets: list[MyMarket]


class MyItem(MyMarket, Worded):
    features: list[Feature] | None
    sources: list[SourceTrader] = Field(description="The outside forecasters, if their trades or views are shown.")


class BotsView(Reply):
    explanation: Explanation | None
    sources: list[SourceView]


class Rationale(Reply):
    pseudonym: str
    is_me: bool
    probability: float | None
    probabilities: Each = optional("For each option or bin.")
    text: str
    written_at: datetime


class PortfolioLine(Reply, Priced):
    market_id: str
    question: str
    status: Status
    outcome: Resolution | None
    price: float | None
    stake_micros: int
    cash_micros: int | None
    yes_shares: int | None
    no_shares: int | None
    shares: tuple[int, ...] | None = optional("For each option or bin.")
    profit_micros: int | None = Field(description="Final once resolved; before that, at the current price.")


class Portfolio(Reply):
    reputation: float
    settled_profit_micros: int
    holdings: list[PortfolioLine]


class Place(Reply):
    rank: int
    pseudonym: str
    is_me: bool
    markets: int
    points: float | None = Field(description="For accuracy: from -100 to 100 in each resolved market.")
    profit_micros: int = Field(description="Over resolved markets, scaled to one ordinary stake in each.")


class Leaderboard(Reply):
    ranked_by: BonusFor
    total: int
    places: list[Place] = Field(description="The top places, then one's own if it is lower.")


class Views(Reply):
    """A probability for each option or bin."""

    mine: Each
    bots: Each
    crowd: Each
    forecast: Each


class MyResult(Reply, Asked):
    """Among options or bins, each single probability is the one that was given to the outcome."""

    market_id: str
    question: str
    picture_id: str | None
    outcome: Resolution
    mine: float | None
    bots: float | None
    crowd: float | None = Field(description="The closing price.")
    forecast: float | None = Field(description="The study's best estimate at the close.")
    points: float | None = Field(description="As on a leaderboard by accuracy.")
    profit_micros: int
    reputation_before: float
    reputation_after: float
    views: Views | None = optional("Of a question with options, or about a number.")


class Score(Reply):
    brier: float
    markets: int
    calibration: list[CalibrationBin]


class Losses(Reply):
    """From 0, the best, to 1: half the summed Brier score for options, and the ranked score for numbers."""

    markets: int
    mine: float
    bots: float | None
    crowd: float | None
    forecast: float | None


class MyResults(Reply):
    """All the scores cover the same markets: the resolved ones of yes or no in which they gave a forecast."""

    reputation: float
    mine: Score | None
    bots: Score | None
    crowd: Score | None
    forecast: Score | None
    options: Losses | None = optional("The same, over questions with options.")
    numbers: Losses | None = optional("The same, over questions about a number.")
    practice_questions: list[Practice]
    markets: list[MyResult]
