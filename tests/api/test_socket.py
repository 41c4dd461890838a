import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from hybridmarket.api.socket.wire import Wire
from hybridmarket.live import present
from hybridmarket.live.feed.channel import VIEWS_PER_TICK
from hybridmarket.live.ledger.positions import positions_in
from hybridmarket.live.trading.intake import MAX_GROUP, MAX_WAITING
from hybridmarket.studies.people.enrolment import reissue
from tests.support.models import add_model
from tests.support.servers import ThreadServer, settings_for
from tests.support.sockets import Trader, all_trades, launch, socket_url
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ThreadServer(settings_for(tmp_path_factory.mktemp("socket"), heartbeat_seconds=1)) as server:
        yield server


@pytest.fixture(scope="module")
def model_id(server):
    return add_model(server.database)


def traders(server, study):
    return [Trader(server.url, study, person) for person in study.people]


def close_code(trader):
    with pytest.raises(ConnectionClosed) as closed:
        trader.expect("nothing")
    return closed.value.rcvd and closed.value.rcvd.code


def test_two_people_see_each_others_and_the_bots_moves(any_server):
    admin = any_server.admin
    study = launch(admin, add_model(any_server.database))
    [market_id], (ada, ben) = study.markets, traders(any_server, study)
    with ada, ben:
        [view] = ada.snapshot["markets"]
        assert (view["status"], view["holding"]["stake_micros"]) == ("open", 1_000_000_000)
        assert ben.ask("watch")["history"]["price"][-1] == view["price"]

        fill = ada.ask(shares=300)
        market = admin.get(f"/markets/{market_id}").json()
        assert view["price"] < market["price"] < fill["price"]
        point = {"market_id": market_id, "seq": market["seq"], "price": market["price"]}
        assert ada.expect("prices")["markets"] == ben.expect("prices")["markets"] == [point]
        marks = [mark for mark in ben.expect("trades")["trades"] if mark["seq"] >= fill["seq"]]
        assert (marks[0]["trader"], marks[-1]["trader_kind"]) == (fill["holding"]["trader"], "bot")

        admin.post(f"/markets/{market_id}/resolve", json={"outcome": "yes"}).raise_for_status()
        [view] = ada.expect("markets")["markets"]
        assert view["status"] == "resolved"
        assert view["holding"]["payout_micros"] == fill["holding"]["cash_micros"] + 300_000_000
        assert ada.ask()["code"] == "market_closed"


def test_a_holding_follows_ones_autopilot_and_ones_other_tab(server, model_id):
    study = launch(server.admin, model_id)
    ada, ben = traders(server, study)
    with ada, ben, Trader(server.url, study, study.people[0]) as tab:
        held = ada.ask("forecast", probability=0.9, autopilot={"probability": 0.9})["holding"]
        assert tab.expect("holdings")["holdings"] == [held]
        ben.ask(side="no", shares=500)
        assert ada.expect("holdings")["holdings"][0]["yes"] > held["yes"]
        ben.expect("heartbeat")
        assert "holdings" not in {frame["type"] for frame in ben.frames}


def test_holdings_that_wait_their_turn_all_arrive_though_trading_has_stopped(server, monkeypatch):
    monkeypatch.setattr("hybridmarket.live.feed.channel.HOLDINGS_PER_TICK", 1)
    study = launch(server.admin, people=4)
    with ExitStack() as stack:
        mover, *pilots = (stack.enter_context(trader) for trader in traders(server, study))
        for trader in pilots:
            trader.ask("forecast", probability=0.5, autopilot={"probability": 0.5})
        mover.ask(shares=1500, autopilot={"probability": 0.99})
        with server.database.read() as connection:
            held = {row.participant_id: row.no for row in positions_in(connection, study.markets[0])}
        for trader, person in zip(pilots, study.people[1:], strict=True):
            assert trader.expect("holdings")["holdings"][0]["no"] >= held[person.id] > 0


def test_markets_close_by_themselves_and_announcements_arrive(server, model_id):
    study = launch(server.admin, model_id, markets=2, items_per_round=1, duration_seconds=0.3)
    wait_for(lambda: server.admin.get(f"/markets/{study.markets[1]}").json()["status"] == "closed")
    with traders(server, study)[0] as ada:
        assert [view["status"] for view in ada.snapshot["markets"]] == ["closed", "closed"]
        server.admin.post(f"/studies/{study.id}/announcements", json={"text": "Thanks"}).raise_for_status()
        assert ada.expect("announcement")["text"] == "Thanks"


@pytest.mark.parametrize("amount", ["NaN", "Infinity", "-1", "true", "1e30", "1.5", '"5"', "1" + "0" * 30])
def test_an_impossible_amount_is_refused_by_name(server, model_id, amount):
    study = launch(server.admin, model_id)
    before = server.admin.get(f"/markets/{study.markets[0]}").json()
    with traders(server, study)[0] as ada:
        start = f'{{"type": "order", "id": "c1", "market_id": "{ada.market_id}", "side": "yes"'
        for name, rest in (("shares", ""), ("max_cost_micros", ', "shares": 1')):
            ada.socket.send(f'{start}{rest}, "{name}": {amount}}}')
            refusal = ada.expect("refusal")
            assert (refusal["id"], refusal["code"]) == ("c1", f"bad_{name}")
    assert server.admin.get(f"/markets/{study.markets[0]}").json() == before


def test_a_bad_frame_is_refused_and_the_socket_goes_on(server, model_id):
    with traders(server, launch(server.admin, model_id))[0] as ada:
        for frame in ("", "[]", "{", b"\xff", '{"type": "rob"}', "[" * 5000, '{"type": "order", "id": "\\ud800"}'):
            ada.socket.send(frame)
            assert ada.expect("refusal")["code"] == "bad_frame"
        assert ada.ask(shares=0)["code"] == "bad_shares"
        assert ada.ask(max_cost=5)["code"] == "unknown_field"
        assert ada.ask(probability=0.5, rationale="a\0")["code"] == "bad_rationale"
        assert ada.ask(probability=0.5, rationale="\N{THINKING FACE}")["type"] == "fill"
        ada.socket.send("x" * (server.settings.max_frame_bytes + 1))
        assert close_code(ada) == 1009


def test_a_socket_is_only_for_the_studys_own_people(server, model_id):
    ours, theirs = launch(server.admin, model_id), launch(server.admin, model_id)
    with pytest.raises(ConnectionClosed) as closed:
        Trader(server.url, ours, theirs.people[0]).__enter__()
    assert closed.value.rcvd.code == 4401
    with traders(server, ours)[0] as ada:
        for kind in ({"type": "order"}, {"type": "watch"}, {"type": "quote", "probability": 0.9}):
            assert ada.ask(**kind, market_id=theirs.markets[0])["code"] == "market_not_found"
        server.admin.post(f"/participants/{ours.people[0].id}/reissue").raise_for_status()
        assert close_code(ada) == 4401


def test_each_arm_hears_only_of_its_own_markets_and_a_hidden_price_never_leaves(server, model_id):
    arms = [{"name": "sighted"}, {"name": "blind", "shows": {"price": False}}]
    study = launch(server.admin, model_id, arms=arms)
    ada, ben = traders(server, study)
    with ada, ben:
        sighted, blind = sorted((ada, ben), key=lambda trader: trader.snapshot["markets"][0]["price"] is None)
        for trader in (sighted, blind):
            [trader.market_id] = [view["market_id"] for view in trader.snapshot["markets"]]
            trader.ask("watch")
            trader.ask("forecast", probability=0.95, autopilot={"probability": 0.95})
        blind.ask()
        blind.ask("quote", probability=0.1)
        sighted.expect("prices")
        server.admin.post(f"/studies/{study.id}/close").raise_for_status()
        for trader in (sighted, blind):
            trader.expect("markets")
        blind.ask("watch")

    def values(value, name):
        if isinstance(value, dict):
            return [*([value[name]] if name in value else []), *values(list(value.values()), name)]
        return [found for item in value for found in values(item, name)] if isinstance(value, list) else []

    for name in ("price", "settled_price", "cost_micros", "cash_micros", "yes", "no", "trades", "own_trades"):
        assert not any(values(blind.frames, name))
    assert any(values(sighted.frames, "price"))
    assert sighted.market_id not in json.dumps(blind.frames) and blind.market_id not in json.dumps(sighted.frames)


def test_a_private_forecast_unlocks_the_price_for_its_author_alone(server, model_id):
    ada, ben = traders(server, launch(server.admin, model_id, private_forecast=True))
    with ada, ben:
        assert ada.snapshot["markets"][0]["needs_forecast"]
        ada.ask("forecast", probability=0.6)
        assert ada.expect("markets")["markets"][0]["price"] > 0
        ada.ask()
        ada.expect("prices")
        assert ben.ask("watch")["history"]["price"] == []
        assert {frame["type"] for frame in ben.frames} <= {"snapshot", "history", "heartbeat", "refresh"}


def test_a_flood_is_turned_away_and_harms_nobody_else(server, model_id):
    ada, ben = traders(server, launch(server.admin, model_id))
    with ada, ben:
        for n in range(2000):
            ada.send(shares=1, side=("yes", "no")[n % 2])
        assert ben.ask()["type"] == "fill"
        assert ada.expect("refusal")["code"] == "too_fast"


def test_frames_keep_their_order_whether_whole_in_pieces_binary_or_after_a_bad_one(server):
    study = launch(server.admin)
    with traders(server, study)[0] as ada:
        deal = {"type": "order", "market_id": study.markets[0], "side": "yes", "shares": 1}
        texts = [json.dumps(deal | {"id": str(number)}) for number in range(5)]
        for frame in (texts[0], [texts[1][:9], texts[1][9:]], texts[2].encode(), "{", texts[3], texts[4]):
            ada.socket.send(frame)
        assert [ada.expect("fill")["id"] for _ in texts] == list("01234")
        assert ada.expect("refusal")["code"] == "bad_frame"


def test_a_client_that_stops_reading_is_dropped(server, model_id):
    study = launch(server.admin, model_id)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    narrow.connect(("127.0.0.1", server.settings.port))

    def connected():
        with server.database.read() as connection:
            return present(connection, study.id)

    def dropped_after_more_news():
        with server.app.state.exchange.transaction(study.id) as transaction:
            transaction.announce("x" * 400_000)
        ben.expect("announcement")
        return connected() == {study.people[1].id}

    with Trader(server.url, study, study.people[0], sock=narrow, max_queue=1), traders(server, study)[1] as ben:
        wait_for(lambda: len(connected()) == 2)
        wires = [each for each in server._server.server_state.connections.copy() if isinstance(each, Wire)]
        wait_for(dropped_after_more_news)
        wait_for(lambda: not any(wire.transport.get_write_buffer_size() for wire in wires))
        assert ben.ask()["type"] == "fill"


def test_the_manuals_bot_trades(server, model_id):
    study = launch(server.admin, model_id, markets=2)
    manual = (Path(__file__).parents[2] / "docs" / "socket.md").read_text()
    environment = os.environ | {"SOCKET_URL": socket_url(server.url, study), "TOKEN": study.people[0].token}
    program = manual.split("```python")[1].split("```")[0]
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.count("Traded") == 2
    for market_id in study.markets:
        assert study.people[0].id in {trade["trader_id"] for trade in all_trades(server.admin, market_id)}


def test_a_large_crowd_gets_many_new_markets_as_queued_snapshots(server):
    study = launch(server.admin, people=26)
    items = [{"item_id": f"new {n}", "question": "Yes?", "features": {}} for n in range(VIEWS_PER_TICK // 25)]
    with ExitStack() as stack:
        crowd = [stack.enter_context(trader) for trader in traders(server, study)]
        server.admin.post(f"/studies/{study.id}/markets", json=items).raise_for_status()
        for trader in crowd:
            assert [view["status"] for view in trader.expect("snapshot")["markets"]] == ["open"] * (1 + len(items))


def test_past_capacity_orders_are_refused_without_waiting(tmp_path):
    with ThreadServer(settings_for(tmp_path, orders_per_second=10**6)) as server:
        study = launch(server.admin)
        with traders(server, study)[0] as ada:
            with server.app.state.exchange.transaction(study.id):
                sent = [ada.send(max_cost_micros=0) for _ in range(MAX_GROUP + MAX_WAITING + 1)]
                assert ada.expect("refusal", lambda frame: frame["id"] == sent[-1])["code"] == "busy"
            assert ada.expect("refusal", lambda frame: frame["id"] == sent[0])["code"] == "price_moved"


def test_a_link_replaced_between_sign_in_and_snapshot_gets_nothing(server, monkeypatch):
    study, feed = launch(server.admin), server.app.state.exchange.feed
    person, join = study.people[0], feed.join

    def join_too_late(client):
        reissue(server.app.state.exchange, study.id, server.url)
        join(client)

    monkeypatch.setattr(feed, "join", join_too_late)
    with pytest.raises(ConnectionClosed) as closed, Trader(server.url, study, person):
        pass
    assert closed.value.rcvd.code == 4401
