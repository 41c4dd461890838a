"""Running a loop beside the server, on a thread of its own."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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
