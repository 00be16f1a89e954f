"""One visitor's table, settings and results. They outlive page switches and a refresh."""

import secrets
import threading
from dataclasses import dataclass

import streamlit as st
from cachetools import TTLCache

from swarmfit.data.examples import EXAMPLES
from swarmfit.data.reader import ReadOptions, Table, read_table
from swarmfit.study.dataset import Dataset, prepare
from swarmfit.study.jobs import Job, Runner
from swarmfit.study.results import Results
from swarmfit.study.source import Source
from swarmfit.study.spec import DataSettings, Study
from swarmfit.study.suggest import suggest
from swarmfit.study.tasks import plan

FIRST_EXAMPLE = "concrete"
MOST_VISITORS = 32
FORGET_AFTER = 12 * 3600


@dataclass
class Upload:
    """Kept even when it cannot be read, so that the visitor can say how it should be."""

    name: str
    content: bytes
    options: ReadOptions
    table: Table | None = None


class Visitor:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(16)
        self.example: str | None = FIRST_EXAMPLE
        self.upload: Upload | None = None
        self.source = _example(FIRST_EXAMPLE)
        self.study = Study(data=suggest(self.source))
        self.job: Job | None = None
        self._results: Results | None = None
        self._prepared: tuple[Source, DataSettings, Dataset] | None = None

    def open_example(self, name: str) -> None:
        self._open(_example(name))
        self.example, self.upload = name, None

    def open_file(self, name: str, content: bytes, options: ReadOptions | None = None) -> None:
        self.upload = upload = Upload(name, content, options or ReadOptions())
        upload.table = read_table(content, name=name, **upload.options.model_dump())
        self._open(Source(name, upload.table.frame, tuple(upload.table.notes)))
        self.example = None

    def _open(self, source: Source) -> None:
        """A table with the same columns keeps the settings. Any other drops those that name columns or values."""
        if not source.frame.dtypes.equals(self.source.frame.dtypes):
            self.study = self.study.changed(data=suggest(source)).with_both_models(limits=(None, None))
        self.source = source

    def dataset(self) -> Dataset:
        """Raises InputError while the data settings are unusable."""
        if self._prepared is None or self._prepared[:2] != (self.source, self.study.data):
            self._prepared = self.source, self.study.data, prepare(self.source, self.study.data)
        return self._prepared[2]

    def run(self) -> None:
        self.dataset()
        if not self.running:
            self._results = self.results
            self.job = runner().submit(self.source, self.study, plan(self.study))

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.active

    @property
    def results(self) -> Results | None:
        """The latest that hold a tuned model, so a failed run loses nothing."""
        job = self.job
        return job.results if job and not job.active and job.results.tuned else self._results

    @property
    def up_to_date(self) -> bool:
        return self.results is not None and self.results.answers(self.source, plan(self.study))


@st.cache_resource(show_spinner=False)
def runner() -> Runner:
    return Runner()


@st.cache_resource(show_spinner=False)
def _example(name: str) -> Source:
    return Source(EXAMPLES[name].label, EXAMPLES[name].load())


@st.cache_resource(show_spinner=False)
def _registry() -> tuple[threading.Lock, TTLCache[str, Visitor]]:
    return threading.Lock(), TTLCache(MOST_VISITORS, FORGET_AFTER)


def current_visitor() -> Visitor:
    """A refresh empties the session, so an unguessable token in the address finds the visitor again."""
    runner()  # warms up while the visitor reads
    lock, visitors = _registry()
    with lock:
        visitor: Visitor | None = st.session_state.get("visitor") or visitors.get(st.query_params.get("visit", ""))
    visitor = st.session_state["visitor"] = visitor or Visitor()
    with lock:
        visitors[visitor.token] = visitor
    if st.query_params.get("visit") != visitor.token:
        st.query_params["visit"] = visitor.token
    return visitor
