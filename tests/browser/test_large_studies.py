"""A large task on the dashboard, and a market that closed too long ago to be in a snapshot."""

import os
from pathlib import Path

from playwright.sync_api import expect

from hybridmarket.live.feed import channel
from hybridmarket.live.ledger.writing import backlog
from tests.browser.chromium import assert_accessible
from tests.browser.forecaster import enter
from tests.browser.researcher import heading, section, sign_in
from tests.support.studies import Study, item


def test_a_close_shows_its_progress_and_its_markets_can_be_read_long_after(shared_server, new_page, monkeypatch):
    monkeypatch.setattr(backlog, "_BATCH_SECONDS", 0)
    monkeypatch.setattr(channel, "FINISHED_KEPT", 0)
    study = Study(shared_server, [item(number) for number in range(12)], name="A panel", ongoing=True).open()
    [person] = study.invite()
    page, locks = sign_in(new_page(360), shared_server), shared_server.app.state.exchange.locks
    with locks._workers[study.id]:  # Nobody else can work on it meanwhile.
        with locks.enter(study.id) as transaction:
            transaction.close(study.markets)
        with locks._lock(study.id, trading=True) as transaction:
            transaction.work()
        page.goto(f"{shared_server.url}/admin/studies/{study.id}")
        expect(section(page, "Large tasks")).to_contain_text("Closing markets: 2 of 12")
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, "large-task.png"))
    expect(heading(page, "A panel")).to_be_visible()
    expect(section(page, "Large tasks")).to_have_count(0)

    page = enter(new_page(), person)
    card = page.get_by_role("link", name="Question 3?")
    expect(card).to_contain_text("Not traded")
    card.click()
    expect(heading(page, "Question 3?")).to_be_visible()
    expect(section(page, "Price chart")).to_be_visible()
    assert_accessible(page)
