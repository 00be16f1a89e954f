"""One piece of background work, as its visitor and the server see it."""

import math
import threading
import time
from typing import Literal

from swarmfit.jobs.child import Child
from swarmfit.jobs.limits import ELSEWHERE, Limits
from swarmfit.jobs.tracker import Tracker
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import Task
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
        self._over = threading.Event()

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

    def begin(self, child: Child) -> None:
        self.state, self.started, self._child = "running", time.monotonic(), child

    def end(self) -> None:
        self.ended, self._child = time.monotonic(), None
        self.state = "failed" if self.error else "done" if self.results.is_whole else "cancelled"
        self._over.set()

    def wait(self, seconds: float) -> None:
        self._over.wait(seconds)

    def cancel(self) -> None:
        """A tuned model that is in hand finishes with its best so far. Nothing else is worth waiting for."""
        self.cancelled_at = self.cancelled_at or time.monotonic()
        if self.state == "waiting":
            self.end()
        elif (child := self._child) and self.in_hand and not self.in_hand.baseline:
            child.cancel()
        elif child:
            child.kill()

    def stop(self) -> None:
        """End the process at once. Only finished runs are kept."""
        self.cancel()
        if child := self._child:
            child.kill()
