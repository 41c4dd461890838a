"""Work on many markets takes many transactions, and must come to the same as if it had taken one."""

from dataclasses import replace

import pytest
from sqlalchemy import event

from hybridmarket.engine import MarketSettings
from hybridmarket.errors import Conflict
from hybridmarket.live import Access
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.writing import backlog, cache
from hybridmarket.live.trading.orders import OrderGroup
from hybridmarket.store import pieces
from hybridmarket.store.tables import ledger
from hybridmarket.store.tables.pieces import loose_pieces
from hybridmarket.store.tables.pieces import pieces as stored_pieces
from tests.support.live import PEOPLE, STUDY, Node, request, spec

MANY = [f"m{number}" for number in range(backlog.FEW + 2)]


@pytest.fixture(autouse=True)
def smallest_transactions(monkeypatch):
    monkeypatch.setattr(backlog, "_BATCH_SECONDS", 0)
    monkeypatch.setattr(backlog, "_PIECE_BYTES", 30)


def accept(node, action, *arguments, turns=1):
    """As a node that stops after it has accepted some work and done a part of it."""
    with node.exchange.locks.enter(STUDY) as transaction:
        getattr(transaction, action)(*arguments)
    for _ in range(turns):
        assert node.exchange.locks.run_due()
    return transaction.now_us


def states(node):
    with node.database.read() as connection:
        return records.market_states(connection, STUDY)


def statuses(node):
    return [state.status for state in states(node)]


def test_another_node_finishes_a_close_as_of_the_moment_that_it_was_accepted(node):
    node.launch(*(spec(key, label=True) for key in MANY), spec("next", round=1))
    node.batch(*((person, request("forecast", key, probability=0.8)) for key in MANY for person in PEOPLE))
    closed_at_us = accept(node, "close", MANY)
    assert {"open", "closed"} < set(statuses(node))

    assert Node(node.database).send("ada", market_id=MANY[-1]).code == "market_closed"
    *closed, following = states(node)
    assert {(state.status, state.closes_at_us) for state in closed} == {("resolved", closed_at_us)}
    assert following.status == "open"
    assert len({step.at_us for step in node.rows(ledger.forecast_steps, kind="close")}) == 1
    node.exchange.forecaster.run_due()
    assert len({round(state.forecast[1], 9) for state in states(node)[:-1]}) == 1
    assert node.rows(ledger.backlog) == node.rows(stored_pieces) == []


def test_no_forecast_is_worked_out_from_a_part_of_a_close(node):
    node.launch(*map(spec, MANY))
    accept(node, "close", MANY)
    node.exchange.forecaster.run_due()
    assert not any(state.forecast for state in states(node))
    assert all(node.exchange.forecaster.for_admins(STUDY, MANY).values())


def test_orders_go_on_while_other_markets_open_and_an_admin_comes_after(node):
    node.launch(spec(), *(spec(key, round=None) for key in MANY))
    accept(node, "open", MANY)
    with node.exchange.locks.enter(STUDY, trading=True) as transaction:
        [reply] = OrderGroup(transaction, [("ada", request())]).run()
    assert reply["type"] == "fill"
    assert "pending" in statuses(node)

    node.do("pause", MANY)
    assert statuses(node) == ["open", *["paused"] * len(MANY)]
    node.do("resume", MANY)
    node.do("extend", MANY, 60)
    assert len({(state.opened_at_us, state.closes_at_us, state.duration_us) for state in states(node)[1:]}) == 1
    assert states(node)[-1].duration_us == 3660e6


def two_arms(**first):
    """Labelled items, whose last market in the second arm closes at its first answer."""
    others = [spec(f"{key}b", item=key, label=True, quorum=1) for key in MANY]
    return [*(spec(key, item=key, label=True, **first) for key in MANY), *others]


def answer_meanwhile(node, market_id):
    with node.exchange.locks.enter(STUDY, trading=True) as transaction:
        assert transaction.backlog.pending
        OrderGroup(transaction, [("ada", request(market_id=market_id))]).run()
    node.wake()


def test_a_voiding_stands_though_another_arm_closes_before_its_turn(node):
    node.launch(*two_arms()).do("close", MANY)
    accept(node, "resolve", dict.fromkeys(MANY, "void"))
    answer_meanwhile(node, f"{MANY[-1]}b")
    assert (node.state(MANY[-1]).outcome, node.state(f"{MANY[-1]}b").outcome) == ("void", "yes")


def test_no_label_is_revealed_while_an_undoing_brings_back_another_arm(node):
    node.launch(*two_arms(round=1)).do("resolve", dict.fromkeys(MANY, "void"))
    accept(node, "undo", MANY)
    answer_meanwhile(node, f"{MANY[-1]}b")
    assert (node.state(MANY[-1]).status, node.state(f"{MANY[-1]}b").status) == ("pending", "closed")


def test_markets_that_fall_due_together_close_together(node):
    node.launch(*map(spec, MANY))
    node.wake(4000)
    assert set(statuses(node)) == {"closed"}
    assert len({step.at_us for step in node.rows(ledger.forecast_steps, kind="close")}) == 1


@pytest.mark.parametrize("any_settings", ["sqlite"], indirect=True)
@pytest.mark.parametrize(("fixed_seconds", "seconds_each", "most_batches"), [(0.04, 0.0005, 70), (0, 0.015, 15)])
def test_batches_grow_where_any_batch_is_slow_and_not_where_each_value_is(
    node, monkeypatch, fixed_seconds, seconds_each, most_batches
):
    monkeypatch.undo()
    spent = []
    monkeypatch.setattr(backlog, "_spent_seconds", lambda: sum(spent))
    monkeypatch.setattr(backlog, "_ACTIONS", {})
    run = backlog.in_batches("slow", "")(lambda _, values: spent.append(fixed_seconds + seconds_each * len(values)))
    with node.transaction() as transaction:
        run(transaction, list(range(2000 if fixed_seconds else 30)))
    assert len(spent) <= most_batches and max(spent) < 0.07


def test_a_node_keeps_the_markets_that_it_used_last_and_reads_the_others_again(node, monkeypatch):
    monkeypatch.setattr(cache, "MARKETS_KEPT", 2)
    node.launch(*map(spec, "abc"))
    assert [node.send("ada", market_id=key).holding.yes for key in "abcacb"] == [10, 10, 10, 20, 20, 20]
    assert list(node.exchange.locks._caches[STUDY].loaded) == ["c", "b"]


def test_one_outcome_that_does_not_fit_refuses_them_all(node):
    node.launch(*map(spec, MANY), spec("later", round=1))
    with pytest.raises(Conflict, match="not opened"):
        node.do("resolve", dict.fromkeys([*MANY, "later"], "yes"))
    node.wake()
    assert statuses(node) == [*["open"] * len(MANY), "pending"]


def test_an_undoing_counts_a_crowds_totals_again(node):
    crowd = [f"person{number}" for number in range(backlog.FEW + 1)]
    node.launch(people=crowd).batch(*((person, request()) for person in crowd))
    node.do("resolve", {"m": "yes"})
    assert {row.markets_settled for row in node.rows(ledger.traders)} == {1}
    node.do("undo", ["m"])
    assert {(row.markets_settled, row.reputation) for row in node.rows(ledger.traders)} == {(0, 1)}


def test_a_deletion_that_was_cut_short_leaves_nothing(node, monkeypatch):
    monkeypatch.setattr("hybridmarket.store.bulk._DELETED_AT_ONCE", 5)
    node.launch(*map(spec, MANY)).batch(*(("ada", request(market_id=key)) for key in MANY))
    accept(node, "delete", turns=3)
    Node(node.database).exchange.locks.work_off(STUDY)
    for table in (ledger.entries, ledger.markets, ledger.study_locks, ledger.backlog, stored_pieces):
        assert node.rows(table) == []


def test_pieces_that_nothing_takes_up_are_deleted(database, monkeypatch):
    node = Node(database)
    with pytest.raises(ValueError, match="refused"), backlog.prepared(database, MANY):
        raise ValueError("refused")
    assert node.rows(stored_pieces) == node.rows(loose_pieces) == []

    monkeypatch.setattr(pieces, "_LOOSE_US", 0)
    with backlog.prepared(database, MANY) as written:
        assert node.rows(stored_pieces)
        pieces.sweep(database)
        assert node.rows(stored_pieces) == []
        with pytest.raises(Conflict, match="nothing has changed"), database.write() as connection:
            pieces.take_up(connection, written.key)


@pytest.mark.parametrize("any_settings", ["sqlite"], indirect=True)
@pytest.mark.parametrize("others", ["pending", "open", "resolved"])
def test_one_markets_life_takes_no_more_of_the_database_in_a_large_study(database, others, monkeypatch):
    """Counted in SQLite's instructions, of which reading one more row takes at least three."""
    monkeypatch.undo()
    node, counted = Node(database), []
    quiet = spec(bots=None, settings=MarketSettings(duration_seconds=3600))
    node.launch(replace(quiet, id="first"))

    def grow(name, count):
        ids = [f"{name}{number}" for number in range(count)]
        node.do("create", [replace(quiet, id=key, item=key, round=int(others == "pending")) for key in ids])
        if others == "resolved":
            node.batch(*(("ben", request(market_id=key)) for key in ids))
            node.do("resolve", dict.fromkeys(ids, "yes"))

    def count_on(connection):
        connection.connection.set_progress_handler(lambda: counted.append(1), 1)

    def instructions(key):
        counted.clear()
        event.listen(database._writer, "begin", count_on)
        node.do("create", [replace(quiet, id=key, item=key, label=True)])
        assert node.send("ada", market_id=key).type == "fill"
        node.do("set_access", [Access(f"with-{key}")])
        node.do("close", [key])
        assert node.state(key).status == "resolved"
        event.remove(database._writer, "begin", count_on)
        with database.write() as connection:
            connection.connection.set_progress_handler(None, 1)
        return len(counted)

    grow("a", 6)
    instructions("warm-up")  # From now on, markets are sized for its turnout.
    small = instructions("small")
    grow("b", 150)
    assert 0 < instructions("large") < small + 150
