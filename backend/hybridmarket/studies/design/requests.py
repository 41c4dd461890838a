"""What admins send to make a study, and what they get back."""

from pydantic import Field

from hybridmarket.schemas import Body, Reply
from hybridmarket.studies.design.schemas import Design, DesignFile
from hybridmarket.studies.items.schemas import MAX_ITEMS_PER_CALL, AddedMarket, DatasetItems, NewItem


class NewStudy(Design):
    markets: list[NewItem] = Field([], max_length=MAX_ITEMS_PER_CALL)
    from_dataset: DatasetItems | None = None


class StudyFromFile(Body):
    file: DesignFile
    model_id: str | None = Field(None, description="Takes the place of the model that the file names.")


class CreatedStudy(Reply):
    id: str
    markets: list[AddedMarket]


class Rehearsal(Body):
    people: int = Field(10, ge=1, le=200)
    speed: float = Field(10, ge=1, le=100_000)


class ArmInfluence(Reply):
    """Closing prices of an item that the bots doubt: with nobody, one person or all people trading `belief`."""

    arm: str
    belief: float
    start: float
    one_person: float
    all_people: float
    people: int


class ItemsNeeded(Reply):
    first: str
    second: str
    items: int
