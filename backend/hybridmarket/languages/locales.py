"""A person's language and time zone, as a browser or a roster states them."""

from functools import cache
from typing import Annotated, Literal, get_args
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Language = Literal["en", "es", "de", "fr", "pt", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


@cache
def _zones() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones()}


def time_zone_named(name: str) -> str | None:
    return _zones().get(name.strip().casefold())


def _known_zone(name: str) -> str:
    if zone := time_zone_named(name):
        return zone
    raise ValueError("Input should be a time zone's name, such as Europe/Madrid")


TimeZone = Annotated[str, Field(max_length=64), AfterValidator(_known_zone)]


class Locale(BaseModel):
    """What a person's mail is written in. Null is unknown."""

    model_config = ConfigDict(extra="forbid")

    language: Language | None = None
    time_zone: TimeZone | None = None
