"""Signing in and out, the team's page, and working without a mouse."""

from playwright.sync_api import expect

from tests.browser.researcher import choose, confirm, follow, heading, press, rows, sign_in
from tests.support.admins import PASSWORD, new_admin
from tests.support.studies import Study, ok


def type_credentials(page, name, password):
    page.get_by_label("Name").fill(name)
    page.get_by_role("textbox", name="Password").fill(password)
    page.keyboard.press("Enter")


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(80):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"The Tab key never reaches {control}.")


def test_signing_in_leads_to_the_page_asked_for_and_being_removed_leads_out(server, page):
    new_admin(server, "Colleague")
    study = Study(server)
    page.goto(f"{server.url}/admin/studies/{study.id}")
    type_credentials(page, "Colleague", "not the password")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    type_credentials(page, "Colleague", PASSWORD)
    expect(heading(page, "A study")).to_be_visible()

    choose(page, "Your account", "Sign out")
    type_credentials(page, "Colleague", PASSWORD)
    follow(page, "A study")
    (colleague,) = ok(server.admin.get("/admins"))
    ok(server.admin.delete(f"/admins/{colleague['id']}"))
    expect(heading(page, "A study")).to_have_count(0)
    expect(page.get_by_role("navigation")).to_have_count(0)


def test_a_token_works_until_it_is_revoked_and_the_log_names_it(server, page):
    sign_in(page, server, "/team")
    press(page, "New token")
    page.get_by_label("What is it for?").fill("Nightly panel")
    confirm(page, "Create token")
    program = server.client(page.get_by_role("textbox", name="API token").input_value())
    ok(program.post("/studies", json={"name": "By a program"}))
    page.keyboard.press("Escape")

    choose(page, "Actions for Nightly panel", "Revoke")
    confirm(page, "Revoke")
    assert program.get("/studies").status_code == 401
    expect(rows(page, "Log").filter(has_text="Create study")).to_contain_text("Nightly panel")


def test_a_study_is_launched_and_resolved_by_keyboard_alone(server, page):
    def use(role, name, keys="Enter", scope=page):
        tab_to(page, scope.get_by_role(role, name=name, exact=True))
        page.keyboard.press(keys)

    sign_in(page, server)
    dialog = page.get_by_role("dialog")
    use("link", "New study")
    for field, text in [("Name", "By keys"), ("Question", "Does it work?")]:
        tab_to(page, page.get_by_role("textbox", name=field))
        page.keyboard.type(text)
    use("button", "Create study")
    use("button", "Open markets")
    use("button", "Open markets", scope=dialog)
    expect(rows(page, "Markets")).to_contain_text("Open")

    use("button", "Actions for Does it work?")
    for name in ("Correct or clarify", "Close this market"):
        expect(page.get_by_role("menuitem", name=name)).to_be_focused()
        page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    use("button", "Resolve yes", scope=dialog)
    expect(rows(page, "Markets")).to_contain_text("Resolved yes")
    expect(page.get_by_role("button", name="Actions for Does it work?")).to_be_focused()
