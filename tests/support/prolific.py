"""A stand-in for Prolific on loopback, with the behaviour that its documentation gives."""

import secrets
from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

from tests.support.stand_ins import Handler, StandIn


def new_id():
    return secrets.token_hex(12)


@dataclass
class Submission:
    id: str = field(default_factory=new_id)
    status: str = "active"


@dataclass
class Wave:
    """One study there. A study in several parts is several of these."""

    link: str
    code: str
    places: int
    id: str = field(default_factory=new_id)
    submissions: dict = field(default_factory=dict)
    bonuses: dict = field(default_factory=dict)

    def start(self, person):
        """The study's link as filled in for them, or None if it is full or they have given up their place."""
        taken = sum(each.status not in ("returned", "timed out") for each in self.submissions.values())
        if person not in self.submissions and taken < self.places:
            self.submissions[person] = Submission()
        if person not in self.submissions or self.submissions[person].status in ("returned", "timed out"):
            return None
        return self._filled(person, self.submissions[person].id)

    def preview(self):
        return self._filled(new_id(), new_id())

    def approve(self, file):
        for person in file.split():
            assert self.submissions[person].status == "awaiting review"
            self.submissions[person].status = "approved"

    def pay_bonuses(self, file):
        """One unknown id fails the whole list."""
        lines = dict(line.split(",") for line in file.split())
        assert lines.keys() <= self.submissions.keys()
        for person, amount in lines.items():
            self.bonuses[person] = self.bonuses.get(person, 0) + Decimal(amount)

    def _filled(self, person, session_id):
        link = self.link
        for name, value in {"PROLIFIC_PID": person, "STUDY_ID": self.id, "SESSION_ID": session_id}.items():
            link = link.replace(f"{{{{%{name}%}}}}", value)
        return link


class Prolific(StandIn):
    """`/start` redirects to the study and `/submissions/complete` takes the code. `wave` and `person` say whose."""

    def __init__(self):
        super().__init__(_Pages)
        self.waves = {}

    def publish(self, link, code, places):
        wave = Wave(link, code, places)
        self.waves[wave.id] = wave
        return wave


class _Pages(Handler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        wave, person = self.server.waves[query["wave"]], query["person"]
        if address.path == "/start" and (link := wave.start(person)):
            self.reply(302, [("Location", link)])
        elif address.path == "/submissions/complete" and query["cc"] == wave.code:
            wave.submissions[person].status = "awaiting review"
            self.reply(204)
        else:
            self.reply(403, [("Content-Length", "0")])
