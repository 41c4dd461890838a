"""What the dashboard's buttons do to a study, checked against the server."""

import io
import re
from datetime import UTC, datetime, timedelta

from PIL import Image
from playwright.sync_api import expect

from tests.browser.researcher import (
    TRAINING_MS,
    choose,
    confirm,
    create_study,
    do,
    follow,
    heading,
    press,
    read_csv,
    rows,
    saved,
    section,
    sign_in,
    stat,
    unfold,
)
from tests.support.models import as_csv, make_table
from tests.support.servers import ThreadServer
from tests.support.studies import Study, item, ok
from tests.support.waiting import wait_for

MORE = "More study actions"
NOTICEABLY_LATE_SECONDS = 5.5


def show(page, study, tab=""):
    return sign_in(page, study.server, f"/studies/{study.id}{tab}")


def test_a_study_is_scheduled_in_the_admins_zone_then_opened_paused_extended_and_voided(server, new_page):
    study = Study(server, [item(0), item(1), item(2)])
    page = show(new_page(timezone_id="Europe/Berlin"), study)
    choose(page, "Actions for Question 2?", "Remove the item")
    confirm(page, "Remove the item")
    expect(rows(page, "Markets")).to_have_count(2)
    choose(page, MORE, "Schedule the opening")
    year = datetime.now(UTC).year + 1
    page.get_by_label("Open at").fill(f"{year}-07-01T12:00")
    confirm(page, "Schedule")
    assert datetime.fromisoformat(study.get()["opens_at"]) == datetime(year, 7, 1, 10, tzinfo=UTC)

    do(page, "Open markets")
    closes_at = datetime.fromisoformat(study.get()["closes_at"])
    press(page, "Extend")
    page.get_by_label("Extra time").fill("1,5")
    page.get_by_label("Unit of time").select_option("hours")
    confirm(page, "Extend")
    assert datetime.fromisoformat(study.get()["closes_at"]) - closes_at == timedelta(minutes=90)
    press(page, "Pause")
    expect(rows(page, "Markets").filter(has_text="Paused")).to_have_count(2)
    press(page, "Resume")

    choose(page, "Actions for Question 0?", "Void")
    press(page, "Cancel")
    assert study.statuses() == ["open", "open"]
    choose(page, "Actions for Question 0?", "Void")
    confirm(page, "Void")
    assert study.statuses() == ["void", "open"]
    expect(rows(page, "Markets").first).to_contain_text("Void")
    choose(page, "Actions for Question 0?", "Undo the resolution")
    confirm(page, "Undo the resolution")
    assert study.statuses() == ["closed", "open"]


def test_a_double_click_does_not_reach_what_its_first_half_brought_up(server, page):
    def click_twice(name, meanwhile):
        page.get_by_role("button", name=name).hover()
        for click_count in (1, 2):
            page.mouse.down(click_count=click_count)
            page.mouse.up(click_count=click_count)
            expect(meanwhile).to_be_visible()

    study, sent = Study(server), []
    show(page, study)
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url.rpartition("/")[2]))
    click_twice("Open markets", page.get_by_role("dialog"))
    confirm(page, "Open markets")
    click_twice("Pause", page.get_by_role("button", name="Resume"))
    do(page, "Close study")
    assert sent == ["open", "pause", "close"]


def test_a_long_study_shows_its_open_markets_first_and_the_rest_by_page(server, page):
    study = Study(server, [item(number) for number in range(28)], items_per_round=26).open()
    for market_id in study.markets[:26]:
        study.resolve(market_id, "no")
    wait_for(lambda: study.get()["market_counts"]["open"])
    show(page, study)
    expect(rows(page, "Markets")).to_have_text([re.compile("Question 26"), re.compile("Question 27")])
    page.get_by_label("Status").select_option("Any status")
    press(page, "next page")
    expect(rows(page, "Markets")).to_have_count(3)
    page.get_by_label("Search the questions").fill("Question 7?")
    expect(rows(page, "Markets")).to_have_text([re.compile(r"Question 7\?")])


def test_a_design_is_changed_saved_loaded_cloned_and_rehearsed(server, model_id, page):
    study = Study(server, [item(0, label=True)], model_id=model_id)
    show(page, study, "/design")
    unfold(page, "Market rules")
    page.get_by_label("People's share").fill("0,1")
    press(page, "Save changes")
    expect(page.get_by_text("At least 1.")).to_be_visible()
    page.get_by_label("People's share").fill("7")
    page.get_by_role("switch", name="Selling").uncheck()
    press(page, "Save changes")
    expect(page.get_by_text("The design is saved.")).to_be_visible()
    design = study.get()["design"]
    assert {rule: value for rule, value in design["rules"].items() if value is not None} == {
        "people_share": 0.07,
        "selling": False,
    }
    file = saved(page, lambda: choose(page, MORE, "Save the design file"))

    press(page, "Rehearse")
    for speed, length in (("10", "1:00"), ("1000", "0:02")):  # No round is sped up to under two seconds.
        page.get_by_label("Times as fast").fill(speed)
        expect(page.get_by_text(f"runs for about {length}.")).to_be_visible()
    confirm(page, "Start the rehearsal")
    expect(rows(page, "Markets")).to_contain_text("Resolved yes")
    assert study.statuses() == ["pending"]
    choose(page, MORE, "Delete study")
    confirm(page, "Delete study")

    press(page, "Load a design")
    page.get_by_label("Choose a design file").set_input_files({"name": "a.txt", "mimeType": "", "buffer": b"no"})
    expect(page.get_by_role("alert").filter(has_text="a.txt is not a design file")).to_be_visible()
    page.get_by_label("Choose a design file").set_input_files(file)
    follow(page, "Add items")
    page.get_by_label("Items to send to people").fill("3")
    rows(page, "Items").first.get_by_role("checkbox").uncheck()
    press(page, "Add 2 items")
    expect(rows(page, "Markets")).to_have_count(2)
    assert ok(server.admin.get(f"/studies/{page.url.rpartition('/')[2]}"))["design"] == design
    choose(page, MORE, "Clone")
    expect(heading(page, "A study (copy)")).to_be_visible()


def test_items_come_from_a_second_table_with_bots_or_without(server, model_id, page):
    table = make_table(rows=6, seed=1).assign(title=[f"The parcel in bay {bay}" for bay in "ABCDEF"])
    sign_in(page, server, f"/studies/new?model={model_id}")
    page.get_by_label("Name").fill("Parcels")
    page.get_by_text("From a table").click()
    page.get_by_label("Upload a table").set_input_files({"name": "new.csv", "mimeType": "", "buffer": as_csv(table)})
    page.get_by_role("textbox", name="Question").fill("Is it large? {title}")
    expect(rows(page, "Items").first).to_contain_text("Is it large? The parcel in bay")
    markets = ok(server.admin.get(f"/studies/{create_study(page)}/markets"))["markets"]
    assert {market["question"] for market in markets} == {f"Is it large? {title}" for title in table.title}
    assert all(market["has_known_label"] for market in markets)

    page.goto(f"{server.url}/admin/studies/new")
    expect(page.get_by_label("Bots", exact=True)).to_have_value("")
    page.get_by_text("From a table").click()
    page.get_by_label("Table of items").select_option("new.csv (6 rows)")
    expect(page.get_by_text("With 6 markets")).to_be_visible()
    expect(page.get_by_text("People will not see “label”")).to_be_visible()


def test_a_typed_question_keeps_its_picture_link_and_answer(server, page):
    picture = io.BytesIO()
    Image.new("RGB", (40, 40), "teal").save(picture, "PNG")
    sign_in(page, server, "/studies/new")
    page.get_by_label("Name").fill("Colours")
    page.get_by_role("textbox", name="Question").fill("Is it teal?")
    page.get_by_label("True answer").select_option("no")
    unfold(page, "Description, picture")
    page.get_by_label("Picture", exact=True).set_input_files(
        {"name": "teal.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    )
    page.get_by_label("Link").fill("https://example.org/teal")
    expect(page.get_by_role("img", name="The item's picture")).to_be_visible()
    create_study(page)
    do(page, "Open markets")
    do(page, "Close study")
    do(page, "Resolve by known labels")
    follow(page, "Is it teal?")
    expect(page.get_by_role("link", name="example.org/teal")).to_be_visible()
    expect(page.get_by_role("img", name="What the question asks about")).to_have_js_property("naturalWidth", 40)
    expect(page.get_by_text("Resolved no")).to_be_visible()


def test_people_come_from_a_roster_and_are_reissued_excluded_and_erased(server, page):
    study = Study(server, [item(0), item(1)]).open()
    show(page, study, "/people")
    press(page, "From a roster")
    roster = "Name;E-mail\n=Zoë One;one@example.org\nNumber Two;two@example.org\n".encode("cp1252")
    page.get_by_label("Choose a roster").set_input_files({"name": "r.csv", "mimeType": "text/csv", "buffer": roster})
    press(page, "Make 2 links")
    links = read_csv(saved(page, lambda: press(page, "Download as CSV")))
    assert [row["name"] for row in links] == ["'=Zoë One", "Number Two"]
    press(page, "Done")

    def status_of(link):
        return server.client(link.partition("#")[2]).get("/me").status_code

    menu = f"Actions for {links[1]['pseudonym']}"
    choose(page, menu, "Reissue link")
    confirm(page, "Reissue link")
    new_link = page.get_by_label("Link for Number Two").input_value()
    assert (status_of(links[1]["link"]), status_of(new_link)) == (401, 200)
    press(page, "Done")

    page.get_by_label("Search by name").fill("two")
    expect(rows(page, "Participants")).to_have_count(1)
    choose(page, menu, "Exclude from an item")
    page.get_by_role("radio", name="Question 1?").check()
    confirm(page, "Exclude")
    expect(rows(page, "Participants")).to_contain_text("excluded from item-1")
    choose(page, menu, "Erase")
    confirm(page, "Erase")
    assert [person["name"] for person in study.get("/participants")["participants"]] == ["=Zoë One", None]


def test_a_market_is_stepped_through_and_replayed_without_one_person_and_teaches_the_bots(server, model_id, page):
    study = Study(server, model_id=model_id)
    buyer, seller = study.invite(2)
    study.open()
    fill = buyer.buy(study.markets[0], "yes", 600)
    seller.buy(study.markets[0], "no", 20)
    study.post("/close")
    sign_in(page, server, f"/markets/{study.markets[0]}")

    press(page, "Check against the engine")
    expect(page.get_by_text("made the same trades")).to_be_visible()
    page.get_by_role("slider", name="Trade").press("Home")
    for step in ("Next moment", "Next trade"):  # Past the bots' opening trades, to the first order.
        press(page, step)
    name = buyer.invitation["pseudonym"]
    expect(page.get_by_text(re.compile(f"{name} bought 600 yes: .* → {fill['price']:.1%}"))).to_be_visible()

    page.get_by_label("Leave out").select_option(buyer.id)
    press(page, "Lay it over the chart")
    expect(stat(section(page, "What if"), "Difference")).to_have_text(re.compile(r"^\u2212\d"))
    expect(section(page, "Replay").get_by_role("img", name=f"Without {name} went from")).to_be_visible()

    page.get_by_label("Leave out").select_option("Nobody")
    page.get_by_label("Add simulated traders").select_option("gt")
    page.get_by_label("Suppose the truth is").select_option("yes")
    unfold(page, "Other rules")
    page.get_by_label("Liquidity").fill("1000000")  # So deep that the order for YES moves nothing.
    press(page, "Lay it over the chart")
    expect(stat(page, "With added traders, under other rules")).to_be_visible()
    expect(section(page, "What if")).to_contain_text("so the added traders had few visits")
    expect(stat(section(page, "What if"), "Difference")).to_have_text(re.compile(r"^\u2212\d"))

    follow(page, "A study")
    follow(page, "Report")
    press(page, "Train a new model")
    expect(page.get_by_text("1 of the rows from studies")).to_be_visible(timeout=TRAINING_MS)


def test_the_admin_is_told_of_an_outage_and_of_the_markets_that_closed_during_it(settings, page):
    with ThreadServer(settings) as server:
        study = Study(server, duration_seconds=8)
        show(page, study)
        expect(rows(page, "Markets")).to_have_count(1)
        closes_at = datetime.fromisoformat(study.open().get()["closes_at"])
    expect(page.get_by_text("These figures are out of date")).to_be_visible()
    wait_for(lambda: datetime.now(UTC) > closes_at + timedelta(seconds=NOTICEABLY_LATE_SECONDS))
    with ThreadServer(settings):
        expect(page.get_by_text("1 market closed while the server was down")).to_be_visible()
        expect(rows(page, "Markets")).to_contain_text("Closed while the server was down")
        expect(page.get_by_text("These figures are out of date")).to_have_count(0)
