"""Every page of the dashboard, on a phone in the dark and on a desktop in the light."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible
from tests.browser.researcher import choose, follow, heading, press, rows, section, sign_in, stat, unfold
from tests.support.admins import new_admin
from tests.support.studies import Study, item, ok

SCREENS = pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
ARMS = [{"name": "hybrid"}, {"name": "people only", "bots": False}, {"name": "bots only", "people": False}]


def traded_study(server, model_id):
    """Three arms on six items. All but the last item are resolved."""
    items = [item(number, label=number % 5 > 1) for number in range(6)]
    payments = {"fee_cents": 200, "bonus_cents": 150}
    study = Study(server, items, model_id=model_id, arms=ARMS, open_link=True, payments=payments)
    people = study.invite(4)
    study.open()
    for place, person in enumerate(people):
        for number, market in enumerate(person.snapshot()["markets"]):
            person.buy(market["market_id"], "yes" if (number + place) % 3 else "no", 150)
    [hybrid, *_] = (person for person in people if person.invitation["arm"] == "hybrid")
    hybrid.forecast(study.markets[0], 0.1, rationale="The payslip looks forged.")
    for each in items[:-1]:
        study.post("/items/resolve", {"item_id": each["item_id"], "outcome": "yes" if each["label"] else "no"})
    study.post("/announcements", {"text": "One market left."})
    return study


@SCREENS
def test_the_pages_of_a_new_server(server, new_page, width, scheme):
    page = new_page(width, scheme)
    page.goto(ok(server.admin.post("/admins/invitations"))["link"])
    expect(heading(page, "Create your account")).to_be_visible()
    assert_accessible(page)
    new_admin(server, "Colleague")
    page.goto(f"{server.url}/admin")
    expect(heading(page, "Sign in")).to_be_visible()
    assert_accessible(page)

    sign_in(page, server)
    for area, sign in [
        ("Studies", "Bring a table"),
        ("Datasets", "heart"),
        ("Models", "No models yet"),
        ("Team", "Colleague"),
    ]:
        follow(page, area)
        expect(page.get_by_text(sign).first).to_be_visible()
        assert_accessible(page)
    page.goto(f"{server.url}/admin/studies/new")
    unfold(page, "Description, picture")
    expect(page.get_by_text("One person")).to_be_visible()
    assert_accessible(page)
    page.goto(f"{server.url}/admin/studies/none")
    expect(page.get_by_role("alert")).to_contain_text("no such study")
    assert_accessible(page)


@SCREENS
def test_the_pages_from_a_table_to_a_launch(server, model_id, new_page, width, scheme):
    page = sign_in(new_page(width, scheme), server, "/datasets")
    follow(page, "small.csv")
    expect(rows(page, "Rows")).to_have_count(8)
    assert_accessible(page)
    press(page, "Train bots")
    unfold(page, "Name, preset and seed")
    assert_accessible(page)

    page.goto(f"{server.url}/admin/models/{model_id}")
    expect(rows(page, "Items")).to_have_count(8)
    assert_accessible(page)
    rows(page, "Items").first.get_by_role("button").click()
    expect(page.get_by_role("dialog")).to_contain_text("What moved them")
    assert_accessible(page)
    page.keyboard.press("Escape")

    follow(page, "Use in a new study")
    expect(rows(page, "Items")).to_have_count(8)
    expect(page.get_by_text("One person")).to_be_visible()
    assert_accessible(page)
    unfold(page, "All settings")
    for title in ("Schedule", "Arms", "Market rules", "What participants see", "Before trading", "After trading"):
        unfold(page, title)
    for name in ("Compare hybrid, people and bots", "Add a practice question", "Add an exit question"):
        press(page, name)
    expect(page.get_by_text("One person")).to_have_count(2)
    assert_accessible(page)


@SCREENS
def test_the_pages_of_a_study(server, model_id, new_page, width, scheme):
    study = traded_study(server, model_id)
    page = sign_in(new_page(width, scheme), server)
    expect(rows(page, "Studies")).to_have_count(1)
    assert_accessible(page)
    follow(page, "A study")
    tabs = {
        "Markets": rows(page, "Markets").first,
        "People": rows(page, "Participants").first,
        "Monitor": rows(page, "Sent announcements"),
        "Design": page.get_by_text("One person").first,
        "Report": rows(page, "Differences").first,
        "Payments": rows(page, "Earnings").first,
        "Export": heading(page, "Register the forecasts"),
    }
    for tab, sign in tabs.items():
        follow(page, tab)
        expect(sign).to_be_visible()
        assert_accessible(page)
    follow(page, "Report")
    expect(rows(page, "People's scores")).to_have_count(4)
    follow(page, "People")
    choose(page, "Actions for", "Exclude from an item", scope=rows(page, "Participants").first)
    page.get_by_role("radio").first.check()
    assert_accessible(page)
    page.get_by_role("dialog").get_by_label("Search the questions").fill("Question 5")
    expect(page.get_by_role("button", name="Exclude", exact=True)).to_be_disabled()

    page.goto(f"{server.url}/admin/markets/{study.markets[0]}")
    expect(rows(page, "People's views").first).to_contain_text("The payslip looks forged.")
    press(page, "Lay it over the chart")
    expect(stat(section(page, "What if"), "Difference")).to_be_visible()
    assert_accessible(page)

    page.goto(study.get()["projector_link"])
    expect(heading(page, "Scan to join")).to_be_visible()
    assert_accessible(page)
    study.resolve_item("item-5", "yes")
    expect(heading(page, "The study is over")).to_be_visible()
    expect(heading(page, "Scan to join")).to_have_count(0)
