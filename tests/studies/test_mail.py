"""Invitations, fresh links and digests, through a real mail server."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, update

from hybridmarket.store import backups
from hybridmarket.store.tables import whole_schema
from hybridmarket.store.tables.mail import mailboxes
from hybridmarket.studies.export.contents import Contents
from hybridmarket.studies.mail.digests import queue_due
from hybridmarket.studies.mail.invitations import ask_for_link
from hybridmarket.studies.mail.mornings import earliest_after
from hybridmarket.studies.mail.schemas import LinkRequest
from hybridmarket.studies.study import load_study
from tests.support.clock import Clock
from tests.support.mail import Inbox, all_sent, poll_often
from tests.support.servers import ThreadServer, settings_for
from tests.support.studies import Study, item, ok, refusal
from tests.support.waiting import wait_for

NOON = datetime(2031, 3, 3, 12, tzinfo=UTC)
MONTH = 30 * 86_400


class Post:
    """A server, its mail server and its clock, which only goes forward."""

    def __init__(self, server, inbox, clock):
        self.server, self.inbox, self.clock, self.anyone = server, inbox, clock, server.client()

    def study(self, people=2, markets=None, **design):
        self.made = Study.with_people(
            self.server, people=people, markets=markets or [item()], duration_seconds=MONTH, **design
        )
        return self.made

    def mails(self):
        """By the number of their one recipient. Nobody has two."""
        all_sent(self.server, self.clock)
        mails = self.inbox.take()
        found = {int(address[6]): mail for mail in mails for address in mail.recipients}
        assert len(found) == len(mails)
        return found

    def invite(self, study, **body):
        study.post("/mail/invitations", body)
        return self.mails()

    def pass_time(self, **time):
        self.clock.set(self.clock.now + timedelta(**time))

    def tomorrow(self):
        self.pass_time(days=1)
        return self.mails()

    def ask(self, address):
        reply = self.anyone.post("/mail/link", json={"email": address})
        return reply.status_code, reply.content

    def signs_in(self, token):
        return self.anyone.get("/me", headers={"Authorization": f"Bearer {token}"}).json().get("id")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Inbox() as inbox:
        clock = Clock(patch, NOON)
        poll_often(patch)
        with ThreadServer(settings_for(tmp_path_factory.mktemp("mail"), smtp_url=inbox.url, job_workers=0)) as server:
            yield Post(server, inbox, clock)


@pytest.fixture
def post(running):
    yield running
    for study in ok(running.server.admin.get("/studies"))["studies"]:
        running.server.admin.post(f"/studies/{study['id']}/close")
        ok(running.server.admin.delete(f"/studies/{study['id']}"))
    running.inbox.take()
    running.inbox.refusals.clear()


def manage(post, person, action, **body):
    return post.server.admin.post(f"/participants/{person.id}/{action}", json=body or None)


def stored(database):
    with database.read() as connection:
        return str([connection.execute(select(each)).all() for each in whole_schema().sorted_tables])


def test_mailed_links_work_beside_the_first_until_it_is_reissued(post):
    study = post.study().open()
    ada, ben = study.people
    assert study.get("/mail")["to_invite"] == 2 and not post.mails()
    invited = post.invite(study)
    assert invited[0].subject == "You are invited to A study" and "Hello Person 0," in invited[0].text
    assert not post.invite(study)

    assert post.ask("nobody@example.org") == post.ask(" PERSON0@example.org") == (204, b"")
    [fresh] = post.inbox.take(1)
    tokens = [ada.token, invited[0].token, fresh.token]
    assert [post.signs_in(token) for token in (*tokens, invited[1].token)] == [ada.id, ada.id, ada.id, ben.id]
    assert not any(token in stored(post.server.database) for token in tokens)

    replaced = ok(manage(post, ada, "reissue"))["token"]
    assert [post.signs_in(token) for token in (*tokens, replaced)] == [None, None, None, ada.id]
    assert post.tomorrow().keys() == {1}
    assert post.signs_in(post.invite(study)[0].token) == ada.id
    assert post.signs_in(fresh.token) is None


def test_nobodys_inbox_can_be_flooded(post):

    post.study(digests=False)
    counts = []
    for minutes in (0, 1, 6, 6, 6, 24 * 60):
        post.pass_time(minutes=minutes)
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(ask_for_link, [post.server.database] * 4, [LinkRequest(email="person0@example.org")] * 4))
        counts.append(len(post.mails()))
    assert counts == [1, 0, 1, 1, 0, 1]


def test_a_digest_says_each_thing_once_and_only_what_its_reader_may_see(post):
    closes_at = (post.clock.now + timedelta(days=4)).isoformat()
    markets = [item(0), item(1, closes_at=closes_at), item(2, options=["Red", "Blue"]), item(3, label=True)]
    arms = [{"name": "shown"}, {"name": "hidden", "shows": {"price": False}}]
    study = post.study(4, markets, arms=arms, private_forecast=True, expected_participants=2).open()
    (mover, watcher), blind = ([p for p in study.people if p.invitation["arm"] == arm["name"]] for arm in arms)

    def tomorrow():
        return {study.people[number]: mail.parts for number, mail in post.tomorrow().items()}

    first = tomorrow()
    assert [[*parts] for parts in first.values()] == [["4 new questions"]] * 4
    mover.forecast(mover.market("item-0"), 0.9)
    mover.ask("forecast", mover.market("item-2"), probabilities=[0.1, 0.9])
    mover.ask("order", mover.market("item-0"), probability=0.99, shares=None, side=None)
    mover.ask("order", mover.market("item-2"), probabilities=[0.01, 0.99])
    mover.forecast(mover.market("item-1"), 0.5)
    blind[0].forecast(blind[0].market("item-0"), 0.99, autopilot={"probability": 0.99})
    prices = {who: ok(study.admin.get(f"/markets/{who.market('item-0')}"))["price"] for who in (mover, blind[0])}
    assert min(prices.values()) > 0.65

    second = tomorrow()
    assert [*second[mover]] == ["2 large moves"]
    assert second[mover]["2 large moves"]["Question 0?"] == f"The chance of yes went from 50% to {prices[mover]:.0%}."
    for person in (watcher, *blind):
        assert {heading: [*lines] for heading, lines in second[person].items()} == {
            "1 unanswered question closes soon": ["Question 1?"]
        }

    study.post("/items/correct", {"item_id": "item-0", "note": "Only the first trial counts."})
    changed = {"1 question that you answered has changed": {"Question 0?": "Check that your answer still holds."}}
    assert tomorrow() == {mover: changed, blind[0]: changed}

    study.post("/close")
    assert not tomorrow()
    for outcome, words in (("no", "The outcome is no."), (None, "Its outcome was taken back.")):
        study.resolve_item("item-0", outcome) if outcome else study.post("/items/undo", {"item_id": "item-0"})
        assert tomorrow() == {person: {"1 outcome": {"Question 0?": words}} for person in study.people}
    assert not tomorrow()


def test_mail_is_in_the_readers_language_and_morning(post):
    post.clock.set(post.clock.now.replace(hour=10) + timedelta(days=1))
    study = post.study(2, [item(0, closes_at="2032-07-01T12:00Z")]).open()
    ok(
        study.people[0].client.put(
            f"/me/{study.people[0].id}/locale", json={"language": "de", "time_zone": "Asia/Tokyo"}
        )
    )
    post.invite(study, time_zone="America/New_York")
    mails = {}
    for hour, expected in ((11, set()), (13, {1}), (22, {1}), (23, {0, 1})):
        post.clock.set(post.clock.now.replace(hour=hour))
        mails |= post.mails()
        assert mails.keys() == expected
    assert "01.07.2032, 21:00" in mails[0].text and mails[0].parsed["Content-Language"] == "de"
    assert "Jul 1, 2032, 8:00\u202fAM Eastern Daylight Time" in mails[1].text
    german, english = ({line for line in mails[n].text.splitlines() if " " in line.strip()} for n in (0, 1))
    assert german & english == {"* Question 0?"}


def test_a_late_digest_is_not_followed_by_an_early_one():
    def after(text):
        return earliest_after(datetime.fromisoformat(text), "Europe/Berlin").isoformat(timespec="minutes")

    assert after("2031-03-29T08:00+01:00") == "2031-03-30T06:00+00:00"
    assert after("2031-03-03T00:30+01:00") == "2031-03-04T07:00+00:00"
    assert after("2031-03-03T19:00+00:00") == "2031-03-04T18:00+00:00"


def test_unsubscribing_takes_a_post_and_can_be_undone(post, tmp_path):
    study = post.study().open()
    ada, mail = study.people[0], post.invite(study)[0]
    backups.back_up(post.server.database, tmp_path / "backup")
    assert mail.parsed["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert post.anyone.get(mail.one_click).headers["location"] in mail.text
    assert post.anyone.post(mail.one_click[:-1]).status_code == 401
    assert ada.get("/mail") == {"subscribed": True}
    ok(post.anyone.post(mail.one_click, data={"List-Unsubscribe": "One-Click"}))
    with backups.readable(tmp_path / "backup") as backup:
        backups.restore(post.server.database, backup)
    assert ada.get("/mail") == {"subscribed": False} and post.signs_in(mail.token) == ada.id
    assert post.tomorrow().keys() == {1}
    assert refusal(manage(post, ada, "mail/invitation")) == "unsubscribed"
    with post.server.database.read() as connection:
        exported = Contents(connection, load_study(connection, study.id), free_text=False).mail()
        assert sorted(event for *_, event in exported) == ["digest", "invitation", "invitation", "unsubscribed"]
    ok(post.anyone.post(mail.one_click.replace("unsubscribe", "resubscribe")))
    assert [*post.tomorrow()[0].parts] == ["1 new question"]


def test_a_failing_mail_server_loses_nothing_and_those_who_left_meanwhile_get_nothing(post):
    study = post.study(5).open()
    post.inbox.stop()
    study.post("/mail/invitations")
    problem = wait_for(lambda: study.get("/mail")["problem"])
    assert problem == f"The mail server at 127.0.0.1:{post.inbox.port} could not be reached."
    post.pass_time(days=1)
    wait_for(lambda: study.get("/mail")["waiting"] == 10)
    study.people[1].post("/withdraw")
    for person, action in zip(study.people[2:], ("exclude", "erase", "reissue"), strict=True):
        ok(manage(post, person, action))
    post.inbox.start()
    post.pass_time(minutes=10)
    study.post("/mail/retry")
    all_sent(post.server, post.clock)
    assert sorted((mail.recipients, mail.subject) for mail in post.inbox.take()) == [
        (["person0@example.org"], "A study: 1 new question"),
        (["person0@example.org"], "You are invited to A study"),
    ]
    assert study.get("/mail")["problem"] is None and "person3@" not in stored(post.server.database)


def test_a_digest_that_was_turned_down_goes_today_and_one_that_may_have_gone_tomorrow(post):
    study = post.study(1).open()
    replies = ["451 Not now"]
    post.inbox.on_data = lambda server: replies and replies.pop()
    assert [*post.tomorrow()[0].parts] == ["1 new question"] and not replies

    study.post("/markets", [item(1)])
    post.inbox.on_data = lambda server: server.transport.abort()
    assert len(post.tomorrow()) == 1
    post.inbox.on_data = lambda server: None
    assert "Question 1?" in post.tomorrow()[0].text


def test_a_bad_address_holds_up_nobody_and_can_be_corrected(post):
    study = post.study()
    study.post("/participants", {"roster": [{"email": "a@example.org; b@example.org"}]})
    post.inbox.refusals["person0@example.org"] = "550 5.1.1 No such user"
    [(number, stranger)] = post.invite(study).items()
    assert number == 1 and [row["problem"] for row in study.get("/mail")["bad_addresses"]] == [
        'The mail server refused person0@example.org: "550 5.1.1 No such user".',
        "'a@example.org; b@example.org' is not one e-mail address, such as name@example.org.",
    ]
    ada, ben = study.people
    assert refusal(manage(post, ada, "mail/invitation", email="nowhere")) == "bad_address"
    assert refusal(manage(post, ada, "mail/invitation", email="Person1@example.org")) == "repeated_email"
    ok(manage(post, ada, "mail/invitation", email="person7@example.org"))
    ok(manage(post, ben, "mail/invitation", email="person8@example.org"))
    assert {number: post.signs_in(mail.token) for number, mail in post.mails().items()} == {7: ada.id, 8: ben.id}
    assert post.signs_in(stranger.token) is None and post.anyone.post(stranger.one_click).status_code == 401
    assert len(study.get("/mail")["bad_addresses"]) == 1


def test_a_rehearsal_mails_nobody(post):
    rehearsal = Study.existing(post.server, post.study(0).post("/rehearse", {})["id"])
    [person] = rehearsal.post("/participants", {"roster": [{"email": "person0@example.org"}]})
    ok(post.anyone.post("/join", json={"token": person["token"]}))
    assert refusal(rehearsal.send("/mail/invitations")) == "rehearsal"
    assert not post.tomorrow()


def test_a_new_mail_server_wakes_no_old_study_and_two_nodes_send_one_digest(postgres, tmp_path):
    shared = {"database_url": postgres.new_database(), "job_workers": 0}
    with Inbox() as inbox, ThreadServer(settings_for(tmp_path, **shared, smtp_url=inbox.url)) as one:
        with ThreadServer(settings_for(tmp_path, **shared)) as before:
            old = Study.with_people(before, people=6, duration_seconds=MONTH).open()
            assert ok(before.client().get("/mail")) == {"available": False}
            assert refusal(old.send("/mail/invitations")) == "no_mail_server"
        with ThreadServer(settings_for(tmp_path, **shared, smtp_url=inbox.url)) as other:
            with one.database.read() as connection:
                assert not connection.execute(select(mailboxes)).all()
            study = Study.existing(other, old.id)
            assert study.post("/mail/invitations", {"time_zone": "Europe/Paris"}) == {"queued": 6}
            assert len(inbox.take(6)) == 6
            for number, expected in ((2, 6), (3, 0)):
                all_sent(one)
                study.post("/markets", [item(number)])
                with one.database.write() as connection:
                    connection.execute(update(mailboxes).values(digest_due_at=datetime(2020, 1, 1, tzinfo=UTC)))
                with ThreadPoolExecutor() as threads:
                    list(threads.map(queue_due, [one.database, other.database]))
                all_sent(one)
                mails = inbox.take()
                assert len(mails) == len({mail.recipients[0] for mail in mails}) == expected
            ok(one.client().post("/mail/link", json={"email": "person0@example.org"}))
            assert ok(one.client(inbox.take(1)[0].token).get("/me"))["id"] == old.people[0].id
