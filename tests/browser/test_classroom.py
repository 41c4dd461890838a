"""A class on phones, served over plain HTTP from an address that browsers do not trust."""

import re

from playwright.sync_api import expect

from tests.browser import forecaster
from tests.browser.chromium import INSECURE_HOST
from tests.browser.researcher import (
    choose,
    confirm,
    create_study,
    do,
    follow,
    heading,
    press,
    rows,
    section,
    sign_in,
    stat,
)
from tests.support.ports import free_port
from tests.support.servers import ThreadServer, settings_for
from tests.support.studies import ok

QUESTIONS = ["Is the Nile longer than the Danube?", "Is <script>alert(1)</script> a river?"]


def test_a_class_joins_by_the_projector_and_sees_the_reveal(tmp_path, new_page):
    port = free_port()
    origin = f"http://{INSECURE_HOST}:{port}"
    with ThreadServer(settings_for(tmp_path, port=port, public_url=origin)) as server:
        teacher = sign_in(new_page(), server, "/studies/new", origin)
        assert teacher.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
        teacher.get_by_label("Name").fill("Rivers")
        press(teacher, "Add another question")
        for field, question in zip(teacher.get_by_role("textbox", name="Question").all(), QUESTIONS, strict=True):
            field.fill(question)
        teacher.get_by_role("radio", name="A class").click()
        study_id = create_study(teacher)

        follow(teacher, "People")
        teacher.get_by_label("Seats").fill("2")
        press(teacher, "Save the limit")
        link = section(teacher, "Open link").get_by_role("textbox", name="Link").input_value()
        assert link.startswith(f"{origin}/study/")
        expect(teacher.get_by_text("this computer only")).to_have_count(0)
        press(section(teacher, "Open link"), "Copy")
        follow(teacher, "Monitor")
        teacher.get_by_role("textbox", name="Announcement").press("ControlOrMeta+v")
        expect(teacher.get_by_role("textbox", name="Announcement")).to_have_value(link)

        projector, replies = new_page(), []
        projector.on("requestfinished", lambda sent: "/api/" in sent.url and replies.append(sent))
        projector.goto(teacher.get_by_role("link", name="Projector page").get_attribute("href"))
        expect(projector.get_by_role("img", name=f"QR code for {link}")).to_be_visible()
        expect(projector.get_by_text(QUESTIONS[0])).to_have_count(0)

        *phones, late = (new_page(360, has_touch=True, is_mobile=True) for _ in range(3))
        for joined, phone in enumerate(phones, start=1):
            phone.goto(link)
            expect(projector.get_by_text(f"{joined} joined")).to_be_visible()
        late.goto(link)
        expect(late.get_by_text(re.compile("full|seat", re.IGNORECASE))).to_be_visible()

        do(teacher, "Open markets")
        expect(heading(projector, QUESTIONS[0])).to_be_visible()
        expect(projector.get_by_role("timer")).to_have_text(re.compile(r"^\d+:\d\d$"))
        forecaster.state_belief(phones[0], 90)
        price = ok(server.admin.get(f"/studies/{study_id}/markets"))["markets"][0]["price"]
        assert price > 0.52
        expect(projector.get_by_role("article")).to_contain_text(f"{price:.0%}")
        expect(forecaster.price(phones[1])).to_contain_text(f"{price:.0%}")

        expect(stat(teacher, "Here now")).to_have_text("2")
        teacher.get_by_label("Show").select_option("Has not answered")
        expect(rows(teacher, "Participants")).to_have_count(1)
        teacher.get_by_role("textbox", name="Announcement").fill("Ten seconds left")
        press(teacher, "Send to everyone")
        expect(phones[1].get_by_text("Ten seconds left").first).to_be_visible()

        follow(teacher, "Markets")
        choose(teacher, f"Actions for {QUESTIONS[0]}", "Resolve yes")
        confirm(teacher, "Resolve yes")
        expect(projector.get_by_text(f"yes {QUESTIONS[0]}")).to_be_visible()
        forecast = ok(server.admin.get(f"/studies/{study_id}/markets"))["markets"][0]["forecast"]
        expect(projector.get_by_text(f"Your forecast was {forecast:.0%}")).to_be_visible()
        expect(heading(projector, QUESTIONS[1])).to_be_visible()
        people = ok(server.admin.get(f"/studies/{study_id}/participants"))["participants"]
        winner = next(person for person in people if person["trades"])
        expect(projector.get_by_role("listitem").first).to_contain_text(winner["pseudonym"])

        assert not projector.context.cookies()
        assert {sent.url for sent in replies} == {f"{origin}/api/v1/projector/{study_id}"}
        assert not any(person["id"] in replies[-1].response().text() for person in people)
