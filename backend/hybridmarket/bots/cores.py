"""Using every core from one process. The compiled kernels and NumPy release the interpreter's lock."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from queue import SimpleQueue
from threading import Lock
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from hybridmarket.bots.progress import Progress

T = TypeVar("T")

_pools = 0
_limit = ExitStack()
_lock = Lock()


@contextmanager
def all_cores() -> Iterator[Executor]:
    """A thread for each core. Further threads inside each one's small matrix products would only get in the way."""
    global _pools
    # The limit is the whole process's, and changes rounding, so it holds until the last pool closes.
    with _lock:
        if not _pools:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _pools += 1
    pool = ThreadPoolExecutor(cpu_count())
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        with _lock:
            _pools -= 1
            if not _pools:
                _limit.close()


def side_by_side(tasks: Sequence[Callable[[Progress], T]], progress: Progress) -> list[T]:
    """Run tasks that hand their work to `all_cores`, each from a thread of its own.

    `progress` is called on this thread. After an error, the other tasks end when that pool closes.
    """
    news: SimpleQueue[tuple[int, float | None]] = SimpleQueue()

    def tell(number: int, done: float | None) -> None:
        news.put((number, done))

    def run(number: int) -> T:
        try:
            return tasks[number](partial(tell, number))
        finally:
            tell(number, None)

    threads = ThreadPoolExecutor(len(tasks))
    futures = [threads.submit(run, number) for number in range(len(tasks))]
    threads.shutdown(wait=False)
    shares = [0.0] * len(tasks)
    results: dict[int, T] = {}
    while len(results) < len(tasks):
        number, done = news.get()
        if done is None:
            results[number] = futures[number].result()
        shares[number] = 1 if done is None else max(done, shares[number])
        progress(sum(shares) / len(tasks))
    return [results[number] for number in range(len(tasks))]
