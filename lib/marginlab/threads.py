"""Keeping the linear algebra libraries' threads out of each other's way.

numpy and scipy each bring a pool of threads that spin while they wait. A solver alternates
between the two, and on a small or shared machine that made it up to twenty times slower.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import RLock

import scipy.linalg  # noqa: F401  (its pool must be loaded to be found)
from threadpoolctl import ThreadpoolController

# The limit is one setting for the whole process, so the last caller to leave restores it.
_lock = RLock()
_callers: list[None] = []
_limits: list = []


@cache
def _pools() -> tuple[ThreadpoolController, int]:
    pools = ThreadpoolController().select(user_api="blas")
    return pools, min((pool["num_threads"] for pool in pools.info()), default=1)


@contextmanager
def one_thread() -> Iterator[None]:
    with _lock:
        if not _callers:
            _limits.append(_pools()[0].limit(limits=1))
        _callers.append(None)
    try:
        yield
    finally:
        with _lock:
            _callers.pop()
            if not _callers:
                _limits.pop().restore_original_limits()


def share(job: Callable[[slice], None], parts: Sequence[slice], alone: bool) -> None:
    """Do `job` for each part, on threads that sleep while they wait."""
    workers = 1 if alone or len(parts) < 4 else min(_pools()[1], len(parts) // 2, 4)

    def work(worker: int) -> None:
        for part in parts[worker::workers]:
            job(part)

    if workers < 2:
        return work(0)
    with ThreadPoolExecutor(workers - 1) as pool:
        others = pool.map(work, range(1, workers))
        work(0)
        list(others)
