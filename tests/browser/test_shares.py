from playwright.sync_api import expect
from sqlalchemy import select

from hybridmarket.store.tables.studies import entry_answers
from tests.browser.forecaster import button, enter
from tests.browser.researcher import confirm, follow, press, rows, section, sign_in, unfold
from tests.support.studies import Person, Study, item, ok
from tests.support.waiting import wait_for

ROSTER = (
    b"Name,Email,Field,Arm\nAda Roe,a@example.org,Law,main\nBo Li,b@example.org,law,\nCy Low,c@example.org,Botany,\n"
)


def test_items_are_shared_out_by_field_and_a_participant_answers_the_entry_questions_first(shared_server, new_page):
    study = Study(shared_server, [item(0, topics="law"), item(1, topics="law"), item(2, topics="art")])
    page = sign_in(new_page(), shared_server, f"/studies/{study.id}/design")
    unfold(page, "Shares of the items")
    page.get_by_label("Who is asked").select_option("people_per_item")
    page.get_by_label("People for each item").fill("1")
    page.get_by_label("Match topics").fill("field")
    unfold(page, "Before trading")
    page.get_by_role("button", name="entry question").click()
    page.get_by_role("textbox", name="Question").fill("What do you work on?")
    page.get_by_role("button", name="Save").click()
    wait_for(lambda: study.get()["design"]["entry_questions"])

    follow(page, "People")
    expect(section(page, "Personal links")).to_be_visible()
    expect(section(page, "Open link")).to_have_count(0)
    page.get_by_role("button", name="roster").click()
    page.locator("input[type=file]").set_input_files({"name": "r.csv", "mimeType": "text/csv", "buffer": ROSTER})
    expect(rows(page, "The roster").first).to_contain_text("Field: Law")
    confirm(page, "Make 3 links")
    press(page, "Done")
    expect(section(page, "Who is asked")).to_contain_text("Items that nobody is asked: 'item-2'")
    expect(rows(page, "Participants").first).to_contain_text("0 of 1")
    expect(rows(page, "Participants").first).to_contain_text("Not joined")

    ada = study.open().get("/participants")["participants"][0]["id"]
    phone = enter(new_page(360), Person(study, **ok(study.admin.post(f"/participants/{ada}/reissue"))))
    phone.get_by_label("What do you work on?").fill("Contracts")
    button(phone, "Continue").click()
    expect(phone.get_by_text("Question 0?").or_(phone.get_by_text("Question 1?"))).to_have_count(1)
    with shared_server.database.read() as connection:
        assert connection.scalar(select(entry_answers.c.answer).filter_by(participant_id=ada)) == "Contracts"
