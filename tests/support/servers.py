"""Real servers on real sockets: in a thread of the tests, or as the command that users run."""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import httpx2

from hybridmarket.settings import Settings
from tests.support.forks import FORKS
from tests.support.migrated import copy_tables
from tests.support.ports import free_port
from tests.support.waiting import PATIENCE_SECONDS, wait_for

ADMIN_TOKEN = "an-admin-token-for-tests"
COMMAND = [sys.executable, "-m", "hybridmarket"]


def settings_for(folder, **changes):
    # Workers keep their priority, or a busy machine would starve them past the tests' patience.
    defaults = {"data_dir": Path(folder, "data"), "port": free_port(), "admin_token": ADMIN_TOKEN, "job_niceness": 0}
    return Settings(**defaults | changes)


def environment_for(settings):
    chosen = settings.model_dump(exclude_none=True)
    return os.environ | {f"HYBRIDMARKET_{name.upper()}": str(value) for name, value in chosen.items()}


class _Server:
    def __init__(self, settings):
        self.settings = settings
        self.url = f"http://127.0.0.1:{settings.port}"
        self._clients = []
        self.admin = self.client(settings.admin_token)

    def client(self, token=None):
        """A client based at /api/v1, with a cookie jar of its own."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # These servers speak plain HTTP, and loading the root certificates takes longer than most tests.
        client = httpx2.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=PATIENCE_SECONDS, verify=False)
        self._clients.append(client)
        return client

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.stop()

    def _answers(self):
        with suppress(httpx2.TransportError):
            return self.admin.get(f"{self.url}/healthz").is_success
        return False


class ThreadServer(_Server):
    def start(self):
        from hybridmarket.api.app import create_app
        from hybridmarket.api.serving import Server

        self.app = create_app(self.settings)
        self.database = self.app.state.database
        copy_tables(self.database)
        self._server = Server(self.app)
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()
        wait_for(lambda: self._server.started or not self._thread.is_alive())
        assert self._server.started, "The server did not start."

    def stop(self):
        self._server.should_exit = True
        self._thread.join(PATIENCE_SECONDS)
        assert not self._thread.is_alive(), "The server did not stop."


class ProcessServer(_Server):
    """`hybridmarket serve`, or another command that serves. `options` go to Popen."""

    def __init__(self, settings, command=(*COMMAND, "serve"), **options):
        super().__init__(settings)
        self._command = command
        self._options = {"env": environment_for(settings)} | options
        self._log = Path(tempfile.mkdtemp(prefix="hybridmarket-server-"), "output.log")

    def __exit__(self, *_):
        super().__exit__()
        self._log.unlink()
        self._log.parent.rmdir()

    @property
    def pid(self):
        return self.process.pid

    @property
    def output(self):
        """All that it has printed and logged, over all its starts."""
        return self._log.read_text()

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log, **self._options)
        try:
            wait_for(self._healthy, timeout=3 * PATIENCE_SECONDS)
        except BaseException:
            self.kill()
            raise

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _healthy(self):
        assert self.process.poll() is None, self.output
        return self._answers()


class ForkedServer(_Server):
    """A process of its own too, but forked from one that has done the imports, so it can be killed many times."""

    def start(self):
        from tests.support import warmed

        self.process = FORKS.Process(target=warmed.serve, args=(self.settings,))
        self.process.start()
        wait_for(lambda: self._answers() or not self.process.is_alive(), timeout=3 * PATIENCE_SECONDS)
        assert self.process.is_alive(), "The server did not start."

    def kill(self):
        self.process.kill()
        self.process.join()

    stop = kill
