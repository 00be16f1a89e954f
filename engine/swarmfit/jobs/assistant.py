"""A process beside the server for short questions, such as what-if curves. No job holds it up."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar, cast

from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.jobs.child import Child, ChildDied, Send

Answer = TypeVar("Answer")

# In the assistant's process, the last few models keep their factorisations; and all that one question needs.
KEPT = 3
_kept: dict[str, FittedModel] = {}


class Assistant:
    def __init__(self) -> None:
        self._child: Child | None = None
        self._lock = threading.RLock()

    def ask(self, work: Callable[[], Answer]) -> Answer:
        with self._lock:
            if self._child is None or not self._child.alive:
                self._child = Child()
            try:
                return cast(Answer, self._child.call(partial(_answer, work)))
            except ChildDied:
                raise InputError("That was ended by the system, most likely for want of memory.") from None

    def ask_model(self, key: str, model: FittedModel, question: Callable[[FittedModel], Answer]) -> Answer:
        return self.ask_models({key: model}, partial(_of_the_one, question))

    def ask_models(self, models: Mapping[str, FittedModel], question: Callable[[list[FittedModel]], Answer]) -> Answer:
        """Each key names a fit. A model holds all its rows, so it is sent over only once."""
        with self._lock:
            absent = self.ask(partial(_absent, list(models)))
            return self.ask(partial(_put, {key: models[key] if key in absent else None for key in models}, question))


def _answer(work: Callable[[], Answer], send: Send, cancelled: Callable[[], bool]) -> Answer:
    return work()


def _absent(keys: list[str]) -> set[str]:
    return set(keys) - set(_kept)


def _put(sent: dict[str, FittedModel | None], question: Callable[[list[FittedModel]], Answer]) -> Answer:
    for key, model in sent.items():
        _kept[key] = model or _kept.pop(key)
    for key in list(_kept)[: -max(KEPT, len(sent))]:
        del _kept[key]
    return question([_kept[key] for key in sent])


def _of_the_one(question: Callable[[FittedModel], Answer], models: list[FittedModel]) -> Answer:
    return question(models[0])
