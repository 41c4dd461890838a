from tests.support.sockets import Trader, all_trades, launch


def test_a_market_and_its_trades_from_the_opening_to_an_undone_resolution(server, admin, model_id):
    study = launch(admin, model_id)
    path, (ada, ben) = f"/markets/{study.markets[0]}", study.people
    with Trader(server.url, study, ada) as trader:
        bought, sold = trader.ask(id="buy", shares=200), trader.ask(id="sell", action="sell", shares=50)

    trades = all_trades(admin, study.markets[0])
    fields = ("seq", "shares", "cost_micros", "price")
    own = [trade for trade in trades if trade["order_id"]]
    assert [[t[name] for name in fields] for t in own] == [[f[name] for name in fields] for f in (bought, sold)]
    assert {(trade["trader_id"], trade["trader_kind"]) for trade in own} == {(ada.id, "person")}
    market = admin.get(path).json()
    assert (market["status"], market["scored"], market["price"]) == ("open", True, trades[-1]["price"])
    assert admin.get(f"{path}/history").json()["price"][-1] == market["price"]

    as_ben = server.client(ben.token).get(f"{path}/trades")
    assert len(as_ben.json()) == len(trades) and ada.id not in as_ben.text and "buy" not in as_ben.text

    assert admin.post(f"{path}/extend", json={"seconds": 60}).json()["closes_at"] > market["closes_at"]
    assert admin.post(f"{path}/close").json()["status"] == "closed"
    assert admin.post(f"{path}/extend", json={"seconds": 60}).json()["code"] == "market_not_open"
    assert admin.post(f"{path}/resolve", json={"outcome": "void"}).json()["status"] == "void"
    assert admin.post(f"{path}/resolve", json={"outcome": "no"}).json()["code"] == "already_resolved"
    assert admin.post(f"{path}/undo").json()["status"] == "closed"
    assert admin.post(f"{path}/resolve", json={"outcome": "no"}).json()["outcome"] == "no"


def test_a_participant_gets_only_what_their_study_shows(server, admin, model_id):
    hidden, other = launch(admin, model_id, shows={"price": False}), launch(admin, model_id)
    client, path = server.client(hidden.people[0].token), f"/markets/{hidden.markets[0]}"
    assert client.get(path).json()["price"] is None
    assert client.get(f"{path}/trades").status_code == client.get(f"{path}/history").status_code == 403
    assert client.get(f"/markets/{other.markets[0]}").json() == client.get("/markets/none").json()
