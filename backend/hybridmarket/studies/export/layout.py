"""What an export holds. The codebook is written from these descriptions, and so are the tables' headers."""

import hashlib
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

Version = Literal[1, 2]
"""A study keeps the version that it began under, so that a published hash holds for ever."""

_TRADING = ("items.csv", "markets.csv", "openings.jsonl", "inputs.csv", "trades.csv", "forecasts.csv")
REGISTERED: dict[Version, tuple[str, ...]] = {
    1: _TRADING,
    2: (*_TRADING, "order_terms.csv", "results.csv", "steps.csv", "options.csv", "terms.csv", "corrections.csv"),
}
"""The files that nothing changes once trading is over: no outcome, payment, exclusion or erasure."""


class FileRecord(BaseModel):
    rows: int
    sha256: str


class Manifest(BaseModel):
    format: Literal["hybridmarket-export"] = "hybridmarket-export"
    version: Version
    hybridmarket_version: str
    engine_version: int = 1
    platform: str
    free_text: bool
    registration_sha256: str
    files: dict[str, FileRecord]


def registration_hash(files: Mapping[str, FileRecord], version: Version) -> str:
    """The same as `sha256sum FILES | sha256sum`, so that it can be checked without this program."""
    listing = "".join(f"{files[name].sha256}  {name}\n" for name in REGISTERED[version])
    return hashlib.sha256(listing.encode()).hexdigest()


_ITEM = {"item_id": "The researcher's id for the item."}
_MARKET = {"market_id": "The market: one item in one arm."}
_PARTICIPANT = {"participant": "A name that is used only in this study's exports."}
_EVENT = {
    "seq": "The event's number in its market's ledger. An order and its fill share one.",
    "at_us": "Microseconds since the market opened, without pauses.",
}

TABLES: dict[str, dict[str, str]] = {
    "results.csv": _MARKET
    | _ITEM
    | {
        "arm": "The arm's name.",
        "forecast": "The study's probability of yes at the market's close. Empty if nobody had a view.",
        "probabilities": "The same for each outcome, no before yes, with spaces between.",
        "price": "The closing price of yes.",
        "method": "The version of the forecast's method, or 0 where the closing price is the forecast.",
        "afterwards": "1 if the study began before forecasts were stored, so that its hash does not cover them.",
    },
    "answers.csv": _PARTICIPANT
    | {"arm": "The arm's name.", "standing": "As in participants.csv."}
    | {"item_id": "An item that opened for them, answered or not. This table joins the others, to six decimals."}
    | _MARKET
    | {
        "kind": "yes_no, options or number.",
        "outcome": "As in outcomes.csv.",
        "bots_forecast": "The closing price of the bots alone.",
        "forecast": "Their arm's forecast. Empty until the close.",
        "forecast_score": "Its score, measured as theirs is.",
        "answered": "1 if they stated a probability or traded. With 0, the rest of the row is empty.",
        "excluded": "1 if they were excluded from this item after answering.",
        "stated": "1 if they stated a probability, and 0 if they only traded.",
        "stated_at": "Their last, in UTC.",
        "private_probability": "Their first, if they gave it before they saw the price.",
        "probability": "Their last probability of yes or, if they only traded, the one that their position implies.",
        "price_seen": "The price of yes at that moment. Empty if they had not seen it.",
        "score": "From 0, the best, to 1: the Brier score, halved for options; for a number, the ranked score.",
        "weight": "Their part in the forecast, from 0 to 1.",
        "orders": "The orders that they sent themselves.",
        "stake_micros": "As in positions.csv.",
        "payout_micros": "As in positions.csv.",
    },
    "steps.csv": {
        "arm": "The arm that learned this. Rows are in order, and end at the arm's last close.",
        "at": "In UTC. Markets that close at one time count each other's answers. Empty if it was not kept.",
        "kind": "close, outcome, undo, exclude, readmit or practice.",
        "market_id": "The market, if any. Without one, an exclusion is from them all.",
    }
    | _PARTICIPANT
    | {
        "question": "A practice question's place, from 0.",
        "probability": "The participant's answer to it.",
        "outcome": "Of the market or the practice question: 0 for no, 1 for yes, or a place in options.csv.",
    },
    "items.csv": _ITEM
    | {
        "round": "The round that its markets opened in, from 0.",
        "question": "The question as it was last shown. Earlier wordings are in corrections.csv.",
        "description": "The text below the question.",
        "bots_forecast": "The closing price of the bots alone. Empty without a model, or if no bot traded.",
    },
    "terms.csv": _ITEM
    | {
        "opens_at": "Its own opening date in UTC, if it had one. Items that were voided unopened have no row.",
        "closes_at": "Its own closing date, as last set. markets.csv has the times that came about.",
        "criteria": "How it was to be resolved, in Markdown.",
    },
    "corrections.csv": _ITEM
    | {
        "number": "The change's place among those to its item, from 1.",
        "changed_at": "In UTC.",
        "field": "question, description, criteria, links, topics, opens_at, closes_at, or note: a clarification.",
        "before": "What it replaced.",
        "after": "The new text or date.",
        "while_open": "1 if the item had opened, so that participants were told. They never are of topics.",
    },
    "options.csv": _ITEM
    | {
        "place": "Of an option or a bin, from 0. Items of yes or no have no rows.",
        "option": "Its name. Empty for a bin.",
        "low": "Where a bin starts. The first also holds all that is lower.",
        "high": "Where the next starts. The last also holds all that is higher.",
        "unit": "Of the number.",
    },
    "features.csv": _ITEM
    | {
        "feature": "A column of the item.",
        "value": "Its value.",
        "shown": "1 if participants see it, where their arm shows features, as last set.",
    },
    "topics.csv": _ITEM | {"topic": "One that people were matched with it by."},
    "selection.csv": _ITEM
    | {
        "picked_by_doubt": "1 if it was picked because the bots doubted it. Empty where that was not recorded.",
        "model_id": "The model whose bots traded it.",
    },
    "markets.csv": _MARKET
    | _ITEM
    | {
        "arm": "The arm's name.",
        "seed": "The seed of the market's random draws.",
        "opened_at": "In UTC. Empty if it never opened.",
        "closed_at": "In UTC. Empty if it has not closed.",
        "opening_price": "The price of yes before any trade.",
        "price": "The last price of yes.",
        "scored": "1 if that price is anybody's opinion; 0 if the report leaves that price out.",
        "people": "The participants who took a stake.",
        "trades": "Its rows in trades.csv.",
    },
    "outcomes.csv": _MARKET | {"outcome": "yes, no, an option, a number or void. Unresolved markets have no row."},
    "inputs.csv": _MARKET
    | _EVENT
    | {"type": "order, autopilot, extend, close, or revise: a source's view, with source:NAME as the participant."}
    | _PARTICIPANT
    | {
        "stake_micros": "The person's stake in millionths of a credit. Only their first input's counts.",
        "side": "An order's side: yes, no, or a place in options.csv. If empty, see order_terms.csv.",
        "shares": "An order's shares; negative for a sale, and 0 for an order by probability.",
        "limit_micros": "The most that a purchase might cost, or the least that a sale had to bring.",
        "autopilot_probability": "The probability that trades for the person or source from now on. Empty stops it.",
        "autopilot_cap_micros": "The most that the autopilot might lose.",
        "closes_us": "An extension's new closing time, measured as at_us is.",
    },
    "order_terms.csv": _MARKET
    | {
        "seq": "That of the order in inputs.csv. Only orders with one of these terms have a row.",
        "probability": "The probability of yes whose Kelly trade the order asked for.",
        "switch": "1 if the purchase first sold all else that was held. With no side, the order only sold all.",
        "max_loss_micros": "The most of the stake that might be at risk afterwards.",
    },
    "trades.csv": _MARKET
    | _EVENT
    | {
        "trader": "A participant, a bot, a source (source:NAME), or a simulated person.",
        "kind": "bot, person, autopilot or simulated.",
        "side": "yes, no, or a place in options.csv.",
        "shares": "Negative for a sale. A winning share pays one credit.",
        "cost_micros": "In millionths of a credit; negative for a sale.",
        "price": "After the trade: the price of yes, or of the option or bin traded.",
    },
    "positions.csv": _MARKET
    | _PARTICIPANT
    | {
        "stake_micros": "What they started with, in millionths of a credit.",
        "cash_micros": "What they have not spent.",
        "yes_shares": "Shares of yes held.",
        "no_shares": "Shares of no held.",
        "orders": "The orders that they sent themselves.",
        "payout_micros": "Their final balance. Empty until the market is resolved.",
        "shares": "Of each option or bin, with spaces between, in place of yes and no.",
    },
    "forecasts.csv": _MARKET
    | _PARTICIPANT
    | {
        "stated_at": "In UTC.",
        "probability": "The probability of yes that they stated.",
        "private": "1 if they had not seen the price. The report uses each person's first such forecast.",
        "price": "The price of yes at that moment.",
    },
    "sources.csv": _MARKET
    | {
        "source": "An outside forecaster's name.",
        "seq": "That of the revision in inputs.csv. Empty for the view that the market opened with.",
        "probabilities": "Its probability for each outcome, no before yes, with spaces between.",
        "reason": "Its words.",
    },
    "participants.csv": _PARTICIPANT
    | {
        "arm": "The arm's name.",
        "source": "invited, open_link or prolific.",
        "standing": "active, withdrawn, excluded or erased.",
        "joined_at": "In UTC. Empty if they never came.",
        "consent_version": "The wording that they agreed to: see settings.json.",
        "consented_at": "In UTC.",
        "finished_at": "In UTC.",
        "language": "From the roster or their browser. Without free text, only one that three people share.",
        "time_zone": "Likewise.",
    },
    "roster.csv": _PARTICIPANT
    | {
        "column": "One of the roster's other columns. Those that look like names, addresses or ids are left out.",
        "value": "Their cell. Without free text, only one that three people share.",
    },
    "asked.csv": _PARTICIPANT | {"item_id": "An item in their share. There are no rows where everyone is asked all."},
    "visits.csv": _PARTICIPANT
    | {
        "seen_at": "When they last had their list of markets, in UTC, to within five minutes.",
        "seen_before_at": "When their visit before that one ended.",
    },
    "mail.csv": _PARTICIPANT
    | {
        "day": "In UTC. The time is left out, since invitations go in the roster's order.",
        "event": "invitation, link or digest for a mail that was sent, or unsubscribed if they still are.",
    },
    "corrections_read.csv": _PARTICIPANT
    | _ITEM
    | {"number": "That of the last row of corrections.csv that they had on screen."},
    "exclusions.csv": _PARTICIPANT
    | {"item_id": "An item that they were excluded from. Without free text, only one that they had answered."},
    "practice_answers.csv": _PARTICIPANT
    | {"question": "Its place among the design's practice questions, from 0.", "probability": "Their answer."},
    **{
        f"{survey}_answers.csv": _PARTICIPANT
        | {
            "question": f"Its place among the design's {survey} questions, from 0.",
            "answer": "Their choice. Written answers are here only in an export with free text.",
        }
        for survey in ("entry", "exit")
    },
    "rationales.csv": _MARKET
    | _PARTICIPANT
    | {
        "stated_at": "The time of the forecast that it explains.",
        "rationale": "Their words. This table is empty unless the export has free text.",
    },
    "payments.csv": _PARTICIPANT
    | {
        "trades": "What counts towards the minimum number of trades.",
        "multiple": "What the bonus is multiplied by: a score for accuracy, or balance over stake. Empty until known.",
        "drawn_item_id": "The item drawn for their bonus, where one is.",
        "fee_cents": "The fee earned, in hundredths of the design's currency.",
        "bonus_cents": "The bonus earned.",
        "fee_paid_cents": "The fee recorded as paid.",
        "bonus_paid_cents": "The bonus recorded as paid.",
    },
    "codebook.csv": {"file": "A file of this export.", "column": "One of its columns.", "meaning": "What it holds."},
}

OTHER_FILES = {
    "openings.jsonl": "One line for each market that opened: its settings, seed, bots, sources and engine version.",
    "settings.json": "The study's design, with its seed, and every wording of its consent form.",
    "manifest.json": "The format's and engine's versions, each file's rows and SHA-256, and the hash to register.",
    "*": "For an item in options.csv, a price or probability of yes is a list in that order, split by spaces.",
    "*.csv": "UTF-8. Text that starts with an apostrophe or like a formula has one apostrophe added in front.",
}
