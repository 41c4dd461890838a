import re

from playwright.sync_api import expect

from tests.browser.chromium import INSECURE_HOST
from tests.browser.forecaster import button, enter, offer, price, state_belief, ticket, trades
from tests.support.studies import Study, item, ok


def test_a_first_trade_takes_three_taps_on_a_phone_over_plain_http(server, model_id, new_page):
    study = Study(server, [item(0), item(1)], model_id=model_id).open()
    [person] = study.invite()
    page = enter(
        new_page(360, has_touch=True, is_mobile=True), person, f"http://{INSECURE_HOST}:{server.settings.port}"
    )
    page.set_viewport_size({"width": 360, "height": 600})
    assert page.evaluate("[isSecureContext, 'randomUUID' in crypto]") == [False, False]

    page.get_by_role("link", name="Question 0?").tap()
    slider = page.get_by_role("slider")
    slider.tap(position={"x": slider.bounding_box()["width"] * 0.5, "y": 22})
    expect(offer(page)).to_be_in_viewport(ratio=1)
    offer(page).tap()

    expect(ticket(page).get_by_role("status")).to_contain_text("You put")
    assert [(trade["trader_id"], trade["side"]) for trade in trades(study, kind="person")] == [(person.id, "yes")]


def test_a_link_outlasts_a_mail_scanner_and_leaves_no_token_in_the_address(server, new_page):
    study = Study(server).open()
    [person] = study.invite()
    expect(price(enter(new_page(), person))).to_be_visible()

    page = enter(new_page(), person)
    state_belief(page, 80)
    assert person.token not in page.url


def test_the_front_page_leads_back_to_the_study_only_while_the_browser_is_signed_in(server, page):
    [person] = Study(server).open().invite()
    expect(ticket(enter(page, person))).to_be_visible()
    page.goto(server.url)
    page.get_by_role("link", name="Continue as").click()
    expect(ticket(page)).to_be_visible()

    page.context.clear_cookies()
    with page.expect_response(re.compile("/api/v1/me/")):
        page.goto(server.url)
    expect(page.get_by_role("link", name="Sign in as a researcher")).to_be_visible()
    expect(page.get_by_role("link", name="Continue as")).to_have_count(0)


def test_a_bad_link_says_what_is_wrong(server, page):
    [person] = Study(server).open().invite()
    for path, sentence in [
        ("/join", "This link is incomplete"),
        ("/study/nonsense", "You could not join"),
        ("/join#nonsense", "You could not join"),
        (f"/p/{person.id}/", "Open your link again"),
        ("/nowhere", "There is no such page"),
    ]:
        page.goto(server.url + path)
        expect(page.get_by_role("heading", level=1)).to_have_text(sentence)


def test_two_people_in_one_browser_each_trade_as_themselves(server, page):
    study = Study(server).open()
    ada, ben = study.invite(2)
    tabs = enter(page, ada), enter(page.context.new_page(), ben)
    expect(price(tabs[1])).to_be_visible()

    tabs[0].reload()
    state_belief(tabs[0], 80)
    state_belief(tabs[1], 20)

    made = [(trade["trader_id"], trade["side"]) for trade in trades(study, kind="person")]
    assert made == [(ada.id, "yes"), (ben.id, "no")]


def test_the_open_link_asks_a_returning_browser_who_it_is(server, page):
    study = Study(server, open_link=True).open()

    def arrive(answer=None):
        page.goto(f"{server.url}/study/{study.code}")
        if answer:
            page.get_by_text(answer).click()
        page.wait_for_url("**/markets/*")
        return re.search("/p/([^/]+)", page.url).group(1)

    first = arrive()
    assert arrive("Continue as") == first
    assert arrive("I am someone else") != first
    assert study.get("/participants")["total"] == 2


def test_from_prolific_to_the_completion_code_and_back(server, model_id, new_page):
    design = {"consent": "May we?", "exit_questions": [{"question": "Fun?", "choices": ["Very", "Not"]}]}
    study = Study(server, model_id=model_id, prolific_code="C0DE", debrief="It was a test.", **design).open()
    link = f"{server.url}/study/{study.code}?PROLIFIC_PID=abc123&STUDY_ID=s&SESSION_ID=first"
    page = new_page()
    page.goto(link)
    button(page, "I agree").click()
    state_belief(page, 90)
    page.get_by_role("link", name="Finish the study").click()
    page.get_by_label("Very").check()
    button(page, "^Finish").click()
    expect(page.get_by_text("It was a test.")).to_be_visible()

    page.reload()
    elsewhere = new_page()
    elsewhere.goto(link)
    for each in (page, elsewhere):
        expect(each.get_by_text("C0DE")).to_be_visible()
        back = each.get_by_role("link", name="Return to Prolific")
        expect(back).to_have_attribute("href", "https://app.prolific.com/submissions/complete?cc=C0DE")
    assert elsewhere.url == page.url
    assert study.get("/participants")["total"] == 1


def test_withdrawing_asks_first_and_then_holds(server, page):
    [person] = Study(server, consent="May we?").open().invite()
    button(enter(page, person), "I do not agree").click()
    button(page, "Stay").click()
    assert person.get()["step"] == "consent"

    button(page, "I do not agree").click()
    button(page, "Leave for good").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("You have withdrawn")
    assert person.get()["step"] == "withdrawn"


def test_a_reissued_link_signs_the_old_page_out(server, page):
    [person] = Study(server).open().invite()
    expect(price(enter(page, person))).to_be_visible()
    ok(server.admin.post(f"/participants/{person.id}/reissue"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Open your link again")
