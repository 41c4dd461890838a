"""Runs independent tasks on this machine's cores or on a Dask cluster.

Every task carries its own seed, so neither the number of workers nor the order they finish in shows in a result.
"""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs

from hybridmarket.bots.progress import Progress, progress_bar
from hybridmarket.errors import Refusal

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 30
MOST_THREADS = 4
WORTH_PROCESSES_SECONDS = 20


@dataclass(frozen=True)
class Workers:
    """Where tasks run, and who hears the fraction that is done."""

    jobs: int | None = None
    """How many at once on this machine; None or -1 for one a core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then run the tasks instead."""
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.jobs not in (None, -1) and not (isinstance(self.jobs, int) and 1 <= self.jobs <= 1024):
            raise Refusal("bad_jobs", f"Jobs must be from 1 to 1,024, or -1 for every core, not {self.jobs}.")

    def run(
        self, work: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task], seconds: float = 0
    ) -> Iterator[tuple[Task, Result]]:
        """Yields each task with `work(shared, task)`, as they finish. `seconds` is their estimated cost."""
        if self.scheduler:
            finished = _on_cluster(work, shared, tasks, self.scheduler)
        else:
            # The kernels release the GIL, so threads fill a few cores with no start-up and no copy of the data.
            # Many would queue for the Python in between, and a long job repays starting processes.
            jobs = effective_n_jobs(self.jobs or -1)
            prefer = "processes" if jobs > MOST_THREADS and seconds > WORTH_PROCESSES_SECONDS else "threads"
            pool = Parallel(jobs, prefer=prefer, return_as="generator_unordered", max_nbytes=None)
            finished = pool(delayed(_paired)(work, shared, task) for task in tasks)
        for done, pair in enumerate(finished, start=1):
            yield pair
            if self.progress:
                self.progress(done / len(tasks))

    def stages(self, costs: Sequence[float]) -> list["Workers"]:
        """The same workers for each stage of a job, whose progress counts for that stage's part of the cost."""

        def stage(before: float, cost: float) -> Workers:
            whole, report = sum(costs), self.progress
            return replace(self, progress=report and (lambda done: report((before + done * cost) / whole)))

        return [stage(sum(costs[:number]), cost) for number, cost in enumerate(costs)]


@contextmanager
def working(title: str, jobs: int | None, scheduler: str | None, progress: Progress | None = None) -> Iterator[Workers]:
    """Workers whose progress shows on standard error, unless the caller listens to it."""
    with nullcontext(progress) if progress else progress_bar(title) as listener:
        yield Workers(jobs, scheduler, listener)


def _paired(work: Callable[[Shared, Task], Result], shared: Shared, task: Task) -> tuple[Task, Result]:
    return task, work(shared, task)


def _on_cluster(
    work: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task], address: str
) -> Iterator[tuple[Task, Result]]:
    try:
        from distributed import Client
    except ImportError:
        raise Refusal("no_dask", "A scheduler needs Dask: pip install 'dask[distributed]'.") from None
    client = None
    with suppress(OSError, ValueError):
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    if client is None:
        gc.collect()  # The failed client closes when it is collected, which deadlocks the next if that is starting.
        raise Refusal("no_scheduler", f"No Dask scheduler answers at {address}.")
    with client:
        # Scattered data dies with its worker. The scheduler can run a task again, so the data travels as one.
        data = client.submit(lambda: shared, pure=False)
        futures = [client.submit(_paired, work, data, task, pure=False) for task in tasks]
        for future in futures:
            yield _awaited(client, future, address)


def _awaited(client: Any, future: Any, address: str) -> Any:
    """A scheduler holds tasks for ever, whether its workers have yet to come or have all died."""
    staffed_at = time.monotonic()
    while True:
        try:
            return future.result(timeout=NO_WORKERS_SECONDS / 3)
        except TimeoutError:
            if future.status == "error":
                raise
        if client.nthreads():
            staffed_at = time.monotonic()
        elif time.monotonic() - staffed_at >= NO_WORKERS_SECONDS:
            raise Refusal(
                "no_workers",
                f"The Dask scheduler has had no workers for {NO_WORKERS_SECONDS} s; start one with "
                f"`dask worker {address}`.",
            )
