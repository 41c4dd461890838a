import time
from datetime import UTC, datetime, timedelta

import pytest

from hybridmarket.engine import Simulated
from hybridmarket.errors import Conflict
from hybridmarket.live import Access
from hybridmarket.store.tables import ledger
from tests.support.live import Node, spec

DAY = 86_400


def in_days(days):
    return None if days is None else round((time.time() + days * DAY) * 1e6)


def dated(market_id="m", opens=None, closes=None, **options):
    return spec(market_id, planned_open_at_us=in_days(opens), planned_close_at_us=in_days(closes), **options)


def statuses(node, *market_ids):
    return [node.state(market_id).status for market_id in market_ids]


def closes_on_its_date(node, market_id="m"):
    state = node.state(market_id)
    return state.closes_at_us == state.planned_close_at_us


def test_a_dated_market_neither_waits_for_a_round_nor_holds_one_up(node):
    node.launch(dated(opens=1, closes=14), dated("first", closes=2, round=1), dated("later", 0.5, round=5))
    node.do("create", [spec("second", round=2)])
    assert statuses(node, "m", "first", "later") == ["pending", "open", "pending"]
    node.wake(1.5 * DAY)
    assert statuses(node, "m", "first", "later", "second") == ["open", "open", "open", "pending"]
    assert node.state("later").duration_us == 3600e6
    node.wake(DAY)
    assert statuses(node, "m", "first", "later", "second") == ["open", "closed", "closed", "open"]
    node.wake(12 * DAY)
    assert node.state().status == "closed" and closes_on_its_date(node)


def test_weeks_take_no_more_visits_than_an_hour(node):
    crowd = (Simulated("sure", probability=0.9), Simulated("doubting", probability=0.1))
    node.launch(dated("weeks", closes=21, simulated=crowd), spec("hour", simulated=crowd))
    node.wake(22 * DAY)
    assert node.state("weeks").trades == node.state("hour").trades > 2


def test_dates_wait_for_the_study_to_open_and_for_a_hold_to_end(node):
    node.do("create", [dated(opens=1, closes=9), dated("held", 1, 9, held=True), dated("gone", 1, 1.5)])
    node.wake(2 * DAY)
    assert statuses(node, "m", "held", "gone") == ["pending"] * 3
    assert node.rows(ledger.study_locks)[0].due_at_us > in_days(6)
    node.do("start", datetime.now(UTC) + timedelta(days=1))
    node.wake(DAY + 1)
    assert statuses(node, "m", "held", "gone") == ["open", "pending", "void"]
    node.do("release", ["held"])
    assert closes_on_its_date(node) and closes_on_its_date(node, "held")


def test_a_pause_does_not_move_a_closing_date_and_an_extension_does(node):
    node.launch(dated(closes=3), dated("short", closes=1))
    node.do("pause", ["m", "short"])
    assert closes_on_its_date(node) and node.state().remaining_us is None
    node.wake(2 * DAY)
    assert statuses(node, "m", "short") == ["paused", "closed"]
    node.do("resume", ["m"])
    node.do("extend", ["m"], DAY)
    node.wake(1.9 * DAY)
    assert node.send("ada").type == "fill"
    node.wind(0.2 * DAY)
    assert Node(node.database).send("ben").code == "market_closed"
    assert closes_on_its_date(node)


def test_a_market_missed_while_down_is_void_until_it_gets_new_dates(node):
    node.launch(dated(opens=1, closes=2), dated("late", 1, 5))
    node.wind(3 * DAY)
    restarted = Node(node.database)
    restarted.wake()
    assert statuses(node, "m", "late") == ["void", "open"] and closes_on_its_date(node, "late")
    assert node.state().late_seconds == pytest.approx(DAY, abs=120)
    with pytest.raises(Conflict, match="closing date has passed"):
        restarted.do("undo", ["m"])
    restarted.do("schedule", ["m"], in_days(1), in_days(2))
    restarted.do("undo", ["m"])
    node.wake(1.5 * DAY)
    assert node.state().status == "open" and node.state().late_us == 0


@pytest.mark.parametrize("days", [1, 8])
def test_an_open_markets_close_can_be_moved_either_way(node, days):
    node.launch(dated(closes=4))
    node.do("schedule", ["m"], None, in_days(days))
    node.wake(days * DAY - 600)
    assert node.send("ada").type == "fill"
    node.wake(1200)
    assert node.state().status == "closed" and closes_on_its_date(node)


def test_a_market_that_keeps_its_duration_is_only_cut_short(node):
    node.launch(dated(closes=4, keeps_duration=True), dated("cut", closes=0.01, keeps_duration=True))
    assert node.state().closes_at - node.state().opened_at == timedelta(hours=1)
    assert closes_on_its_date(node, "cut")


def test_a_quorum_counts_only_those_who_are_still_asked(node):
    node.launch(spec(quorum=2), people=["ada"])
    node.send("ada")
    node.do("set_access", [Access("ada", barred=("m",)), Access("ben"), Access("cy"), Access("di")])
    node.send("ben", "forecast", probability=0.5)
    node.send("ben")
    assert node.state().status == "open"
    assert node.send("cy").type == "fill"
    assert node.state().status == "closed"


def test_a_trade_that_was_sold_again_makes_no_quorum(node):
    node.launch(spec(quorum=2), people=["ada", "ben", "cy"])
    bought = node.send("ada")
    assert node.send("ada", action="sell", shares=bought.shares).type == "fill"
    node.send("ben")
    assert node.state().status == "open"
    node.send("cy")
    assert node.state().status == "closed"


@pytest.mark.parametrize("rule", [{"quorum": 2}, {"close_when_answered": True}])
def test_a_private_forecast_is_no_answer_even_with_an_autopilot(node, rule):
    node.launch(spec(price_view="after_forecast", **rule), people=["ada", "ben"])
    for person in ("ada", "ben"):
        assert node.send(person, "forecast", probability=0.9, autopilot={"probability": 0.9}).holding.yes
    node.send("ada")
    assert node.state().status == "open"
    assert node.send("ben", "autopilot", autopilot={"probability": 0.8}).type != "refusal"
    assert node.state().status == "closed"
