"""A process beside the server for short questions, such as what-if curves. No job holds it up."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar, cast

from cachetools import LRUCache

from swarmfit.errors import InputError
from swarmfit.fitted.model import FittedModel
from swarmfit.jobs.child import Child, ChildDied, Send

Answer = TypeVar("Answer")

# In the assistant's process, the last few models keep their factorisations.
_kept: LRUCache[str, FittedModel] = LRUCache(3)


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
        """`key` names the fit. A model holds all its rows, so it is sent over only once."""
        with self._lock:
            if not self.ask(partial(_is_kept, key)):
                self.ask(partial(_keep, key, model))
            return self.ask(partial(_put, key, question))


def _answer(work: Callable[[], Answer], send: Send, cancelled: Callable[[], bool]) -> Answer:
    return work()


def _is_kept(key: str) -> bool:
    return key in _kept


def _keep(key: str, model: FittedModel) -> None:
    _kept[key] = model


def _put(key: str, question: Callable[[FittedModel], Answer]) -> Answer:
    return question(_kept[key])
