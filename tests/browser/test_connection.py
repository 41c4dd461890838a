import json
import re
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.browser.forecaster import (
    button,
    enter,
    holding,
    most_loss,
    notice,
    number_in,
    offer,
    price,
    think,
    ticket,
    trades,
    true_price,
)
from tests.browser.relay import Relay
from tests.support.studies import Study, item
from tests.support.waiting import wait_for


@pytest.fixture
def study(server):
    return Study(server).open()


@pytest.fixture
def sent_frames(page):
    frames = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: frames.append(json.loads(text))))
    return frames


@pytest.fixture
def relay(study, page, sent_frames):
    """The network of a person who is about to click."""
    with Relay(study.server.settings.port) as relay:
        think(enter(page, *study.invite(), relay.url), 70)
        offer(page)
        yield relay


def test_an_order_whose_reply_was_lost_is_confirmed_and_not_doubled(study, relay, page):
    relay.lose(replies=True)
    offer(page).click()
    wait_for(lambda: trades(study, kind="person"))
    relay.cut()
    expect(notice(page)).to_contain_text("You put")
    assert len(trades(study, kind="person")) == 1


def test_an_order_that_was_lost_on_its_way_is_sent_again(study, relay, page):
    relay.lose(requests=True)
    offer(page).click()
    relay.cut()
    expect(notice(page)).to_contain_text("You put")
    assert len(trades(study, kind="person")) == 1


def test_a_silent_connection_is_replaced_and_its_order_does_not_fire_late(study, relay, page, sent_frames):
    relay.lose(requests=True, replies=True)
    offer(page).click()
    relay.refusing = True
    expect(page.get_by_text("The server is not answering")).to_be_visible()
    expect(notice(page)).to_contain_text("Waiting to hear")
    # The silence that ends a connection may have begun a heartbeat before the click, so the order may still be good.
    (order,) = [frame for frame in sent_frames if frame["type"] == "order"]
    wait_for(lambda: time.time() * 1000 > order["expires_at_ms"])
    relay.refusing = False
    expect(notice(page)).to_contain_text("too late")
    assert not trades(study)


@pytest.mark.parametrize("arrived", [True, False])
def test_after_a_reload_and_the_close_the_screen_says_what_became_of_an_order(study, relay, page, arrived):
    relay.lose(requests=not arrived, replies=True)
    offer(page).click()
    relay.refusing, address = True, page.url
    page.goto("about:blank")
    wait_for(lambda: len(trades(study)) == arrived)
    study.post("/close")
    relay.cut()
    relay.refusing = False
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text("You put" if arrived else "has closed. Nothing was traded")
    assert len(trades(study)) == arrived


def test_an_order_that_meets_the_close_is_answered_where_the_ticket_was(study, relay, page):
    relay.lose(requests=True)
    offer(page).click()
    study.post("/close")
    expect(page.get_by_text("Trading has closed")).to_be_visible()
    relay.cut()
    expect(page.get_by_role("main").get_by_text("This market has closed. Nothing was traded.")).to_be_visible()


@pytest.fixture
def delay(page):
    """`with delay():` keeps what the page sends from the server until the block ends."""
    held = []

    def connect(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda text: held[0].append((server, text)) if held else server.send(text))

    @contextmanager
    def delay():
        held.append([])
        yield
        for server, text in held.pop():
            server.send(text)

    page.route_web_socket(re.compile("/ws"), connect)
    return delay


def test_enter_waits_for_a_loading_quote_and_asks_if_it_risks_more_than_was_shown(study, page, delay):
    [person] = study.invite()
    expect(price(enter(page, person))).to_be_visible()
    with delay():
        think(page, 55)
        page.keyboard.press("Enter")
    expect(notice(page)).to_contain_text("You put")

    think(page, 60)
    offer(page)
    with delay():
        think(page, 70)
        page.keyboard.press("Enter")
    offer(page, "You can now lose")
    assert holding(person)["probability"] == 0.55
    page.keyboard.press("Enter")
    wait_for(lambda: notice(page).is_visible() and holding(person)["probability"] == 0.7)


@pytest.mark.parametrize(
    ("chance", "rival_side", "said"), [(70, "no", "You put"), (52, "yes", "The price moved first")]
)
def test_a_price_that_moves_first_changes_neither_the_loss_nor_the_side(study, page, delay, chance, rival_side, said):
    person, rival = study.invite(2)
    think(enter(page, person), chance)
    offer(page)
    most = number_in(most_loss(page).inner_text())
    with delay():
        offer(page).click()
        rival.buy(study.markets[0], rival_side, 1500)
    expect(notice(page)).to_contain_text(said)
    held = holding(person)
    assert (held["probability"], held["no"]) == (chance / 100, 0)
    assert held["worst_loss_micros"] / 1e6 <= most + 0.5


def test_offline_shows_takes_no_orders_and_catches_up(study, relay, page):
    relay.refusing = True
    relay.cut()
    expect(page.get_by_text("Connection lost")).to_be_visible()
    button(page, "^Put").click(force=True)
    [other] = study.invite()
    other.buy(study.markets[0], "no", 300)
    study.post("/extend", {"seconds": 7200})

    relay.refusing = False
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    expect(price(page)).to_have_text(true_price(study))
    expect(page.get_by_role("timer")).to_contain_text("2 h")
    expect(page.get_by_role("list", name="Recent trades")).to_contain_text("Someone put")
    assert [trade["trader_id"] for trade in trades(study)] == [other.id]


def test_a_waiting_page_follows_the_opening_a_pause_and_an_announcement(server, page):
    study = Study(server)
    expect(enter(page, *study.invite()).get_by_text("No market is open yet")).to_be_visible()
    study.open()
    expect(ticket(page)).to_be_visible()
    study.post("/pause")
    expect(page.get_by_text("Trading is paused")).to_be_visible()
    study.post("/announcements", {"text": "Back in five."})
    expect(page.get_by_role("alert")).to_have_text("Back in five.")
    study.post("/resume")
    expect(page.get_by_text("Trading is paused")).to_be_hidden()


def test_the_close_is_one_instant_whatever_the_devices_zone_and_clock(server, new_page):
    # Half a year away, so that summer time begins or ends on the way.
    study = Study(server, duration_seconds=182 * 86_400 + 1800).open()
    closes = datetime.fromisoformat(study.get()["closes_at"])
    for zone, days_wrong in [("America/New_York", 400), ("Australia/Sydney", -3)]:
        page = new_page(timezone_id=zone, locale="en-GB")
        page.clock.set_system_time(datetime.now(UTC) + timedelta(days=days_wrong))
        timer = enter(page, *study.invite()).get_by_role("timer")
        expect(timer).to_have_text("182 d")
        there = closes.astimezone(ZoneInfo(zone))
        expect(timer).to_have_attribute("title", re.compile(rf"^{there.day} .*\b0?{there.hour}:{there:%M}"))
        think(page, 70 if days_wrong > 0 else 30)
        offer(page).click()
        expect(notice(page)).to_contain_text("You put")


def test_a_chart_that_was_left_does_not_ask_again_in_place_of_the_next(server, page):
    study, held, watched = Study(server, [item(0), item(1)]).open(), [], []
    first, second = study.markets

    def hold_the_first_chart(socket):
        real = socket.connect_to_server()

        def pass_on(text):
            if (frame := json.loads(text))["type"] == "watch":
                watched.append(frame["market_id"])
                if frame["market_id"] == first:
                    refusal = {"type": "refusal", "id": frame["id"], "code": "busy", "message": "Busy."}
                    return held.append(lambda: socket.send(json.dumps(refusal)))
            return real.send(text)

        socket.on_message(pass_on)

    page.route_web_socket("**/ws*", hold_the_first_chart)
    page.clock.install()
    enter(page, *study.invite()).get_by_role("link", name="Question 0?").click()
    think(page, 70)
    offer(page)
    page.go_back()
    page.get_by_role("link", name="Question 1?").click()
    expect(page.get_by_role("img", name="The price went from")).to_be_visible()
    held.pop()()
    think(page, 70)
    offer(page)
    page.clock.run_for(2500)
    think(page, 30)
    offer(page, "on NO")
    assert watched == [first, second]
