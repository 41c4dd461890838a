"""Using every core from one process. The compiled kernels and NumPy release the interpreter's lock."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from joblib import cpu_count
from threadpoolctl import threadpool_limits


@contextmanager
def all_cores() -> Iterator[Executor]:
    """A thread for each core. Further threads inside each one's small matrix products would only get in the way."""
    with threadpool_limits(1, "blas"):
        pool = ThreadPoolExecutor(cpu_count())
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
