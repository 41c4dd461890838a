"""When digests go: in the reader's morning, and never two in a day."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

DIGEST_AT = time(8)
SHORTEST_DAY = timedelta(hours=23)


def next_morning(now: datetime, time_zone: str) -> datetime:
    local = now.astimezone(ZoneInfo(time_zone))
    return _morning(local.date() + timedelta(days=local.time() >= DIGEST_AT), time_zone)


def earliest_after(sent_at: datetime, time_zone: str) -> datetime:
    """After a late digest, each comes an hour earlier than the last until they are on time again."""
    tomorrow = sent_at.astimezone(ZoneInfo(time_zone)).date() + timedelta(days=1)
    return max(_morning(tomorrow, time_zone), sent_at + SHORTEST_DAY)


def _morning(day: date, time_zone: str) -> datetime:
    return datetime.combine(day, DIGEST_AT, ZoneInfo(time_zone)).astimezone(UTC)
