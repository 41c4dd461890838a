"""How fast one participant may send, over all their sockets on this node."""

import time
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

BURST_SECONDS = 5


@dataclass
class Allowance:
    """A token bucket. It is asked on every frame, so it is a few lines here rather than a general limiter."""

    per_second: float
    _full_at: float = field(default_factory=time.monotonic)

    def take(self) -> bool:
        now = time.monotonic()
        full_at = max(self._full_at, now) + 1 / self.per_second
        if full_at > now + BURST_SECONDS:
            return False
        self._full_at = full_at
        return True


_in_use: WeakValueDictionary[tuple[str, str], Allowance] = WeakValueDictionary()


def allowance(participant_id: str, purpose: str, per_second: float) -> Allowance:
    return _in_use.setdefault((participant_id, purpose), Allowance(per_second))
