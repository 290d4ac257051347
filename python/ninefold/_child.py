"""A child process, from the inside. The first call on a database waits for its imports, so they are few."""

from __future__ import annotations

import _thread
import os
import pickle
import queue
import signal
import threading
from collections.abc import Callable
from contextlib import suppress

from . import _native
from ._watch import Watch

Request = tuple[str, tuple[object, ...], str, int, bool]
"""A function of the extension, its arguments, the folder, the threads, and whether to tell of progress."""


def serve() -> None:
    """Answers requests until its standard input ends."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb", 1 << 16)  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    waiting: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
    one_at_a_time = threading.Lock()

    def reply(kind: str, content: object) -> None:
        with one_at_a_time:
            replies.write(pickle.dumps((kind, content)))
            # Nobody looks at rows before the last, and waking the parent for each chunk takes as long as finding it.
            if kind != "rows":
                replies.flush()

    def teller(kind: str) -> Callable[..., None]:
        return lambda *content: reply(kind, content)

    def listen() -> None:
        try:
            while True:
                waiting.put(pickle.load(requests))
        except (EOFError, pickle.UnpicklingError):
            _thread.interrupt_main()
            waiting.put(None)

    def work(function: str, arguments: tuple[object, ...], folder: str, threads: int, is_watched: bool) -> object:
        os.chdir(folder)
        watch = Watch(threads, teller("progress") if is_watched else None, teller("warn"), teller("rows"))
        try:
            return getattr(_native, function)(*arguments, watch)
        finally:
            # A folder that is some process's own cannot be unmounted, nor on Windows removed.
            os.chdir(os.path.abspath(os.sep))

    with suppress(KeyboardInterrupt, BrokenPipeError):
        threading.Thread(target=listen, daemon=True).start()
        while request := waiting.get():
            try:
                reply("returned", work(*request))
            except Exception as error:  # noqa: BLE001
                reply("raised", error)
            del request
    os._exit(0)
