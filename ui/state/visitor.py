"""One visitor's table, settings and results. They outlive page switches and a refresh."""

import copy
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from swarmfit.data.examples import EXAMPLES
from swarmfit.data.reader import ReadOptions, Table, read_table
from swarmfit.fitted.roles import DataSettings
from swarmfit.jobs.job import Job
from swarmfit.study.checks.suggest import suggest, with_targets
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.planning import plan
from swarmfit.study.results import Results
from swarmfit.study.saving import Saved, unpack_study
from swarmfit.study.settings_file import Origin
from swarmfit.study.source import Source, read_like
from swarmfit.study.spec import Study
from swarmfit.study.tasks import Task
from swarmfit.tuning.dataset import Dataset
from ui.state.hosting import assistant, limits, runner

FIRST_EXAMPLE = "concrete"
STUDY_TYPE = "swarmfit"
# The settings that mean nothing for another target.
OF_ONE_TARGET: dict[str, Any] = {"limits": (None, None), "start": {}}


@dataclass
class Upload:
    """Kept even when it cannot be read, so that the visitor can say how it should be."""

    name: str
    content: bytes
    options: ReadOptions
    table: Table | None = None
    test: tuple[str, Table] | None = None


class Slot:
    """The latest job of one kind, and the results before it."""

    def __init__(self, earlier: Results | None = None) -> None:
        self.job: Job | None = None
        self.earlier = earlier

    def start(self, source: Source, study: Study, tasks: list[Task]) -> None:
        if not self.running:
            self.earlier = self.results
            self.job = runner().submit(source, study, tasks, self.earlier, limits())

    def answers(self, source: Source, tasks: list[Task]) -> bool:
        return self.results is not None and self.results.answers(source, tasks)

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.active

    @property
    def results(self) -> Results | None:
        """The latest that hold a tuned model, so a failed run loses nothing."""
        job = self.job
        return job.results if job and not job.active and job.results.has_findings else self.earlier


class Visitor:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(16)
        self.resume_token: str | None = None
        self.has_uploaded = False
        self.example: str | None = FIRST_EXAMPLE
        self.upload: Upload | None = None
        self.target_is_a_guess = False
        self.shown_target = ""  # of several
        self.new_rows: tuple[str, bytes] | None = None  # each model reads them in its own way
        self.source = _example(FIRST_EXAMPLE)
        self.study = Study(data=self._suggest(self.source))
        self.slots = {"tuning": Slot(), "comparison": Slot()}
        self._origin = Origin(example=FIRST_EXAMPLE)

    def copy(self) -> "Visitor":
        """From here on, nothing that either does reaches the other."""
        other = copy.copy(self)
        other.token = secrets.token_urlsafe(16)
        other.slots = {kind: copy.copy(slot) for kind, slot in self.slots.items()}
        return other

    @property
    def tuning(self) -> Slot:
        return self.slots["tuning"]

    @property
    def comparison(self) -> Slot:
        return self.slots["comparison"]

    def open_example(self, name: str) -> None:
        self._open(_example(name), Origin(example=name))
        self.upload = None

    def open_file(self, name: str, content: bytes) -> None:
        self._receive(content)
        if name.lower().endswith(f".{STUDY_TYPE}"):
            self.open_saved(unpack_study(content))
        else:
            self.upload = Upload(name, content, ReadOptions())
            self.reread()

    def reread(self, **changes: Any) -> None:
        upload = self.upload
        assert upload is not None
        upload.options = upload.options.changed(**changes)
        upload.table = read_table(upload.content, name=upload.name, **upload.options.model_dump())
        self._open_upload(upload, upload.table, upload.test)

    def open_test_file(self, name: str, content: bytes | None) -> None:
        """None goes back to splitting the table."""
        if (upload := self.upload) and upload.table:
            self._receive(content or b"")
            test = None if content is None else (name, read_like(upload.table, upload.options, content, name))
            self._open_upload(upload, upload.table, test)

    def open_new_rows(self, name: str, content: bytes) -> None:
        self._receive(content)
        self.new_rows = name, content

    def open_saved(self, saved: Saved) -> None:
        saved.source.dataset(saved.study.data)
        for slot in self.slots.values():
            if slot.job:
                slot.job.stop()
        self.source, self.study, self.example, self.upload = saved.source, saved.study, None, None
        self.target_is_a_guess = False
        self.slots = {kind: Slot(saved.results.get(kind)) for kind in self.slots}
        self._origin = Origin(file=saved.source.name)

    def saved(self) -> Saved:
        return Saved(self.source, self.study, {kind: slot.results for kind, slot in self.slots.items() if slot.results})

    def origin(self) -> Origin:
        return self._origin.changed(digest=self.source.digest)

    def retarget(self, target: str) -> None:
        """The checks run again for the new target. How the rows are split stays, if the visitor chose it and it can."""
        data, suggested = self.study.data, self._suggest(self.source, target)
        was_suggested = self._suggest(self.source, data.target)
        split = ("validation", "group_by", "blocks", "time_column")
        is_chosen = any(getattr(data, name) != getattr(was_suggested, name) for name in split)
        keeps = is_chosen and target not in (data.time_column, *data.group_by)
        changes = {name: getattr(suggested, name) for name in ("inputs", *(() if keeps else split))}
        self.study = self.study.with_data(target=target, other_targets=(), **changes).with_both_models(**OF_ONE_TARGET)
        self.target_is_a_guess = False

    def add_targets(self, others: Sequence[str]) -> None:
        self.study = self.study.changed(data=with_targets(self.source, self.study.data, others, assistant().ask))

    def dataset(self) -> Dataset:
        """Raises InputError while the data settings are unusable."""
        return self.source.dataset(self.study.data)

    def run(self) -> None:
        self.dataset()
        self.tuning.start(self.source, self.study, plan(self.source, self.study))

    def compare(self) -> None:
        if self.study.comparison.problem == "data":
            self.dataset()
        self.comparison.start(self.source, self.study, plan_comparison(self.study))

    def _receive(self, content: bytes) -> None:
        self.has_uploaded = True
        limits().admit_upload(len(content))

    def _open_upload(self, upload: Upload, table: Table, test: tuple[str, Table] | None) -> None:
        reading = upload.options.model_dump(exclude_defaults=True)
        origin = Origin(file=upload.name, test_file=test[0] if test else None, reading=reading)
        self._open(Source.of(upload.name, table, test[1] if test else None), origin)
        upload.test = test

    def _open(self, source: Source, origin: Origin) -> None:
        """A table with the same columns and the same findings keeps the settings."""
        target = self.study.data.target
        same = list(source.frame.columns) == list(self.source.frame.columns) and source.kinds[target] == "number"
        suggested = self._suggest(source, target if same else None)
        if not same:
            self.study = self.study.changed(data=suggested).with_both_models(**OF_ONE_TARGET)
            self.new_rows, self.target_is_a_guess = None, origin.example is None
        elif suggested != self._suggest(self.source, target):
            self.study = self.study.changed(data=suggested)
        self.source, self._origin, self.example = source, origin, origin.example

    @staticmethod
    def _suggest(source: Source, target: str | None = None) -> DataSettings:
        return suggest(source, target, assistant().ask)


@st.cache_resource(show_spinner=False)
def _example(name: str) -> Source:
    return Source(EXAMPLES[name].label, EXAMPLES[name].load())
