"""The child processes that do a database's jobs.

Two copies of SQLite in one process, ours and that of ``sqlite3``, undo each other's file locks, and a process that is
forked during a write inherits locks that nobody will release. So only a child ever opens a database. It is kept for
the next call, and ends when its standard input does: that is also how a job is cancelled.
"""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any, Callable

from ._errors import NinefoldError
from ._watch import Watch

START = "import sys; sys.path.append(sys.argv[1]); from ninefold._child import serve; serve()"
MOST_IDLE = 4


class Worker:
    """One child, as its parent sees it."""

    def __init__(self) -> None:
        home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        # Ctrl-C is for the parent to answer.
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", START, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self.pipes = self.process.stdin, self.process.stdout
        # These borrow the pipes, so that a forked process can close those without the locks of their buffers.
        self.requests = open(self.pipes[0].fileno(), "wb", closefd=False)  # noqa: SIM115
        self.replies = open(self.pipes[1].fileno(), "rb", 1 << 16, closefd=False)  # noqa: SIM115
        _all.add(self)

    def ask(self, request: object, hearers: dict[str, Callable[..., object] | None]) -> tuple[str, Any]:
        """Sends a request, and passes on what the job says until it ends."""
        self.requests.write(pickle.dumps(request))
        self.requests.flush()
        while True:
            try:
                kind, content = pickle.load(self.replies)
            except (EOFError, pickle.UnpicklingError):
                raise NinefoldError(f"the job's process ended with the code {self.process.wait()}") from None
            if kind not in hearers:
                return kind, content
            if hear := hearers[kind]:
                hear(*content)

    def end(self) -> None:
        """Cancels the job, if there is one, and waits until it has kept its work."""
        with suppress(OSError):
            self.requests.close()
        self.pipes[0].close()
        try:
            while self.pipes[1].read(1 << 16):
                pass
        finally:
            self.pipes[1].close()
            _all.discard(self)
        self.process.wait()


_all: set[Worker] = set()
_idle: list[Worker] = []


def call(function: str, arguments: tuple[object, ...], watch: Watch) -> Any:
    """Calls a function of the extension in a child process, with the watch as its last argument."""
    request = function, arguments, os.getcwd(), watch.threads, watch.progress is not None
    worker = _take()
    try:
        kind, content = worker.ask(request, {"progress": watch.progress, "warn": watch.warn, "rows": watch.rows})
    except BaseException:
        worker.end()
        raise
    if len(_idle) < MOST_IDLE:
        _idle.append(worker)
    else:
        worker.end()
    if kind == "raised":
        raise content
    return content


def _take() -> Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.end()
        return worker
    return Worker()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _idle.pop().end()


def _disown() -> None:
    """A forked process starts children of its own, and must not hold the pipes of its parent's open."""
    for worker in _all:
        worker.process.returncode = 0
        for pipe in worker.pipes:
            pipe.close()
    _disowned.extend(_all)
    _all.clear()
    _idle.clear()


# Never dropped, since a buffer that another thread was using at the fork cannot be closed.
_disowned: list[Worker] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
