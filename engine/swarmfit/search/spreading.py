"""Whole runs spread over joblib's workers: on this machine, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config

from swarmfit.errors import InputError
from swarmfit.search.blas import one_blas_thread

Result = TypeVar("Result")

CONNECT_SECONDS = 4


def spread(calls: Sequence[Callable[[], Result]], n_jobs: int, scheduler: str | None) -> Iterator[tuple[int, Result]]:
    """Each call's place and result, as it finishes."""
    waiting = dict(enumerate(calls))
    with _backend(n_jobs, scheduler):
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
def _backend(n_jobs: int, scheduler: str | None) -> Iterator[Any]:
    if not scheduler:
        with parallel_config(n_jobs=n_jobs):
            yield
        return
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
        with parallel_config(backend="dask", n_jobs=-1):
            yield
