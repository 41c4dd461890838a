from tests.support.admins import PASSWORD, new_admin
from tests.support.models import add_model
from tests.support.replies import refusal


def test_a_token_works_until_it_is_revoked_even_in_a_browser(any_server):
    owner = new_admin(any_server, "first")
    issued = owner.post("/tokens", json={"label": "nightly"}).json()
    assert owner.get("/tokens").json()[0]["last_used_at"] is None

    program, browser = any_server.client(issued["token"]), any_server.client()
    browser.post("/session/link", json={"token": issued["token"]}).raise_for_status()
    assert program.get("/datasets").status_code == browser.get("/datasets").status_code == 200
    (listed,) = owner.get("/tokens").json()
    assert (listed["label"], listed["admin"]) == ("nightly", "first")
    assert listed["last_used_at"]

    owner.delete(f"/tokens/{issued['id']}").raise_for_status()
    assert program.get("/datasets").status_code == browser.get("/datasets").status_code == 401


def test_a_removed_admin_keeps_no_way_in(any_server):
    stays, goes = new_admin(any_server, "stays"), new_admin(any_server, "goes")
    program = any_server.client(goes.post("/tokens", json={"label": "kept"}).json()["token"])
    spare = goes.post("/admins/invitations").json()["link"].partition("#")[2]
    ids = {admin["name"]: admin["id"] for admin in stays.get("/admins").json()}

    assert refusal(stays.delete(f"/admins/{ids['stays']}"))[1] == "own_account"
    stays.delete(f"/admins/{ids['goes']}").raise_for_status()

    assert goes.get("/datasets").status_code == program.get("/datasets").status_code == 401
    assert goes.post("/admins/accept", json={"token": spare, "name": "back", "password": PASSWORD}).status_code == 403
    assert [entry["admin"] for entry in stays.get("/audit").json()].count("goes") == 3


def test_the_log_holds_changes_and_downloads_but_not_reads_or_refusals(server):
    model_id = add_model(server.database)
    browser = new_admin(server, "first")
    program = server.client(browser.post("/tokens", json={"label": "nightly"}).json()["token"])
    program.get(f"/models/{model_id}").raise_for_status()
    program.post(f"/models/{model_id}/predict", json={"items": [{"size": 1}]}).raise_for_status()
    assert program.delete("/models/unknown").status_code == 404
    program.get(f"/models/{model_id}/file").raise_for_status()

    log = browser.get("/audit").json()
    assert [(entry["admin"], entry["token"], entry["action"]) for entry in log] == [
        ("first", "nightly", "Download model"),
        ("first", None, "Create token"),
        ("first", None, "Accept invitation"),
        ("operator", "HYBRIDMARKET_ADMIN_TOKEN", "Invite admin"),
    ]
    assert model_id in log[0]["path"]
    assert browser.get("/audit", params={"before": log[1]["id"], "limit": 1}).json() == [log[2]]
