"""Heavy work that a request waits for. In the serving process it would hold the interpreter, and so the orders."""

import threading
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from hybridmarket.errors import Conflict
from hybridmarket.jobs.pool import Pool
from hybridmarket.jobs.worker import Worker
from hybridmarket.store import Database

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

LIGHT_BYTES = 256 * 1024
"""Input up to this size takes less time to deal with than a trader would notice."""


class Offloader:
    """Runs one at a time, on an idle worker or a new one, so that none waits behind a long job."""

    def __init__(self, pool: Pool, database: Database) -> None:
        self._pool = pool
        self._database = database
        self._turn = threading.Lock()
        self._worker: Worker | None = None

    def run(
        self,
        input_bytes: int,
        function: Callable[Concatenate[Database, _Arguments], _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Call a module's function, which only reads: here if its input is light, or else in the worker."""
        if input_bytes <= LIGHT_BYTES:
            return function(self._database, *args, **kwargs)
        with self._turn:
            worker = self._worker = self._pool.take()
            try:
                result = worker.call(function, *args, **kwargs)
            except (EOFError, ConnectionError):
                worker.kill()
                raise Conflict("worker_died", "The worker died, perhaps for want of memory; try again.") from None
            except Exception:
                self._pool.give_back(worker)
                raise
            finally:
                self._worker = None
            self._pool.give_back(worker)
            return result

    def close(self) -> None:
        if worker := self._worker:
            worker.interrupt()
