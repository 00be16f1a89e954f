"""Carry out tasks and tell a listener as things happen. The command and the dashboard's jobs share this."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby, takewhile
from typing import NamedTuple

from swarmfit.parallel.spreading import spread
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Monitor, Progress
from swarmfit.study.runs import Run, run_function, run_jointly, run_task
from swarmfit.study.source import Source
from swarmfit.study.tasks import JOINT, RunKey, Task
from swarmfit.tuning.dataset import prepare


class Event(NamedTuple):
    """A task has made progress, or has finished with a run."""

    key: RunKey
    news: Progress | Run


def execute(
    source: Source,
    tasks: Sequence[Task],
    n_jobs: int,
    listener: Callable[[Event], None],
    cancelled: Callable[[], bool] = lambda: False,
    scheduler: str | None = None,
) -> None:
    """After a cancel, the tuned model in hand finishes with its best so far, and no other starts.

    Runs that are spread have no use half done, so they are stopped by ending the process.
    """

    def monitor_of(task: Task) -> Monitor:
        return Monitor(lambda progress: listener(Event(task.key, progress)), cancelled)

    def one_by_one(some: list[Task], workers: Workers) -> Iterator[Event]:
        for task in takewhile(lambda _: not cancelled(), some):
            run = run_task(task, prepare(source, task.data), workers, monitor_of(task))
            if not (task.is_baseline and run.cancelled):
                yield Event(task.key, run)

    def jointly(some: list[Task], workers: Workers) -> Iterator[Event]:
        data = some[0].data
        datasets = {name: prepare(source, data.for_target(name)) for name in sorted(data.targets)}
        runs = run_jointly(some, datasets, workers, monitor_of(some[0]))
        return (Event(task.key, run) for task, run in zip(some, runs, strict=True))

    def spread_out(some: list[Task], workers: Workers) -> Iterator[Event]:
        return _whole_runs(source, some, workers.count, scheduler)

    def way_of(task: Task) -> Callable[[list[Task], Workers], Iterator[Event]]:
        return jointly if task.key.model == JOINT else spread_out if task.spread else one_by_one

    for way, some in groupby(tasks, way_of):
        if cancelled():
            return
        with Workers(n_jobs) as workers:
            for event in way(list(some), workers):
                listener(event)


def _whole_runs(source: Source, tasks: list[Task], n_jobs: int, scheduler: str | None) -> Iterator[Event]:
    """Each worker takes whole runs. Of tasks that give the same numbers, one is done for all."""
    alike: dict[str, list[Task]] = {}
    for task in tasks:
        alike.setdefault(task.fingerprint(source), []).append(task)
    groups, dataset = list(alike.values()), cache(partial(prepare, source))

    def call(task: Task) -> Callable[[], Run]:
        if task.dimensions:
            return partial(run_function, task)
        return partial(run_task, task, dataset(task.data), Workers(), Monitor())

    for place, run in spread([call(task) for task, *_ in groups], n_jobs, scheduler):
        yield from (Event(task.key, run) for task in groups[place])
