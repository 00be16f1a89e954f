"""The model that the Predict screen works with. A process beside the server does its arithmetic."""

import hashlib
import pickle
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, cast
from weakref import WeakSet

import pandas as pd
import streamlit as st

from swarmfit.arrays import Floats
from swarmfit.data.gaps import Encoded
from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.fitted.series.ageing import Stale
from swarmfit.jobs.assistant import Answer, Assistant
from swarmfit.present.charts.style import MODEL_COLOURS
from swarmfit.study.results import Results
from swarmfit.study.runs import ModelRun
from swarmfit.study.tasks import JOINT, ModelTask
from swarmfit.tuning.dataset import Dataset
from swarmfit.use.answers import ALL_MET, Requirement, all_met, answers
from swarmfit.use.what_if import Around, predict_around, varied
from ui.state.hosting import assistant, is_shared
from ui.state.visitor import Visitor

PIECE = 1500
UPDATE = "\0"  # in a key, between the fit and its update
_warmed: WeakSet[Results] = WeakSet()


@dataclass(frozen=True)
class Desk:
    """A model in use, and what is asked of it."""

    model: FittedModel
    key: str  # names the fit
    level: float
    requirement: Requirement | None

    @property
    def fit(self) -> str:
        """Its key before any update."""
        return self.key.partition(UPDATE)[0]

    @property
    def colour(self) -> str:
        return MODEL_COLOURS[self.model.baseline or (JOINT if self.model.settings.joint else self.model.settings.model)]

    def updated_by(self, visitor: Visitor) -> Self:
        updated = visitor.updated.get(self.key)
        return replace(self, model=updated.model, key=updated.key) if updated else self

    def answers(self, rows: Encoded, stale: Stale) -> pd.DataFrame:
        """In pieces, so that other visitors' questions get in between; and only once for the same rows."""
        digest = hashlib.sha256(rows.x.tobytes() + rows.doubt.tobytes() + stale.ages.tobytes()).digest()
        question, place = (self.key, self.level, self.requirement, digest), f"answers_{self.model.target}"
        if st.session_state.get(place, [None])[0] != question:
            answer = partial(answers, level=self.level, requirement=self.requirement)
            with st.spinner("Predicting…"):
                pieces = [
                    assistant().ask_model(
                        self.key, self.model, partial(answer, rows=rows.take(some), stale=stale.take(some))
                    )
                    for some in (slice(start, start + PIECE) for start in range(0, len(rows.x), PIECE))
                ]
            st.session_state[place] = question, pd.concat(pieces, ignore_index=True)
        return pd.DataFrame(st.session_state[place][1])


@dataclass(frozen=True)
class Bench(Desk):
    """One from a run, whose table is at hand."""

    results: Results
    task: ModelTask
    run: ModelRun

    @classmethod
    def of(
        cls, results: Results, method: str | None = None, level: float = 0.95, requirement: Requirement | None = None
    ) -> "Bench":
        """Without that method, the one that did best on validation."""
        runs = usable(results)
        task, run = runs[method if method in runs else recommended(results)]
        # Runs that were cancelled share a fingerprint, and their times tell them apart.
        key = f"{task.fingerprint(results.source)} {run.seconds}"
        return cls(results.model(task.method), key, level, requirement, results, task, run)

    @property
    def dataset(self) -> Dataset:
        return self.results.dataset.seen_by(self.model.preparation)


def bench_for(visitor: Visitor, results: Results) -> Bench:
    target = results.study.data.target
    return Bench.of(results, visitor.asked(target).method, visitor.level, visitor.requirement(target)).updated_by(
        visitor
    )


def opened_desks(visitor: Visitor) -> list[Desk]:
    """For the models that came from a file, if any did."""
    opened, level = visitor.opened, visitor.level
    if opened is None:
        return []
    return [
        Desk(own, f"{opened.key} {own.target}", level, visitor.requirement(own.target)).updated_by(visitor)
        for own in opened.saved.models
    ]


def ask_all(desks: Sequence[Desk], question: Callable[[list[FittedModel]], Answer]) -> Answer:
    return assistant().ask_models({desk.key: desk.model for desk in desks}, question)


def remembered(
    name: str, desks: Sequence[Desk] | None, asked: object, question: Callable[..., Answer], wait: str
) -> Answer:
    """The question is put to the desks' models, if any. Its answer is kept while they and what is `asked` stay."""
    about = [desk.key for desk in desks or ()], asked
    if st.session_state.get(name, [None])[0] != about:
        with st.spinner(wait):
            st.session_state[name] = about, ask_all(desks, question) if desks else assistant().ask(question)
    return cast(Answer, st.session_state[name][1])


def ask_once(name: str, desks: Sequence[Desk], question: Callable[..., Answer], **given: Any) -> Answer:
    """For a question whose arguments are tables, which only a digest can compare."""
    asked = hashlib.sha256(pickle.dumps(given)).digest()
    return remembered(f"asked_{name}", desks, asked, partial(question, **given), "Predicting…")


def around(desks: Sequence[Desk], point: Mapping[str, Any], changes: list[dict[str, Any]]) -> Around:
    """Every target's predictions for the point, and then for each change to it."""
    x = [varied(desk.model.preparation, point, [{}, *changes]) for desk in desks]
    return ask_all(desks, partial(predict_around, x=x, wanted=[desk.requirement for desk in desks]))


def joint_chances(desks: Sequence[Desk], rows: Sequence[tuple[Encoded, Stale]]) -> dict[str, Floats]:
    """A column for the chance of meeting every requirement, if there are several."""
    if sum(bool(desk.requirement) for desk in desks) < 2:
        return {}
    return {ALL_MET: ask_all(desks, partial(all_met, rows=rows, wanted=[desk.requirement for desk in desks]))}


def usable(results: Results) -> dict[str, tuple[ModelTask, ModelRun]]:
    return {task.method: (task, run) for task, run in results.finished if run.model}


def recommended(results: Results) -> str:
    task, run = results.best()
    return task.method if run.model else results.best(tuned_only=True)[0].method


def warm_up(results: Results) -> None:
    """While the visitor reads one screen, do what the others would keep them waiting for."""
    if results not in _warmed:
        _warmed.add(results)
        # On a shared server, memory is too scarce to spend on a screen that may never be opened.
        timer = threading.Timer(0.3, _get_ready, (results, None if is_shared() else assistant()))
        timer.daemon = True
        timer.start()


def _get_ready(results: Results, helper: Assistant | None) -> None:
    view = next(iter(results.by_target.values()))
    bench = Bench.of(view)
    with suppress(InputError):  # the screen will meet the same fault, and report it
        x, _, _ = bench.dataset.x[:1], view.dataset.cautions, bench.dataset.novelty
        if helper:
            helper.ask_models({bench.key: bench.model}, partial(predict_around, x=[x], wanted=[None]))
