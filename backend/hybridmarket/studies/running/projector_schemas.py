"""What a whole class sees on the projector."""

from datetime import datetime

from pydantic import Field

from hybridmarket.languages import Language
from hybridmarket.live import Status
from hybridmarket.live.kinds import Each, Priced
from hybridmarket.live.outcomes import Resolution
from hybridmarket.schemas import Reply, optional
from hybridmarket.studies.participant.schemas import Leaderboard
from hybridmarket.studies.study import StudyStatus


class ProjectedMarket(Reply, Priced):
    id: str
    question: str
    picture_id: str | None
    status: Status
    forecast: float | None = Field(description="The class's result, once the market has closed.")
    price: float | None
    opening_price: float | None
    opening_prices: Each = optional("Of each option or bin.")
    closes_at: datetime | None
    outcome: Resolution | None
    traders: int


class Projection(Reply):
    name: str
    language: Language | None
    status: StudyStatus
    now: datetime
    opens_at: datetime | None
    open_link: str | None
    joined: int
    upcoming: int
    current: list[ProjectedMarket]
    finished: list[ProjectedMarket] = Field(description="The latest first.")
    leaderboard: Leaderboard | None
