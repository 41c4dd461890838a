from playwright.sync_api import expect

from tests.browser.researcher import choose, confirm, follow, press, rows, sign_in
from tests.support.receiver import Receiver
from tests.support.servers import ThreadServer, settings_for
from tests.support.studies import Study, item


def test_a_webhook_is_added_watched_resent_and_deleted_and_a_token_is_limited(tmp_path, page):
    with ThreadServer(settings_for(tmp_path, outbound_hosts="127.0.0.1")) as server, Receiver() as receiver:
        study = Study(server, [item(number, features={}) for number in range(2)], duration_seconds=3600)
        sign_in(page, server, study.path)
        follow(page, "Export")
        press(page, "New webhook")
        page.get_by_label("Address").fill(receiver.url.replace("http", "ftp"))
        press(page, "Add webhook")
        expect(page.get_by_role("alert")).to_contain_text("must start with https://")
        page.get_by_label("Address").fill(receiver.url)
        confirm(page, "Add webhook")
        receiver.secret = page.get_by_role("textbox", name="Signing secret").input_value()
        page.keyboard.press("Escape")

        receiver.answer = lambda call: 410 if call.event["data"]["item_id"] == "item-1" else 200
        study.open()
        expect(rows(page, "Webhooks")).to_contain_text("1 delivered · 1 failed")
        choose(page, "Actions for http", "Show deliveries")
        failed = rows(page, "Deliveries").filter(has_text="Opened: item-1")
        expect(failed).to_contain_text("The receiver answered 410.")
        receiver.answer = lambda call: 200
        press(failed, "Resend")
        expect(failed).to_contain_text("Delivered")
        assert len(receiver.events) == 2
        page.keyboard.press("Escape")
        choose(page, "Actions for http", "Delete")
        confirm(page, "Delete")
        assert study.get("/webhooks") == []

        page.goto(f"{server.url}/admin/team")
        press(page, "New token")
        page.get_by_label("What is it for?").fill("Reader")
        page.get_by_label("Limit it to a study").select_option(study.id)
        page.get_by_role("switch", name="Read-only").check()
        confirm(page, "Create token")
        reader = server.client(page.get_by_role("textbox", name="API token").input_value())
        assert reader.get(f"{study.path}/events").is_success
        assert reader.post(f"{study.path}/close").status_code == reader.get("/studies").status_code == 403
        page.keyboard.press("Escape")
        expect(rows(page, "API tokens")).to_contain_text("read-only · only A study")
