"""A process that does the heavy work for the server, and the server's handle on it.

A long solve in there freezes no page, it can be ended at any time, and its death harms no other job.
Messages are pickled over its standard streams, between two processes of one program.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any

import psutil

from swarmfit.errors import InputError

# After a kill, joblib's tracker tidies up as it should, and would warn that it had to.
QUIET_TRACKER = "ignore:resource_tracker:UserWarning"

Send = Callable[[Any], None]
# It runs in the child, and is given a way to send news and a way to ask whether it should stop.
Work = Callable[[Send, Callable[[], bool]], Any]


class ChildDied(RuntimeError):
    """The process ended while it had work: killed on purpose, or by the system for want of memory."""


class Child:
    def __init__(self) -> None:
        # Not multiprocessing's spawn, which would run the dashboard's script again.
        # -P keeps files in the user's working folder from passing for modules.
        command = [sys.executable, "-P", "-W", QUIET_TRACKER, "-c", f"from {__name__} import serve; serve()"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        self._writing = threading.Lock()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, work: Work, listener: Send = lambda news: None) -> Any:
        """Do the work there, passing on its news. One call at a time."""
        assert self._process.stdout is not None
        self._send(work)
        while True:
            try:
                kind, content = pickle.load(self._process.stdout)
            except (EOFError, pickle.UnpicklingError):
                self.kill()
                raise ChildDied from None
            if kind == "result":
                return content
            if kind == "error":
                raise content
            listener(content)

    def cancel(self) -> None:
        self._send(None)

    def kill(self) -> None:
        """End the process and its workers."""
        with contextlib.suppress(ProcessLookupError, PermissionError, psutil.Error):
            if sys.platform == "win32":
                for worker in psutil.Process(self._process.pid).children(recursive=True):
                    worker.kill()
            else:
                # joblib's resource tracker ignores this signal, and lives just long enough to tidy up.
                os.killpg(self._process.pid, signal.SIGTERM)
        self._process.kill()
        self._process.wait()

    def _send(self, message: Work | None) -> None:
        assert self._process.stdin is not None
        with self._writing, contextlib.suppress(OSError):  # a dead child is noticed on reading
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()


def serve() -> None:
    # The pipes move to private descriptors, out of reach of stray prints and of joblib's workers.
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with contextlib.suppress(psutil.Error):  # pages come first when cores are short
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    orders: queue.SimpleQueue[tuple[Work, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(inbox, orders), daemon=True).start()

    def send(kind: str, content: Any) -> None:
        outbox.write(pickle.dumps((kind, content)))
        outbox.flush()

    while True:
        work, cancelled = orders.get()
        try:
            send("result", work(lambda news: send("news", news), cancelled.is_set))
        except InputError as error:
            send("error", error)
        except Exception as error:
            traceback.print_exc()
            send("error", RuntimeError(type(error).__name__))
        del work


def _listen(inbox: IO[bytes], orders: "queue.SimpleQueue[tuple[Work, threading.Event]]") -> None:
    cancelled = threading.Event()
    try:
        while True:
            if (work := pickle.load(inbox)) is None:
                cancelled.set()
            else:
                orders.put((work, cancelled := threading.Event()))
    finally:  # the server has gone
        for worker in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                worker.terminate()
        os._exit(0)
