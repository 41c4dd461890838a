from playwright.sync_api import expect

from tests.browser.researcher import confirm, heading, press, section, sign_in
from tests.support.mail import Inbox
from tests.support.servers import ThreadServer, settings_for
from tests.support.studies import Study


def test_people_are_invited_ask_for_a_link_and_unsubscribe(tmp_path, new_page):
    with Inbox() as inbox, ThreadServer(settings_for(tmp_path, smtp_url=inbox.url, job_workers=0)) as server:
        study = Study.with_people(server).open()
        inbox.refusals["person1@example.org"] = "550 5.1.1 No such user"
        admin = sign_in(new_page(), server, f"/studies/{study.id}/people")
        press(admin, "Send 2 invitations")
        confirm(admin, "Send 2 invitations")
        expect(section(admin, "Mail")).to_contain_text("The mail server refused person1@example.org")
        press(admin, "Correct")
        admin.get_by_role("dialog").get_by_label("Address").fill("ben@example.org")
        confirm(admin, "Send")
        assert [mail.recipients for mail in inbox.take(2)] == [["person0@example.org"], ["ben@example.org"]]

        page = new_page(360)
        page.goto(f"{server.url}/join#lost")
        page.get_by_label("Lost your link?").fill("ben@example.org")
        press(page, "Send me a link")
        expect(page.get_by_role("status")).to_contain_text("a link is on its way")
        [mail], ben = inbox.take(1), study.people[1]

        page.goto(mail.one_click)
        expect(heading(page, "Stop mail from this study?")).to_be_visible()
        assert ben.get("/mail")["subscribed"]
        press(page, "Unsubscribe")
        expect(heading(page, "You are unsubscribed")).to_be_visible()
        assert not ben.get("/mail")["subscribed"]

        page.goto(mail.link.replace("#", f"?market={ben.market('item-1')}#"))
        expect(heading(page, "Question 1?")).to_be_visible()
        page.goto(f"{server.url}/p/{ben.id}/about")
        with page.expect_response(lambda response: response.request.method == "PUT" and "/mail" in response.url):
            page.get_by_role("switch", name="Send me the study's news").click()
        assert ben.get("/mail")["subscribed"]
