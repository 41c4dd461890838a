"""What admins send and receive about a study's items."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    StringConstraints,
    computed_field,
    model_validator,
)

from hybridmarket.bots.outcomes import BINS, Options, Outcomes, Range
from hybridmarket.data import limits
from hybridmarket.data.words import listing, spell, value_key
from hybridmarket.engine.traders import MAX_SOURCES
from hybridmarket.live.outcomes import YES_NO
from hybridmarket.schemas import Body, Cell, Name, Reply, SourceName
from hybridmarket.studies.design.schemas import Sentence, Text
from hybridmarket.studies.markdown import as_html
from hybridmarket.studies.people.topics import topics_in
from hybridmarket.studies.sources.schemas import Reason, Stated

MAX_ITEMS_PER_CALL = 5_000
MAX_OPTIONS = 30
MAX_BINS = 100
ItemId = Annotated[Name, BeforeValidator(lambda given: str(given) if type(given) is int else given, Name | int)]
WebAddress = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^https?://\S+$", max_length=2_000)]


def _check_options(names: list[str]) -> list[str]:
    if not 2 <= len(names) <= MAX_OPTIONS:
        raise ValueError(f"a question has from 2 to {MAX_OPTIONS} options, not {len(names):,}")
    keys = list(map(value_key, names))
    if "void" in keys:
        raise ValueError("no option can be named void, since that outcome cancels a market")
    if twice := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
        raise ValueError(f"the options {listing(twice)} are named alike")
    return list(map(spell, names))


OptionNames = Annotated[list[ItemId], AfterValidator(_check_options)]


def _in_utc(moment: datetime) -> datetime:
    if moment.tzinfo is None:
        raise ValueError("a date needs its time and its time zone, as in 2030-05-01T17:00+02:00 or 2030-05-01T15:00Z")
    if not 1 < moment.year < 9999:
        raise ValueError(f"a date cannot be in the year {moment.year}")
    return moment.astimezone(UTC)


Moment = Annotated[datetime, AfterValidator(_in_utc)]
Links = Annotated[list[WebAddress], Field(max_length=10)]
Topics = Annotated[
    list[Name],
    Field(max_length=100),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given, list[str] | str),
    AfterValidator(lambda given: topics_in(*given) or None),
]


class NewRange(Body):
    """A number outside it counts for the bin at that end."""

    min: float = Field(ge=-1e100, le=1e100)
    max: float = Field(ge=-1e100, le=1e100)
    log: bool = Field(False, description="Bins of equal ratio, in place of equal width.")
    unit: Annotated[str, StringConstraints(strip_whitespace=True, max_length=40)] = ""
    bins: int = Field(BINS, ge=3, le=MAX_BINS)

    @model_validator(mode="after")
    def check_ends(self) -> Self:
        if self.min >= self.max:
            raise ValueError(f"a range must end above its start, and this goes from {self.min:g} to {self.max:g}")
        if self.log and self.min <= 0:
            raise ValueError("a logarithmic range must start above 0")
        if self.max - self.min < 1e-9 * max(abs(self.min), abs(self.max), 1e-90):
            raise ValueError("this range is too narrow for numbers of its size")
        return self


class NewItem(Body):
    """A question of yes or no, unless it has `options` or a `range`, or features and a model that has them."""

    question: Sentence
    item_id: ItemId | None = Field(None, description="Your own id. A known one is corrected, not added twice.")
    options: OptionNames | None = Field(None, description=f"From 2 to {MAX_OPTIONS}, of which one comes true.")
    range: NewRange | None = None
    features: dict[str, Cell] = Field({}, max_length=limits.MAX_COLUMNS)
    shown: list[str] | None = Field(
        None,
        max_length=limits.MAX_COLUMNS,
        description="The features that participants see. By default, all but those that may tell the answer.",
    )
    description: Text = Field("", description="In Markdown.")
    criteria: Text = Field("", description="How it will be resolved, in Markdown.")
    opens_at: Moment | None = Field(None, description="By default, it opens with its round.")
    closes_at: Moment | None = Field(None, description="By default, it lasts for the study's duration.")
    picture_id: str | None = None
    links: Links = Field([])
    topics: Topics | None = Field(None, description="What the design's `match_column` is compared with.")
    forecasts: dict[SourceName, Stated] = Field(
        {}, max_length=MAX_SOURCES, description="Outside models' probabilities, by name. Each trades as a bot."
    )
    reasons: dict[SourceName, Reason] = Field({}, max_length=MAX_SOURCES, description="For those forecasts.")
    label: StrictBool | str | float | None = Field(
        None, description="The true answer, if known: true, false, an option or a number. Participants never see it."
    )
    picked_by_doubt: bool | None = Field(
        False, description="It was chosen because the bots doubt it. The report says so."
    )

    @model_validator(mode="after")
    def check_kind(self) -> Self:
        if self.options and self.range:
            raise ValueError("an item has options or a range, and not both")
        return self

    @property
    def outcomes(self) -> Outcomes:
        if self.range:
            return Range(**self.range.model_dump())
        return Options(names=self.options) if self.options else YES_NO


class StoredItem(NewItem):
    """An item of a study, with what a copy of it has to know."""

    number: int
    items_per_round: int | None
    model_id: str | None


class DatasetItems(Body):
    """Items taken from a table."""

    dataset_id: str | None = Field(None, description="By default, the rows held out of the model's training.")
    item_ids: list[ItemId] | None = Field(None, max_length=MAX_ITEMS_PER_CALL, description="By default, all.")
    most_doubted: int | None = Field(None, ge=1, description="Keep this many, by the bots' doubt.")
    question: Sentence | None = Field(None, description="{column} stands for its value, {#} for a count.")
    options: OptionNames | None = Field(None, description="By default the model's, or else the label's.")
    range: NewRange | None = Field(None, description="By default the model's, or else one that holds the labels.")
    question_column: str | None = None
    description_column: str | None = None
    criteria_column: str | None = None
    opens_column: str | None = Field(None, description="A date without a time opens as the day begins.")
    closes_column: str | None = Field(None, description="A date without a time closes as the day ends.")
    time_zone: Name | None = Field(None, description="Of the dates that have none, such as Europe/Berlin.")
    reword: bool = Field(
        False, description="Known rows also take the `question` sentence, and are corrected even without an id column."
    )
    link_column: str | None = None
    topics_column: str | None = Field(None, description="By default, one named as the design's `match_column`.")
    picture_column: str | None = Field(None, description="It holds the names of the rows' pictures.")
    pictures: dict[str, str] = Field(
        {}, max_length=MAX_ITEMS_PER_CALL, description="Pictures' ids, by their files' names."
    )
    shown_columns: list[str] | None = Field(
        None, max_length=limits.MAX_COLUMNS, description="By default, all but those that may tell the answer."
    )
    picked_by_doubt: bool = Field(False, description="The `item_ids` were chosen by the bots' doubt.")


class ItemSource(Body):
    model_id: str | None = None
    dataset_id: str | None = None


class ShownColumn(Reply):
    name: str
    shown: bool
    reason: str | None = Field(description="Why it is hidden by default.")


class ShownColumns(Body):
    shown: list[str] = Field(max_length=limits.MAX_COLUMNS)


class AddedMarket(Reply):
    id: str
    item_id: str
    arm: str
    kept: list[str] = Field([], description="Of a known item, the fields that were sent changed and stay as they were.")


class ItemName(Body):
    item_id: ItemId


class Correction(ItemName):
    """What is left out stays as it is. Null removes a date, or the topics."""

    question: Sentence | None = None
    description: Text | None = None
    criteria: Text | None = None
    links: Links | None = None
    topics: Topics | None = None
    opens_at: Moment | None = None
    closes_at: Moment | None = None
    note: Annotated[Text, Field(max_length=5_000)] = Field("", description="A clarification, shown with the question.")


class ItemChange(Reply):
    id: int
    changed_at: datetime
    field: Literal["question", "description", "criteria", "links", "topics", "opens_at", "closes_at", "note"]
    before: str = Field(description="A date is in ISO 8601, and empty if there is none.")
    after: str
    while_open: bool


class Worded(Reply):
    """An item's longer texts, as they were written and as a page shows them."""

    description: str
    criteria: str
    links: list[str]
    changes: list[ItemChange] = Field(description="Its corrections and notes, the oldest first.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def description_html(self) -> str:
        return as_html(self.description)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def criteria_html(self) -> str:
        return as_html(self.criteria)


class Feature(Reply):
    label: str
    value: str | None
