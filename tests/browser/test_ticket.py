import pytest
from playwright.sync_api import expect

from tests.browser.forecaster import (
    button,
    enter,
    holding,
    number_in,
    offer,
    price,
    state_belief,
    think,
    ticket,
    trades,
    true_price,
)
from tests.support.studies import Study, item


@pytest.fixture
def study(server, model_id):
    return Study(server, model_id=model_id).open()


@pytest.fixture
def person(study, page):
    [person] = study.invite()
    expect(price(enter(page, person))).to_be_visible()
    return person


@pytest.mark.parametrize("autopilot", [True, False])
def test_what_is_shown_before_the_click_is_what_happens(study, person, page, autopilot):
    page.get_by_role("switch", name="Autopilot").set_checked(autopilot)
    think(page, 90)
    cost = number_in(offer(page).inner_text())
    win, loss = map(number_in, ticket(page).get_by_role("definition").all_inner_texts())
    settles = ticket(page).get_by_text("should settle at").locator("b").last.inner_text()
    offer(page).click()

    expect(ticket(page).get_by_role("status")).to_contain_text(f"You put {cost:.0f} on YES")
    expect(price(page)).to_have_text(settles)
    expect(page.get_by_role("list", name="Recent trades")).to_contain_text("toward NO")
    held = holding(person)
    assert true_price(study) == settles
    assert round((held["stake_micros"] - held["cash_micros"]) / 1e6) == cost == loss
    assert round(held["yes"] + (held["cash_micros"] - held["stake_micros"]) / 1e6) == win
    assert (held["probability"], bool(held["autopilot"])) == (0.9, autopilot)


def test_autopilot_trades_with_the_tab_shut_within_the_chosen_amount_until_switched_off(study, person, page):
    [rival] = study.invite()
    think(page, 60)
    page.get_by_label("amount").fill("400")
    expect(ticket(page)).to_contain_text("can lose at most 400")
    offer(page).click()
    expect(ticket(page).get_by_role("status")).to_contain_text("You put")
    address, before = page.url, len(trades(study, kind="autopilot"))
    page.goto("about:blank")

    rival.buy(study.markets[0], "no", 900)
    assert len(trades(study, kind="autopilot")) > before
    assert holding(person)["cash_micros"] >= 600e6

    page.goto(address)
    page.get_by_role("switch", name="Autopilot").click()
    expect(ticket(page).get_by_role("status")).to_contain_text("Autopilot is stopped")
    assert holding(person)["autopilot"] is None


def test_yes_and_no_then_selling_half_and_the_rest(study, person, page):
    page.get_by_role("tab", name="Yes or no").click()
    button(page, "^NO").click()
    offer(page).dblclick()
    expect(ticket(page).get_by_role("status")).to_contain_text("on NO")
    [bought] = trades(study, kind="person")
    assert 99e6 < bought["cost_micros"] <= 100e6

    page.get_by_role("tab", name="Sell").click()
    ticket(page).get_by_text("Half").click()
    offer(page, "^Sell").dblclick()
    expect(ticket(page).get_by_role("status")).to_contain_text("You sold NO")
    assert holding(person)["no"] == bought["shares"] // 2

    ticket(page).get_by_text("All", exact=True).click()
    offer(page, "^Sell").click()
    expect(page.get_by_role("tab", name="Sell")).to_be_hidden()
    assert holding(person)["no"] == 0


def test_selling_everything_straight_back_brings_what_was_quoted_and_more_than_one_order(study, person, page):
    state_belief(page, 80)
    at_once = person.ask("quote", study.markets[0], action="sell", side="yes", shares=holding(person)["yes"])
    page.get_by_role("tab", name="Sell").click()
    proceeds = number_in(offer(page, "^Sell").inner_text())
    offer(page, "^Sell").click()
    expect(ticket(page).get_by_role("status")).to_contain_text(f"You sold YES for {proceeds:.0f}.")
    assert holding(person)["yes"] == 0
    assert proceeds > 1.5 * at_once["cost_micros"] / 1e6


def test_a_large_amount_is_asked_about_twice_and_an_empty_stake_says_why(study, person, page):
    page.get_by_role("tab", name="Yes or no").click()
    button(page, "^YES").click()
    page.get_by_label("Amount").fill("1,000")
    offer(page).dblclick()
    assert not trades(study, kind="person")
    offer(page, "Over half your stake").click()
    expect(ticket(page).get_by_role("status")).to_contain_text("You put")

    while person.ask("order", study.markets[0], side="yes", shares=1)["type"] == "fill":
        pass
    page.get_by_role("tab", name="Probability").click()
    think(page, 100)
    expect(ticket(page)).to_contain_text("You have spent your stake")
    offer(page, "^Record 100%").click()
    expect(ticket(page).get_by_role("status")).to_contain_text("recorded")
    assert holding(person)["probability"] == 1


def test_agreeing_with_the_price_trades_nothing_but_is_recorded(server, page):
    study = Study(server).open()
    [person] = study.invite()
    expect(button(enter(page, person), "Move the slider")).to_be_disabled()
    page.get_by_role("slider").click()
    expect(ticket(page)).to_contain_text("no trade would suit")
    offer(page, "^Record 50%").click()
    expect(ticket(page).get_by_role("status")).to_contain_text("recorded")
    assert (trades(study), holding(person)["probability"]) == ([], 0.5)


def test_the_keyboard_alone_and_a_decimal_comma(server, page):
    study = Study(server, [item(0), item(1)]).open()
    [person] = study.invite()

    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(10):
            page.keyboard.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                return
        pytest.fail(f"Ten tabs did not reach {control}")

    tab_to(enter(page, person).get_by_role("link", name="Question 0?"))
    page.keyboard.press("Enter")
    tab_to(page.get_by_label("I think it is"))
    page.keyboard.type("sixty")
    expect(page.get_by_role("alert")).to_have_text("Type a number from 0 to 100.")
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type("0,6")
    expect(ticket(page)).to_contain_text("Read as 60%")
    tab_to(page.get_by_role("slider"))
    page.keyboard.press("ArrowRight")
    tab_to(offer(page))
    page.keyboard.press("Enter")

    expect(ticket(page).get_by_role("status")).to_contain_text("You put")
    assert holding(person)["probability"] == 0.61


def test_under_the_papers_rules_each_click_buys_one_share(server, page):
    study = Study(server, preset="paper").open()
    enter(page, *study.invite())
    for held in ("1 YES share,", "2 YES shares"):
        offer(page, "^Buy 1 YES").click()
        expect(page.get_by_role("region", name="Your position")).to_contain_text(held)
    offer(page, "^Buy 1 NO").dblclick()
    expect(page.get_by_role("region", name="Your position")).to_contain_text("1 NO share")

    assert [(trade["side"], trade["shares"]) for trade in trades(study)] == [("yes", 1), ("yes", 1), ("no", 1)]
    expect(page.get_by_role("tab", name="Sell")).to_be_hidden()


def test_after_the_close_ones_forecast_trades_and_scores_are_there(study, person, page):
    state_belief(page, 90)
    study.post("/close")
    page.reload()
    expect(page.get_by_role("region", name="Trading has closed")).to_contain_text("Your last forecast was 90%")
    expect(page.get_by_role("list", name="Recent trades")).to_contain_text("You gave a probability")

    study.resolve(study.markets[0], "yes")
    verdict, results = page.get_by_role("region", name="The answer is YES"), person.get("/results")
    expect(verdict).to_contain_text(f"You won {results['markets'][0]['profit_micros'] / 1e6:,.0f} credits")
    expect(verdict.get_by_role("row", name="You 0.010")).to_be_visible()
    expect(verdict.get_by_role("row", name=f"Bots {results['bots']['brier']:.3f}")).to_be_visible()


def test_practice_teaches_on_a_market_that_counts_for_nothing(server, model_id, page):
    study = Study(server, model_id=model_id, practice_market=True).open()
    [person] = study.invite()
    expect(price(enter(page, person))).to_have_text("40%")
    state_belief(page, 80)
    expect(page.get_by_role("list", name="Trades")).to_contain_text("toward NO")
    assert 40 < number_in(price(page).inner_text()) < 80
    button(page, "Draw the marble").click()
    page.get_by_role("link", name="Go to the real markets").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Question 0?")
    assert not trades(study, kind="person")
    expect(enter(page.context.new_page(), person).get_by_role("heading", level=1)).to_have_text("Question 0?")
