"""One visitor's table, settings and results. They outlive page switches and a refresh."""

import os
import secrets
import threading
from dataclasses import dataclass
from typing import Any

import streamlit as st
from cachetools import TTLCache

from swarmfit.data.examples import EXAMPLES
from swarmfit.data.reader import ReadOptions, Table, read_table
from swarmfit.study.column_checks import column_checks, likely_target, number_columns
from swarmfit.study.dataset import Dataset, prepare
from swarmfit.study.jobs import Job, Runner
from swarmfit.study.results import Results
from swarmfit.study.source import Source
from swarmfit.study.spec import DataSettings, Study
from swarmfit.study.suggest import suggest
from swarmfit.study.tasks import Task, plan, plan_comparison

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
    test: Table | None = None


class Slot:
    """The latest job of one kind, and the results before it."""

    def __init__(self) -> None:
        self.job: Job | None = None
        self.earlier: Results | None = None

    def start(self, source: Source, study: Study, tasks: list[Task]) -> None:
        if not self.running:
            self.earlier = self.results
            self.job = runner().submit(source, study, tasks, self.earlier)

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.active

    @property
    def results(self) -> Results | None:
        """The latest that hold a tuned model, so a failed run loses nothing."""
        job = self.job
        return job.results if job and not job.active and job.results.tuned else self.earlier


class Visitor:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(16)
        self.example: str | None = FIRST_EXAMPLE
        self.upload: Upload | None = None
        self.source = _example(FIRST_EXAMPLE)
        self.study = Study(data=self._suggest(self.source))
        self.tuning, self.comparison = Slot(), Slot()
        self._prepared: tuple[Source, DataSettings, Dataset] | None = None

    def open_example(self, name: str) -> None:
        self._open(_example(name))
        self.example, self.upload = name, None

    def open_file(self, name: str, content: bytes) -> None:
        self.upload = Upload(name, content, ReadOptions())
        self.reread()

    def reread(self, **options: Any) -> None:
        upload = self.upload
        assert upload is not None
        upload.options = ReadOptions(**upload.options.model_dump() | options)
        upload.table = read_table(upload.content, name=upload.name, **upload.options.model_dump())
        self._open(Source.of(upload.name, upload.table, upload.test))
        self.example = None

    def open_test_file(self, name: str, content: bytes | None) -> None:
        """None goes back to splitting the table."""
        upload = self.upload
        if upload and upload.table:
            options = upload.options.model_dump() | {"sheet": None}
            test = None if content is None else read_table(content, name=name, **options)
            self._open(Source.of(upload.name, upload.table, test))
            upload.test = test

    def retarget(self, target: str) -> None:
        """The checks run again for the new target. How the rows are split stays as it was."""
        inputs = self._suggest(self.source, target).inputs
        self.study = self.study.with_data(target=target, inputs=inputs).with_both_models(limits=(None, None))

    def _open(self, source: Source) -> None:
        """A table with the same columns and the same findings keeps the settings."""
        data = self.study.data
        same = list(source.frame.columns) == list(self.source.frame.columns) and data.target in number_columns(
            source.frame
        )
        suggested = self._suggest(source, data.target if same else None)
        if not same:
            self.study = self.study.changed(data=suggested).with_both_models(limits=(None, None))
        elif suggested != self._suggest(self.source, data.target):
            self.study = self.study.changed(data=suggested)
        self.source = source

    @staticmethod
    def _suggest(source: Source, target: str | None = None) -> DataSettings:
        return suggest(source, target, runner().ask)

    def dataset(self) -> Dataset:
        """Raises InputError while the data settings are unusable."""
        if self._prepared is None or self._prepared[:2] != (self.source, self.study.data):
            self._prepared = self.source, self.study.data, prepare(self.source, self.study.data)
        return self._prepared[2]

    def run(self) -> None:
        self.dataset()
        self.tuning.start(self.source, self.study, plan(self.source, self.study))

    def compare(self) -> None:
        if self.study.comparison.problem == "data":
            self.dataset()
        self.comparison.start(self.source, self.study, plan_comparison(self.study))


@st.cache_resource(show_spinner=False)
def runner() -> Runner:
    return Runner(os.environ.get("SWARMFIT_SCHEDULER"))


@st.cache_resource(show_spinner=False)
def _example(name: str) -> Source:
    """The examples' order is known, so opening one waits for no model."""
    frame = EXAMPLES[name].load()
    target = str(likely_target(frame))
    return Source(EXAMPLES[name].label, frame, checks={target: tuple(column_checks(frame, target))})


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
