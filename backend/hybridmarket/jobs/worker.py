"""A worker process, and the server's handle on it."""

import gc
import io
import math
import multiprocessing
import os
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from ctypes import c_double
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import psutil

from hybridmarket.errors import Refusal
from hybridmarket.jobs.channel import Channel
from hybridmarket.settings import Settings
from hybridmarket.store import Database

_CHUNK_BYTES = 1 << 16
_PROCESSES = multiprocessing.get_context("spawn")  # A fork would inherit locks that other threads hold.

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Job:
    """What a job's `run` is given. It only reads, and returns the values that the server then writes."""

    id: str
    settings: Settings
    database: Database
    report: Callable[[float], None]
    """Takes the fraction done."""

    @property
    def folder(self) -> Path:
        """For work in progress: it outlasts a restart, and is deleted when the job ends."""
        folder = scratch_folder(self.settings, self.id)
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        return folder


@dataclass(frozen=True)
class Failure:
    message: str
    traceback: str | None = None


def scratch_folder(settings: Settings, job_id: str) -> Path:
    return settings.data_dir / "jobs" / job_id


class Worker:
    """A process that runs one job after another, so that only its first pays for the imports."""

    def __init__(self, settings: Settings) -> None:
        near_end, far_end = socket.socketpair()
        self._channel = Channel(near_end)
        self._progress = _PROCESSES.RawValue(c_double)
        self._process = _PROCESSES.Process(target=_work, args=(settings, far_end, self._progress))
        self._process.start()
        far_end.close()
        self._itself = psutil.Process(self._process.pid)
        self._helpers: set[psutil.Process] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    @property
    def progress(self) -> float | None:
        """None until the job reports, so that one that resumes does not seem to start again."""
        return None if math.isnan(fraction := self._progress.value) else fraction

    def begin(self, module: str, job_id: str | None) -> None:
        """Run the module's job or, with no id, only import the module."""
        self._progress.value = math.nan
        self._channel.send(("job", module, job_id))

    def wait(self, seconds: float) -> dict[str, Any] | Failure | None:
        """The job's outcome, or None while it runs. Raises EOFError or OSError if the process has died."""
        if self._channel.has_reply(seconds):
            outcome: dict[str, Any] | Failure = self._channel.receive()
            return outcome
        self._note_helpers()
        return None

    def call(self, function: Callable[..., _Result], *args: object, **kwargs: object) -> _Result:
        """Return or raise what `function(database, ...)` does in the process."""
        self._channel.send(("call", function, args, kwargs))
        return cast(_Result, self._receive())

    def stream(self, function: Callable[..., None], *args: object, **kwargs: object) -> Iterator[bytes]:
        """What `function(database, file, ...)` writes to the file. It waits for the reader, so nothing piles up."""
        self._channel.send(("stream", function, args, kwargs))
        while (chunk := self._receive()) is not None:
            yield chunk

    def interrupt(self) -> None:
        """End the process from another thread than the one that waits for it."""
        _kill({self._itself})

    def kill(self) -> None:
        self._note_helpers()
        self._process.kill()
        _kill(self._helpers)
        self._process.join()
        self._channel.close()

    def _receive(self) -> Any:
        outcome = self._channel.receive()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _note_helpers(self) -> None:
        # Once the worker has died, nothing else says which processes it started.
        with suppress(psutil.NoSuchProcess):
            self._helpers.update(self._itself.children(recursive=True))


class _ChannelFile(io.RawIOBase):
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._channel.send(bytes(data))
        return len(data)


def _work(settings: Settings, end: socket.socket, progress: c_double) -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(settings.job_niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers.
    threading.Thread(target=_end_with_server, daemon=True).start()
    gc.set_threshold(50_000)  # At Python's default, much of the time would go on collecting imports and rows.
    channel, database = Channel(end), Database(settings.database)

    def report(fraction: float) -> None:
        progress.value = fraction

    with suppress(EOFError, ConnectionError):
        while True:
            match channel.receive():
                case "job", module, None:
                    import_module(module)
                case "job", module, job_id:
                    channel.send(_run(module, Job(job_id, settings, database, report)))
                case "call", function, args, kwargs:
                    channel.send(_call(function, database, *args, **kwargs))
                case "stream", function, args, kwargs:
                    with io.BufferedWriter(_ChannelFile(channel), _CHUNK_BYTES) as file:
                        outcome = _call(function, database, file, *args, **kwargs)
                    channel.send(outcome)


def _call(function: Callable[..., object], *args: object, **kwargs: object) -> object:
    try:
        return function(*args, **kwargs)
    except Refusal as refusal:
        return refusal
    except Exception:
        return RuntimeError(traceback.format_exc())  # Not every exception survives pickling, and no traceback does.


def _run(module: str, job: Job) -> dict[str, Any] | Failure:
    try:
        return dict(import_module(module).run(job))
    except Refusal as refusal:
        return Failure(refusal.message)
    except MemoryError:
        return Failure("The server ran out of memory for this job.")
    except Exception:
        return Failure("The job met a fault of its own, which the server has logged.", traceback.format_exc())


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        _kill(set(psutil.Process().children(recursive=True)))
        os._exit(1)


def _kill(processes: set[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
