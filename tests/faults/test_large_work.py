"""A server is killed in the middle of large work, which must then be found whole."""

from concurrent.futures import ThreadPoolExecutor, wait

import httpx2
import pytest
from sqlalchemy import select

from hybridmarket.live.ledger.writing import backlog
from hybridmarket.store import Database
from hybridmarket.store.tables import ledger
from tests.support.live import Node
from tests.support.servers import ProcessServer, ThreadServer, settings_for
from tests.support.studies import Study, item, ok
from tests.support.waiting import PATIENCE_SECONDS

MARKETS = 2_000  # Enough for a dozen transactions, or the work could end between two looks at it.


def kill_during(server, action, path, body=None):
    """Gives the study, once the server has been killed with a part of the action done and a part not."""
    database = Database(server.settings.database)

    def begun():
        with database.read() as connection:
            return [task for task in backlog.tasks(connection) if task.action == action and task.done]

    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(server.admin.post, path, json=body)
        while not begun():
            assert not wait([call], timeout=0.01).done, call.result().text
        server.kill()
        with pytest.raises(httpx2.TransportError):
            call.result(PATIENCE_SECONDS)
    [task] = begun()
    assert 0 < task.done < task.total
    database.close()
    return task.study_id


def test_a_study_that_was_being_made_is_whole_after_a_restart(settings):
    with ProcessServer(settings) as server:
        body = {"name": "Large", "markets": [item(number) for number in range(MARKETS)]}
        study_id = kill_during(server, "add_items", "/studies", body)
    with ThreadServer(settings) as server:
        assert [each["markets"] for each in ok(server.admin.get("/studies"))["studies"]] == [MARKETS]
        listed = Study.existing(server, study_id).get("/markets", offset=MARKETS - 1)["markets"]
        assert [each["item_id"] for each in listed] == [f"item-{MARKETS - 1}"]


def test_another_node_finishes_a_close(postgres, tmp_path):
    url = postgres.new_database()
    with ProcessServer(settings_for(tmp_path / "a", database_url=url)) as server:
        markets = [item(number, label=number < 20 or None) for number in range(MARKETS)]
        study = Study(server, markets, duration_seconds=3600, resolve_at_close=True).open()
        kill_during(server, "close", f"{study.path}/close")
    with ThreadServer(settings_for(tmp_path / "b", database_url=url)) as other:
        counts = Study.existing(other, study.id).get()["market_counts"]
        assert (counts["resolved"], counts["closed"]) == (20, MARKETS - 20)
        with other.database.read() as connection:
            assert len(connection.execute(select(ledger.markets.c.closes_at_us).distinct()).all()) == 1
        assert len(Node(other.database).rows(ledger.forecast_steps, kind="close")) == MARKETS
