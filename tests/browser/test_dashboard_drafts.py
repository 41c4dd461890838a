"""What was typed into a long form is never lost, and never silently left out of a study."""

from playwright.sync_api import expect

from hybridmarket.studies.design.power import items_needed
from tests.browser.researcher import create_study, do, follow, press, rows, section, sign_in, unfold
from tests.support.models import as_csv, make_table
from tests.support.studies import Study, ok


def test_unsaved_changes_wait_on_their_tab_and_hold_up_the_opening(server, model_id, page):
    study = Study(server, model_id=model_id)
    sign_in(page, server, f"/studies/{study.id}/design")
    unfold(page, "Market rules")
    page.get_by_label("Units of time").fill("12,5")
    page.get_by_label("Opening price").select_option("50%")
    unfold(page, "Simulated people")
    page.get_by_label("Simulated people in each market").fill("3")
    follow(page, "Payments")
    page.get_by_label("Fee", exact=True).fill("2,50")
    page.reload()
    expect(page.get_by_label("Fee", exact=True)).to_have_value("2.5")

    press(page, "Open markets")
    expect(page.get_by_role("dialog")).to_contain_text("Save or discard your changes under Design and Payments")
    page.keyboard.press("Escape")
    do(page, "Discard changes")
    expect(page.get_by_label("Fee", exact=True)).to_have_value("0")
    follow(page, "Design (unsaved)")
    press(page, "Save changes")
    expect(page.get_by_text("The design is saved.")).to_be_visible()
    do(page, "Open markets")
    design = study.get()["design"]
    assert (design["rules"]["horizon"], design["rules"]["opening"], design["simulated_people"]) == (12.5, "even", 3)
    assert design["payments"]["fee_cents"] == 0


def test_a_typed_question_outlives_another_page_and_a_change_of_bots(server, model_id, page):
    sign_in(page, server, f"/studies/new?model={model_id}")
    page.get_by_label("Name").fill("Weather")
    page.get_by_text("Typed", exact=True).click()
    page.get_by_role("textbox", name="Question").fill("Will it rain?")
    page.get_by_label("Bots", exact=True).select_option("")
    follow(page, "Datasets")
    page.go_back()
    study_id = create_study(page)
    expect(rows(page, "Markets")).to_contain_text("Will it rain?")
    design = ok(server.admin.get(f"/studies/{study_id}"))["design"]
    assert (design["name"], design["model_id"]) == ("Weather", None)
    page.goto(f"{server.url}/admin/studies/new")
    expect(page.get_by_label("Name")).to_have_value("")


def test_a_row_that_the_bots_are_sure_of_is_found_in_a_long_table_and_stays_picked(server, model_id, page):
    table = make_table(rows=1500, seed=1)
    table["title"] = [f"The parcel in bay {bay} today" for bay in table.index]
    largest = table.title[table["size"].idxmax()]
    sign_in(page, server, f"/studies/new?model={model_id}")
    page.get_by_label("Name").fill("Parcels")
    page.get_by_text("From a table").click()
    page.get_by_label("Upload a table").set_input_files({"name": "new.csv", "mimeType": "", "buffer": as_csv(table)})
    page.get_by_label("Items to send to people").fill("1500")
    expect(page.get_by_text("With 1,500 markets")).to_be_visible()
    page.get_by_label("Items to send to people").fill("0")
    page.get_by_role("textbox", name="Question").fill("Large? {title}")
    page.get_by_label("Search the items").fill(largest)
    expect(rows(page, "Items")).to_have_count(1)
    rows(page, "Items").get_by_role("checkbox").check()
    page.reload()
    expect(page.get_by_text("With 1 market.")).to_be_visible()
    create_study(page)
    expect(rows(page, "Markets")).to_contain_text(f"Large? {largest}")


def test_a_starting_point_follows_the_bots_and_leaves_what_was_typed(server, model_id, page):
    sign_in(page, server, f"/studies/new?model={model_id}")
    page.get_by_label("Name").fill("Weather")
    page.get_by_label("People you expect").fill("24")
    page.get_by_role("radio", name="An experiment").click()
    needed = section(page, "How many items you need")
    expect(needed).to_contain_text("hybrid against bots only")
    page.get_by_label("Bots", exact=True).select_option("")
    page.reload()
    needed.get_by_label("Difference in Brier score").select_option("0.05")
    expect(needed).to_contain_text(f"price shown against price hiddenabout {round(items_needed(0.05, (12, 12)), -1)}")

    page.get_by_role("radio", name="A standing panel").click()
    expect(needed).to_have_count(0)
    page.get_by_role("textbox", name="Question").fill("Will it rain?")
    design = ok(server.admin.get(f"/studies/{create_study(page)}"))["design"]
    assert (design["ongoing"], design["expected_participants"], len(design["arms"])) == (True, 24, 1)
    assert design["shows"]["leaderboard"]
