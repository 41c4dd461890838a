"""A network between the browser and the server that can fail: a TCP relay on loopback."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._losing = set()
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.refusing = False

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _close(self._listener)
        self.cut()

    def lose(self, requests=False, replies=False):
        """Connections now open swallow these without a word. Later ones work."""
        for browser, server in self._sockets:
            self._losing.update([browser] * requests + [server] * replies)

    def cut(self):
        pairs, self._sockets = self._sockets, []
        for pair in pairs:
            _close(*pair)

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                if self.refusing:
                    _close(browser)
                    continue
                pair = (browser, socket.create_connection(("127.0.0.1", self._port)))
                self._sockets.append(pair)
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                if source not in self._losing:
                    target.sendall(data)
        _close(source, target)


def _close(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()
