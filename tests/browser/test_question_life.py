"""A dated question from the researcher's form to a returning participant's phone, each in their own time zone."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible
from tests.browser.forecaster import button, enter
from tests.browser.researcher import heading, press, section, sign_in, unfold
from tests.support.studies import Study, item


def test_a_question_is_dated_corrected_and_found_again(server, new_page):
    consent = "## Your data\n\n- **Nobody** sees <b>it</b>\n- [Policy](https://example.org)"
    study = Study(server, [item(n, features={}) for n in range(10)], consent=consent, duration_seconds=86_400).open()
    [person] = study.invite()
    day = (datetime.now(UTC) + timedelta(days=14)).date()

    desk = sign_in(new_page(timezone_id="Asia/Tokyo"), server, f"/studies/{study.id}/items")
    desk.get_by_role("textbox", name="Question", exact=True).fill("Will it snow in Olso?")
    unfold(desk, "Description, picture")
    desk.get_by_label("Resolution criteria").fill("By the *official* gauge.")
    desk.get_by_label("Closes").fill("2020-01-01T21:00")
    press(desk, "Add 1 item")
    expect(desk.get_by_role("alert")).to_contain_text("closing date of 'Will it snow in Olso?' has already passed")
    desk.get_by_label("Closes").fill(f"{day}T21:00")
    press(desk, "Add 1 item")
    press(desk, "Actions for Will it snow in Olso?")
    desk.get_by_role("menuitem", name="Correct or clarify").click()
    expect(desk.get_by_label("Closes")).to_have_value(f"{day}T21:00")

    phone = enter(new_page(360, timezone_id="America/Lima", locale="en-US"), person)
    expect(heading(phone, "Your data")).to_be_visible()
    expect(phone.get_by_role("listitem").first).to_have_text("Nobody sees <b>it</b>")
    button(phone, "I agree").click()
    expect(phone.get_by_role("link", name=re.compile("Olso"))).to_contain_text(re.compile(r"1[34] d"))
    market_id = study.get("/markets", q="Olso")["markets"][0]["id"]
    person.ask("order", market_id, side="yes", shares=5)

    dialog = desk.get_by_role("dialog")
    dialog.get_by_role("textbox", name="Question", exact=True).fill("Will it snow in Oslo?")
    dialog.get_by_label("Clarifying note").fill("Sleet does not count.")
    dialog.get_by_label("Link").fill("https://example.org/gauge")
    press(dialog, "Save")
    expect(phone.get_by_role("list", name="Changed since you answered")).to_contain_text("Oslo")
    assert_accessible(phone)
    phone.get_by_role("searchbox").fill("snow oslo")
    expect(phone.get_by_role("main").get_by_role("listitem")).to_have_count(1)
    phone.get_by_role("link", name=re.compile("Oslo")).click()
    expect(phone.get_by_text(re.compile(r"Closes on .* 7:00\sAM"))).to_be_visible()
    expect(section(phone, "How it will be resolved").locator("em")).to_have_text("official")
    expect(section(phone, "Corrections and notes")).to_contain_text("Sleet does not count.")
    expect(phone.get_by_role("link", name="example.org/gauge")).to_be_visible()
    study.post("/pause")
    expect(section(phone, "Trade")).to_contain_text("The closing date does not move.")
    assert_accessible(phone)
    phone.go_back()
    expect(phone.get_by_role("searchbox")).to_have_value("snow oslo")
    expect(phone.get_by_role("list", name="Open markets")).to_contain_text("Oslo")
    phone.get_by_role("link", name="Markets", exact=True).click()
    expect(phone.get_by_role("searchbox")).to_have_value("")
    expect(phone.get_by_role("main").get_by_role("listitem")).to_have_count(11)
