"""Rating and generating, with no database."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._call import Progress, encoded, text_of, texts_of, watching
from ._errors import InputError, UnmetError

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Wishes


class Puzzle(str):
    """A puzzle's 81 cells, with ``.`` for a blank. It is a string that draws itself in a notebook.

    It is made from text in any layout that ``import`` reads, or from 81 or 9 x 9 numbers.
    """

    __slots__ = ()

    def __new__(cls, puzzle: object) -> Puzzle:  # noqa: PYI034
        return super().__new__(cls, _native.read_puzzle(text_of(puzzle) or ""))

    def _repr_svg_(self) -> str:
        return _native.puzzle_svg(self)


class Ratings(NamedTuple):
    """The rating of the hardest step, of the hardest up to the first digit, and of the first; and the tier."""

    er: float
    ep: float
    ed: float
    tier: str

    def __str__(self) -> str:
        return f"{self.er}/{self.ep}/{self.ed}"


def rate(puzzle: object, scale: str = "se", *, marks: bool = False, timeout: float | None = None) -> Ratings:
    """Rates a puzzle on the scale ``se``, ``sukaku`` or ``exchange``. With ``marks``, pencil marks as they stand.

    Raises ``InputError`` unless it has exactly one solution, and ``UnmetError`` after ``timeout`` seconds.
    """
    _, er, ep, ed, tier, error = rate_many([puzzle], scale, marks=marks, timeout=timeout, threads=1)[0]
    if error is not None:
        raise UnmetError(error) if error == "timeout" else InputError(error)
    return Ratings(er, ep, ed, tier)


def rate_many(
    puzzles: Iterable[object],
    scale: str = "se",
    *,
    marks: bool = False,
    effort: bool = False,
    measures: str | Iterable[str] = (),
    timeout: float | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> _native.Table:
    """Rates each puzzle, and gives one row for each, in order.

    The columns are ``puzzle``, ``er``, ``ep``, ``ed`` and ``tier``, then ``effort`` and the ``measures`` if they are
    asked for, and ``error``. For None, NaN, a bad grid or a timeout, ``error`` says why and the ratings are null.
    """
    options = encoded(scale=scale, marks=marks, effort=effort, measures=measures, timeout=timeout)
    with watching(threads, progress) as watch:
        return _native.rate_many(texts_of(puzzles), options, replace(watch, warn=None))


def generate(
    count: int = 1, *, threads: int | None = None, progress: Progress = False, **wishes: Unpack[Wishes]
) -> list[Puzzle]:
    """Makes puzzles, no two equivalent. The same ``seed`` gives the same ones.

    The other keywords are the flags of ``ninefold generate``, such as ``symmetry="rotate180"`` and ``clues=(26, 30)``.
    """
    with watching(threads, progress) as watch:
        return [Puzzle(line) for line in _native.generate(encoded(count=count, **wishes), watch).split()]
