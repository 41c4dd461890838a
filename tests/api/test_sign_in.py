from datetime import UTC, datetime

from sqlalchemy import update

from hybridmarket.store.tables.accounts import credentials
from tests.support.admins import PASSWORD, invitation, new_admin
from tests.support.replies import refusal


def sign_in(browser, name, password=PASSWORD, **options):
    return browser.post("/session", json={"name": name, "password": password}, **options)


def test_an_admin_joins_signs_out_and_signs_in(any_server):
    assert any_server.client().get("/session").json()["needs_setup"]
    browser = new_admin(any_server, "Änne")
    session = browser.get("/session").json()
    assert (session["admin"]["name"], session["needs_setup"]) == ("Änne", False)

    stolen = any_server.client()
    stolen.cookies = dict(browser.cookies)
    assert stolen.get("/datasets").status_code == 200
    browser.delete("/session")
    assert stolen.get("/datasets").status_code == browser.get("/datasets").status_code == 401

    assert sign_in(browser, " änne ").json()["name"] == "Änne"
    assert browser.get("/datasets").status_code == 200


def test_a_wrong_name_and_a_wrong_password_get_the_same_answer(server):
    new_admin(server, "first")
    browser = server.client()
    answers = {refusal(sign_in(browser, name, "not the password")) for name in ("first", "nobody", "operator")}
    assert answers == {(401, "wrong_password", "The name or the password is wrong.")}
    assert not browser.cookies


def test_an_invitation_works_once_and_survives_refused_forms(server):
    new_admin(server, "first")
    form = {"token": invitation(server), "name": "second", "password": PASSWORD}
    browser = server.client()

    def accept(**changes):
        return browser.post("/admins/accept", json=form | changes)

    assert "at least 10 characters" in refusal(accept(password="short"))[2]
    assert refusal(accept(name="FIRST"))[1] == "name_taken"
    assert refusal(accept(name="operator"))[1] == "name_taken"
    assert accept().status_code == 200
    assert refusal(accept(name="third"))[1] == "spent_link"


def test_an_invitation_is_no_api_token(server):
    token = invitation(server)
    assert server.client(token).get("/datasets").status_code == 401
    assert server.client().post("/session/link", json={"token": token}).status_code == 401


def test_sessions_and_invitations_expire(server):
    browser, token = new_admin(server, "first"), invitation(server)
    with server.database.write() as connection:
        connection.execute(update(credentials).values(expires_at=datetime.now(UTC)))
    assert browser.get("/datasets").status_code == 401
    assert browser.post("/admins/accept", json={"token": token, "name": "b", "password": PASSWORD}).status_code == 403


def test_a_new_password_signs_out_other_browsers(server):
    here, there = new_admin(server, "first"), server.client()
    sign_in(there, "first")
    change = {"current_password": "not the password", "new_password": "a longer, newer one"}
    assert refusal(here.put("/session/password", json=change))[1] == "wrong_password"
    assert there.get("/datasets").status_code == 200

    here.put("/session/password", json=change | {"current_password": PASSWORD}).raise_for_status()
    assert (here.get("/datasets").status_code, there.get("/datasets").status_code) == (200, 401)
    assert sign_in(there, "first").status_code == 401
    assert sign_in(there, "first", "a longer, newer one").status_code == 200


def test_guessing_is_throttled_without_locking_the_admin_out(server):
    new_admin(server, "first")
    guesser = server.client()
    # The server trusts a proxy on loopback to say who is calling.
    guesser.headers["X-Forwarded-For"] = "127.0.0.7"
    statuses = [sign_in(guesser, "first", f"guess {number}").status_code for number in range(11)]
    assert statuses == [401] * 10 + [429]
    assert refusal(sign_in(guesser, "first"))[1] == "too_many_attempts"
    assert sign_in(server.client(), "first").status_code == 200


def test_the_cookie_is_hidden_from_scripts_and_works_over_plain_http(server):
    new_admin(server, "first")
    attributes = set(sign_in(server.client(), "first").headers["set-cookie"].lower().split("; "))
    assert {"httponly", "samesite=lax"} <= attributes
    assert "secure" not in attributes
