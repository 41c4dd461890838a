"""In how many markets each person has traded or stated a probability."""

from functools import lru_cache

from sqlalchemy import ColumnElement, Connection, select

from hybridmarket.live.ledger.changes import study_versions
from hybridmarket.live.ledger.relations import answers_and_positions, markets_taken_up
from hybridmarket.store.tables.studies import participants

_PEOPLE_AT_ONCE = 1000


@lru_cache(8)
def _counted_in(study_id: str, epoch: str) -> dict[str, tuple[int, int]]:
    """By person, their answers and positions when they were last counted, and the markets that those were in."""
    return {}


def count_answered(connection: Connection, study_id: str, *which: ColumnElement[bool]) -> dict[str, int]:
    """Counting reads each of a person's positions, and the dashboard asks every few seconds.

    So it is done again only for those who have gained an answer or a position.
    """
    person = participants.c.id
    counted = _counted_in(study_id, study_versions(connection, [study_id])[study_id].epoch)
    sizes = dict(connection.execute(select(person, answers_and_positions(person)).where(*which)).all())
    found = {who: known[1] for who, size in sizes.items() if (known := counted.get(who, (0, 0)))[0] == size}
    changed = [who for who in sizes if who not in found]
    for start in range(0, len(changed), _PEOPLE_AT_ONCE):
        some = person.in_(changed[start : start + _PEOPLE_AT_ONCE])
        for who, count in connection.execute(select(person, markets_taken_up(person)).where(some)).all():
            found[who], counted[who] = count, (sizes[who], count)
    return found
