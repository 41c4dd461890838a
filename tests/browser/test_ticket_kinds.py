"""A participant's journeys through questions with options, and questions about a number."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible
from tests.browser.forecaster import (
    accept,
    button,
    enter,
    holding,
    most_loss,
    notice,
    number_in,
    offer,
    price,
    ticket,
)
from tests.support.studies import Study

PHONE = 375
COLOUR = {"question": "Which colour wins?", "options": ["Red", "Green", "Blue"]}
TEAMS = {"question": "Which team wins the cup?", "options": [f"Team {number}" for number in range(1, 31)]}
CHANGE = {"question": "How much will it change?", "range": {"min": -50, "max": 50, "unit": "cm"}}
COST = {"question": "What will it cost?", "range": {"min": 10, "max": 100_000, "log": True, "unit": "$"}}
DEAL = "^(Put|Sell)"


def arrive(server, page, *items, **design):
    study = Study(server, list(items), expected_participants=3, **design).open()
    [person] = study.invite()
    enter(page, person)
    return study, person


def field(page, name):
    return page.get_by_role("textbox", name=re.compile(f"^{name}"))


def go_to(page, name):
    page.get_by_role("link", name=name).first.click()


def shown_loss(page):
    offer(page, DEAL)
    return pytest.approx(number_in(most_loss(page).inner_text()) * 1e6, abs=0.5e6)


def test_options_from_the_first_bar_to_the_result(server, new_page):
    page = new_page(PHONE)
    study, person = arrive(server, page, COLOUR)
    expect(button(page, "Move a bar to begin")).to_have_attribute("aria-disabled", "true")
    field(page, "Red").fill("15")
    page.keyboard.press("Tab")
    for key in ("End", *["PageDown"] * 2):
        page.keyboard.press(key)
    for name, chance in {"Red": "15", "Green": "80", "Blue": "5"}.items():
        expect(field(page, name)).to_have_value(chance)
    button(page, "Add a reason").click()
    page.get_by_label("Your reason").fill("It won last time")
    most = shown_loss(page)
    assert_accessible(page)
    offer(page).press("Enter")
    expect(notice(page)).to_contain_text("You put")
    assert holding(person)["probabilities"] == pytest.approx([0.15, 0.8, 0.05])
    assert 495e6 < holding(person)["worst_loss_micros"] == most
    expect(page.get_by_role("img", name=re.compile("Green went from 33% to [45]"))).to_be_visible()
    expect(page.get_by_role("list", name="Recent trades").get_by_role("listitem")).to_have_text([re.compile("Green")])

    button(page, "Pick Blue").click()
    expect(page.get_by_role("radio", name="Blue")).to_be_checked()
    offer(page, "^Sell .* on Blue")
    assert_accessible(page)
    accept(page, DEAL)
    expect(notice(page)).to_contain_text("on Blue")
    red, green, blue = holding(person)["shares"]
    assert red == green == 0 < blue
    page.get_by_role("tab", name="Sell").click()
    ticket(page).get_by_text("Half").click()
    expect(ticket(page)).to_contain_text(f"Sell {-(-blue // 2)} of")
    accept(page, "^Sell Blue")
    expect(notice(page)).to_contain_text("You sold Blue")
    assert holding(person)["shares"] == [0, 0, blue // 2]
    page.get_by_role("tab", name="Reasons").click()
    expect(page.get_by_text("said Green 80%", exact=False).last).to_be_visible()

    study.post("/close")
    study.resolve(study.markets[0], "Blue")
    expect(page.get_by_role("heading", name="The answer is Blue")).to_be_visible()
    expect(page.get_by_role("table", name="The chance of Blue")).to_contain_text(re.compile(r"You\s*5%"))
    assert_accessible(page)
    go_to(page, "Results")
    expect(page.get_by_role("heading", name="Accuracy with options")).to_be_visible()
    assert_accessible(page)


def test_a_number_from_a_private_guess_to_the_result(server, new_page):
    page = new_page(PHONE)
    study, person = arrive(server, page, CHANGE, private_forecast=True)
    guess = page.get_by_role("slider", name="Best guess")
    guess.press("PageDown")
    expect(field(page, "Best guess")).to_have_value("−10")
    field(page, "Low end").fill("5")
    expect(ticket(page).get_by_role("alert")).to_contain_text("must lie between")
    field(page, "Low end").fill("-20")
    field(page, "High end").fill("15k")
    offer(page, "^Record").click()
    expect(field(page, "High end")).to_be_focused()
    assert holding(person)["probability"] is None
    field(page, "High end").fill("15 cm")
    expect(price(page)).to_have_count(0)
    assert_accessible(page)
    offer(page, r"^Record −10 cm \(likely −20 to 15\)").press("Enter")

    expect(price(page)).to_have_text("0 cm")
    offer(page)
    expect(field(page, "High end")).to_have_value("15")
    field(page, "Suggested amount").fill("200")
    most = shown_loss(page)
    assert_accessible(page)
    offer(page).press("Enter")
    expect(notice(page)).to_contain_text("You put")
    assert 190e6 < holding(person)["worst_loss_micros"] == most
    assert holding(person)["worst_loss_micros"] <= 200e6
    expect(page.get_by_role("img", name=re.compile("The median went from 0 cm to −"))).to_be_visible()

    field(page, "Best guess").fill("30")
    page.get_by_role("switch", name="Autopilot").check()
    expect(most_loss(page)).to_have_text("500")
    accept(page, "^Sell .*, put")
    expect(notice(page)).to_contain_text("Autopilot is on")
    assert holding(person)["autopilot"]["probabilities"] == holding(person)["probabilities"]
    assert not re.search(r"\bbins?\b", page.locator("body").inner_text())
    assert_accessible(page)
    page.get_by_role("tab", name="Sell").click()
    accept(page, "^Sell shares")
    expect(notice(page)).to_have_text(re.compile(r"^You sold shares for [\d.]+$"))
    assert not any(holding(person)["shares"])

    study.post("/close")
    study.resolve(study.markets[0], 0)
    expect(page.get_by_role("heading", name="The answer is 0 cm")).to_be_visible()
    expect(page.get_by_text("You 30 cm")).to_be_visible()
    assert_accessible(page)
    go_to(page, "Portfolio")
    expect(page.get_by_role("region", name="Settled", exact=True)).to_contain_text("Resolved: 0 cm")


def test_an_ordinary_estimate_risks_half_the_stake_unless_more_is_typed(server, page):
    _, person = arrive(server, page, CHANGE)

    def estimate():
        for name, number in {"Best guess": "10", "Low end": "-5", "High end": "25"}.items():
            field(page, name).fill(number)

    estimate()
    offer(page).click()
    expect(notice(page)).to_contain_text("You put")
    assert 495e6 < holding(person)["worst_loss_micros"] <= 500e6
    estimate()
    offer(page, "^Record 10 cm")
    expect(ticket(page)).to_contain_text("To risk more than you already do, type an amount.")
    field(page, "Spend at most").fill("100")
    accept(page)
    expect(notice(page)).to_contain_text(re.compile(r"You put (99|100)"))
    assert 590e6 < holding(person)["worst_loss_micros"] <= 600e6


def test_thirty_options_and_a_logarithmic_scale(server, new_page):
    page = new_page(scheme="dark")
    _, person = arrive(server, page, TEAMS, COST)
    go_to(page, TEAMS["question"])
    field(page, "Team 30").press_sequentially("40")
    expect(offer(page)).to_be_in_viewport()
    accept(page)
    expect(notice(page)).to_contain_text("on Team 30")
    assert holding(person)["probabilities"] == pytest.approx([0.6 / 29] * 29 + [0.4])
    assert_accessible(page)

    go_to(page, "Next question")
    expect(price(page)).to_have_text("$1000")
    for name, number in {"Best guess": "20,000", "Low end": "5000", "High end": "300000"}.items():
        field(page, name).fill(number)
    expect(ticket(page)).to_contain_text("Anything over $100,000 counts as that end")
    accept(page)
    expect(page.get_by_text("You last said $20,000")).to_be_visible()
    expect(field(page, "High end")).to_have_attribute("placeholder", "300,000")
    assert_accessible(page)
    go_to(page, "All markets")
    expect(page.get_by_role("link", name=TEAMS["question"])).to_contain_text("You said Team 30: 40%")
    assert_accessible(page)


def test_a_pointer_can_hold_each_end_of_a_range_with_no_width(server, new_page):
    page = new_page(PHONE)
    arrive(server, page, CHANGE)
    for name in ("Best guess", "Low end", "High end"):
        field(page, name).fill("0")
    for name, way, moved in [("Low end", -1, r"^−2\d$"), ("High end", 1, r"^2\d$")]:
        handle = page.get_by_role("slider", name=name)
        handle.hover()
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.down()
        page.mouse.move(x + way * box["width"] / 4, y, steps=3)
        page.mouse.up()
        expect(field(page, name)).to_have_value(re.compile(moved))
        offer(page)
    expect(field(page, "Best guess")).to_have_value("0")


def test_hidden_prices_stay_hidden(server, page):
    _, person = arrive(server, page, COLOUR, shows={"price": False})
    field(page, "Red").fill("60")
    page.get_by_role("switch", name="Autopilot").check()
    accept(page, "^Record Red 60%")
    expect(notice(page)).to_have_text("Your answer is recorded. Autopilot is on.")
    assert holding(person)["autopilot"]["probabilities"] == pytest.approx([0.6, 0.2, 0.2])
    expect(ticket(page)).not_to_contain_text("Market")
    expect(price(page)).to_have_count(0)


def test_practice_teaches_each_kind_in_the_study(server, new_page):
    page = new_page(PHONE)
    arrive(server, page, COLOUR, CHANGE, practice_market=True, payments={"bonus_cents": 500})
    expect(page.get_by_role("note")).to_contain_text("a near miss earns more than a far one")
    for name, number, onward in [("Rain", "70", "Next: a number"), ("Best guess", "22", "Go to the real markets")]:
        field(page, name).fill(number)
        accept(page)
        expect(button(page, "Draw the day")).to_be_visible()
        assert_accessible(page)
        button(page, "Draw the day").click()
        expect(page.get_by_role("heading", name="The answer is")).to_be_visible()
        expect(page.get_by_text(onward)).to_be_visible()
        page.keyboard.press("Enter")
    expect(page.get_by_role("list", name="Open markets")).to_be_visible()
