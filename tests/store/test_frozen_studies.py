"""Studies on engine 2, their export and a design file must mean the same in every later version.

The fixtures hold made-up data, and are never made again. `studies-2.json` has what each reading below gave in the
version that stored them. One study is finished and partly paid, one is paused, and two drafts have a large task that
was accepted and not begun. `extras-2` has what those lack: the lab's runs, and a paused study with a picture, a
language model, people from Prolific and a change of model.
"""

import hashlib
import json
import sqlite3
from contextlib import closing
from functools import cache

import pytest

from hybridmarket.studies.export.replaying import Export
from tests.support.crowd import verify
from tests.support.frozen import (
    FIXTURES,
    digest,
    get,
    markets,
    near,
    order,
    payments,
    people,
    pick,
    post,
    registration_hash,
    replays,
    unpacked,
)
from tests.support.language_models import KEY, Provider
from tests.support.models import finished as ended
from tests.support.receiver import Receiver
from tests.support.replies import refusal
from tests.support.servers import ThreadServer
from tests.support.studies import table
from tests.support.waiting import wait_for

HOLDING = "stake_micros cash_micros yes no orders autopilot_trades probability payout_micros"
PERSON = "pseudonym name email arm standing consent_version excluded_items details asked answered"
# These are outside the registration hash, which pins the others.
UNREGISTERED = ("answers.csv", "asked.csv", "entry_answers.csv", "mail.csv", "roster.csv", "sources.csv", "topics.csv")


@cache
def frozen(fixture="studies-2"):
    return json.loads((FIXTURES / f"{fixture}.json").read_text(encoding="utf-8"))


def serving(settings, folder, fixture="studies-2", **urls):
    """`urls` say where, by table, the stored addresses now lead."""
    with unpacked(fixture, settings, folder) as file, closing(sqlite3.connect(file)) as copy, copy:
        for name, url in urls.items():
            copy.execute(f"UPDATE {name} SET url = ?", [url])
    return ThreadServer(settings)


@pytest.mark.parametrize(
    ("fixture", "any_settings"),
    [("studies-2", "sqlite"), ("studies-2", "postgresql"), ("extras-2", "sqlite")],
    indirect=["any_settings"],
)
def test_stored_studies_read_as_they_did_and_trade_on(fixture, any_settings, tmp_path):
    studies, readings = frozen(fixture)["studies"], frozen(fixture)["readings"]
    with serving(any_settings, tmp_path, fixture) as server:
        for name, study in studies.items():
            for read in READINGS:
                assert read(server, study) == near(readings[name][read.__name__]), (name, read.__name__)
            assert has(get(server.admin, f"/studies/{study['id']}")["design"], study["design"]), name
        for study_id, done in frozen(fixture)["interrupted"].items():
            assert after_task(server, {"id": study_id}) == near(done)
        assert trading_on(server, studies["paused"]) == near(readings["trading_on"])
    verify(any_settings)


def test_stored_links_tokens_and_secrets_still_work(settings, tmp_path):
    finished, paused = (f"/studies/{frozen()['studies'][name]['id']}" for name in ("finished", "paused"))
    settings = settings.model_copy(update={"outbound_hosts": "127.0.0.1"})
    with Receiver() as receiver, serving(settings, tmp_path, webhooks=receiver.url) as server:
        for mail in frozen()["mails"]:
            assert get(server.client(mail["token"]), "/me")["id"] == mail["participant_id"]
            assert get(server.client(), "/mail/subscription", key=mail["key"])["subscribed"] is mail["subscribed"]

        reader, runner = (server.client(frozen()["tokens"][scope]) for scope in ("read_only", "paused"))
        assert {row["email"] for row in get(reader, f"{finished}/participants")["participants"]} == {None}
        assert refusal(reader.post(f"{paused}/resume"))[:2] == (403, "read_only_token")
        assert refusal(runner.get(finished))[:2] == (403, "study_token")
        assert get(runner, paused)["status"] == "paused"

        [webhook] = get(server.admin, f"{finished}/webhooks")
        events = frozen()["readings"]["finished"]["events"]
        assert (webhook["delivered"], webhook["waiting"]) == (len(events), 0)
        receiver.secret = frozen()["webhook"]["secret"]
        post(server.admin, f"{finished}/webhooks/{webhook['id']}/resend", {"seq": len(events)})
        assert [event(each) for each in receiver.wait_for(1)] == near(events[-1:])
        assert receiver.calls[0].id == frozen()["webhook"]["last_call_id"]


def test_stored_pictures_lab_runs_keys_and_submissions_still_work(settings, tmp_path):
    stored, settings = frozen("extras-2"), settings.model_copy(update={"outbound_hosts": "127.0.0.1"})
    study = stored["studies"]["paused"]
    path = f"/studies/{study['id']}"
    with Provider() as provider, serving(settings, tmp_path, "extras-2", language_models=provider.url) as server:
        assert extras(server, study) == near(stored["extras"])
        for run_id, recorded in stored["lab"].items():
            assert has(get(server.admin, f"/simulations/{run_id}")["result"], recorded), recorded["kind"]
        # The others would train their bots again, which a later version may do better.
        for run_id in stored["replayable"]:
            again = ended(server.admin, f"/simulations/{post(server.admin, f'/simulations/{run_id}/replay')['id']}")
            assert lab_figures(again["result"]) == near(lab_figures(stored["lab"][run_id]), 1e-9)

        came_back = post(server.client(), "/join/open", stored["links"]["finished"])
        assert (came_back["participant_id"], came_back["returning"]) == (study["people"]["finished"]["id"], True)
        assert refusal(server.client().post("/join/open", json=stored["links"]["erased"]))[1] == "prolific_id_taken"

        assert server.admin.post(f"{path}/calls/retry").is_success
        wait_for(lambda: get(server.admin, f"{path}/calls")["answered"] == stored["extras"]["calls"]["answered"] + 1)
        assert [headers["Authorization"] for headers in provider.headers] == [f"Bearer {KEY}"]


def test_a_stored_study_exports_the_rows_that_it_did(settings, tmp_path):
    earlier = (FIXTURES / "studies-2.export.zip").read_bytes()
    with serving(settings, tmp_path) as server:
        path = f"/studies/{frozen()['studies']['finished']['id']}/export"
        export = server.admin.get(path, params={"free_text": True}).raise_for_status().content
    for name in UNREGISTERED:
        rows = with_numbers(table(earlier, name))
        assert rows, name
        assert [pick(row, " ".join(rows[0])) for row in with_numbers(table(export, name))] == near(rows), name


def test_an_export_of_the_second_format_has_its_hash_and_replays():
    export, readings = Export(FIXTURES / "studies-2.export.zip"), frozen()["readings"]["finished"]
    assert (export.manifest.version, export.manifest.registration_sha256) == (2, readings["registration_hash"])
    replayed = export.replay()
    assert all(market.matches_record for market in replayed)
    assert {each.market_id: [each.replayed_price, each.replayed_forecast] for each in replayed} == near(
        {key: [row["price"], readings["forecasts"][key]["forecast"]] for key, row in readings["markets"].items()}
    )


def test_a_design_file_with_shares_and_pay_for_accuracy_loads(server, model_id):
    file = json.loads((FIXTURES / "design-2.json").read_text(encoding="utf-8"))
    study = post(server.admin, "/studies/from-file", {"file": file, "model_id": model_id})
    design = get(server.admin, f"/studies/{study['id']}/design")["design"]
    assert has(design, file["design"] | {"model_id": model_id})


def forecasts(server, study):
    """Of each closed market, with the weights behind it."""
    found = {}
    for market_id, row in markets(server, study).items():
        if row["status"] in ("closed", "resolved", "void"):
            why = get(server.admin, f"/markets/{market_id}/why")
            weights = {person["pseudonym"]: person["weight"] for person in why["people"]}
            weights |= {source["name"]: source["weight"] for source in why["sources"]}
            found[market_id] = pick(why, "forecast bots_weight") | {
                "forecasts": why.get("forecasts"),
                "weights": weights,
            }
    return found


def items(server, study):
    found = {}
    for market_id in markets(server, study):
        item = get(server.admin, f"/markets/{market_id}/item")
        changes = [pick(change, "field before after while_open") for change in item["changes"]]
        dates = pick(get(server.admin, f"/markets/{market_id}"), "opens_at closes_at")
        views = [
            pick(view, "name probability probabilities reason")
            for view in get(server.admin, f"/markets/{market_id}/forecasts")
        ]
        found[market_id] = pick(item, "description criteria") | dates | {"changes": changes, "views": views}
    return found


def roster(server, study):
    rows = get(server.admin, f"/studies/{study['id']}/participants")["participants"]
    return {row["id"]: pick(row, PERSON) for row in rows}


def holdings(server, study):
    """A socket has only the markets of its person's share, so this pins the shares too."""
    return people(server, study | {"people": {name: study["people"][name] for name in study["active"]}}, HOLDING)


def events(server, study):
    return [event(each) for each in get(server.admin, f"/studies/{study['id']}/events")]


def event(body):
    answers = [pick(each, "pseudonym probability stated reason") for each in body["data"]["people"]]
    data = pick(body["data"], "seq market_id item_id arm status outcome price forecast")
    return pick(body, "type timestamp") | data | {"people": answers}


READINGS = (markets, items, replays, forecasts, roster, holdings, payments, events, registration_hash)


def extras(server, study):
    admin, path = server.admin, f"/studies/{study['id']}"
    found = {key: pick(get(admin, f"/markets/{key}/item"), "model_id picture_id") for key in markets(server, study)}
    pictures = [server.client().get(f"/pictures/{each['picture_id']}") for each in found.values() if each["picture_id"]]
    calls, [batch] = get(admin, f"{path}/calls"), get(admin, f"{path}/payments")["batches"]
    return {
        "markets": found,
        "pictures": [hashlib.sha256(each.content).hexdigest() for each in pictures],
        "changes": [pick(each, "status model_id model_name outcomes") for each in get(admin, f"{path}/model-changes")],
        "calls": pick(calls, "made answered failed") | {"errors": [each["error"] for each in calls["failures"]]},
        "language_models": [pick(each, "name model has_key") for each in get(admin, "/language-models")],
        "to_approve": admin.get(f"/payments/{batch['id']}/file", params={"layout": "prolific"}).text.split(),
        "codes": {
            name: get(server.client(study["people"][name]["token"]), "/me")["completion_code"]
            for name in ("finished", "trading")
        },
    }


def lab_figures(result):
    if result["kind"] == "market":
        return [result["final_price"], digest(result["trades"])]
    return [pick(row, "arm accuracy brier") for row in result["rows"] + result["forecast_rows"]]


def after_task(server, study):
    return {"markets": markets(server, study), "items": items(server, study), "roster": roster(server, study)}


def trading_on(server, study):
    """An order of each kind and the answers to it; then the outcomes, and the forecasts that they fix."""
    post(server.admin, f"/studies/{study['id']}/resume")
    orders = [order(server, study, **deal) for deal in study["orders"]]
    for item_id, outcome in study["outcomes"].items():
        post(server.admin, f"/studies/{study['id']}/items/resolve", {"item_id": item_id, "outcome": outcome})
    return {"orders": orders, "forecasts": forecasts(server, study), "payments": payments(server, study)}


def has(value, stored):
    """Whether a design has all that was stored. It may have gained fields since."""
    if isinstance(stored, dict):
        return all(has(value[key], each) for key, each in stored.items())
    if isinstance(stored, list):
        return len(value) == len(stored) and all(map(has, value, stored))
    return value == stored


def with_numbers(rows):
    """So that `near` can pass over their last digits."""

    def read(cell):
        try:
            return [float(each) for each in cell.split()]
        except ValueError:
            return cell

    return [{column: read(cell) for column, cell in row.items()} for row in rows]
