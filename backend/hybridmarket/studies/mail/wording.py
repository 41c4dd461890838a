"""What each mail says, in its reader's language."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from hybridmarket.bots.outcomes import Options, Range
from hybridmarket.languages import Sentence, plural, sentence
from hybridmarket.languages.reader import Reader
from hybridmarket.live.outcomes import headline
from hybridmarket.outbound.mail.letters import Letter, Line, Part
from hybridmarket.studies.mail.news import MarketRow, Move, News
from hybridmarket.studies.people.links import one_click_link, personal_link, unsubscribe_link
from hybridmarket.studies.study import Study

MOST_IN_A_PART = 25
_LONGEST_QUESTION = 300
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Writer:
    reader: Reader
    study: Study
    address: str
    token: str
    subscription_key: str

    def invitation(self, name: str | None, now: datetime) -> Letter:
        study, opens_at = self.study.design.name, self.study.opens_at
        return self._letter(
            sentence("You are invited to {study}", study=study),
            sentence("Join the study"),
            sentence("Hello {name},", name=name) if name else None,
            sentence("You are invited to make forecasts in the study {study}.", study=study),
            sentence("It opens on {when}.", when=opens_at) if opens_at and opens_at > now else None,
            sentence("While it runs, you get at most one mail a day, and only if there is news.")
            if self.study.design.digests
            else None,
        )

    def fresh_link(self) -> Letter:
        return self._letter(
            sentence("Your link to {study}", study=self.study.design.name),
            sentence("Open the study"),
            sentence("Here is the link that you asked for. Your earlier links still work."),
            sentence("If you did not ask for it, you need do nothing."),
        )

    def digest(self, news: News) -> Letter:
        closing, new, changed = len(news.closing), len(news.new), len(news.changed)
        moves, outcomes = len(news.moves), len(news.outcomes)
        headings = [
            plural(closing, "{count} unanswered question closes soon", "{count} unanswered questions close soon"),
            plural(new, "{count} new question", "{count} new questions"),
            plural(
                changed,
                "{count} question that you answered has changed",
                "{count} questions that you answered have changed",
            ),
            plural(moves, "{count} large move", "{count} large moves"),
            plural(outcomes, "{count} outcome", "{count} outcomes"),
        ]
        lists = [
            self._lines(news.closing, lambda row: self._line(row, _closes(row))),
            self._lines(news.new, lambda row: self._line(row, _closes(row))),
            self._lines(news.changed, lambda row: self._line(row, sentence("Check that your answer still holds."))),
            self._lines(news.moves, lambda move: self._line(move.market, self._moved(move))),
            self._lines(news.outcomes, lambda row: self._line(row, _outcome(row))),
        ]
        told = [(heading, lines) for heading, lines in zip(headings, lists, strict=True) if lines]
        return self._letter(
            sentence("{study}: {news}", study=self.study.design.name, news=told[0][0]),
            sentence("Open the study"),
            parts=[Part(self.reader.say(heading), lines) for heading, lines in told],
        )

    def _letter(
        self, subject: Sentence, button: Sentence, *paragraphs: Sentence | None, parts: Sequence[Part] = ()
    ) -> Letter:
        say = self.reader.say
        return Letter(
            language=self.reader.language,
            title=self.study.design.name,
            subject=say(subject),
            paragraphs=[say(paragraph) for paragraph in paragraphs if paragraph],
            button=Line(say(button), link=personal_link(self.address, self.token)),
            parts=parts,
            footer=say(sentence("The links in this mail sign in as you, so do not forward it.")),
            unsubscribe=Line(say(sentence("Unsubscribe")), link=unsubscribe_link(self.address, self.subscription_key)),
            one_click_link=one_click_link(self.address, self.subscription_key),
        )

    def _lines(self, things: Sequence[_T], line: Callable[[_T], Line]) -> list[Line]:
        lines = list(map(line, things[:MOST_IN_A_PART]))
        if more := len(things) - len(lines):
            rest = plural(more, "{count} more is in the study.", "{count} more are in the study.")
            lines.append(Line(self.reader.say(rest)))
        return lines

    def _line(self, row: MarketRow, note: Sentence | None) -> Line:
        question = row.question if len(row.question) <= _LONGEST_QUESTION else f"{row.question[:_LONGEST_QUESTION]}…"
        return Line(question, self.reader.say(note) if note else "", personal_link(self.address, self.token, row.id))

    def _moved(self, move: Move) -> Sentence:
        outcomes, percent = move.market.outcomes, self.reader.percent
        if isinstance(outcomes, Range):
            before, after = (_round(outcomes.quantiles(each, [0.5])[0]) for each in (move.before, move.after))
            return sentence(
                "The market's middle estimate went from {before} to {after}.",
                before=_amount(before, outcomes),
                after=_amount(after, outcomes),
            )
        if isinstance(outcomes, Options) and isinstance(move.before, tuple) and isinstance(move.after, tuple):
            each = zip(outcomes.names, move.before, move.after, strict=True)
            option, before, after = max(each, key=lambda option: abs(option[2] - option[1]))
            return sentence(
                "The chance of {option} went from {before} to {after}.",
                option=option,
                before=percent(before),
                after=percent(after),
            )
        before, after = headline(move.before), headline(move.after)
        return sentence(
            "The chance of yes went from {before} to {after}.", before=percent(before), after=percent(after)
        )


def _closes(row: MarketRow) -> Sentence | None:
    return sentence("It closes on {when}.", when=row.closes_at) if row.closes_at else None


def _outcome(row: MarketRow) -> Sentence:
    if row.outcome is None:
        return sentence("Its outcome was taken back.")
    if row.outcome == "void":
        return sentence("It was voided, and counts for nothing.")
    if isinstance(row.outcomes, Range):
        return sentence("The outcome is {outcome}.", outcome=_amount(float(row.outcome), row.outcomes))
    if isinstance(row.outcomes, Options):
        return sentence("The outcome is {outcome}.", outcome=row.outcome)
    return sentence("The outcome is yes.") if row.outcome == "yes" else sentence("The outcome is no.")


def _amount(number: float, scale: Range) -> Sentence | float:
    return sentence("{number} {unit}", number=number, unit=scale.unit) if scale.unit else number


def _round(number: float) -> float:
    return float(f"{number:.3g}" if abs(number) < 100 else f"{number:.0f}")
