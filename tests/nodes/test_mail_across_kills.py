"""The server is killed as the mail server gets a mail, which that then keeps or drops. The server cannot tell which."""

from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from hybridmarket.store import Database
from hybridmarket.store.tables.mail import mailboxes
from hybridmarket.store.tables.outbox import outbox
from tests.support.clock import Clock
from tests.support.mail import Inbox, all_sent, poll_often
from tests.support.migrated import copy_tables
from tests.support.servers import ForkedServer, ThreadServer, settings_for
from tests.support.studies import Study, item, ok
from tests.support.waiting import wait_for

PEOPLE = [f"person{number}@example.org" for number in range(3)]


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture
def doomed(tmp_path, inbox, monkeypatch):
    poll_often(monkeypatch)
    settings = settings_for(tmp_path, smtp_url=inbox.url, job_workers=0)
    with closing(Database(settings.database)) as database:
        copy_tables(database)
        with ForkedServer(settings) as server:
            server.database = database
            yield server


def kill_at_second_mail(server, inbox, *, kept):
    def on_data(_):
        if len(inbox.mails) == 1 and server.process.is_alive():
            server.kill()
            return None if kept else "451 Not now"
        return None

    inbox.on_data = on_data


def after_the_lease(server):
    wait_for(lambda: server.process.exitcode)
    with server.database.write() as connection:
        assert connection.execute(update(outbox).filter_by(status="sending").values(due_us=0)).rowcount == 1
    return ThreadServer(server.settings)


def counted(mails):
    found = Counter(address for mail in mails for address in mail.recipients)
    return sorted(found[address] for address in PEOPLE)


@pytest.mark.parametrize(("kept", "counts"), [(False, [1, 1, 1]), (True, [1, 1, 2])])
def test_everyone_is_invited_and_only_the_mail_under_way_can_come_twice(doomed, inbox, kept, counts):
    study = Study.with_people(doomed, people=3, markets=[item()], digests=False)
    kill_at_second_mail(doomed, inbox, kept=kept)
    study.post("/mail/invitations")
    with after_the_lease(doomed) as server:
        all_sent(server)
        mails = inbox.take()
        assert counted(mails) == counts
        for mail in mails:
            signed_in = ok(server.client(mail.token).get("/me"))["id"]
            assert signed_in == study.people[PEOPLE.index(*mail.recipients)].id
        assert Study.existing(server, study.id).get("/mail")["invited"] == 3


@pytest.mark.parametrize(("kept", "today"), [(False, [0, 1, 1]), (True, [1, 1, 1])])
def test_a_digest_under_way_is_not_repeated_that_day_and_its_news_is_told_the_next(
    doomed, inbox, monkeypatch, kept, today
):
    Study.with_people(doomed, people=3, markets=[item()], duration_seconds=30 * 86_400).open()
    kill_at_second_mail(doomed, inbox, kept=kept)
    with doomed.database.write() as connection:
        connection.execute(update(mailboxes).values(digest_due_at=datetime(2020, 1, 1, tzinfo=UTC)))
    clock = Clock(monkeypatch, datetime.now(UTC) + timedelta(minutes=5))
    with after_the_lease(doomed) as server:
        all_sent(server)
        assert counted(inbox.take()) == today
        clock.set(clock.now + timedelta(days=2))
        all_sent(server)
        [mail] = inbox.take()
        assert [*mail.parts] == ["1 new question"]
