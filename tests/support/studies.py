"""Studies and participants, driven the way an outside program drives them."""

from functools import cached_property

from tests.support import replies
from tests.support.sockets import Trader


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def refusal(response):
    """The code alone."""
    return replies.refusal(response)[1]


def item(number=0, **changes):
    """An item for the small model."""
    features = {"size": 4.5 + number % 5 / 4, "weight": 10, "colour": "red"}
    return {"item_id": f"item-{number}", "question": f"Question {number}?", "features": features} | changes


class Study:
    def __init__(self, server, markets=None, **design):
        self.server, self.admin = server, server.admin
        body = {"name": "A study", "seed": 1, "markets": [item()] if markets is None else markets} | design
        created = ok(self.admin.post("/studies", json=body))
        self.id, self.markets = created["id"], [market["id"] for market in created["markets"]]

    @classmethod
    def existing(cls, server, study_id):
        study = cls.__new__(cls)
        study.server, study.admin, study.id, study.markets = server, server.admin, study_id, [None]
        return study

    def get(self, path="", **params):
        return ok(self.admin.get(f"/studies/{self.id}{path}", params=params))

    def send(self, path, body=None):
        return self.admin.post(f"/studies/{self.id}{path}", json=body)

    def post(self, path, body=None):
        return ok(self.send(path, body))

    def open(self):
        self.post("/open")
        return self

    def change(self, **changes):
        return self.admin.put(f"/studies/{self.id}", json=self.get()["design"] | changes)

    def invite(self, count=1):
        return [Person(self, **each) for each in self.post("/participants", {"count": count})]

    def statuses(self):
        return [market["status"] for market in self.get("/markets")["markets"]]

    def resolve(self, market_id, outcome):
        ok(self.admin.post(f"/markets/{market_id}/resolve", json={"outcome": outcome}))

    @property
    def code(self):
        detail = self.get()
        return (detail["open_link"] or detail["prolific_link"]).split("/")[-1].split("?")[0]


class Person:
    def __init__(self, study, id, token, **invitation):
        self.study, self.id, self.token, self.invitation = study, id, token, invitation

    @cached_property
    def client(self):
        return self.study.server.client(self.token)

    def fetch(self, path=""):
        return self.client.get(f"/me/{self.id}{path}")

    def get(self, path=""):
        return ok(self.fetch(path))

    def send(self, path, body=None):
        return self.client.post(f"/me/{self.id}{path}", json=body)

    def post(self, path, body=None):
        return ok(self.send(path, body))

    def connect(self):
        return Trader(self.study.server.url, self.study, self)

    def snapshot(self):
        with self.connect() as trader:
            return trader.snapshot

    def ask(self, kind, market_id, **fields):
        with self.connect() as trader:
            return trader.ask(kind, market_id=market_id, **fields)

    def buy(self, market_id, side="yes", shares=50, **fields):
        fill = self.ask("order", market_id, side=side, shares=shares, **fields)
        assert fill["type"] == "fill", fill
        return fill

    def forecast(self, market_id, probability, **fields):
        noted = self.ask("forecast", market_id, probability=probability, **fields)
        assert noted["type"] == "noted", noted
