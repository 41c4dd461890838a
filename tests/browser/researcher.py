"""The dashboard, worked the way a researcher works it: by what the controls say."""

import csv
from pathlib import Path

from playwright.sync_api import expect

from tests.support.waiting import PATIENCE_SECONDS

TRAINING_MS = 4 * PATIENCE_SECONDS * 1000


def sign_in(page, server, path="", origin=None):
    """With the server's own token, as the demo's admin link does."""
    origin = origin or server.url
    page.goto(f"{origin}/admin/enter#{server.settings.admin_token}")
    expect(heading(page, "Studies")).to_be_visible()
    if path:
        page.goto(f"{origin}/admin{path}")
    return page


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def section(page, name):
    return page.get_by_role("region", name=name, exact=True)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).click()


def unfold(scope, title):
    scope.locator("summary", has_text=title).click()


def choose(page, menu, action, scope=None):
    """An action in the menu whose name starts with `menu`."""
    (scope or page).get_by_role("button", name=menu).click()
    page.get_by_role("menuitem", name=action, exact=True).click()


def confirm(page, name):
    """Press the open dialog's button, and wait for the server to have agreed."""
    submit = page.get_by_role("dialog").get_by_role("button", name=name, exact=True)
    submit.click()
    expect(submit).to_have_count(0)


def do(page, name):
    """Press a button that asks first, and say yes."""
    press(page, name)
    confirm(page, name)


def rows(page, table):
    return page.get_by_role("table", name=table, exact=True).locator("tbody tr")


def cells(page, table):
    expect(rows(page, table).first).to_be_visible()
    return rows(page, table).evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))")


def stat(scope, label):
    return scope.locator(f"dt:text-is('{label}') + dd p").first


def saved(page, start):
    """The file that `start` makes the browser download."""
    with page.expect_download() as download:
        start()
    return Path(download.value.path())


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def upload(page, file, label, **roles):
    follow(page.get_by_role("navigation", name="Dashboard"), "Datasets")
    page.get_by_label("Upload a table").set_input_files(file)
    page.get_by_label("Label column").select_option(label)
    press(page, "Use this label")
    for column, role in {label: None, **roles}.items():
        select = page.get_by_label(f"Role of {column}", exact=True)
        if role:
            select.select_option(role)
        expect(select).to_have_value(role or "label")


def train(page):
    press(page, "Train bots")
    confirm(page, "Train")
    expect(heading(page, "Scores")).to_be_visible(timeout=TRAINING_MS)


def create_study(page):
    """Send the launch form, and give the new study's id."""
    press(page, "Create study")
    expect(page.get_by_role("navigation", name="Study", exact=True)).to_be_visible()
    return page.url.rpartition("/")[2]
