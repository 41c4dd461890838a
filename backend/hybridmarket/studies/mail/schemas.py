"""What admins and participants send and receive about mail."""

from pydantic import Field

from hybridmarket.languages import Language, TimeZone
from hybridmarket.schemas import Body, Name, Reply


class MailOffer(Reply):
    available: bool = Field(description="The server has a mail server.")


class Mailing(Body):
    time_zone: TimeZone | None = Field(None, description="For those whose own is unknown. By default, UTC.")


class MailingToOne(Mailing):
    email: Name | None = Field(None, description="A corrected address. Links mailed to the old one stop working.")


class Queued(Reply):
    queued: int


class AddressProblem(Reply):
    participant_id: str
    pseudonym: str
    name: str | None
    email: str
    problem: str


class StudyMail(Reply):
    sender: str
    addresses: int = Field(description="People in the study who have one.")
    to_invite: int = Field(description="People with an address who have not been mailed an invitation.")
    invited: int
    unsubscribed: int
    digests_sent: int
    waiting: int = Field(description="Mails that the mail server has yet to take.")
    problem: str | None = Field(description="Why they wait, if an attempt has failed.")
    bad_addresses: list[AddressProblem]


class LinkRequest(Body):
    email: Name


class Subscription(Reply):
    study_name: str
    language: Language | None = Field(description="The study's.")
    subscribed: bool


class MyMail(Reply):
    subscribed: bool | None = Field(description="Null if they would be sent no digest either way.")


class Subscribing(Body):
    subscribed: bool
