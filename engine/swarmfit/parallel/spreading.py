"""Whole runs spread over joblib's workers: on this machine, or on a Dask cluster."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config

from swarmfit.errors import InputError
from swarmfit.parallel.blas import one_blas_thread

Result = TypeVar("Result")

CONNECT_SECONDS = 4


def spread(calls: Sequence[Callable[[], Result]], n_jobs: int, scheduler: str | None) -> Iterator[tuple[int, Result]]:
    """Each call's place and result, as it finishes."""
    waiting = dict(enumerate(calls))
    with _on_a_cluster(scheduler) if scheduler else parallel_config(n_jobs=n_jobs):
        for is_retry in (False, True):
            # Everything travels inside the function. Dask would scatter arguments, and lose them with a worker.
            tasks = [delayed(partial(_call, place, call))() for place, call in waiting.items()]
            try:
                for place, result in Parallel(return_as="generator_unordered", batch_size=1, max_nbytes=None)(tasks):
                    del waiting[place]
                    yield place, result
                return
            except BrokenProcessPool:  # a local worker was killed; Dask retries by itself
                if is_retry:
                    raise


def _call(place: int, call: Callable[[], Result]) -> tuple[int, Result]:
    with one_blas_thread():
        return place, call()


@contextmanager
def _on_a_cluster(scheduler: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs the dask extra. In a checkout: pip install ".[dask]"') from None
    try:
        client: Any = Client(scheduler, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"The Dask scheduler at {scheduler} cannot be reached ({type(error).__name__}).") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"The Dask scheduler at {scheduler} has no workers.") from None
        with parallel_config(backend="dask") as config:
            # joblib does the work here when it counts a single thread, even if that thread is on a cluster.
            threads = max(sum(client.nthreads().values()), 2)
            config["backend"].effective_n_jobs = lambda n_jobs: threads
            try:
                yield
            except CancelledError:
                logging.getLogger("distributed.client").disabled = True  # or closing it prints a traceback
                raise InputError(f"The connection to the Dask scheduler at {scheduler} was lost.") from None
