"""Taking any number of markets from one status to the next. `Transaction` has made the checks, so nothing refuses."""

from dataclasses import replace
from functools import cache

from hybridmarket.engine import MICROS, Close, Extend, Resolve
from hybridmarket.live.ledger.events import add_events
from hybridmarket.live.ledger.forecasts import mark_due
from hybridmarket.live.ledger.specs import RUNNING, UNFINISHED
from hybridmarket.live.ledger.steps import Step
from hybridmarket.live.ledger.writing import market_rows
from hybridmarket.live.ledger.writing.backlog import in_batches
from hybridmarket.live.ledger.writing.locked import LockedStudy
from hybridmarket.live.ledger.writing.turnout import sized_for
from hybridmarket.live.outcomes import for_engine, outcome_text, place_of

_SHORTEST_US = 1_000


@in_batches("discard", "Removing markets")
def discard(study: LockedStudy, market_ids: list[str]) -> None:
    if unopened := [state.id for state in study.markets.states(market_ids) if state.opened_version is None]:
        study.remove(unopened)


@in_batches("expect", "Sharing out markets")
def expect(study: LockedStudy, counts: list[tuple[str, float]]) -> None:
    people_asked = dict(counts)
    states = study.markets.states(people_asked)
    for state in states:
        study.journal.changed = True
        state.people_asked, state.version = people_asked[state.id], study.journal.version
    market_rows.save_people_asked(study.connection, states)


@in_batches("release", "Releasing markets")
def release(study: LockedStudy, market_ids: list[str]) -> None:
    for loaded in study.having(market_ids, "pending", "void"):
        loaded.state.held = False
        study.journal.touch(loaded)


@in_batches("open", "Opening markets")
def open_markets(study: LockedStudy, market_ids: list[str]) -> None:
    opening, turnout = list(study.having(market_ids, "pending")), cache(study.markets.turnout)
    for loaded, came in [(loaded, turnout(loaded.state.arm)) for loaded in opening]:
        state = loaded.state
        sized = sized_for(loaded.market.spec, came, state.people_asked)
        if state.lasts_until_us is not None:  # Visits are spread over the duration, so weeks cost no more.
            seconds = max(state.lasts_until_us - study.now_us, _SHORTEST_US) / MICROS
            sized = replace(sized, settings=sized.settings.replaced(duration_seconds=seconds))
        if sized.settings != loaded.market.settings:
            study.reopen_with(loaded, sized)
        state.status, state.opened_version = "open", study.journal.version
        state.opened_at_us = state.origin_us = study.now_us
        study.journal.record(loaded, loaded.market.open(), study.now_us)
    study.journal.flush()
    add_events(study.connection, "opened", [loaded.state for loaded in opening], study.now_us)


@in_batches("pause", "Pausing markets", halts=True)
def pause(study: LockedStudy, market_ids: list[str]) -> None:
    for loaded in study.having(market_ids, "open"):
        loaded.state.status = "paused"
        loaded.state.paused_at_us = (loaded.state.origin_us or 0) + loaded.market.now_us
        study.journal.touch(loaded)
    study.journal.flush()


@in_batches("resume", "Resuming markets", halts=True)
def resume(study: LockedStudy, market_ids: list[str]) -> None:
    for loaded in study.having(market_ids, "paused"):
        loaded.state.status, loaded.state.paused_at_us = "open", None
        loaded.state.origin_us = study.now_us - loaded.market.now_us
        study.journal.touch(loaded)
    study.journal.flush()


@in_batches("extend", "Extending markets", halts=True)
def extend(study: LockedStudy, extensions: list[tuple[str, int]]) -> None:
    added_us = dict(extensions)
    for loaded in study.having(added_us, *RUNNING):
        if loaded.state.planned_close_at_us is not None:
            loaded.state.planned_close_at_us += added_us[loaded.state.id]
        study.apply(loaded, Extend(loaded.market.closes_us + added_us[loaded.state.id]))
    study.journal.flush()


@in_batches("close", "Closing markets", halts=True)
def close(study: LockedStudy, closings: list[tuple[str, int, int]]) -> None:
    """Each is a market, how late its close was noticed, and the time of the forecasts' step, which they all share."""
    late_us, traded, voided = {market_id: late for market_id, late, _ in closings}, [], []
    for loaded in study.having(late_us, *UNFINISHED):
        state = loaded.state
        state.late_us = late_us[state.id]
        if state.status == "pending":
            state.status = state.outcome = "void"
            study.journal.touch(loaded)
            voided.append(state)
        else:
            closes_at_us = (state.origin_us or 0) + study.apply(loaded, Close()).at_us
            state.status, state.paused_at_us, state.closes_at_us = "closed", None, closes_at_us
            traded.append(state)
    study.journal.flush()
    mark_due(study.connection, traded)
    study.add_steps((Step(state.arm, "close", state.id) for state in traded), closings[0][2])
    add_events(study.connection, "closed", traded, study.now_us)
    add_events(study.connection, "resolved", voided, study.now_us)


@in_batches("settle", "Resolving markets")
def settle(study: LockedStudy, outcomes: list[tuple[str, str]]) -> None:
    texts, paid, steps = dict(outcomes), {}, []
    for loaded in study.having(texts, "closed"):
        state = loaded.state
        state.outcome = texts[state.id]
        state.status = "void" if state.outcome == "void" else "resolved"
        paid[state.id] = for_engine(state.outcomes, state.outcome)
        study.journal.record(loaded, loaded.market.apply(Resolve(paid[state.id])), study.now_us)
        if state.status == "resolved":
            steps.append(Step(state.arm, "outcome", state.id, outcome=place_of(state.outcomes, state.outcome)))
    if paid:
        study.journal.flush()
        study.settlement.settle(paid, study.journal.version, study.now_us)
        study.add_steps(steps)
        add_events(study.connection, "resolved", study.markets.states(paid), study.now_us)


# An admin may have voided another arm, or undone that, in work that is still under way.
@in_batches("settle_by_labels", "Resolving markets", waits=True)
def settle_by_labels(study: LockedStudy, market_ids: list[str]) -> None:
    """These markets' items, in every arm, but for those that an arm still trades."""
    ended = study.markets.states(market_ids)
    arms = study.markets.of_items({state.item for state in ended if state.item})
    trading = {market.item for market in arms if market.status in UNFINISHED}
    over = [market.id for market in arms if market.item not in trading] + [s.id for s in ended if not s.item]
    labelled = sorted((s for s in study.markets.states(over) if s.status == "closed"), key=lambda s: s.number)
    settle(study, [(s.id, outcome_text(s.outcomes, s.label)) for s in labelled if s.label is not None])


@in_batches("undo", "Undoing resolutions")
def undo(study: LockedStudy, market_ids: list[str]) -> None:
    """The holders' totals are then still to be counted again."""
    taken = list(study.having(market_ids, "resolved", "void"))
    study.add_steps(Step(each.state.arm, "undo", each.state.id) for each in taken if each.state.status == "resolved")
    for loaded in taken:
        loaded.state.outcome = None
        if loaded.state.opened_version is None:
            loaded.state.status, loaded.state.late_us = "pending", 0
            study.await_dates(loaded)
        else:
            loaded.state.status = "closed"
            study.journal.record(loaded, loaded.market.apply(Resolve(None)), study.now_us)
    study.journal.flush()
    add_events(study.connection, "undone", [loaded.state for loaded in taken], study.now_us)
    study.settlement.unsettle([loaded.state.id for loaded in taken], study.journal.version)


@in_batches("recount", "Adding up people's totals")
def recount(study: LockedStudy, people: list[str]) -> None:
    study.settlement.recount(people)


@in_batches("delete_ledgers", "Deleting a study", halts=True)
def delete_ledgers(study: LockedStudy, market_ids: list[str]) -> bool:
    study.journal.changed = True
    return market_rows.delete_some_of_markets(study.connection, market_ids)


@in_batches("delete_rest", "Deleting a study", halts=True)
def delete_rest(study: LockedStudy, _: list[None]) -> bool:
    study.deleted = not market_rows.delete_some_of_study(study.connection, study.study_id)
    return not study.deleted
