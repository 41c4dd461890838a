import json
import sqlite3
from contextlib import closing

from hybridmarket.api.screens import STATIC
from hybridmarket.demo import study as demo_study
from tests.support.demo import join_and_trade, links
from tests.support.requirements import require
from tests.support.servers import COMMAND, ProcessServer
from tests.support.waiting import wait_for


def test_a_newcomer_who_reads_the_digit_moves_the_price_and_makes_money(settings):
    require((STATIC / "index.html").exists(), "The screens are not built: run `make screens`.")

    def true_side(market_id):
        with closing(sqlite3.connect(settings.data_dir / "hybridmarket.db")) as database:
            [label] = database.execute("SELECT label FROM markets WHERE id = ?", [market_id]).fetchone()
        return "yes" if json.loads(label) else "no"

    with ProcessServer(settings, [*COMMAND, "demo", "--no-browser"]) as server:
        browser, joined, market, fill = join_and_trade(server, true_side)
        me, path = f"/me/{joined['participant_id']}", f"/markets/{market['market_id']}"
        picture_id = browser.get(me + path).json()["picture_id"]
        assert browser.get(f"/pictures/{picture_id}").headers["content-type"] == "image/webp"

        trade_link, admin_link = links(server)
        token, admin = admin_link.partition("#")[2], server.client()
        admin.post("/session/link", json={"token": token}).raise_for_status()
        assert admin.post(f"{path}/close").json()["outcome"] == true_side(market["market_id"])
        assert "bot" in {trade["trader_kind"] for trade in admin.get(f"{path}/trades?after_seq={fill['seq']}").json()}
        portfolio = browser.get(f"{me}/portfolio").json()
        assert portfolio["settled_profit_micros"] > 0

        server.kill()
        server.start()
        wait_for(lambda: links(server)[1] != admin_link)
        assert links(server)[0] == trade_link
        assert browser.get(f"{me}/portfolio").json() == portfolio
        assert server.client(token).get("/studies").status_code == 401


def test_markets_keep_coming_even_when_a_study_is_full(server, monkeypatch):
    monkeypatch.setattr(demo_study, "MAX_MARKETS", 33)
    demo, admin = demo_study.Demo(server.app.state.exchange), server.admin
    studies = set()
    for _ in range(8):
        studies.add(demo.study.id)
        markets = admin.get(f"/studies/{demo.study.id}/markets?status=open").json()["markets"]
        assert len(markets) == demo_study.MARKETS_PER_ROUND
        assert [len(market.get("prices", ())) for market in markets] == [0, 0, 0, 10, 30]
        views = [admin.get(f"/markets/{market['id']}/forecasts").json() for market in markets]
        assert [view["name"] for each in views for view in each] == ["Digit reader", "Dot counter"]
        for market in markets:
            assert admin.post(f"/markets/{market['id']}/close").json()["status"] == "resolved"
        demo.top_up()
    assert len(studies) == 2
