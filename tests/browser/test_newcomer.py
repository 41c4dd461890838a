from playwright.sync_api import expect

from hybridmarket.demo.study import ROUND_SECONDS, Demo
from hybridmarket.studies.people.links import open_link
from tests.browser.forecaster import price, state_belief
from tests.support.studies import ok


def test_in_the_demo_a_newcomer_moves_a_price_sees_bots_answer_and_is_scored_beside_them(server, page):
    study = Demo(server.app.state.exchange).study
    # Whoever trades in their first minute is scored within two. This test holds the round open, then ends it.
    assert ROUND_SECONDS <= 60
    ok(server.admin.post(f"/studies/{study.id}/extend", json={"seconds": 600}))

    page.goto(open_link(server.url, study))
    page.get_by_role("list", name="Open markets").get_by_role("link").first.click()
    expect(page.get_by_role("img", name="What the question asks about")).to_be_visible()
    before = price(page).inner_text()
    state_belief(page, 97)
    expect(price(page)).not_to_have_text(before)
    expect(page.get_by_role("listitem").filter(has_text="You put")).to_contain_text("toward NO")

    ok(server.admin.post(f"/markets/{page.url.split('/')[-1]}/close"))
    scores = page.get_by_role("table", name="Error over 1 question")
    expect(scores.get_by_role("rowheader")).to_have_text(["Forecast", "You", "Bots"])
    page.get_by_role("link", name="Next question").click()
    expect(page.get_by_role("slider")).to_be_visible()
