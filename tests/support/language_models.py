"""A stand-in for a provider of language models, on loopback."""

import json

from tests.support.stand_ins import Handler, StandIn
from tests.support.studies import ok
from tests.support.waiting import PATIENCE_SECONDS

KEY = "sk-made-up-for-these-tests"


def says(text):
    text = text if isinstance(text, str) else json.dumps(text)
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}}]}


class Provider(StandIn):
    """`answer` takes the prompt, and gives a status, a body and perhaps headers."""

    def __init__(self):
        super().__init__(_Handler, "/v1")
        self.answer = lambda _: says({"probability": 0.8, "reason": "It looks likely."})
        self.prompts, self.headers = [], []

    def hang(self, _):
        self.released.wait(PATIENCE_SECONDS)
        return says({"probability": 0.9, "reason": "At last."})

    def add_to(self, server, name="Oracle", **changes):
        body = {"name": name, "url": self.url, "model": "small", "key": KEY} | changes
        return ok(server.admin.post("/language-models", json=body))


class _Handler(Handler):
    def do_POST(self):
        prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
        self.server.headers.append(self.headers)
        self.server.prompts.append(prompt)
        status, body, *headers = self.server.answer(prompt) if self.path == "/v1/chat/completions" else (404, {})
        self.reply(status, headers, body if isinstance(body, bytes) else json.dumps(body).encode())
