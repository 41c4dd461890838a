import asyncio
from datetime import UTC, datetime

import pytest
from sqlalchemy import insert, select

from hybridmarket.outbound import outbox, sending
from hybridmarket.outbound.http import CallFailed
from hybridmarket.outbound.sending import NotWanted, Sender
from hybridmarket.store.tables.outbox import outbox as table
from hybridmarket.store.tables.studies import studies
from tests.support.waiting import wait_for


class Post:
    """An outbox on a clock that stands still, and a courier that fails as it is told to."""

    def __init__(self, database):
        self.database, self.seconds, self.calls = database, 1000, []
        self.failure = lambda message: None
        self.sender = Sender(database, {"test": self.courier})

    async def courier(self, message):
        self.calls.append((self.seconds - 1000, message.payload["n"]))
        if failure := self.failure(message):
            raise failure

    def put(self, numbers, receiver="test:a", **more):
        with self.database.write() as connection:
            outbox.put(connection, [outbox.NewMessage(receiver, "s", {"n": n}, **more) for n in numbers])

    def run(self, seconds=0, step=1):
        self.sender.send_due()
        for _ in range(seconds // step):
            self.seconds += step
            self.sender.send_due()

    def column(self, name):
        with self.database.read() as connection:
            return connection.scalars(select(table.c[name]).order_by(table.c.id)).all()


@pytest.fixture
def post(database, monkeypatch):
    with database.write() as connection:
        study = {"id": "s", "design": {}, "join_code": "j", "secret": "x", "created_at": datetime.now(UTC)}
        connection.execute(insert(studies), study)
    post = Post(database)
    monkeypatch.setattr(outbox, "clock_us", lambda _: post.seconds * 10**6)
    return post


def test_messages_go_once_in_order_and_not_before_their_time(post):
    post.put([1, 2])
    post.put([3, 4], key="one of these")
    post.put([5], due_us=1002 * 10**6)
    post.put([6], receiver="no courier:a")
    post.run(3)
    assert post.calls == [(0, 1), (0, 2), (0, 3), (2, 5)]
    assert post.column("status") == ["sent"] * 4 + ["waiting"]


def test_a_message_that_fails_backs_off_alone_and_is_given_up_in_the_end(post, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_ATTEMPTS", 4)
    failures = {1: CallFailed("no", "Not now.", passing=True), 2: CallFailed("no", "Never.", passing=False)}
    post.failure = lambda message: (failures | {3: NotWanted("They left.")}).get(message.payload["n"])
    post.put([1, 2, 3, 4])
    post.run(32, step=2)
    assert post.calls == [(0, 1), (0, 2), (0, 3), (0, 4), (2, 1), (6, 1), (14, 1)]
    assert post.column("status") == ["failed", "failed", "dropped", "sent"]
    assert post.column("error") == ["Not now.", "Never.", "They left.", None]


def test_every_first_retry_is_prompt_even_if_every_first_attempt_fails(post):
    post.failure = lambda message: message.attempts == 1 and CallFailed("no", "Not yet.", passing=True)
    post.put(range(20))
    post.run(8)
    assert post.column("status") == ["sent"] * 20
    for number in range(20):
        first, second = [at for at, each in post.calls if each == number]
        assert second - first == 2


def test_a_dead_receiver_is_only_probed_and_a_resend_wakes_it(post):
    post.failure = lambda message: message.receiver == "test:a" and CallFailed("unreachable", "Down.", passing=True)
    post.put(range(3000))
    post.run(1200, step=60)
    assert len(post.calls) < 25

    post.failure, post.calls = lambda message: None, []
    with post.database.write() as connection:
        connection.execute(table.delete().where(table.c.id > 30))
        assert outbox.resend(connection, table.c.receiver == "test:a") == 30
    post.run()
    assert [number for _, number in post.calls] == list(range(30))


def test_a_dead_nodes_message_is_taken_over_and_its_late_result_is_ignored(post):
    post.put([1, 2])
    with post.database.write() as connection:
        held = outbox.claim(connection, "test:a", 0)
    post.run(outbox.LEASE_SECONDS)
    assert post.calls == [(outbox.LEASE_SECONDS, 1), (outbox.LEASE_SECONDS, 2)]
    with post.database.write() as connection:
        outbox.postpone(connection, held, "Too late.", 0)
    assert post.column("status") == ["sent", "sent"]


def test_a_hanging_courier_keeps_its_lease_holds_up_nobody_and_gives_back_at_a_stop(post, monkeypatch):
    async def hang(_):
        await asyncio.Event().wait()

    monkeypatch.setattr(sending, "_RENEW_SECONDS", 0)
    post.put([1], receiver="slow:a")
    with Sender(post.database, {"slow": hang, "test": post.courier}).running():
        wait_for(lambda: post.column("status") == ["sending"])
        post.seconds += 5
        post.put([2])
        wait_for(lambda: post.column("due_us")[0] == (post.seconds + outbox.LEASE_SECONDS) * 10**6 and post.calls)
    assert post.column("status") == ["retrying", "sent"]
