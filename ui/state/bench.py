"""The model that the Predict screen works with. A process beside the server does its arithmetic."""

import hashlib
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any
from weakref import WeakSet

import pandas as pd
import streamlit as st

from swarmfit.data.gaps import Encoded
from swarmfit.errors import InputError
from swarmfit.fitted.distribution import Distribution
from swarmfit.fitted.model import FittedModel
from swarmfit.jobs.assistant import Assistant
from swarmfit.study.results import Results
from swarmfit.study.runs import ModelRun
from swarmfit.study.tasks import ModelTask
from swarmfit.tuning.dataset import Dataset
from swarmfit.use.answers import Requirement, answers
from swarmfit.use.what_if import predict_around, varied
from ui.state.hosting import assistant, is_shared

PIECE = 1500
_warmed: WeakSet[Results] = WeakSet()


@dataclass(frozen=True)
class Bench:
    """The model in use, and what is asked of it."""

    results: Results
    task: ModelTask
    run: ModelRun
    level: float = 0.95
    requirement: Requirement | None = None

    @cached_property
    def model(self) -> FittedModel:
        return self.results.model(self.task.method)

    @property
    def dataset(self) -> Dataset:
        return self.results.dataset.seen_by(self.model.preparation)

    @cached_property
    def key(self) -> str:
        """Names the fit. Runs that were cancelled share a fingerprint, and their times tell them apart."""
        return f"{self.task.fingerprint(self.results.source)} {self.run.seconds}"

    def around(self, point: Mapping[str, Any], changes: list[dict[str, Any]]) -> tuple[Distribution, str]:
        """Predictions for the point and then for each change to it; and any caution about the point."""
        x = varied(self.model.preparation, point, [{}, *changes])
        return assistant().ask_model(self.key, self.model, partial(predict_around, x=x))

    def answers(self, rows: Encoded) -> pd.DataFrame:
        """In pieces, so that other visitors' questions get in between; and only once for the same rows."""
        question = (
            self.key,
            self.level,
            self.requirement,
            hashlib.sha256(rows.x.tobytes() + rows.doubt.tobytes()).digest(),
        )
        if st.session_state.get("question") != question:
            answer = partial(answers, level=self.level, requirement=self.requirement)
            with st.spinner("Predicting…"):
                pieces = [
                    assistant().ask_model(
                        self.key, self.model, partial(answer, rows=rows.take(slice(start, start + PIECE)))
                    )
                    for start in range(0, len(rows.x), PIECE)
                ]
            st.session_state.update(question=question, answers=pd.concat(pieces, ignore_index=True))
        return pd.DataFrame(st.session_state["answers"])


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
    bench = Bench(view, *usable(view)[recommended(view)])
    with suppress(InputError):  # the screen will meet the same fault, and report it
        x, _, _ = bench.dataset.x[:1], view.dataset.cautions, bench.dataset.novelty
        if helper:
            helper.ask_model(bench.key, bench.model, partial(predict_around, x=x))
