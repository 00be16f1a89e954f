"""One visitor's table, settings and results. They outlive page switches and a refresh."""

import copy
import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from swarmfit.data.examples import EXAMPLES
from swarmfit.data.reader import ReadOptions, read_table
from swarmfit.errors import InputError
from swarmfit.fitted.roles import DataSettings
from swarmfit.fitted.settings import Model
from swarmfit.formats.container import holds_a_model
from swarmfit.formats.model_file import unpack_models
from swarmfit.study.checks.suggest import suggest, with_targets
from swarmfit.study.choices import Choices
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.designing import continued
from swarmfit.study.planning import plan
from swarmfit.study.results import Results
from swarmfit.study.saving import Saved, unpack_study
from swarmfit.study.settings_file import Origin
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.tuning.dataset import FEWEST_TO_SPLIT, Dataset
from swarmfit.tuning.posing import Request, pose
from swarmfit.use.answers import Requirement
from swarmfit.use.design.goal import Goal
from ui.state.first_plan import FirstPlan
from ui.state.hosting import assistant, limits
from ui.state.records import Ahead, Asked, Designing, Memory, OpenedModels, Updated, Upload
from ui.state.slot import Slot

FIRST_EXAMPLE = "concrete"
SAVED_TYPE = "swarmfit"


class Visitor:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(16)
        self.resume_token: str | None = None
        self.has_uploaded = False
        self.upload: Upload | None = None
        self.refused: Upload | None = None  # kept, so that the visitor can say how it should be read
        self.test_file: Upload | None = None
        self.new_rows: tuple[str, bytes] | None = None  # each model reads them in its own way
        self.day_first: bool | None = None  # in those rows, if the visitor said so
        self.opened: OpenedModels | None = None  # from a file; Predict then works with these
        self.shown_target = ""  # of several
        self.level = 0.95
        self.first_plan = FirstPlan()
        self.source = _example(FIRST_EXAMPLE)
        self.slots = {"tuning": Slot(), "comparison": Slot()}
        self._study = Study(data=_suggest(self.source))
        self._origin = Origin(example=FIRST_EXAMPLE)
        self._memories: dict[tuple[str, ...], Memory] = {}

    def copy(self) -> "Visitor":
        """From here on, nothing that either does reaches the other."""
        other = copy.copy(self)
        other.token, other._memories = secrets.token_urlsafe(16), copy.deepcopy(self._memories)
        other.slots = {kind: copy.copy(slot) for kind, slot in self.slots.items()}
        return other

    @property
    def study(self) -> Study:
        return self._study

    @study.setter
    def study(self, study: Study) -> None:
        """Whatever changes this way is the visitor's own choice."""
        suggested, before = _suggest(self.source, study.data.target), self._study.data
        before = before if before.target == study.data.target else suggested
        self.memory.choices, self._study = self.memory.choices.after(before, study.data, suggested), study

    @property
    def memory(self) -> Memory:
        return self._memories.setdefault(tuple(self.source.frame.columns), Memory())

    @property
    def _in_use(self) -> Memory:
        """Results that are out of date may be of another table."""
        source = self.tuning.results.source if self.tuning.results else self.source
        return self._memories.setdefault((self.opened.key,) if self.opened else tuple(source.frame.columns), Memory())

    @property
    def what_if(self) -> dict[str, Any]:
        return self._in_use.what_if

    @property
    def ahead(self) -> Ahead:
        return self._in_use.ahead

    @property
    def updated(self) -> dict[str, Updated]:
        return self._in_use.updated

    def asked(self, target: str) -> Asked:
        return self._in_use.asked.setdefault(target, Asked())

    @property
    def designing(self) -> Designing:
        return self._in_use.designing

    def requirement(self, target: str) -> Requirement | None:
        return self.designing.goal.requirements.get(target)

    def stated_goal(self, data: DataSettings, designing: Designing | None = None) -> Goal | None:
        """To save. An aim that was only suggested counts once the rest of the goal has been stated around it."""
        designing = designing or self.memory.designing
        if designing.is_stated:
            return designing.goal_for(data.inputs, data.targets)
        return designing.goal.within(data.inputs, data.targets) if designing.goal != Goal() else None

    @property
    def has_too_few_rows(self) -> bool:
        return self.source.rows_to_learn_from(self.study.data) < FEWEST_TO_SPLIT

    @property
    def is_continued(self) -> bool:
        return any(each.kind == "runs_added" for each in self.source.notes)

    def open_candidates(self, name: str, content: bytes) -> None:
        self._receive(content)
        (self.memory.designing if self.has_too_few_rows and not self.opened else self.designing).candidates = (
            name,
            content,
        )

    def take_in_runs(self, name: str, content: bytes) -> None:
        """A filled run sheet joins the table. The study's settings stay as they are."""
        self._receive(content)
        study, designing = self.study, self.memory.designing
        sheet = self.source.read_like(content, ReadOptions(), name)
        source, designing.goal = continued(self.source, study.data, designing.goal, sheet)
        self._open(source, Origin(file=source.name))
        self.study, self.upload = study, None

    @property
    def example(self) -> str | None:
        return self._origin.example

    @property
    def tuning(self) -> Slot:
        return self.slots["tuning"]

    @property
    def comparison(self) -> Slot:
        return self.slots["comparison"]

    @property
    def compared(self) -> Study:
        """Optimisers are compared on the target that is shown."""
        study = self.study
        study = study.for_target(self.shown_target) if self.shown_target in study.data.other_targets else study
        return study.with_comparison(redraw_split=False) if self.source.has_one_split(study.data) else study

    def narrow(self, bounds: dict[Model, Any]) -> None:
        self.study = self.study.taking(self.compared.with_comparison(bounds=bounds))

    @property
    def contest_results(self) -> Results | None:
        """So far. The margin changes no run, so the verdict follows the one that is set now."""
        slot, margin = self.comparison, self.study.comparison.margin
        results = slot.job.results if slot.job and slot.running else slot.results
        if results is None or results.study.comparison.margin == margin:
            return results
        return replace(results, study=results.study.with_comparison(margin=margin))

    def open_example(self, name: str) -> None:
        self._open(_example(name), Origin(example=name))
        self.upload = self.test_file = None

    def open_file(self, name: str, content: bytes) -> None:
        self._try(Upload(name, content))

    def reread(self, **changes: Any) -> None:
        if upload := self.refused or self.upload:
            self._try(Upload(upload.name, upload.content, upload.options.changed(**changes)))

    def forget_refused(self) -> None:
        self.refused = None

    def _try(self, upload: Upload) -> None:
        try:
            self._receive(upload.content)
            if not upload.name.lower().endswith(f".{SAVED_TYPE}"):
                self._read(upload)
            elif holds_a_model(upload.content):
                self.opened = OpenedModels(upload.name, unpack_models(upload.content), secrets.token_hex(8))
                self.refused = self.new_rows = self.day_first = None
            else:
                self.open_saved(unpack_study(upload.content))
        except InputError as error:
            self.refused = replace(upload, refusal=str(error))

    def _read(self, upload: Upload) -> None:
        table = read_table(upload.content, name=upload.name, **upload.options.model_dump())
        source = Source.of(upload.name, table)
        origin = Origin(file=upload.name, reading=upload.options.model_dump(exclude_defaults=True))
        is_again = self.upload and self.upload.content == upload.content and set(table.frame) == set(self.source.frame)
        if test := self.test_file if is_again and self.source.test_rows else None:
            source, origin, test = _with_test_file(source, origin, test)
        self._open(source, origin)
        self.upload, self.test_file = replace(upload, table=table), test

    def open_test_file(self, name: str, content: bytes, sheet: str | None = None) -> None:
        """One that is refused leaves the table to be split. Another of its sheets may do."""
        self.drop_test_file()
        self._receive(content)
        source, origin, self.test_file = _with_test_file(
            self.source, self._origin, Upload(name, content, ReadOptions(sheet=sheet))
        )
        source.dataset(self.study.data)
        self.source, self._origin = source, origin

    def drop_test_file(self) -> None:
        self.source, self.test_file = self.source.without_test_file(), None
        self._origin = self._origin.changed(test_file=None, test_sheet=None)

    def open_new_rows(self, name: str, content: bytes) -> None:
        self.new_rows = None
        self._receive(content)
        self.new_rows = name, content

    def open_future_inputs(self, name: str, content: bytes) -> None:
        self.ahead.inputs = None
        self._receive(content)
        self.ahead.inputs = name, content

    def open_saved(self, saved: Saved) -> None:
        saved.source.dataset(saved.study.data)
        self._open(
            saved.source,
            saved.origin or _origin_of(saved.source),
            saved.study.data.target,
            Memory(designing=Designing.of(saved.goal)),
        )
        self.study = saved.study
        for slot in self.slots.values():
            slot.cancel(at_once=True)
        self.upload = self.test_file = None
        self.slots = {kind: Slot(saved.results.get(kind)) for kind in self.slots}

    def saved(self) -> Saved:
        results = {kind: slot.results for kind, slot in self.slots.items() if slot.results}
        return Saved(self.source, self.study, results, self.origin(), self.stated_goal(self.study.data))

    def origin(self) -> Origin:
        return self._origin.changed(digest=self.source.digest)

    def retarget(self, target: str) -> None:
        """One of several targets changes places with the first."""
        data, memory = self.study.data, self.memory
        if target in data.other_targets:
            others = tuple(name for name in data.targets if name != target)
            memory.choices = replace(memory.choices, fields=memory.choices.fields | {"other_targets": others})
        self._study = self.study.for_target(target, _chosen(self.source, target, memory.choices))
        memory.target_is_a_guess, self.shown_target = False, target

    def add_targets(self, others: Sequence[str]) -> None:
        self.study = self.study.changed(data=with_targets(self.source, self.study.data, others, assistant().ask))

    def set_limit(self, target: str, side: int, value: float | None) -> None:
        """A limit that the table breaks is refused now, and not by the run."""
        own = self.study.for_target(target)
        own = own.with_both_models(limits=[value if i == side else old for i, old in enumerate(own.gpr.limits)])
        if value is not None:
            pose([Request(self.source.dataset(own.data), own.gpr)])
        self.study = self.study.taking(own)

    def dataset(self) -> Dataset:
        """Raises InputError while the data settings are unusable."""
        return self.source.dataset(self.study.data)

    def run(self) -> None:
        self.dataset()
        self.memory.updated.clear()
        self.tuning.start(self.source, self.study, plan(self.source, self.study))
        self.opened = None

    def compare(self) -> None:
        if self.study.comparison.problem == "data":
            self.dataset()
        self.comparison.start(self.source, self.compared, plan_comparison(self.compared))

    def _receive(self, content: bytes) -> None:
        self.has_uploaded = True
        limits().admit_upload(len(content))

    def _open(self, source: Source, origin: Origin, target: str | None = None, memory: Memory | None = None) -> None:
        """A table with the columns of an earlier one gets the choices that were made for that."""
        self.memory.study = self.study
        memory = memory or self._memories.get(tuple(source.frame.columns))
        if memory is None or (memory.study and not set(memory.study.data.targets) <= set(source.columns_of("number"))):
            memory = Memory(target_is_a_guess=origin.example is None)
            if (plan := self.first_plan).is_filled_in(source.frame):
                memory, target = Memory(designing=Designing.of(plan.goal)), plan.target
        data = _chosen(source, memory.study.data.target if memory.study else target, memory.choices)
        if tuple(source.frame.columns) != tuple(self.source.frame.columns):
            self.new_rows = self.day_first = None
        self._study = self.study.for_table(data, memory.study)
        self.source, self._origin, self._memories[tuple(source.frame.columns)] = source, origin, memory
        self.refused = self.opened = None


def _suggest(source: Source, target: str | None = None) -> DataSettings:
    return suggest(source, target, assistant().ask)


def _chosen(source: Source, target: str | None, choices: Choices) -> DataSettings:
    return choices.over(_suggest(source, target), list(source.frame.columns))


def _with_test_file(source: Source, origin: Origin, test: Upload) -> tuple[Source, Origin, Upload]:
    table = source.read_like(test.content, ReadOptions.checked(origin.reading), test.name, test.options.sheet)
    origin = origin.changed(test_file=test.name, test_sheet=test.options.sheet)
    return source.with_test_file(table), origin, replace(test, table=table)


def _origin_of(source: Source) -> Origin:
    """For a study that does not say."""
    names = (name for name, each in EXAMPLES.items() if each.label == source.name)
    return next((Origin(example=name) for name in names), Origin(file=source.name))


@st.cache_resource(show_spinner=False)
def _example(name: str) -> Source:
    return Source(EXAMPLES[name].label, EXAMPLES[name].load())
