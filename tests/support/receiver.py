"""A receiver of webhooks on loopback, which checks signatures with the standard's own library."""

from types import SimpleNamespace

from standardwebhooks import Webhook

from tests.support.stand_ins import Handler, StandIn
from tests.support.waiting import PATIENCE_SECONDS, wait_for


class Receiver(StandIn):
    """The server needs `outbound_hosts="127.0.0.1"`. `answer` takes a call, and gives a status and perhaps headers."""

    def __init__(self):
        super().__init__(_Handler, "/hook")
        self.answer = lambda call: 204
        self.calls = []

    def subscribe(self, admin, study_id):
        added = admin.post(f"/studies/{study_id}/webhooks", json={"url": self.url}).raise_for_status().json()
        self.id, self.secret = added["id"], added["secret"]
        self.path = f"/studies/{study_id}/webhooks/{self.id}"
        return self

    def hang(self, call):
        self.released.wait(PATIENCE_SECONDS)
        return 503

    def attempts(self, call):
        """How many calls there have been with this one's id."""
        return sum(other.id == call.id for other in self.calls)

    @property
    def events(self):
        """The bodies that were accepted, once each, in the order that they first came."""
        return list({call.id: call.event for call in self.calls if call.accepted}.values())

    def wait_for(self, count):
        wait_for(lambda: len(self.events) >= count)
        return self.events


class _Handler(Handler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        event = Webhook(wait_for(lambda: getattr(self.server, "secret", None))).verify(body, dict(self.headers))
        call = SimpleNamespace(id=self.headers["webhook-id"], headers=self.headers, body=body, event=event)
        call.accepted = False
        self.server.calls.append(call)
        answer = self.server.answer(call)
        status, *headers = answer if isinstance(answer, tuple) else (answer,)
        call.accepted = status < 300
        self.reply(status, headers)
