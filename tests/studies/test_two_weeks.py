"""A study of two weeks, 100 people and 200 items, restarted twice, with a real mail server and a real receiver.

What should arrive is worked out here from the timetable and from what people were told as they traded.
"""

import random
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

import pytest

from hybridmarket.studies.people.participant import holder_of
from tests.support.clock import Clock
from tests.support.mail import Inbox, all_sent, poll_often
from tests.support.receiver import Receiver
from tests.support.servers import ThreadServer, settings_for
from tests.support.studies import Person, Study, ok
from tests.support.waiting import wait_for

DAYS, FIELDS, FEE_CENTS, BONUS_CENTS = 14, 10, 500, 10_000
ARMS = [{"name": "shown"}, {"name": "hidden", "shows": {"price": False}}]
# New York's clocks change on day 6. Both zones' mornings come before the hours at which anything happens.
ZONES = ("Europe/London", "America/New_York")
MORNINGS, OPENING, CLOSING, WORKING = (8.01, 13.01), 14, 15, 16
PARTS = {
    "closes? soon": "closing",
    "new question": "new",
    "changed": "changed",
    "large move": "move",
    "outcome": "outcome",
}

UNSUBSCRIBES, WITHDRAWS, IS_EXCLUDED = 3, 14, 25
LEAVING_DAY, CORRECTION_DAY, UNDOING_DAY, OUTAGE_DAY, DOWN_DAY = 6, 2, 6, 4, 9


def at(day, hour):
    return datetime(2031, 3, 3, tzinfo=UTC) + timedelta(days=day, hours=hour)


class Item:
    """Each field has three waves, on days of its own. `opens` and `closes` are days."""

    def __init__(self, number):
        turn, self.field = divmod(number, FIELDS)
        self.id, self.question = f"item-{number}", f"Will finding {number} replicate?"
        self.opens = turn % 3 * 4 + self.field % 2
        self.closes = self.opens + (8 if turn in (0, 1) else 4)
        self.opens_at, self.closes_at = at(self.opens, OPENING + turn / 60), at(self.closes, CLOSING + turn / 60)
        self.outcome = "void" if number % 37 == 5 else "yes" if number % 3 else "no"


ITEMS = [Item(number) for number in range(200)]
CORRECTED, MISTAKEN = ITEMS[32], ITEMS[61]


class Expert(Person):
    def __init__(self, study, number, **invitation):
        super().__init__(study, **invitation)
        self.number, self.address, self.arm = number, f"expert{number}@example.org", ARMS[number // FIELDS % 2]["name"]
        self.items = [item for item in ITEMS if item.field == number % FIELDS]
        self.beliefs, self.told_prices, self.told = defaultdict(list), {}, set()


class TwoWeeks:
    def __init__(self, server, inbox, receiver, clock):
        self.server, self.inbox, self.receiver, self.clock = server, inbox, receiver, clock
        self.prices, self.outcomes, self.chance = defaultdict(lambda: 0.5), {}, random.Random(1)
        self.gone, self.seen = set(), Counter()

    def launch(self):
        markets = [
            {"item_id": item.id, "question": item.question, "topics": [f"field {item.field}"]}
            | {"opens_at": item.opens_at.isoformat(), "closes_at": item.closes_at.isoformat()}
            for item in ITEMS
        ]
        design = {"arms": ARMS, "private_forecast": True, "match_column": "field", "expected_participants": 100}
        payments = {"fee_cents": FEE_CENTS, "bonus_cents": BONUS_CENTS}
        study = self.study = Study(self.server, markets, **design, payments=payments)
        self.receiver.subscribe(study.admin, study.id)
        roster = [
            {"email": f"expert{n}@example.org", "arm": ARMS[n // FIELDS % 2]["name"], "time_zone": ZONES[n >= 60]}
            | {"details": {"field": f"field {n % FIELDS}"}}
            for n in range(100)
        ]
        invited = study.post("/participants", {"roster": roster})
        self.people = [Expert(study, number, **each) for number, each in enumerate(invited)]
        study.open().post("/mail/invitations")
        invitations = self.delivered()
        assert invitations.keys() == set(self.people)
        for person, mail in invitations.items():
            person.token, person.one_click = mail.token, mail.one_click

    def delivered(self):
        """By its reader. Nobody has two, and each one's link is its reader's own."""
        all_sent(self.server, self.clock)
        by_address, mails = {person.address: person for person in self.people}, {}
        with self.server.database.read() as connection:
            for mail in self.inbox.take():
                [address] = mail.recipients
                person = by_address[address]
                assert person not in mails and mail.parsed["To"] == address
                assert holder_of(connection, mail.token).id == person.id
                mails[person] = mail
        return mails

    def news(self, person, day):
        """What this morning's digest must say, by part and question."""
        news = defaultdict(dict)
        for item in person.items:
            answered, running = item in person.beliefs, item.opens < day <= item.closes
            price, last = self.prices[item, person.arm], person.told_prices.get(item, 0.5)
            if running and not answered and day == item.closes - 1:
                news["closing"][item.question] = item
            if running and not answered and day == item.opens + 1:
                news["new"][item.question], person.told_prices[item] = item, price
            if running and answered and person.arm == "shown" and abs(price - last) >= 0.15:
                news["move"][item.question], person.told_prices[item] = (last, price), price
            if running and answered and item == CORRECTED and day > CORRECTION_DAY and item not in person.told:
                news["changed"][item.question] = item
                person.told.add(item)
            if item in self.outcomes and (item, self.outcomes[item]) not in person.told:
                news["outcome"][item.question] = self.outcomes[item]
                person.told.add((item, self.outcomes[item]))
        return news

    def read_digests(self, day, readers):
        mails = self.delivered()
        expected = {person: news for person in readers if person not in self.gone and (news := self.news(person, day))}
        assert {person.number for person in mails} == {person.number for person in expected}, day
        for person, mail in mails.items():
            parts = {
                next(PARTS[p] for p in PARTS if re.search(p, heading)): rows for heading, rows in mail.parts.items()
            }
            assert {part: {*rows} for part, rows in parts.items()} == {
                part: {*rows} for part, rows in expected[person].items()
            }, (day, person.number)
            for question, outcome in expected[person].get("outcome", {}).items():
                assert ("voided" if outcome == "void" else f"is {outcome}.") in parts["outcome"][question]
            for question, prices in expected[person].get("move", {}).items():
                quoted = [float(each) / 100 for each in re.findall(r"([\d.]+)%", parts["move"][question])]
                assert quoted == pytest.approx(prices, abs=0.0051)
            assert set(re.findall(r"market=(\w+)", mail.html)) <= {person.market(item.id) for item in person.items}
            assert person.arm == "shown" or "%" not in mail.text
            self.seen.update(["digest", *parts])

    def answer(self, person, items):
        with person.connect() as trader:
            for item in items:
                belief = round(self.chance.uniform(0.05, 0.95), 2)
                frame = {"market_id": person.market(item.id), "probability": belief}
                if person.arm == "hidden":
                    reply = trader.ask("forecast", **frame, autopilot={"probability": belief})
                elif item in person.beliefs:
                    reply = trader.ask("order", **frame, side=None, shares=None)
                    self.prices[item, person.arm] = reply.get("price", self.prices[item, person.arm])
                else:
                    reply = trader.ask("forecast", **frame, rationale=f"Reason {person.number}")
                assert reply["type"] != "refusal" or reply["code"] == "nothing_to_trade", reply
                person.beliefs[item].append(belief)

    def work(self, day):
        """Those of one field come on the same days, and each skips some questions. Some come again, and trade."""
        for person in self.people:
            running = [item for item in person.items if item.opens <= day < item.closes]
            if person.number in (WITHDRAWS, IS_EXCLUDED) and day >= LEAVING_DAY:
                continue
            if day % 4 == person.number % 2 + 1:
                items = [item for item in running if item not in person.beliefs and self.chance.random() < 0.5]
            else:
                again = day % 4 == person.number % 2 + 2 and person.number < 30
                items = [item for item in running if again and item in person.beliefs]
            if items:
                self.answer(person, items)
        if day == CORRECTION_DAY:
            self.study.post("/items/correct", {"item_id": CORRECTED.id, "note": "The first trial alone counts."})
        if closed := [item for item in ITEMS if item.closes == day]:
            self.outcomes |= {item: "no" if item == MISTAKEN else item.outcome for item in closed}
            rows = "".join(f"{item.id},{self.outcomes[item]}\n" for item in closed)
            ok(self.study.upload_outcomes(f"item_id,outcome\n{rows}"))
        if day == UNDOING_DAY:
            self.study.post("/items/undo", {"item_id": MISTAKEN.id})
            self.study.resolve_item(MISTAKEN.id, MISTAKEN.outcome)
            self.outcomes[MISTAKEN] = MISTAKEN.outcome
        if day == LEAVING_DAY:
            ok(self.server.client().post(self.people[UNSUBSCRIBES].one_click))
            self.people[WITHDRAWS].post("/withdraw")
            ok(self.study.admin.post(f"/participants/{self.people[IS_EXCLUDED].id}/exclude"))
            self.gone = {self.people[number] for number in (UNSUBSCRIBES, WITHDRAWS, IS_EXCLUDED)}

    def wait_for_the_timetable(self, day):
        opened = sum(item.opens <= day for item in ITEMS)
        still_open = opened - sum(item.closes <= day for item in ITEMS)
        wanted = {"open": 2 * still_open, "pending": 2 * (len(ITEMS) - opened)}
        wait_for(lambda: wanted.items() <= self.study.get()["market_counts"].items())

    def live(self, day):
        """The first restart has a night's mail and events queued. Over the second, markets should open and close."""
        if day == OUTAGE_DAY + 1:
            self.clock.set(at(day, MORNINGS[0]))
            wait_for(lambda: self.study.get("/mail")["problem"])
            assert any(not call.accepted for call in self.receiver.calls)
            self.server.stop()
            self.inbox.start()
            self.receiver.answer = lambda call: 204
            self.server.start()
        for hour, readers in zip(MORNINGS, (self.people[:60], self.people[60:]), strict=True):
            self.clock.set(max(self.clock.now, at(day, hour)))
            self.read_digests(day, readers)
        if day == OUTAGE_DAY:
            self.inbox.stop()
            self.receiver.answer = lambda call: 503
        if day == DOWN_DAY:
            self.server.stop()
        self.clock.set(at(day, WORKING))
        if day == DOWN_DAY:
            self.server.start()
        self.wait_for_the_timetable(day)
        self.work(day)
        if day != OUTAGE_DAY:
            assert not self.delivered()

    def bonus_cents(self, person):
        """The rule of docs/payments.md. Where the price shows, the first answer and the last count half each."""
        multiples = []
        for item in person.items:
            beliefs, truth = person.beliefs.get(item, [0.5]), item.outcome == "yes"
            counted = [beliefs[0], beliefs[-1]] if person.arm == "shown" else [beliefs[-1]]
            error = sum((belief - truth) ** 2 for belief in counted) / len(counted)
            multiples.append(1 if item.outcome == "void" else 1.25 - error)
        return BONUS_CENTS * sum(multiples) / len(multiples)


def check_events(weeks, names):
    events = sorted(weeks.receiver.events, key=lambda event: event["data"]["seq"])
    feed = []
    while page := weeks.study.get("/events", after=feed[-1]["seq"] if feed else 0):
        feed += page
    assert [(each["seq"], each["type"]) for each in feed] == [(each["data"]["seq"], each["type"]) for each in events]
    by_market = defaultdict(list)
    for event in events:
        by_market[event["data"]["market_id"]].append(event)
    assert len(by_market) == 2 * len(ITEMS)
    hidden_moves, numbers = 0, {names[person.id]: person.number for person in weeks.people}
    for item in ITEMS:
        for arm in ("shown", "hidden"):
            own = by_market[weeks.study.market_of[item.id, arm]]
            kinds = ["opened", "closed", "resolved", *(["undone", "resolved"] if item == MISTAKEN else [])]
            assert [event["type"] for event in own] == [f"market.{kind}" for kind in kinds]
            assert own[-1]["data"]["outcome"] == item.outcome
            assert datetime.fromisoformat(own[0]["timestamp"]) >= item.opens_at
            assert datetime.fromisoformat(own[1]["timestamp"]) >= item.closes_at
            closed = own[1]["data"]
            leavers = {names[weeks.people[number].id] for number in (WITHDRAWS, IS_EXCLUDED)}
            given = {names[p.id]: p.beliefs[item][-1] for p in weeks.people if p.arm == arm and item in p.beliefs}
            sent = {each["pseudonym"]: each["probability"] for each in closed["people"]}
            assert arm == "hidden" or all(
                each["reason"] == f"Reason {numbers[each['pseudonym']]}"
                for each in closed["people"]
                if each["pseudonym"] not in leavers
            )
            assert {n: p for n, p in sent.items() if n not in leavers} == {
                n: p for n, p in given.items() if n not in leavers
            }
            assert item.closes <= LEAVING_DAY or names[weeks.people[IS_EXCLUDED].id] not in sent
            assert arm == "hidden" or closed["price"] == pytest.approx(weeks.prices[item, arm])
            hidden_moves += arm == "hidden" and abs(closed["price"] - 0.5) >= 0.15
    assert hidden_moves > 10, "There were large moves to keep from the blind arm."
    assert not any(b"example.org" in call.body for call in weeks.receiver.calls)


def check_payments(weeks, rows):
    for person in weeks.people:
        paid = person.number != IS_EXCLUDED and bool(person.beliefs)
        assert rows[person.id]["fee"]["earned_cents"] == FEE_CENTS * paid
        assert rows[person.id]["bonus"]["earned_cents"] == pytest.approx(weeks.bonus_cents(person) * paid, abs=0.501)
    for kind in ("fee", "bonus"):
        batch = weeks.study.post("/payments/batches", {"kind": kind})
        assert batch["total_cents"] == sum(row[kind]["earned_cents"] for row in rows.values())
        assert weeks.study.get("/payments")[kind]["due_cents"] == 0


def test_every_digest_and_event_arrives_and_the_payments_add_up(tmp_path, monkeypatch):
    clock = Clock(monkeypatch, at(0, 7))
    poll_often(monkeypatch)
    with Inbox() as inbox, Receiver() as receiver:
        settings = settings_for(tmp_path, smtp_url=inbox.url, outbound_hosts="127.0.0.1", job_workers=0)
        with ThreadServer(settings) as server:
            weeks = TwoWeeks(server, inbox, receiver, clock)
            weeks.launch()
            for day in range(DAYS + 1):
                weeks.live(day)
            rows = {row["participant_id"]: row for row in weeks.study.get("/payments", limit=100)["rows"]}
            check_events(weeks, {who: row["export_name"] for who, row in rows.items()})
            check_payments(weeks, rows)
    assert weeks.seen.keys() == {"digest", *PARTS.values()} and weeks.seen["digest"] > 500, weeks.seen
