"""A whole experiment from the dashboard, with its report checked against its export by other code."""

import csv
import random
import re
import zipfile
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import stats
from sklearn import metrics

from tests.browser import forecaster
from tests.browser.findings import make_findings
from tests.browser.researcher import (
    cells,
    choose,
    confirm,
    create_study,
    do,
    follow,
    press,
    rows,
    saved,
    section,
    sign_in,
    stat,
    train,
    unfold,
    upload,
)
from tests.support.sockets import Trader
from tests.support.studies import ok

PEOPLE = 30
ITEMS = 8
FEE_CENTS, BONUS_CENTS = 250, 400


def european(table, path):
    """As a German Excel saves it: a title, semicolons, decimal commas and a Windows encoding."""
    text = table.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    path.write_bytes(f"Replikationen, Übersicht\r\n\r\n{text}".encode("cp1252", errors="replace"))
    return path


def prolific_link(template, number):
    ids = {"PROLIFIC_PID": f"{number:024x}", "STUDY_ID": "a" * 24, "SESSION_ID": f"{number + 1000:024x}"}
    return re.sub(r"\{\{%(\w+)%\}\}", lambda name: ids[name[1]], template)


def take_part(server, link, truths, chance):
    """One scripted person: consents, forecasts each item in private, then lets the autopilot trade on that."""
    address, person = urlsplit(link), server.client()
    ids = {name.lower(): value for name, (value,) in parse_qs(address.query).items() if name != "STUDY_ID"}
    joined = ok(person.post("/join/open", json={"code": address.path.rpartition("/")[2], **ids}))
    me = f"/me/{joined['participant_id']}"
    ok(person.post(f"{me}/consent", json={"version": ok(person.get(me))["consent_version"]}))
    markets = ok(person.get(f"{me}/markets"))["markets"]
    (token,) = person.cookies.values()
    study = SimpleNamespace(id=joined["study_id"], markets=[market["id"] for market in markets])
    with Trader(server.url, study, SimpleNamespace(token=token)) as trader:
        for market_id in study.markets:
            probability = round(chance.uniform(0.1, 0.7) + 0.2 * truths[market_id], 2)
            for extra in ({}, {"autopilot": {"probability": probability}}):
                reply = trader.ask("forecast", market_id=market_id, probability=probability, **extra)
                assert reply["type"] == "noted", reply


def recomputed(export):
    """Each forecast's scores, and each item's squared error, from the export's tables alone."""
    markets = export["markets"].merge(export["outcomes"]).merge(export["items"])
    truth = markets.groupby("item_id").outcome.first() == "yes"
    private = export["forecasts"].query("private == 1").sort_values("stated_at")
    private = private.groupby(["market_id", "participant"]).probability.first().reset_index().merge(markets)
    forecasts = {arm: of_arm.set_index("item_id").forecast for arm, of_arm in export["results"].groupby("arm")}
    forecasts["mean private forecast"] = private.groupby("item_id").probability.mean()
    forecasts = pd.DataFrame(forecasts).loc[truth.index]
    scores = {
        name: {
            "brier": metrics.brier_score_loss(truth, forecast),
            "log_loss": metrics.log_loss(truth, forecast),
            "accuracy": metrics.accuracy_score(truth, forecast > 0.5),
            "auc": metrics.roc_auc_score(truth, forecast),
        }
        for name, forecast in forecasts.items()
    }
    return scores, forecasts.sub(truth.astype(float), axis=0) ** 2


def assert_interval_agrees(reported, gaps):
    """With SciPy's bootstrap, widened from z to Student's t. Its draws differ, so the ends agree only so far."""
    plain = stats.bootstrap([gaps], np.mean, method="percentile", rng=0).confidence_interval
    widen = stats.t.ppf(0.975, len(gaps) - 1) / stats.norm.ppf(0.975) * np.sqrt(len(gaps) / (len(gaps) - 1))
    low, high = gaps.mean() + (np.array(plain) - gaps.mean()) * widen
    assert reported["difference"] == pytest.approx(gaps.mean())
    assert [reported["low"], reported["high"]] == pytest.approx([low, high], abs=0.1 * (high - low))


def design(page):
    follow(page, "Use in a new study")
    page.get_by_label("Name").fill("Three arms")
    page.get_by_label("Items to send to people").fill(str(ITEMS))
    unfold(page, "All settings")
    unfold(page, "Arms")
    press(page, "Compare hybrid, people and bots")
    unfold(page, "Market rules")
    page.get_by_label("Seed").fill("7")
    unfold(page, "Before trading")
    page.get_by_label("Consent").fill("You may leave at any time.")
    page.get_by_role("switch", name="Private forecast").check()
    study_id = create_study(page)

    follow(page, "Payments")
    page.get_by_label("Fee", exact=True).fill("2,50")
    page.get_by_label("Bonus for breaking even").fill("4")
    press(page, "Save the rules")
    expect(page.get_by_role("button", name="Save the rules")).to_be_disabled()
    follow(page, "People")
    page.get_by_label("Completion code").fill("C0FFEE42")
    press(page, "Admit from Prolific")
    return study_id, page.get_by_label("Study URL").input_value()


def test_three_arms_from_a_european_spreadsheet_to_payments(server, new_page, tmp_path):
    table = make_findings()
    labels = table.set_index("finding_id").replicated
    page = sign_in(new_page(), server)
    upload(page, european(table, tmp_path / "Befunde.csv"), "replicated", paper_id="group")
    expect(rows(page, "Rows").first).to_contain_text(str(table.effect_size[0]))
    train(page)
    study_id, template = design(page)
    do(page, "Open markets")

    markets = ok(server.admin.get(f"/studies/{study_id}/markets"))["markets"]
    assert len(markets) == 3 * ITEMS
    truths, chance = {market["id"]: labels[market["item_id"]] for market in markets}, random.Random(0)
    for number in range(1, PEOPLE):
        take_part(server, prolific_link(template, number), truths, chance)
    phone = new_page(360)
    phone.goto(prolific_link(template, PEOPLE))
    press(phone, "I agree to take part")
    phone.get_by_role("link", name=markets[0]["question"]).click()
    forecaster.think(phone, 80)
    forecaster.offer(phone, "^Record").click()
    expect(forecaster.price(phone)).to_be_visible()
    forecaster.state_belief(phone, 90)

    follow(page, "Monitor")
    expect(stat(page, "Have answered")).to_have_text(str(PEOPLE))
    assert [row[:2] for row in cells(page, "Turnout by arm")] == [["hybrid", "15"], ["people only", "15"]]
    do(page, "Close study")
    phone.goto(prolific_link(template, PEOPLE))
    expect(phone.get_by_role("link", name="Return to Prolific")).to_have_attribute("href", re.compile("cc=C0FFEE42$"))

    follow(page, "Payments")
    expect(stat(section(page, "Fees"), "Due")).to_have_text("$75.00")
    expect(stat(section(page, "Bonuses"), "Due")).to_have_text("$0.00")
    do(page, "Record fees as paid")
    follow(page, "Export")
    press(page, "Work out the hash")
    registered = page.get_by_label("SHA-256").input_value()

    follow(page, "Markets")
    press(page, "Resolve from a file")
    page.get_by_label("Choose a table of outcomes").set_input_files(european(labels.reset_index(), tmp_path / "o.csv"))
    confirm(page, f"Resolve {ITEMS} items")
    follow(page, "Payments")
    do(page, "Record bonuses as paid")
    expect(stat(section(page, "Bonuses"), "Due")).to_have_text("$0.00")
    choose(page, "Files of batch 2", "Download for Prolific's bulk bonus")
    page.get_by_label("currency on Prolific").select_option("USD")
    bonuses = saved(page, lambda: press(page, "Download"))

    follow(page, "Export")
    with zipfile.ZipFile(saved(page, lambda: follow(page, "Download the export"))) as archive:
        names = [name for name in archive.namelist() if name.endswith(".csv")]
        export = {name.removesuffix(".csv"): pd.read_csv(archive.open(name)) for name in names}
        assert registered in archive.read("manifest.json").decode()
        assert not any(f"{PEOPLE:024x}".encode() in archive.read(name) for name in archive.namelist())

    scores, errors = recomputed(export)
    report = ok(server.admin.get(f"/studies/{study_id}/report"))
    reported = {forecast["name"]: forecast["metrics"] for forecast in report["forecasts"]}
    follow(page, "Report")
    shown = {name: figures for name, *figures in cells(page, "Scores")}
    assert len(scores) == 4
    for name, expected in scores.items():
        assert {metric: reported[name][metric] for metric in expected} == pytest.approx(expected, abs=1e-9)
        on_screen = [forecaster.number_in(figure) for figure in shown[name][:4]]
        assert on_screen[2] == pytest.approx(100 * expected["accuracy"], abs=0.501)
        assert [*on_screen[:2], on_screen[3]] == pytest.approx(
            [expected["brier"], expected["log_loss"], expected["auc"]], abs=5.01e-4
        )
    differences = [each for each in report["differences"] if each["metric"] == "brier"]
    assert len(differences) >= 3
    for each in differences:
        assert_interval_agrees(each, errors[each["first"]] - errors[each["second"]])

    said = export["forecasts"].sort_values("stated_at").groupby(["participant", "market_id"]).probability
    people = export["participants"][["participant", "arm"]]
    asked = people.merge(export["markets"]).merge(export["outcomes"]).set_index(["participant", "market_id"])
    truth = asked.outcome == "yes"
    private, last = ((each.reindex(asked.index, fill_value=0.5) - truth) ** 2 for each in (said.first(), said.last()))
    gains = ((asked.opening_price - truth) ** 2 - (private + last) / 2).groupby("participant").sum()
    with bonuses.open(newline="") as file:
        paid = {prolific_id: round(100 * float(amount)) for prolific_id, amount in csv.reader(file)}
    assert set(paid) == {f"{number:024x}" for number in range(1, PEOPLE + 1)}
    assert sorted(paid.values()) == sorted(round(BONUS_CENTS * (1 + gain / ITEMS)) for gain in gains)
    assert list(export["payments"].fee_paid_cents) == [FEE_CENTS] * PEOPLE
