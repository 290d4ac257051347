"""What every call into the extension shares: its arguments, its threads and its progress."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Callable, Optional, Union

from ._errors import RequestError
from ._show import ProgressLine
from ._table import Table
from ._watch import Watch

Path = Union[str, "os.PathLike[str]"]
Names = Union[str, Iterable[str]]
Progress = Union[bool, Callable[[str, int, Optional[int]], object]]
"""True shows progress on standard error. A function gets the stage, the items done, and their total or None."""

MOST_THREADS = 1024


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


def attempt_of(value: object) -> str | None:
    """An answer or a list of moves as text."""
    if value is None:
        return None
    plain = _unwrapped(value)
    return json.dumps(plain, default=_cell) if isinstance(plain, (list, tuple)) else text_of(plain)


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, range):
        raise TypeError("give a range as (least, most), with both included")
    if (plain := _unwrapped(value)) is not value:
        return plain
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"expected text, a number, a path or a list, not {type(value).__name__}")


def _unwrapped(value: Any) -> Any:
    """What an array, a column or a scalar of NumPy, pandas, Polars or Arrow holds."""
    for method in ("as_py", "to_pylist", "tolist", "to_list"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    return value


def text_of(puzzle: Any) -> str:
    """A puzzle as text for the reader, which is empty for a missing value."""
    if isinstance(puzzle, str) and puzzle.isascii():
        return puzzle
    puzzle = _unwrapped(puzzle)
    if isinstance(puzzle, str):
        puzzle = puzzle.encode(errors="replace")
    if isinstance(puzzle, bytes):
        return puzzle.decode(errors="replace")
    if isinstance(puzzle, (list, tuple)):
        return text_of(puzzle[0]) if len(puzzle) == 1 else json.dumps(puzzle, default=_cell)
    # NaN, and the missing values of pandas.
    return "" if puzzle is None or str(puzzle) in ("nan", "<NA>", "NaT") else str(puzzle)


def _cell(value: object) -> object:
    plain = _unwrapped(value)
    return str(value) if plain is value else plain


def texts_of(puzzles: Iterable[object]) -> list[str]:
    """Each puzzle of an iterable as text."""
    if isinstance(puzzles, (str, bytes)):
        raise TypeError("expected an iterable of puzzles, not one text")
    is_column = isinstance(puzzles, Table) and len(puzzles.columns) == 1
    if (hasattr(type(puzzles), "columns") and not is_column) or isinstance(puzzles, Mapping):
        raise TypeError("expected a column of puzzles, not a whole table")
    return [each if type(each) is str and each.isascii() else text_of(each) for each in puzzles]
