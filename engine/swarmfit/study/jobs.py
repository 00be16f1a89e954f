"""Background jobs: each runs in a warm child process, and finished runs are remembered."""

import math
import time
from typing import Literal

from swarmfit.study.child import Child
from swarmfit.study.limits import ELSEWHERE, Limits
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import Task
from swarmfit.study.tracker import Tracker
from swarmfit.words import duration

State = Literal["waiting", "running", "done", "cancelled", "failed"]


class Job(Tracker):
    def __init__(self, source: Source, study: Study, tasks: list[Task], cores: int, limits: Limits) -> None:
        super().__init__(source, study, tasks, cores)
        self.limits, self._watched = limits, self.started
        self.state: State = "waiting"
        self.error = ""
        self.cancelled_at: float | None = None
        self.ended = self.started
        self._child: Child | None = None

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def cancelling(self) -> bool:
        return self.cancelled_at is not None

    def note_interest(self, for_good: bool = False) -> None:
        self._watched = math.inf if for_good else time.monotonic()

    def enforce_limits(self) -> None:
        now = time.monotonic()
        if self.state == "running" and now - self.started > self.limits.seconds:
            self.error = f"The run was stopped at this server's limit of {duration(self.limits.seconds)}. {ELSEWHERE}"
        if self.error or now - self._watched > self.limits.unwatched_seconds:
            self.stop()

    def cancel(self) -> None:
        """Let the model in hand finish with its best so far."""
        self.cancelled_at = self.cancelled_at or time.monotonic()
        if self.state == "waiting":
            self.state = "cancelled"
        elif (child := self._child) and all(task.spread for task in self.missing):
            child.kill()
        elif child:
            child.cancel()

    def stop(self) -> None:
        """End the process at once. Only finished runs are kept."""
        self.cancel()
        if child := self._child:
            child.kill()
