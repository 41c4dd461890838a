"""What admins send and receive about studies, their items and their people."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, BeforeValidator, Field, StringConstraints

from hybridmarket.data import limits
from hybridmarket.engine import Outcome
from hybridmarket.live import Status
from hybridmarket.schemas import Body, Cell, Name, Reply
from hybridmarket.studies.design import MAX_PARTICIPANTS, Design, DesignFile, Seconds, Sentence, Text

MAX_ITEMS_PER_CALL = 5_000

StudyStatus = Literal["draft", "scheduled", "open", "paused", "ended", "closed"]
Source = Literal["invited", "open_link", "prolific"]
Standing = Literal["active", "withdrawn", "excluded", "erased"]
PeopleFilter = Literal["not_joined", "present", "not_traded"]
ItemId = Annotated[Name, BeforeValidator(lambda given: str(given) if type(given) is int else given, Name | int)]
WebAddress = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^https?://\S+$", max_length=2_000)]


class NewItem(Body):
    question: Sentence
    item_id: ItemId | None = Field(None, description="Your own id. A known one is not added twice.")
    features: dict[str, Cell] = Field({}, max_length=limits.MAX_COLUMNS)
    description: Text = ""
    picture_id: str | None = None
    links: list[WebAddress] = Field([], max_length=10)
    label: bool | None = Field(None, description="The true answer, if known. Participants never see it.")


class DatasetItems(Body):
    """Items taken from a table."""

    dataset_id: str | None = Field(None, description="By default, the rows held out of the model's training.")
    item_ids: list[ItemId] | None = Field(None, max_length=MAX_ITEMS_PER_CALL, description="By default, all.")
    most_doubted: int | None = Field(None, ge=1, description="Keep this many, by the bots' doubt.")
    question: Sentence | None = Field(None, description="{column} stands for its value, {#} for a count.")
    question_column: str | None = None
    description_column: str | None = None
    link_column: str | None = None


class NewStudy(Design):
    markets: list[NewItem] = Field([], max_length=MAX_ITEMS_PER_CALL)
    from_dataset: DatasetItems | None = None


class StudyFromFile(Body):
    file: DesignFile
    model_id: str | None = Field(None, description="Takes the place of the model that the file names.")


class AddedMarket(Reply):
    id: str
    item_id: str
    arm: str


class CreatedStudy(Reply):
    id: str
    markets: list[AddedMarket]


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


class MarketCounts(Reply):
    pending: int = 0
    open: int = 0
    paused: int = 0
    closed: int = 0
    resolved: int = 0
    void: int = 0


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


class Opening(Body):
    at: AwareDatetime | None = Field(None, description="With its time zone. By default, now.")


class Extension(Body):
    seconds: Seconds


class ItemName(Body):
    item_id: ItemId


class ItemResolution(ItemName):
    outcome: Outcome


class Resolved(Reply):
    markets: int


class Rehearsal(Body):
    people: int = Field(10, ge=1, le=200)
    speed: float = Field(10, ge=1, le=100_000)


class Feature(Reply):
    label: str
    value: str | None


class MarketRow(Reply):
    id: str
    item_id: str
    question: str
    arm: str
    round: int
    status: Status
    price: float
    opening_price: float | None
    scored: bool
    trades: int
    traders: int
    opens_at: datetime | None
    closes_at: datetime | None
    outcome: Outcome | None
    has_known_label: bool
    closed_while_down: bool


class MarketPage(Reply):
    total: int
    now: datetime
    markets: list[MarketRow]


class MarketDetail(MarketRow):
    study_id: str
    description: str
    picture_id: str | None
    links: list[str]
    features: list[Feature]


class ArmReach(Reply):
    """Closing prices of an item that the bots doubt: with nobody, one person or all people trading `belief`."""

    arm: str
    belief: float
    start: float
    one_person: float
    all_people: float
    people: int


class Contact(Body):
    name: Name | None = None
    email: Name | None = None


class Invitations(Body):
    """Either a number of anonymous participants, or a roster."""

    count: int | None = Field(None, ge=1, le=MAX_PARTICIPANTS)
    roster: list[Contact] = Field([], max_length=MAX_PARTICIPANTS)


class Invitation(Reply):
    """Only a token's hash is stored, so this is the one time that it is shown."""

    id: str
    token: str
    link: str
    pseudonym: str
    arm: str
    name: str | None
    email: str | None


class Exclusion(Body):
    excluded: bool = True
    item_id: ItemId | None = Field(None, description="By default, the whole study.")


class ParticipantRow(Reply):
    id: str
    pseudonym: str
    name: str | None
    email: str | None
    prolific_id: str | None
    arm: str
    source: Source
    standing: Standing
    joined: bool = Field(description="They have followed their link, or traded with their token.")
    joined_at: datetime | None
    consented_at: datetime | None
    consent_version: str | None
    finished_at: datetime | None
    present: bool
    trades: int
    excluded_items: list[str]


class ParticipantPage(Reply):
    total: int
    participants: list[ParticipantRow]


class Turnout(Reply):
    arm: str | None
    enrolled: int
    joined: int
    present: int
    traded: int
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
