"""Where a list of tasks stands, gathered from its events."""

import time
from dataclasses import replace

from swarmfit.search.monitor import Progress
from swarmfit.study.results import Results
from swarmfit.study.running import Event
from swarmfit.study.runs import Run
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import Key, ModelTask, Task, estimate_seconds


class Tracker:
    """One thread writes it while others read, so its collections are replaced and never changed."""

    def __init__(self, source: Source, study: Study, tasks: list[Task], cores: int) -> None:
        self.results = Results(source, study, tasks, {})
        self.curves: dict[Key, tuple[tuple[int, float], ...]] = {}
        self.in_hand: ModelTask | None = None  # the one that reports its progress
        self.stage = ""  # of that one
        self.cached = 0  # how many runs needed no work
        self.started = time.monotonic()
        self.tasks = {task.key: task for task in tasks}
        # Of tasks that are alike, the first takes all the time.
        first = {task.fingerprint(source): task.key for task in reversed(tasks)}.values()
        self._seconds = dict.fromkeys(self.tasks, 0.0) | {
            key: estimate_seconds(source, [self.tasks[key]], cores) for key in first
        }
        self._shares = dict.fromkeys(self._seconds, 0.0)

    @property
    def missing(self) -> list[Task]:
        return [task for task in self.results.tasks if task.key not in self.results.runs]

    @property
    def fraction(self) -> float:
        done = sum(self._shares[key] * seconds for key, seconds in self._seconds.items())
        return min(done / (sum(self._seconds.values()) or 1.0), 1.0)

    @property
    def seconds_left(self) -> float:
        """The estimate, corrected more and more by the pace so far."""
        fraction, elapsed = self.fraction, time.monotonic() - self.started
        return (1.0 - fraction) * (elapsed + 0.1 * sum(self._seconds.values())) / (fraction + 0.1)

    def recall(self, key: Key, run: Run) -> None:
        self.cached, self._seconds[key] = self.cached + 1, 0.0
        self.hear(Event(key, run))

    def hear(self, event: Event) -> None:
        (key, news), results = event, self.results
        if not isinstance(news, Progress):
            self.results = replace(results, runs=results.runs | {key: news})
            self._shares[key], self.in_hand = 1.0, None
            return
        task = self.tasks[key]
        assert isinstance(task, ModelTask)
        self.stage, self.in_hand = news.stage, task
        self._shares[key] = max(news.fraction, self._shares[key])
        if news.best:
            curve = self.curves.get(key, ())
            restarted = bool(curve) and news.best[0] <= curve[-1][0]
            self.curves = self.curves | {key: (*(() if restarted else curve), news.best)}
