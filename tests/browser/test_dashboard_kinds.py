"""Questions with options, and questions about a number, as a researcher meets them."""

import re
from types import SimpleNamespace

from playwright.sync_api import expect

from tests.browser.researcher import (
    cells,
    choose,
    confirm,
    create_study,
    do,
    follow,
    press,
    rows,
    section,
    sign_in,
    stat,
    unfold,
)
from tests.support.sockets import Trader
from tests.support.studies import ok

CITY, COLD, RAIN = "Which city will be wettest?", "How cold will the coldest night be?", "Will it rain?"
CHILLY = [0.9 / 4 if 14 <= place < 18 else 0.1 / 26 for place in range(30)]


def question(page, number, text, kind):
    group = page.get_by_role("group", name=f"Question {number}")
    group.get_by_role("textbox", name="Question").fill(text)
    group.get_by_text(kind, exact=True).click()
    return group


def refused(page, words):
    press(page, "Create study")
    expect(page.get_by_role("alert")).to_contain_text(words)


def test_options_and_a_number_from_typing_to_the_report(server, new_page, tmp_path):
    page, projector = sign_in(new_page(), server, "/studies/new"), new_page()
    page.get_by_label("Name").fill("Weather")
    page.get_by_label("People you expect").fill("2")
    options = question(page, 1, CITY, "Options").get_by_label("Options, one on each line")
    options.fill("Bergen")
    refused(page, "“Question 1: options” is not valid: a question has from 2 to 30 options, not 1.")
    options.fill("Oslo\nBergen\nold_town")
    press(page, "Add another question")
    number = question(page, 2, COLD, "A number")
    number.get_by_role("textbox", name="From").fill("-15")
    number.get_by_role("textbox", name="To").fill("-20")
    refused(page, "“Question 2: range” is not valid: a range must end above its start")
    number.get_by_role("textbox", name="To").fill("15")
    number.get_by_label("Unit").fill("°C")
    press(page, "Add another question")
    question(page, 3, RAIN, "Yes or no")
    unfold(page, "All settings")
    unfold(page, "Market rules")
    page.get_by_label("Preset").select_option("paper")
    expect(number.get_by_role("alert")).to_contain_text("needs the balanced preset")
    page.get_by_label("Preset").select_option("balanced")
    study_id = create_study(page)

    do(page, "Open markets")
    study = ok(server.admin.get(f"/studies/{study_id}"))
    city, cold, _ = ok(server.admin.get(f"/studies/{study_id}/markets"))["markets"]
    assert city["options"] == ["Oslo", "Bergen", "old_town"]
    assert [cold["range"][name] for name in ("min", "max", "unit")] == [-15, 15, "°C"]
    [person] = ok(server.admin.post(f"/studies/{study_id}/participants", json={"count": 1}))
    with Trader(server.url, SimpleNamespace(id=study_id, markets=[city["id"]]), SimpleNamespace(**person)) as trader:
        for market, belief in (city, [0.1, 0.8, 0.1]), (cold, CHILLY):
            assert trader.ask(id=market["id"], market_id=market["id"], probabilities=belief)["type"] == "fill"
    prices = ok(server.admin.get(f"/markets/{city['id']}"))["prices"]
    expect(rows(page, "Markets").first).to_contain_text(f"{prices[1]:.0%}Bergen")
    expect(rows(page, "Markets").nth(1)).to_contain_text("1 °Clikely")
    projector.goto(study["projector_link"])
    expect(projector.get_by_role("article").first).to_contain_text(f"Bergen {prices[1]:.0%}")

    follow(page, CITY)
    assert [row[2] for row in cells(page, "Options")] == [f"{price:.0%}" for price in prices]
    expect(rows(page, "People's views")).to_contain_text("80%Bergen")
    expect(section(page, "Replay")).to_contain_text(f"of “Bergen”: 33.3% → {prices[1]:.1%}")
    press(page, "Resolve")
    page.get_by_role("dialog").get_by_label("Outcome").select_option("Bergen")
    confirm(page, "Resolve")
    expect(page.get_by_text("Resolved: Bergen")).to_be_visible()
    press(page, "Lay it over the chart")
    expect(section(page, "What if")).to_contain_text("The price of “Bergen”")
    expect(stat(page, "Without people")).to_have_text("33.3%")

    follow(page, "Weather")
    follow(page, COLD)
    press(page, "Resolve")
    page.get_by_label("Outcome (°C)").fill("-40")
    expect(page.get_by_role("dialog")).to_contain_text("counts for the nearer end")
    confirm(page, "Resolve")
    expect(page.get_by_text("Resolved: −40 °C")).to_be_visible()
    press(page, "Lay it over the chart")
    expect(stat(page, "Without people")).to_have_text("0 °C")
    expect(stat(page, "Difference")).to_have_text("−0.9 °C")
    press(page, "Check against the engine")
    expect(section(page, "Replay")).to_contain_text("made the same trades, ending at 0.9 °C")
    do(page, "Undo the resolution")

    follow(page, "Weather")
    press(page, "Resolve from a file")
    wrong, file = tmp_path / "wrong.csv", tmp_path / "outcomes.csv"
    wrong.write_text(f"item_id,outcome\n{city['item_id']},Paris\n")
    page.get_by_label("Choose a table of outcomes").set_input_files(wrong)
    expect(page.get_by_role("alert")).to_contain_text("not one of that item's options")
    file.write_text(f"item_id,outcome\n{city['item_id']},bergen\n{cold['item_id']},0\n")
    page.get_by_label("Choose a table of outcomes").set_input_files(file)
    assert [row[1:] for row in cells(page, "Each item's outcome")] == [["bergen", "Already Bergen"], ["0", "0"]]
    confirm(page, "Resolve 1 item")
    expect(projector.get_by_text(re.compile(r"^(0\s°C|Bergen) .* Your forecast was"))).to_be_visible()
    choose(page, f"Actions for {RAIN}", "Resolve no")
    confirm(page, "Resolve no")

    follow(page, "Report")
    report = ok(server.admin.get(f"/studies/{study_id}/report"))
    of_options, of_numbers = (report[kind]["forecasts"][0]["metrics"] for kind in ("options", "numbers"))
    assert cells(page, "Scores on options")[0][1:3] == [f"{of_options[name]:.3f}" for name in ("brier", "log_loss")]
    shown = [f"{of_numbers[name]:#.3g}" for name in ("crps", "ranked_score")]
    assert cells(page, "Scores on numbers")[0][1:4] == [*shown, "100%"]
    expect(section(page, "People")).to_contain_text("the ranked score for numbers")
