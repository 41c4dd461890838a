"""What admins send and receive about a study's people."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from hybridmarket.data.limits import MAX_COLUMNS
from hybridmarket.languages import Language, TimeZone
from hybridmarket.schemas import Body, Cell, Name, Problem, Reply, optional
from hybridmarket.studies.design.schemas import MAX_PARTICIPANTS
from hybridmarket.studies.items.schemas import ItemId

Source = Literal["invited", "open_link", "prolific"]
Standing = Literal["active", "withdrawn", "excluded", "erased"]
PeopleFilter = Literal["not_joined", "present", "not_traded", "no_items"]
Key = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class PersonalLink(Body):
    token: Key


class OpenLink(Body):
    code: Key
    prolific_pid: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]{1,64}$")] | None = None
    study_id: Key | None = Field(None, description="Prolific's STUDY_ID, which tells one wave from the next.")
    session_id: Key | None = None
    someone_else: bool = Field(False, description="Take another seat for this browser, if the study allows that.")


class Joined(Reply):
    participant_id: str
    study_id: str
    pseudonym: str
    returning: bool
    may_share: bool = Field(description="Someone else at this browser may take a seat of their own.")
    language: Language | None = optional("The study's, if it has one and its open link was followed.")


class JoinProblem(Problem):
    language: Language | None = optional("Of the study that cannot be joined, if it has one.")


class Contact(Body):
    name: Name | None = None
    email: Name | None = None
    arm: Name | None = Field(None, description="By default, one of those with the fewest people.")
    language: Language | None = None
    time_zone: TimeZone | None = None
    details: dict[str, Cell] = Field({}, max_length=MAX_COLUMNS, description="The roster's other columns.")

    @property
    def called(self) -> str:
        return self.name or self.email or "someone"


class Invitations(Body):
    """Either a number of anonymous participants, or a roster."""

    count: int | None = Field(None, ge=1, le=MAX_PARTICIPANTS)
    roster: list[Contact] = Field([], max_length=MAX_PARTICIPANTS)


class RosterFile(Body):
    without_erased: bool = Field(False, description="The sender has checked that it lists nobody who was erased.")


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
    details: dict[str, str] = Field(description="The roster's other columns.")
    asked: int | None = Field(description="The items in their share. Null where everyone is asked all.")
    answered: int


class ParticipantPage(Reply):
    total: int
    participants: list[ParticipantRow]
