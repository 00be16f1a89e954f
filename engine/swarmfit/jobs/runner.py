"""Jobs take turns in a warm child process, and finished runs are remembered."""

import logging
import pickle
import queue
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import takewhile

from cachetools import LRUCache
from joblib import cpu_count

from swarmfit.errors import InputError
from swarmfit.jobs.child import Child, ChildDied, Send
from swarmfit.jobs.job import Job
from swarmfit.jobs.limits import Limits
from swarmfit.parallel.workers import Workers
from swarmfit.search.monitor import Progress
from swarmfit.study.results import Results
from swarmfit.study.running import Event, execute
from swarmfit.study.runs import Run, is_finished
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import Task
from swarmfit.tuning.baselines import PLAIN
from swarmfit.tuning.recipes.classic import Classic
from swarmfit.tuning.recipes.registry import fit_seconds

CACHE_BYTES = 100_000_000
MOST_WORKERS = 8
LONGEST_QUEUE = 16
# Warming up takes every core, so it lets the first page be drawn, unless a job comes sooner.
FIRST_PAGE_SECONDS = 2.0


class Runner:
    """One for the whole server. Jobs take turns, since each uses every core."""

    def __init__(self, scheduler: str | None = None) -> None:
        """`scheduler` is the address of a Dask cluster for comparisons."""
        self._scheduler = scheduler
        self.cores: int = min(cpu_count(), MOST_WORKERS)
        self._cache: LRUCache[str, Run] = LRUCache(CACHE_BYTES, getsizeof=lambda run: len(pickle.dumps(run)))
        self._lock, self._wanted = threading.Lock(), threading.Event()
        self._queue: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._jobs: list[Job] = []  # running or waiting, in turn
        for duty in (self._serve, self._patrol):
            threading.Thread(target=duty, daemon=True).start()

    def submit(
        self,
        source: Source,
        study: Study,
        tasks: list[Task],
        earlier: Results | None = None,
        limits: Limits | None = None,
    ) -> Job:
        """Runs in `earlier` are reused even if the cache has let them go."""
        job = Job(source, study, tasks, self.cores, limits or Limits())
        if earlier:
            _recall(job, earlier.reusable())
        self._recall(job)
        if not job.missing:
            job.end()
            return job
        job.limits.admit_work(job.seconds_left)
        with self._lock:
            if sum(other.active for other in self._jobs) > LONGEST_QUEUE:
                raise InputError("The server's queue is full. Try again in a minute.")
            self._jobs = [*self._jobs, job]
        self._queue.put(None)
        self._wanted.set()
        return job

    def jobs_ahead(self, job: Job) -> int:
        return sum(other.active for other in takewhile(lambda other: other is not job, self._jobs))

    def _patrol(self) -> None:
        while True:
            time.sleep(0.5)
            with self._lock:
                self._jobs = [job for job in self._jobs if job.active]
            for job in self._jobs:
                job.enforce_limits()

    def _recall(self, job: Job) -> None:
        with self._lock:
            _recall(job, self._cache)

    def _serve(self) -> None:
        self._wanted.wait(FIRST_PAGE_SECONDS)
        child = self._warm_child()
        while True:
            self._queue.get()  # only a signal, so that a cancelled job is not held in memory
            child = child if child.alive else self._warm_child()
            self._run_next(child)
            child = child if child.alive else self._warm_child()

    def _warm_child(self) -> Child:
        child = Child()
        with suppress(RuntimeError):  # the next job will meet the same fault, and report it
            child.call(partial(_warm_up, self.cores))
        return child

    def _run_next(self, child: Child) -> None:
        if (job := next((job for job in self._jobs if job.state == "waiting"), None)) is None:
            return
        self._recall(job)
        job.begin(child)
        try:
            child.call(
                partial(_execute, job.results.source, job.missing, self.cores, self._scheduler),
                partial(self._hear, job),
            )
        except ChildDied:
            if not job.cancelling:
                job.error = "The run was ended by the system, most likely for want of memory."
        except InputError as error:
            job.error = str(error)
        except Exception as error:  # whatever it was, the jobs behind this one must still run
            logging.getLogger(__name__).exception("A job failed")
            job.error = f"The run met an unexpected fault ({error}). The server's log has the details."
            child.kill()
        job.end()

    def _hear(self, job: Job, event: Event) -> None:
        job.hear(event)
        if job.cancelling and job.missing:  # again, in case it came too early to be heard, or the model is now done
            job.cancel()
        key, run = event
        if not isinstance(run, Progress) and is_finished(run):
            with self._lock, suppress(ValueError):  # larger than the whole cache
                self._cache[job.tasks[key].fingerprint(job.results.source)] = run


def _recall(job: Job, known: Mapping[str, Run]) -> None:
    for task in job.missing:
        if run := known.get(task.fingerprint(job.results.source)):
            job.recall(task.key, run)


def _warm_up(cores: int, send: Send, cancelled: Callable[[], bool]) -> None:
    import_module("sklearn.ensemble")
    with Workers(cores) as workers:
        # Any small function of the fitting module would do: it makes the workers import the numerics.
        workers.map(partial(fit_seconds, Classic(), PLAIN, inputs=1), [1] * cores, seconds_each=1.0)


def _execute(
    source: Source, tasks: list[Task], cores: int, scheduler: str | None, send: Send, cancelled: Callable[[], bool]
) -> None:
    execute(source, tasks, cores, send, cancelled, scheduler)
