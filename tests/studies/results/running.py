"""A study run as a program would run it: over REST and the socket."""

import csv
import io
import json
import zipfile
from itertools import count

from websockets.sync.client import connect

from tests.support.models import make_table
from tests.support.studies import ok

THREE_ARMS = [{"name": "hybrid"}, {"name": "people", "bots": False}, {"name": "bots", "people": False}]
_ids = count()


class Study:
    def __init__(self, server, items=2, people=2, **design):
        self.server, self.admin = server, server.admin
        table = make_table(items, seed=1)
        self.labels = {f"item-{number}": bool(label) for number, label in enumerate(table.pop("label"))}
        markets = [
            {"item_id": item, "question": f"Is {item} large?", "features": features}
            for item, features in zip(self.labels, table.to_dict("records"), strict=True)
        ]
        body = {"name": "Sizes", "duration_seconds": 3600, "seed": 5, "markets": markets} | design
        created = ok(self.admin.post("/studies", json=body))
        self.id, self.path = created["id"], f"/studies/{created['id']}"
        self.markets = {(market["item_id"], market["arm"]): market["id"] for market in created["markets"]}
        roster = [{"name": f"Person {number}", "email": f"person{number}@example.org"} for number in range(people)]
        self.people = self.post("/participants", {"roster": roster}) if people else []
        for person in self.people:
            ok(server.client().post("/join", json={"token": person["token"]}))

    def post(self, path, body=None):
        return ok(self.admin.post(self.path + path, json=body))

    def get(self, path):
        return ok(self.admin.get(self.path + path))

    def send(self, person, *messages):
        """Each message names an `item` in place of a market. Gives the replies, none of which is a refusal."""
        url = f"{self.server.url.replace('http', 'ws')}/api/v1{self.path}/ws"
        replies = []
        with connect(url, additional_headers={"Authorization": f"Bearer {person['token']}"}, proxy=None) as socket:
            for message in map(dict, messages):
                message |= {"id": f"m{next(_ids)}", "market_id": self.markets[message.pop("item"), person["arm"]]}
                socket.send(json.dumps(message))
                while (reply := json.loads(socket.recv(timeout=60))).get("id") != message["id"]:
                    pass
                assert reply["type"] != "refusal", reply
                replies.append(reply)
        return replies

    def buy(self, person, item, side, shares):
        return self.send(person, {"type": "order", "item": item, "side": side, "shares": shares})[0]

    def resolve(self, item, outcome):
        self.post("/items/resolve", {"item_id": item, "outcome": outcome})

    def upload_outcomes(self, text, **form):
        return self.admin.post(f"{self.path}/outcomes", files={"file": ("outcomes.csv", text.encode())}, data=form)

    def export(self, **query):
        return self.admin.get(f"{self.path}/export", params=query).raise_for_status().content


def table(export, name):
    with zipfile.ZipFile(io.BytesIO(export)) as archive:
        return list(csv.DictReader(io.StringIO(archive.read(name).decode(), newline="")))
