"""What admins send and receive while they run a study."""

from datetime import datetime

from pydantic import AwareDatetime, Field, computed_field

from hybridmarket.live import Status
from hybridmarket.live.kinds import Each, Priced
from hybridmarket.live.outcomes import GivenResolution, Resolution
from hybridmarket.schemas import Body, Reply, optional
from hybridmarket.studies.design.fixed import fixed_at_opening
from hybridmarket.studies.design.schemas import Design, Seconds, Sentence
from hybridmarket.studies.items.schemas import Feature, ItemName, Worded
from hybridmarket.studies.study import MarketCounts, StudyStatus


class StudyRow(Reply):
    id: str
    name: str
    status: StudyStatus
    created_at: datetime
    opens_at: datetime | None
    markets: int
    participants: int
    rehearsal_of: str | None


class StudyPage(Reply):
    total: int
    studies: list[StudyRow]


class StudyDetail(StudyRow):
    design: Design
    now: datetime
    closes_at: datetime | None = Field(description="When the last of the markets now open closes.")
    items: int
    market_counts: MarketCounts
    closed_while_down: int
    awaiting_known_label: int = Field(description="Closed markets that their items' labels can resolve.")
    open_link: str | None
    prolific_link: str | None
    projector_link: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def fixed_fields(self) -> list[str]:
        """The design's fields that can no longer change, because the study has been opened."""
        return fixed_at_opening(self.design) if self.opens_at else []


class Opening(Body):
    at: AwareDatetime | None = Field(None, description="With its time zone. By default, now.")


class Extension(Body):
    seconds: Seconds


class ItemResolution(ItemName):
    outcome: GivenResolution


class Resolved(Reply):
    markets: int


class MarketRow(Reply, Priced):
    id: str
    item_id: str
    question: str
    arm: str
    round: int
    status: Status
    forecast: float | None = Field(description="The best estimate of YES: as of now, and fixed at the close.")
    price: float
    opening_price: float | None
    opening_prices: Each = optional("Of each option or bin.")
    scored: bool
    trades: int = Field(description="Its rows in `/trades`, the bots' too. Among options or bins, each leg is a row.")
    traders: int
    opens_at: datetime | None = Field(description="When it did open.")
    closes_at: datetime | None
    planned_open_at: datetime | None = Field(description="The item's own `opens_at`.")
    planned_close_at: datetime | None = Field(description="The item's own `closes_at`.")
    outcome: Resolution | None
    has_known_label: bool
    closed_while_down: bool


class MarketPage(Reply):
    total: int
    now: datetime
    markets: list[MarketRow]


class MarketDetail(MarketRow, Worded):
    study_id: str
    model_id: str | None = Field(description="Whose bots trade here. A study may change its model as it goes.")
    orders: int = Field(description="People's filled orders, however many outcomes each traded.")
    picture_id: str | None
    topics: list[str] | None
    features: list[Feature]


class Turnout(Reply):
    arm: str | None
    enrolled: int
    joined: int
    present: int
    traded: int = Field(description="Those who have traded or stated a probability, even if only in private.")
    finished: int


class NewAnnouncement(Body):
    text: Sentence


class Announcement(Reply):
    text: str
    sent_at: datetime


class Monitor(Reply):
    now: datetime
    total: Turnout
    arms: list[Turnout]
    announcements: list[Announcement]
