"""Rating, checking and generating, with no database."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from . import _native
from ._call import Names, Progress, attempt_of, encoded, text_of, texts_of, watching
from ._summaries import Attempt
from ._table import Table
from ._watch import Watch


class Puzzle(str):
    """A puzzle's 81 cells with ``.`` for a blank, or its 729 pencil marks if it was written with those.

    It is a string that draws itself in a notebook, made from text in any layout that ``import`` reads, or from 81 or
    9 x 9 numbers.
    """

    __slots__ = ()

    def __new__(cls, puzzle: object) -> Puzzle:  # noqa: PYI034
        return super().__new__(cls, _native.read_puzzle(text_of(puzzle)))

    @property
    def cells(self) -> Puzzle:
        """Its filled cells, without pencil marks."""
        return str.__new__(Puzzle, _native.puzzle_cells(self))

    @property
    def canonical(self) -> Puzzle:
        """The minlex form of its filled cells, which is equal exactly for equivalent puzzles."""
        return str.__new__(Puzzle, _native.puzzle_canonical(self))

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


_UNWATCHED = Watch(threads=1)


@lru_cache(maxsize=8)
def _rating(scale: str, marks: bool | str, timeout: float | None) -> _native.Rating:
    return _native.Rating(encoded(scale=scale, marks=marks, timeout=timeout))


def rate(puzzle: object, scale: str = "se", *, marks: bool | str = True, timeout: float | None = None) -> Ratings:
    """Rates a puzzle on the scale ``se``, ``sukaku`` or ``exchange``.

    Pencil marks count as they stand. With ``marks="ignore"``, the cells with one candidate are the givens.
    Raises ``InputError`` unless it has exactly one solution, and ``UnmetError`` after ``timeout`` seconds.
    """
    return tuple.__new__(Ratings, _native.rate(text_of(puzzle), _rating(scale, marks, timeout), _UNWATCHED))


def rate_many(
    puzzles: Iterable[object],
    scale: str = "se",
    *,
    measures: Names = (),
    threads: int | None = None,
    progress: Progress = False,
    **options: object,
) -> Table:
    """Rates each puzzle, and gives one row for each, in order. ``marks`` and ``timeout`` are as for ``rate``.

    The columns are ``puzzle``, ``er``, ``ep``, ``ed`` and ``tier``, then with ``effort=True`` that, the ``measures``,
    and ``error``. For None, NaN, a bad grid or a timeout, ``error`` says why and the ratings are null.
    """
    rating = _native.Rating(encoded(**{"scale": scale, "measure": measures, **options}))
    with watching(threads, progress) as watch:
        watch.warn = None
        return Table(*_native.rate_many(texts_of(puzzles), rating, watch))


@lru_cache(maxsize=64)
def _checking(rules: str) -> _native.Solving:
    return _native.Solving(encoded(rules=rules))


def check(puzzle: object, answer: object = None, moves: object = None, rules: Names = "classic") -> Attempt:
    """Judges an ``answer``, a grid in any layout or free text that ends in one, or ``moves`` such as ``r1c2=3``.

    ``rules`` say which moves count as deduced.
    """
    checking = _checking(rules if isinstance(rules, str) else ",".join(rules))
    return Attempt.of(json.loads(_native.check(text_of(puzzle), attempt_of(answer), attempt_of(moves), checking)))


def generate(count: int = 1, *, threads: int | None = None, progress: Progress = False, **wishes: object) -> list[Puzzle]:
    """Makes puzzles, no two equivalent. The same ``seed`` gives the same ones.

    The other keywords are the flags of ``ninefold generate``, such as ``symmetry="rotate180"`` and ``clues=(26, 30)``.
    """
    with watching(threads, progress) as watch:
        return [str.__new__(Puzzle, line) for line in _native.generate(encoded(count=count, **wishes), watch).split()]
