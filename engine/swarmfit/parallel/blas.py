"""One BLAS thread for the numerics, however many threads of the program ask for that."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import numpy as np
import scipy.linalg  # noqa: F401 (its BLAS must be loaded before the threads can be limited)
from threadpoolctl import ThreadpoolController

_blas = cache(ThreadpoolController)
_blas_lock = threading.Lock()
_blas_users = 0
_blas_limit = ExitStack()


@cache
def _keep_freed_matrices() -> None:
    """glibc returns freed matrices to the system, and faulting them in again takes a third of an evaluation.

    It stops doing so for blocks up to the largest that it has seen freed, to at most 32 MB.
    """
    np.empty(4_000_000)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The same sums in every process. The limit is process-wide, so the last thread to leave lifts it."""
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _keep_freed_matrices()
            _blas_limit.enter_context(_blas().limit(limits=1, user_api="blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()
