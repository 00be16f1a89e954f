"""Carry out tasks and tell a listener as things happen. The command and the dashboard's jobs share this."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from swarmfit.search.monitor import Monitor, Progress
from swarmfit.search.spreading import spread
from swarmfit.search.workers import Workers
from swarmfit.study.dataset import prepare
from swarmfit.study.runs import Run, run_function, run_jointly, run_task
from swarmfit.study.source import Source
from swarmfit.study.tasks import JOINT, RunKey, Task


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

    joint = [task for task in tasks if task.key.model == JOINT]
    with Workers(n_jobs) as workers:
        for task in tasks:
            if not (task.spread or task in joint or cancelled()):
                run = run_task(task, prepare(source, task.data), workers, monitor_of(task))
                if not (task.is_baseline and run.cancelled):
                    listener(Event(task.key, run))
        if joint and not cancelled():
            data = joint[0].data
            datasets = {name: prepare(source, data.for_target(name)) for name in sorted(data.targets)}
            for task, run in zip(joint, run_jointly(joint, datasets, workers, monitor_of(joint[0])), strict=True):
                listener(Event(task.key, run))
    if not cancelled():
        for event in _spread_out(source, [task for task in tasks if task.spread], workers.count, scheduler):
            listener(event)


def _spread_out(source: Source, tasks: list[Task], n_jobs: int, scheduler: str | None) -> Iterator[Event]:
    """Each worker takes whole runs. Of tasks that give the same numbers, one is done for all."""
    alike: dict[str, list[Task]] = {}
    for task in tasks:
        alike.setdefault(task.fingerprint(source), []).append(task)
    if not (groups := list(alike.values())):
        return
    dataset = cache(partial(prepare, source))

    def call(task: Task) -> Callable[[], Run]:
        if task.dimensions:
            return partial(run_function, task)
        return partial(run_task, task, dataset(task.data), Workers(), Monitor())

    for place, run in spread([call(task) for task, *_ in groups], n_jobs, scheduler):
        yield from (Event(task.key, run) for task in groups[place])
