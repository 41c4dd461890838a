"""Every route and socket message, tried by everyone. A route that is not listed here fails the tests."""

import io
import json
import logging
import typing
import zipfile

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import select
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from hybridmarket.live.requests import ClientMessage
from hybridmarket.store.tables import whole_schema
from hybridmarket.store.tables.studies import studies
from tests.support.language_models import KEY, Provider
from tests.support.receiver import Receiver
from tests.support.replies import refusal
from tests.support.servers import ThreadServer, settings_for
from tests.support.waiting import PATIENCE_SECONDS
from tests.support.world import populate

EVERYONE = {"anonymous", "participant", "classmate", "outsider", "admin"}

# Who may call each route, by its function's name. The ids in every address are `participant`'s.
# fmt: off
ALLOWED = {
    frozenset(EVERYONE): [
        "openapi", "health", "get_session", "sign_out", "get_picture", "get_mail_offer", "ask_for_link",
        # These take their secret in the body.
        "sign_in", "sign_in_with_token", "accept_invitation", "join_with_personal_link", "join_with_open_link",
    ],
    frozenset({"participant", "classmate", "outsider"}): ["who_am_i"],
    frozenset({"participant", "classmate", "admin"}): ["get_market", "list_trades", "get_price_history"],
    frozenset({"participant"}): [
        "get_profile", "give_consent", "pass_instructions", "answer_practice_question", "run_practice_market",
        "list_my_markets", "get_my_item", "get_bots_view", "list_rationales", "get_portfolio", "get_my_results",
        "get_my_mail", "set_my_mail", "answer_entry_questions",
        "get_leaderboard", "list_my_finished_markets", "finish_study", "withdraw", "note_locale",
    ],
    # Only their own keys open these.
    frozenset(): ["get_projection", "get_subscription", "show_unsubscribe_page", "unsubscribe", "resubscribe"],
    frozenset({"admin"}): [
        "metrics", "change_password", "list_admins", "invite_admin", "remove_admin", "list_tokens", "create_token",
        "revoke_token", "read_audit_log",
        "upload_dataset", "list_catalogue", "import_dataset", "list_datasets", "get_dataset", "get_dataset_rows",
        "change_dataset", "delete_dataset", "upload_beliefs", "list_beliefs", "upload_picture", "delete_picture",
        "read_dataset_again", "preview_roster_file", "download_outcomes_template", "list_usual_columns",
        "list_shown_columns", "set_shown_columns",
        "train_model", "teach_model", "list_models", "get_model", "cancel_training", "delete_model",
        "download_model", "predict_items", "explain_items", "rank_items",
        "list_tasks",
        "create_study", "list_studies", "create_study_from_file", "get_study", "change_study", "delete_study",
        "download_design", "clone_study", "rehearse_study", "open_study", "pause_study", "resume_study",
        "extend_study", "close_study", "default_design", "design_reach", "design_items_needed", "get_monitor",
        "send_announcement", "get_coverage",
        "add_markets", "add_markets_from_dataset", "list_study_markets", "get_market_item", "resolve_item",
        "undo_item", "resolve_known", "resolve_market", "undo_resolution", "close_market", "extend_market",
        "invite_participants", "invite_roster", "list_participants", "reissue_unused_links", "reissue_link",
        "exclude_participant", "erase_participant", "remove_study_item", "correct_study_item",
        "get_study_mail", "mail_invitations", "mail_invitation", "retry_mail",
        "get_payments", "set_payment_rules", "record_payment_batch", "download_payment_batch",
        "cancel_payment_batch", "get_market_path", "replay_market", "resolve_outcomes_file", "get_report",
        "download_export", "get_registration", "get_people_scores", "get_why",
        "list_events", "add_webhook", "list_webhooks", "delete_webhook", "list_deliveries", "resend_events",
        "list_encoders", "upload_model", "change_study_model", "list_model_changes",
        "post_source_view", "list_source_views", "add_language_model", "list_language_models", "change_language_model",
        "delete_language_model", "try_language_model", "get_calls", "retry_calls",
        "start_simulation", "estimate_simulation", "list_simulations", "get_simulation", "download_simulation",
        "replay_simulation", "open_simulated_market", "cancel_simulation", "delete_simulation",
    ],
}
# fmt: on
CALLERS = {name: callers for callers, names in ALLOWED.items() for name in names}
SOCKET = "trade"
FRAMES = {
    "order": ({"side": "yes", "shares": 1}, "fill"),
    "forecast": ({"probability": 0.7}, "noted"),
    "autopilot": ({"autopilot": None}, "noted"),
    "quote": ({"probability": 0.7}, "quote"),
    "watch": ({}, "history"),
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with ThreadServer(settings_for(tmp_path_factory.mktemp("access"), job_workers=0)) as server:
        yield populate(server)


def routes(server):
    return [route for route in iter_route_contexts(server.app.routes) if route.name != SOCKET]


def call(world, client, route):
    method = min(route.methods)
    address = world.server.url + route.path.format(**world.ids)
    return client.request(method, address, json=None if method in ("GET", "DELETE") else {})


def contents(database):
    tables = [table for table in whole_schema().sorted_tables if table.name != "presence"]
    with database.read() as connection:
        return {table.name: connection.execute(select(table)).all() for table in tables}


def test_every_route_and_frame_is_listed(world):
    assert sorted(route.name for route in routes(world.server)) == sorted(CALLERS)
    frames = typing.get_args(typing.get_args(ClientMessage)[0])
    assert {typing.get_args(frame.model_fields["type"].annotation)[0] for frame in frames} == set(FRAMES)


@pytest.mark.parametrize("caller", sorted(EVERYONE))
def test_routes_that_are_not_ones_own_refuse_and_change_nothing(world, caller):
    client, before = world.server.client(world.tokens[caller]), contents(world.server.database)
    for route in routes(world.server):
        if caller not in CALLERS[route.name]:
            # Another study's market is not said to exist.
            hidden = caller == "outsider" and "classmate" in CALLERS[route.name]
            assert refusal(call(world, client, route))[0] in ((404,) if hidden else (401, 403)), route.name
    assert contents(world.server.database) == before


def test_a_participants_cookie_gives_no_more_than_their_token(world):
    browser = world.server.client()
    browser.post("/join", json={"token": world.tokens["classmate"]}).raise_for_status()
    (token,) = browser.cookies.values()
    browser.cookies.update({"hybridmarket_admin": token, f"hm_p_{world.ids['participant_id']}": token})
    for route in routes(world.server):
        if "classmate" not in CALLERS[route.name]:
            assert refusal(call(world, browser, route))[0] in (401, 403), route.name


def test_routes_that_are_ones_own_let_one_in_and_give_out_no_stored_secret(settings, caplog):
    # These calls really close and delete things, so they get a server of their own, and the reads go first.
    settings = settings.model_copy(update={"job_workers": 0, "outbound_hosts": "127.0.0.1"})
    caplog.set_level(logging.DEBUG, "hybridmarket")
    with ThreadServer(settings) as server, Receiver() as receiver, Provider() as provider:
        world = populate(server)
        world.ids["webhook_id"] = receiver.subscribe(server.admin, world.ids["study_id"]).id
        world.ids["language_model_id"] = provider.add_to(server)["id"]
        with server.database.read() as connection:
            secrets = [KEY, receiver.secret.removeprefix("whsec_"), *connection.scalars(select(studies.c.secret))]
        calls = [(route, caller) for route in routes(server) for caller in CALLERS[route.name]]
        calls.sort(key=lambda c: ("GET" not in c[0].methods, c[1] == "admin", c[0].name == "withdraw"))
        clients = {caller: server.client(token) for caller, token in world.tokens.items()}
        for route, caller in calls:
            response = call(world, clients[caller], route)
            assert response.status_code not in (401, 403) and not response.is_server_error, (route.name, caller)
            if "GET" in route.methods and "{batch_id}" not in route.path:
                assert response.status_code in (200, 409), (route.name, caller, response.text)
            assert not [secret for secret in secrets if secret.encode() in unzipped(response.content)], route.name
    logged = str([vars(record) for record in caplog.records])
    assert "list_webhooks" in logged and not [secret for secret in secrets if secret in logged]


def unzipped(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def socket(world, caller, study_id=None, **options):
    token = world.tokens[caller]
    address = f"{world.server.url.replace('http', 'ws')}/api/v1/studies/{study_id or world.ids['study_id']}/ws"
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return connect(address, additional_headers=headers, open_timeout=PATIENCE_SECONDS, **options)


def answer(connection, world, kind):
    connection.send(json.dumps({"type": kind, "id": kind, "market_id": world.ids["market_id"], **FRAMES[kind][0]}))
    while (frame := json.loads(connection.recv(PATIENCE_SECONDS))).get("id") != kind:
        pass
    return frame


@pytest.mark.parametrize("caller", ["anonymous", "outsider", "admin"])
def test_the_socket_closes_before_saying_anything_to_those_outside_the_study(world, caller):
    with socket(world, caller) as connection, pytest.raises(ConnectionClosed) as closed:
        connection.recv(PATIENCE_SECONDS)
    assert closed.value.rcvd.code == 4401


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_works_only_on_the_markets_of_ones_own_study(world, kind):
    with socket(world, "outsider", world.other_study_id) as connection:
        assert answer(connection, world, kind)["code"] == "market_not_found"
    with socket(world, "participant") as connection:
        assert answer(connection, world, kind)["type"] == FRAMES[kind][1]


def test_a_frame_past_the_limit_closes_the_socket(world):
    with socket(world, "participant") as connection, pytest.raises(ConnectionClosed) as closed:
        connection.send(" " * (world.server.settings.max_frame_bytes + 1))
        while True:
            connection.recv(PATIENCE_SECONDS)
    assert closed.value.rcvd.code == 1009


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "http://127.0.0.1:1", "null"])
def test_another_sites_page_can_neither_write_nor_open_a_socket(world, origin):
    client = world.server.client(world.tokens["admin"])
    client.headers["Origin"] = origin
    for route in routes(world.server):
        if "GET" not in route.methods:
            assert refusal(call(world, client, route))[1] == "foreign_origin", route.name
    with pytest.raises(InvalidStatus, match="403"), socket(world, "participant", origin=origin):
        pass
    with socket(world, "participant", origin=world.server.url) as connection:
        assert json.loads(connection.recv(PATIENCE_SECONDS))["type"] == "snapshot"
