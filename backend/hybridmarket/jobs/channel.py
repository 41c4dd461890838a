"""Messages between the server and a worker.

They are pickled straight to and from a socket. `multiprocessing.Pipe` would copy each one whole, and hold the
interpreter, and so the orders, while it did.
"""

import pickle
from contextlib import suppress
from multiprocessing.connection import wait
from socket import socket
from typing import Any


class Channel:
    def __init__(self, end: socket) -> None:
        self._end = end
        self._reader, self._writer = end.makefile("rb"), end.makefile("wb")

    def send(self, message: object) -> None:
        pickle.dump(message, self._writer, pickle.HIGHEST_PROTOCOL)
        self._writer.flush()

    def receive(self) -> Any:
        """Raises EOFError or ConnectionError if the other end has gone."""
        try:
            return pickle.load(self._reader)
        except pickle.UnpicklingError as cut_short:
            raise EOFError from cut_short

    def has_reply(self, seconds: float) -> bool:
        """Wait this long for a message that was asked for. One that follows another may be buffered, and so missed."""
        return bool(wait([self._end], seconds))

    def close(self) -> None:
        with suppress(ConnectionError):  # It may still hold what a dead worker never took.
            self._writer.close()
        self._reader.close()
        self._end.close()
