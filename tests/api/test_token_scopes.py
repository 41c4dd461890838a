"""Every route, tried with read-only tokens and tokens for one study."""

from types import SimpleNamespace

import pytest

from hybridmarket.api.auth import scopes
from tests.api.test_access import CALLERS, EVERYONE, call, contents, routes
from tests.support.servers import ThreadServer, settings_for
from tests.support.studies import Person, Study, item, ok, refusal
from tests.support.world import populate

OF_A_STUDY = scopes.STUDY_READS | scopes.STUDY_CHANGES
START_A_PROCESS = ("download_export", "get_registration")
POSTS_THAT_ONLY_READ = {
    *(
        "replay_market",
        "design_reach",
        "design_items_needed",
        "list_usual_columns",
        "predict_items",
        "explain_items",
        "estimate_simulation",
    ),
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with ThreadServer(settings_for(tmp_path_factory.mktemp("scopes"), job_workers=0)) as server:
        yield populate(server)


def limited(server, **limits):
    client = server.client(ok(server.admin.post("/tokens", json={"label": "limited", **limits}))["token"])
    assert ok(client.get("/session"))["admin"]  # Its first use is noted.
    return client


def for_admins(world, but=()):
    """`test_access` fails on a route that it does not list, so none is missed here."""
    names = {name for name, callers in CALLERS.items() if "admin" in callers and callers != EVERYONE}
    return [route for route in routes(world.server) if route.name in names.difference(but)]


def refused_by_scope(response):
    return response.status_code == 403 and response.json()["code"] in ("read_only_token", "study_token")


def test_the_lists_name_real_routes_and_call_nothing_a_read_that_is_not(world):
    known = {route.name: route for route in routes(world.server)}
    reads = scopes.ABOUT_NOTHING | scopes.STUDY_READS | scopes.SERVER_READS
    assert reads | scopes.STUDY_CHANGES | scopes.UPLOADS <= known.keys()
    assert {name for name in reads if "GET" not in known[name].methods} == POSTS_THAT_ONLY_READ
    for name in OF_A_STUDY:
        assert any(f"{{{each}_id}}" in known[name].path for each in ("study", "market", "participant", "batch")), name


@pytest.mark.parametrize("read_only", [False, True])
def test_another_studys_token_is_refused_everywhere_and_changes_nothing(world, read_only):
    client = limited(world.server, study_id=world.other_study_id, read_only=read_only)
    before = contents(world.server.database)
    let_in = {route.name for route in for_admins(world) if not refused_by_scope(call(world, client, route))}
    assert let_in == {"default_design"} | (set() if read_only else {"upload_picture"})
    assert contents(world.server.database) == before


def test_a_read_only_token_changes_nothing_and_sees_no_secret(world):
    server, study = world.server, Study.existing(world.server, world.ids["study_id"])
    codes = {"prolific_code": "CODE-ONE", "completion_code": "CODE-TWO", "return_url": "https://example.org/CODE-THREE"}
    ok(study.change(open_link=True, **codes))
    secrets = [*codes.values(), study.code, study.get()["projector_link"].split("#")[1], world.tokens["participant"]]
    client, before = limited(server, read_only=True), contents(server.database)
    for route in for_admins(world, but=START_A_PROCESS):
        response = call(world, client, route)
        listed = route.name in scopes.ABOUT_NOTHING | scopes.STUDY_READS | scopes.SERVER_READS
        assert refused_by_scope(response) != listed and not response.is_server_error, route.name
        assert not any(secret in response.text for secret in secrets), route.name
    after = contents(server.database)
    assert {name for name in before if before[name] != after[name]} == {"audit_log"}  # Downloads are logged.


def test_a_read_only_token_is_never_told_who_people_are(world):
    study = Study(world.server, [item(features={})], payments={"fee_cents": 100}).open()
    roster = [{"name": "Secret Name", "email": "secret@example.org", "details": {"room": "Secret room"}}]
    Person(study, **study.post("/participants", {"roster": roster})[0]).forecast(study.markets[0], 0.7)
    study.resolve(study.markets[0], "yes")
    batch = study.post("/payments/batches", {"kind": "fee"})
    reader, runner = limited(world.server, read_only=True), limited(world.server, study_id=study.id)
    ids = world.ids | {"study_id": study.id, "market_id": study.markets[0], "batch_id": batch["id"]}
    ours = SimpleNamespace(**vars(world) | {"ids": ids})
    reads = [route for route in for_admins(world, but=START_A_PROCESS) if "GET" in route.methods]

    def naming(client):
        return {route.name for route in reads if "Secret " in call(ours, client, route).text}

    assert naming(runner) >= {"list_participants", "get_why", "get_people_scores", "get_payments"}
    assert naming(reader) == set()
    [row] = ok(reader.get(f"{study.path}/participants"))["participants"]
    assert row["pseudonym"] and row["email"] is None
    assert [ok(each.get(f"{study.path}/participants?q=secret"))["total"] for each in (runner, reader)] == [1, 0]


def test_a_browser_that_signs_in_with_a_limited_token_is_as_limited(world):
    token = ok(world.server.admin.post("/tokens", json={"label": "a", "read_only": True}))["token"]
    browser = world.server.client()
    ok(browser.post("/session/link", json={"token": token}))
    assert ok(browser.get("/studies"))["total"]
    assert refusal(browser.post("/tokens", json={"label": "b"})) == "read_only_token"


def test_programs_for_two_studies_may_use_one_idempotency_key_and_get_only_their_own_replies(world):
    studies = [Study(world.server, [item(features={})]) for _ in range(2)]
    clients = [limited(world.server, study_id=study.id) for study in studies]

    def invite(client, study):
        return client.post(f"{study.path}/participants", json={"count": 1}, headers={"Idempotency-Key": "first"})

    first, second = map(ok, map(invite, clients, studies))
    assert first != second and ok(invite(clients[0], studies[0])) == first
    assert refused_by_scope(invite(clients[1], studies[0]))


def test_a_token_outlives_its_study_but_opens_nothing(world):
    admin, study = world.server.admin, Study(world.server, [item(features={})], name="Short-lived")
    assert refusal(admin.post("/tokens", json={"label": "a", "study_id": ""})) == "unknown_study"
    client = limited(world.server, study_id=study.id)
    assert ok(admin.get("/tokens"))[-1]["study"] == "Short-lived"
    ok(admin.delete(study.path))
    assert [ok(admin.get("/tokens"))[-1][name] for name in ("study_id", "study")] == [study.id, None]
    assert refused_by_scope(client.get("/studies"))


def test_a_studys_token_runs_that_study_and_reaches_no_further(world):
    # After the other walks, since these calls really close things.
    client = limited(world.server, study_id=world.ids["study_id"])
    for route in for_admins(world, but=START_A_PROCESS):
        response = call(world, client, route)
        listed = route.name in OF_A_STUDY | scopes.ABOUT_NOTHING | scopes.UPLOADS and "{batch_id}" not in route.path
        assert refused_by_scope(response) != listed and not response.is_server_error, route.name


def test_a_batch_of_payments_belongs_to_its_study(world):
    study = Study(world.server, [item(features={})], payments={"fee_cents": 100}).open()
    study.invite()[0].forecast(study.markets[0], 0.7)
    study.post("/close")
    file = f"/payments/{study.post('/payments/batches', {'kind': 'fee'})['id']}/file"
    assert limited(world.server, study_id=study.id).get(file).is_success
    assert refused_by_scope(limited(world.server, study_id=world.other_study_id).get(file))
