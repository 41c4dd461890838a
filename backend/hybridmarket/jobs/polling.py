"""Running a loop beside the server, on a thread of its own."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

log = logging.getLogger(__name__)


@contextmanager
def beside(name: str, loop: Callable[[threading.Event], None]) -> Iterator[None]:
    """The loop must return once its event is set, which it is at the end of the block."""
    stopping = threading.Event()
    thread = threading.Thread(target=loop, args=[stopping], name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def polling(name: str, look: Callable[[], object], seconds: float) -> AbstractContextManager[None]:
    """Calls `look` every so many seconds, or in a tenth of that if it found work. An outage is logged once."""

    def keep_looking(stopping: threading.Event) -> None:
        found = failing = False
        while not stopping.wait(seconds / 10 if found else seconds):
            try:
                found, failing = bool(look()), False
            except Exception:
                if not failing:
                    log.exception("Looking for %s failed, and will be tried again.", name)
                found, failing = False, True

    return beside(name, keep_looking)
