"""Batches of work spread over joblib's processes, one BLAS thread each."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from joblib import Parallel, delayed, effective_n_jobs

from swarmfit.errors import InputError
from swarmfit.parallel.blas import one_blas_thread

Item = TypeVar("Item")
Result = TypeVar("Result")

# A batch that is quicker than this is done in place, since a round trip to the workers takes about half of it.
SHORTEST_BATCH = 0.004
# Workers start once this much work has been done without them: about what starting them costs.
STARTUP_SECONDS = 0.25
# Up to this length, a batch goes as one task a worker. Longer ones go item by item, to balance the load.
LONG_BATCH = 0.4


class Workers:
    """Where a batch runs never changes its results, only how soon they come."""

    # joblib keeps its processes between uses, so this is counted for the whole program.
    _seconds_of_work = 0.0

    def __init__(self, n_jobs: int | None = 1) -> None:
        if n_jobs == 0:
            raise InputError("n_jobs cannot be 0. Give a number of workers, or -1 for one on each core.")
        self.count: int = effective_n_jobs(n_jobs)
        self._open = ExitStack()
        self._parallel: _PromptParallel | None = None

    def __enter__(self) -> Self:
        self._open.enter_context(one_blas_thread())
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)
        self._parallel = None

    def map(self, function: Callable[[Item], Result], items: Sequence[Item], seconds_each: float) -> list[Result]:
        seconds = seconds_each * len(items)
        worth_sharing = self.count > 1 and len(items) > 1 and seconds > SHORTEST_BATCH
        Workers._seconds_of_work += seconds * worth_sharing
        if not worth_sharing or Workers._seconds_of_work < STARTUP_SECONDS:
            return _run_share(function, items)
        size = 1 if seconds > LONG_BATCH * self.count else -(-len(items) // self.count)
        shares = [items[start : start + size] for start in range(0, len(items), size)]
        try:
            return self._dispatch(function, shares)
        except BrokenProcessPool:  # a worker was killed; joblib has replaced it by now
            return self._dispatch(function, shares)

    def _dispatch(self, function: Callable[[Item], Result], shares: list[Sequence[Item]]) -> list[Result]:
        if self._parallel is None:
            self._parallel = self._open.enter_context(_PromptParallel(self.count))
        tasks = [delayed(_run_share)(function, share) for share in shares]
        return [result for share in self._parallel.gather(tasks) for result in share]


class _PromptParallel(Parallel):  # type: ignore[misc]
    """joblib looks for results every 10 ms, as long as a small generation takes. This wakes as they land."""

    def __init__(self, n_jobs: int) -> None:
        super().__init__(n_jobs, return_as="generator", pre_dispatch="all", batch_size=1, max_nbytes=None)
        self._landed = threading.Semaphore(0)

    def print_progress(self) -> None:
        self._landed.release()

    def gather(self, tasks: list[Any]) -> list[Any]:
        self._landed = threading.Semaphore(0)
        results = self(tasks)
        for _ in tasks:
            # A failed task never lands. After a long wait, joblib's own polling is quick enough.
            if not self._landed.acquire(timeout=LONG_BATCH):
                break
        return list(results)


def _run_share(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    with one_blas_thread():
        return [function(item) for item in items]
