"""Tables of options, of numbers and of text, from the upload to the lab."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible
from tests.browser.researcher import TRAINING_MS, heading, press, section, sign_in, stat, train, upload
from tests.support.models import as_csv
from tests.support.servers import ThreadServer, settings_for
from tests.support.tables import make_prices, make_reviews, make_sizes


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ThreadServer(settings_for(tmp_path_factory.mktemp("kinds"))) as server:
        yield server


def uploaded(page, server, name, table):
    sign_in(page, server)
    upload(page, {"name": name, "mimeType": "text/csv", "buffer": as_csv(table)}, "label")


def ask_why(page):
    page.get_by_role("button", name="Why, for").first.click()
    why = page.get_by_role("dialog")
    expect(why).to_contain_text("On their own, the bots would say")
    assert_accessible(page)
    return why


def one_market(page, server, model, truth=None):
    page.goto(f"{server.url}/admin/lab")
    page.get_by_role("navigation", name="Start a simulation").get_by_role("link", name="One market").click()
    page.get_by_label("Model").select_option(label=f"{model} (balanced)")
    page.get_by_label("Item", exact=True).select_option(index=1)
    expect(page.get_by_label("Truth")).not_to_have_value("")
    if truth:
        page.get_by_label("Truth").fill(truth)
    press(page, "Start")
    expect(heading(page, "Trade by trade")).to_be_visible(timeout=TRAINING_MS)
    assert_accessible(page)


def test_options_from_the_upload_to_a_market(server, page):
    uploaded(page, server, "sizes.csv", make_sizes())
    expect(section(page, "Label")).to_contain_text("80 rows have one of 3 options")
    train(page)
    expect(stat(page, "Log loss")).to_be_visible()
    expect(ask_why(page)).to_contain_text("What moved them on")
    one_market(page, server, "sizes.csv")
    expect(section(page, "Trade by trade")).to_contain_text("Closing price of")


def test_whole_numbers_are_made_a_quantity_and_taken_to_the_lab(server, page):
    uploaded(page, server, "prices.csv", make_prices().assign(label=lambda table: table["label"] // 15))
    expect(page.get_by_label("Kind of answer")).to_have_value("options")
    page.get_by_label("Kind of answer").select_option("number")
    press(page, "Use this label")
    expect(section(page, "Label")).to_contain_text("80 rows have a number")
    train(page)
    expect(stat(page, "Coverage")).to_contain_text("%")
    expect(ask_why(page)).to_contain_text("nine times in ten")
    one_market(page, server, "prices.csv", truth="2,50")
    expect(stat(page, "Truth")).to_have_text("2.5")
    expect(page.get_by_role("img", name="The median went from").locator("canvas")).to_be_visible()

    request = {"kind": "ablation", "traders": [{"kind": "gt", "share": 0.02}], "repeats": 1, "together": True}
    request["dataset_id"] = server.admin.get("/datasets").json()[0]["id"]
    page.goto(f"{server.url}/admin/lab/{server.admin.post('/simulations', json=request).json()['id']}")
    expect(section(page, "With each group of traders added")).to_contain_text("CRPS of the", timeout=TRAINING_MS)
    assert_accessible(page)


def test_text_alone_trains_and_its_words_are_marked(server, page):
    uploaded(page, server, "reviews.csv", make_reviews())
    expect(page.get_by_label("Role of review")).to_have_value("feature")
    train(page)
    marked = ask_why(page).locator("blockquote mark").all_text_contents()
    assert {"splendid", "dreadful"} & set(marked)


def test_a_table_of_items_leads_to_a_study_of_its_rows(server, page):
    table = b"title,permit,budget\nA bridge,yes,3\nA school,no,12\nA road,yes,7\n"
    sign_in(page, server, "/datasets")
    page.locator("input[type=file]").set_input_files({"name": "plans.csv", "mimeType": "text/csv", "buffer": table})
    expect(section(page, "Columns").get_by_role("row", name="permit")).to_contain_text("Yes or no")
    expect(section(page, "Columns").get_by_role("row", name="budget")).to_contain_text("Number")
    page.get_by_role("link", name="Ask about these rows").click()
    expect(page.get_by_text("With 3 markets")).to_be_visible()
    page.get_by_text("Typed", exact=True).click()
    expect(page.get_by_text("With 0 markets")).to_be_visible()
