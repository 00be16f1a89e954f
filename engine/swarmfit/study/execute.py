"""Carry out tasks and tell a listener as things happen. The command and the dashboard's jobs share this."""

from collections.abc import Callable, Sequence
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
    dataset = cache(partial(prepare, source))

    def tell(key: RunKey, news: Progress | Run) -> None:
        listener(Event(key, news))

    alike: dict[str, list[Task]] = {}
    with Workers(n_jobs) as workers:
        for task in tasks:
            if cancelled():
                return
            if task.key.model == JOINT:
                if task is (joint := [other for other in tasks if other.key.model == JOINT])[0]:
                    datasets = {name: dataset(task.data.for_target(name)) for name in sorted(task.data.targets)}
                    monitor = Monitor(partial(tell, task.key), cancelled)
                    for other, run in zip(joint, run_jointly(joint, datasets, workers, monitor), strict=True):
                        tell(other.key, run)
                continue
            if task.spread:
                alike.setdefault(task.fingerprint(source), []).append(task)
                continue
            run = run_task(task, dataset(task.data), workers, Monitor(partial(tell, task.key), cancelled))
            if not (task.is_baseline and run.cancelled):
                tell(task.key, run)

    groups = list(alike.values())
    calls = [
        partial(run_function, task)
        if task.dimensions
        else partial(run_task, task, dataset(task.data), Workers(), Monitor())
        for task, *_ in groups
    ]
    for place, run in spread(calls, workers.count, scheduler) if calls else ():
        for task in groups[place]:
            tell(task.key, run)
