"""What every call into the extension shares: its arguments, its threads and its progress."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Callable, Optional, Union

from ._errors import RequestError
from ._show import ProgressLine

Progress = Union[bool, Callable[[str, int, Optional[int]], object]]
"""True shows progress on standard error. A function gets the stage, the items done, and their total or None."""

MOST_THREADS = 1024


@dataclass
class Watch:
    """How many threads a call has, with 0 for all cores, and who hears of its progress and its faults."""

    threads: int = 0
    progress: Callable[[str, int, int | None], object] | None = None
    warn: Callable[[str], object] | None = logging.getLogger("ninefold").warning


@contextmanager
def watching(threads: int | None, progress: Progress) -> Iterator[Watch]:
    """The watch for one call."""
    if threads is not None and not 1 <= threads <= MOST_THREADS:
        raise RequestError(f"threads: expected 1 to {MOST_THREADS}, not {threads}")
    line = ProgressLine()
    try:
        yield Watch(threads or 0, progress if callable(progress) else line.show if progress else None)
    finally:
        line.end()


def encoded(**options: object) -> str:
    """Keyword arguments as the extension takes them."""
    return json.dumps(options, default=_plain)


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, range):
        raise TypeError("give a range as (least, most), with both included")
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"expected text, a number, a path or a list, not {type(value).__name__}")


def text_of(puzzle: Any) -> str | None:
    """A puzzle as text for the reader, or None for a missing value."""
    if hasattr(puzzle, "as_py"):
        puzzle = puzzle.as_py()
    if hasattr(puzzle, "tolist"):
        puzzle = puzzle.tolist()
    if isinstance(puzzle, str):
        puzzle = puzzle.encode(errors="replace")
    if isinstance(puzzle, bytes):
        return puzzle.decode(errors="replace")
    if isinstance(puzzle, (list, tuple)):
        return json.dumps(puzzle[0] if len(puzzle) == 1 else puzzle, default=str)
    # NaN, and the missing values of pandas.
    return None if puzzle is None or str(puzzle) in ("nan", "<NA>", "NaT") else str(puzzle)


def texts_of(puzzles: Iterable[object]) -> list[str | None]:
    """Each puzzle of an iterable as text."""
    if isinstance(puzzles, (str, bytes)):
        raise TypeError("expected an iterable of puzzles, not one text")
    if hasattr(puzzles, "iloc") and hasattr(puzzles, "columns") or hasattr(puzzles, "get_column"):
        raise TypeError("expected a column of puzzles, not a whole data frame")
    return [each if type(each) is str and each.isascii() else text_of(each) for each in puzzles]
