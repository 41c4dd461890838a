"""Using every core from one process. The compiled kernels and NumPy release the interpreter's lock."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Lock

from joblib import cpu_count
from threadpoolctl import threadpool_limits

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
