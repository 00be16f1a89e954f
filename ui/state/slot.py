"""The latest job of one kind, and the results before it."""

from dataclasses import dataclass

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from swarmfit.jobs.job import Job
from swarmfit.study.results import Results
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import Task
from ui.state.hosting import limits, runner


@dataclass
class _Owner:
    """Of a job that several visitors may watch. Copies of a slot share one."""

    slot: "Slot"
    window: str | None


def _window() -> str | None:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else None


class Slot:
    def __init__(self, earlier: Results | None = None) -> None:
        self.job: Job | None = None
        self._owner = _Owner(self, None)
        self._earlier = earlier
        self._whole: Results | None = None

    def claim(self) -> bool:
        """Whether the job is this visitor's to end. It passes on once its window is gone, as after a refresh."""
        owner = self._owner
        is_gone = owner.window and runtime.exists() and not runtime.get_instance().is_active_session(owner.window)
        if owner.slot is self or is_gone:
            owner.slot, owner.window = self, _window()
        return owner.slot is self

    def start(self, source: Source, study: Study, tasks: list[Task]) -> None:
        if not self.running:
            self._earlier = earlier = self.results
            self._whole = earlier if earlier and earlier.is_whole else self._whole
            self.job, self._owner = runner().submit(source, study, tasks, earlier, limits()), _Owner(self, _window())

    def cancel(self, at_once: bool = False) -> None:
        if not self.claim():
            self.job = None
        elif self.job:
            (self.job.stop if at_once else self.job.cancel)()
            self.job.wait(0.7)  # most end within a moment, and are then shown without waiting for the next poll

    def answers(self, source: Source, tasks: list[Task]) -> bool:
        return self.results is not None and self.results.answers(source, tasks)

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.active

    @property
    def results(self) -> Results | None:
        """The latest that hold a tuned model, so a failed run loses nothing."""
        job = self.job
        return job.results if job and not job.active and job.results.has_findings else self._earlier

    @property
    def can_go_back(self) -> bool:
        """From the results of a cancelled run to the last complete ones."""
        return bool(self._whole and not self.running and self.results and not self.results.is_whole)

    def go_back(self) -> None:
        if self.can_go_back:
            self.job, self._earlier = None, self._whole
