"""Opening frozen databases, and reading them. A reading names its fields, so replies are free to gain others."""

import gzip
import hashlib
import json
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.crowd import run_command
from tests.support.sockets import Trader
from tests.support.waiting import wait_for

FIXTURES = Path(__file__).parents[1] / "store" / "fixtures"

TRADE = "seq trader_id trader_kind side shares cost_micros"
HOLDING = "stake_micros cash_micros yes no orders autopilot probability payout_micros"
AMOUNTS = "earned_cents paid_cents due_cents overpaid_cents"


@contextmanager
def unpacked(name, settings, folder):
    """A SQLite copy, which may be changed within the block. After it, that is the database of these settings."""
    on_sqlite = settings.database_url is None
    file = settings.data_dir / "hybridmarket.db" if on_sqlite else folder / "backup"
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(gzip.decompress((FIXTURES / f"{name}.sqlite.gz").read_bytes()))
    yield file
    if not on_sqlite:
        restored = run_command(settings, "restore", file)
        assert restored.returncode == 0, restored.stderr


def markets(server, study):
    rows = get(server.admin, f"/studies/{study['id']}/markets")["markets"]
    return {row["id"]: pick(row, "item_id question arm round status outcome price trades") for row in rows}


def replays(server, study):
    """Of each market that has opened."""
    rows = get(server.admin, f"/studies/{study['id']}/markets")["markets"]
    found = {}
    for market_id in (row["id"] for row in rows if get(server.admin, f"/markets/{row['id']}")["seq"]):
        again = post(server.admin, f"/markets/{market_id}/replay", {})
        assert again["matches_record"] is True, market_id
        found[market_id] = {"final_price": again["final_price"], "trades": digest(trades(server, market_id))}
    return found


def people(server, study, fields=HOLDING):
    """Each one's reputation, and their stake and holdings in every market, pending ones too."""
    found = {}
    for name, person in study["people"].items():
        with connected(server, study, name) as trader:
            held = {view["market_id"]: pick(view["holding"], fields) for view in trader.snapshot["markets"]}
        found[name] = pick(get(server.client(person["token"]), "/me"), "step reputation") | {"holdings": held}
    return found


def payments(server, study):
    page = get(server.admin, f"/studies/{study['id']}/payments")
    names = {person["id"]: name for name, person in study["people"].items()}
    rows = {
        names[row["participant_id"]]: pick(row, "export_name prolific_id multiple drawn_item_id")
        | {kind: pick(row[kind], AMOUNTS) for kind in ("fee", "bonus")}
        for row in page["rows"]
    }
    return {
        "people": rows,
        "batches": [pick(batch, "id kind currency people total_cents") for batch in page["batches"]],
    }


def registration_hash(server, study):
    return get(server.admin, f"/studies/{study['id']}/registration")["sha256"]


def order(server, study, market_id, person, **deal):
    with connected(server, study, person) as trader:
        fill = trader.ask(market_id=market_id, **deal)
    assert fill["type"] == "fill", fill
    answers = trades(server, market_id, after_seq=fill["seq"])
    return pick(fill, "seq shares cost_micros price") | {
        "stake_micros": fill["holding"]["stake_micros"],
        "answered_by": sorted({trade["trader_kind"] for trade in answers}),
        "answers": digest(answers),
        "settled_price": get(server.admin, f"/markets/{market_id}")["price"],
    }


def connected(server, study, name):
    return Trader(server.url, SimpleNamespace(id=study["id"], markets=[None]), SimpleNamespace(**study["people"][name]))


def trades(server, market_id, after_seq=0):
    page = get(server.admin, f"/markets/{market_id}/trades", after_seq=after_seq, limit=10_000)
    return page and page + trades(server, market_id, page[-1]["seq"])


def digest(made):
    rows = [[trade[field] for field in TRADE.split()] for trade in made]
    return f"{len(rows)} trades, {hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]}"


def get(client, path, **params):
    reply = client.get(path, params=params)
    assert reply.is_success, reply.text
    return reply.json()


def post(client, path, body=None):
    reply = client.post(path, json=body)
    assert reply.is_success, reply.text
    return reply.json()


def eventually(client, path, condition):
    return wait_for(lambda: condition(reply := get(client, path)) and reply)


def pick(reply, fields):
    return {field: reply[field] for field in fields.split()}


def near(value, tolerance=1e-11):
    """The same value, but for the last digits of its floats, in which platforms differ."""
    if isinstance(value, dict):
        return {key: near(each, tolerance) for key, each in value.items()}
    if isinstance(value, list):
        return [near(each, tolerance) for each in value]
    return pytest.approx(value, abs=tolerance) if isinstance(value, float) else value
