"""Who may take a new seat through a link that everyone has."""

from ipaddress import IPv6Address, IPv6Network, ip_address

from limits import RateLimitItemPerHour
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from sqlalchemy import Connection, case, func, select

from hybridmarket.errors import Conflict, TooFast
from hybridmarket.languages import sentence
from hybridmarket.store.tables.studies import participants
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.people.conditions import ACTIVE, ANSWERED, EXCLUDED
from hybridmarket.studies.study import Study, clock, count_markets

_LECTURE_HALL = 300

# Prolific gives a returned or timed-out place to someone else at once, and does not tell us. Whoever left
# after answering is still paid, so their seat stays taken.
_HOLDS_SEAT = ~EXCLUDED & case(
    (participants.c.source == "prolific", participants.c.finished_at.is_not(None)),
    else_=(participants.c.source == "open_link") & (ACTIVE | ANSWERED),
)


def shares_computers(design: Design) -> bool:
    """A second seat would be a look at another arm, or a second payment, so by default only a class has them."""
    if design.shared_computers is None:
        return len(design.arms_with_people) == 1 and not design.pays
    return design.shared_computers


def require_running(connection: Connection, study: Study) -> None:
    if study.status(count_markets(connection, study.id), clock(connection)) in ("ended", "closed"):
        raise Conflict("study_closed", sentence("This study is over, and takes no more people."))


def require_seat(connection: Connection, study: Study) -> None:
    require_running(connection, study)
    taken = select(func.count()).where(participants.c.study_id == study.id, _HOLDS_SEAT)
    if study.design.seats is not None and connection.execute(taken).scalar_one() >= study.design.seats:
        raise Conflict("study_full", sentence("Every seat in this study is taken."))


class SeatsByAddress:
    """Bounds the seats that one network address takes. Addresses are counted in memory, and written nowhere."""

    def __init__(self) -> None:
        self._taken = MovingWindowRateLimiter(MemoryStorage())

    def take(self, study: Study, address: str) -> None:
        design = study.design
        most = design.seats_per_address or max(2 * design.expected_participants, 0 if design.pays else _LECTURE_HALL)
        if not self._taken.hit(RateLimitItemPerHour(most), study.id, _network_of(address)):
            raise TooFast(
                "too_many_seats",
                sentence("Too many people have joined from this network in the last hour; tell the researcher."),
            )


def _network_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = ip_address(address)
    except ValueError:  # A proxy can forward any text.
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
