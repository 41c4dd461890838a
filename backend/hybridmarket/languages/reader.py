"""Writing to one person, in their language and time zone."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, format_percent

from hybridmarket.languages.locales import Language
from hybridmarket.languages.sentences import Parameter, Sentence, sentence


def catalogue_path(language: Language) -> Path:
    return Path(__file__).with_name(f"{language}.po")


@cache
def _translations(language: Language) -> NullTranslations:
    if language == "en":
        return NullTranslations()
    compiled = BytesIO()
    with catalogue_path(language).open("rb") as file:
        write_mo(compiled, read_po(file))
    return GNUTranslations(BytesIO(compiled.getvalue()))


@dataclass(frozen=True, slots=True)
class Reader:
    language: Language = "en"
    time_zone: str = "UTC"

    def say(self, said: Sentence) -> str:
        """Numbers, instants and sentences among its parameters are written in the reader's way too."""
        translations, count = _translations(self.language), said.parameters.get("count")
        if said.plural_template and isinstance(count, int):
            text = translations.ngettext(said.template, said.plural_template, count)
        else:
            text = translations.gettext(said.template)
        return text.format_map({name: self._written(value) for name, value in said.parameters.items()})

    def number(self, value: float | Decimal) -> str:
        return format_decimal(value, locale=self.language, decimal_quantization=False)

    def percent(self, probability: float) -> str:
        """As on the screens, a decimal appears near the ends, so that a price never reads as certain."""
        rounded = round(probability, 3 if abs(probability - 0.5) > 0.49 else 2)
        return format_percent(rounded, locale=self.language, decimal_quantization=False)

    def instant(self, moment: datetime) -> str:
        """It names the time zone, since a person's may be unknown or out of date."""
        local = moment.astimezone(ZoneInfo(self.time_zone))
        date, time = format_date(local, "medium", self.language), format_time(local, "short", locale=self.language)
        zone = format_time(local, "zzzz", locale=self.language)
        return self.say(sentence("{date}, {time} {zone}", date=date, time=time, zone=zone))

    def _written(self, value: Parameter) -> str:
        if isinstance(value, Sentence):
            return self.say(value)
        if isinstance(value, datetime):
            return self.instant(value)
        return self.number(value) if isinstance(value, int | float | Decimal) else str(value)
