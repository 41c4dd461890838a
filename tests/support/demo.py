import json
import re

from websockets.sync.client import connect

from tests.support.waiting import PATIENCE_SECONDS, wait_for


def links(server):
    """The trade link and the admin link that a demo printed last."""
    return wait_for(lambda: re.findall(r"Trade: (\S+)\s+Admin: (\S+)\s", server.output))[-1]


def join_and_trade(server, choose_side=lambda market_id: "yes"):
    """Do as a newcomer does. Gives their browser, their id, the market as it was, and the fill."""
    browser, trade_link = server.client(), links(server)[0]
    script = re.search(r'src="(/assets/[^"]+)"', browser.get(trade_link).raise_for_status().text)[1]
    browser.get(server.url + script).raise_for_status()
    joined = browser.post("/join/open", json={"code": trade_link.rpartition("/")[2]}).raise_for_status().json()

    address = f"ws://127.0.0.1:{server.settings.port}/api/v1/studies/{joined['study_id']}/ws"
    cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in browser.cookies.items())}
    with connect(f"{address}?participant={joined['participant_id']}", additional_headers=cookies) as socket:
        snapshot = json.loads(socket.recv(PATIENCE_SECONDS))
        market = next(market for market in snapshot["markets"] if market["status"] == "open")
        order = {"type": "order", "id": "first", "market_id": market["market_id"], "shares": 400}
        socket.send(json.dumps(order | {"side": choose_side(market["market_id"])}))
        while (fill := json.loads(socket.recv(PATIENCE_SECONDS))).get("id") != "first":
            pass
    assert fill["type"] == "fill", fill
    return browser, joined, market, fill
