"""Solves and hints, step by step. Sentences, details and drawings are made when they are asked for."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from . import _native
from ._call import Names, encoded, text_of
from ._errors import InputError
from ._puzzles import Puzzle
from ._watch import Watch


class Candidate(NamedTuple):
    """A digit in a cell. Rows and columns count from 1."""

    row: int
    col: int
    digit: int


Marks = list[tuple[int, int, int]]
Facts = tuple[str, Marks, Marks, "float | None", int, bool]
"""A step's rule, placement, removals, rating and depth, and whether it is on the path."""


@dataclass(frozen=True)
class _Story:
    """What the steps of one call share. It pickles as the call, which always gives the same steps."""

    puzzle: str
    options: str

    def __reduce__(self) -> tuple[type[_Story], tuple[str, str]]:
        return type(self), (self.puzzle, self.options)

    @cached_property
    def native(self) -> Any:
        return _native.solve(self.puzzle, solving(self.options), Watch())

    @cached_property
    def details(self) -> list[dict[str, Any]]:
        return list(json.loads(self.native.json())["steps"])

    @cached_property
    def facts(self) -> list[Facts]:
        return list(self.native.facts())

    @cached_property
    def sentences(self) -> list[str]:
        return list(self.native.sentences())

    def steps(self) -> list[Step]:
        return [Step(self, index) for index in range(len(self.facts))]


class _Advice(_Story):
    """The same for hints, whose position is among the options."""

    @cached_property
    def native(self) -> Any:
        return _native.hint(self.options, Watch())

    @cached_property
    def details(self) -> list[dict[str, Any]]:
        return list(json.loads(self.native.json()))

    @cached_property
    def facts(self) -> list[Facts]:
        def marks(objects: list[dict[str, int]]) -> Marks:
            return [(mark["row"], mark["col"], mark["digit"]) for mark in objects]

        return [(own["rule"], marks(own["place"]), marks(own["remove"]), own["rating"], 0, True) for own in self.details]

    @cached_property
    def sentences(self) -> list[str]:
        return [own["text"] for own in self.details]


solving = lru_cache(maxsize=64)(_native.Solving)


class Step:
    """One inference, which draws itself in a notebook."""

    __slots__ = ("_index", "_story")

    def __init__(self, story: _Story, index: int) -> None:
        self._story, self._index = story, index

    @property
    def rule(self) -> str:
        """The rule's key, such as ``naked-pair``, or ``mistake``."""
        return self._facts[0]

    @property
    def text(self) -> str:
        """The argument, as a sentence that can be checked on the grid."""
        return self._story.sentences[self._index]

    @property
    def place(self) -> list[Candidate]:
        """The digit that it places, if any."""
        return [Candidate(*mark) for mark in self._facts[1]]

    @property
    def remove(self) -> list[Candidate]:
        """The candidates that it removes."""
        return [Candidate(*mark) for mark in self._facts[2]]

    @property
    def rating(self) -> float | None:
        """Its rating, if the rules are a scale."""
        return self._facts[3]

    @property
    def seq(self) -> int:
        """Its place in the list, from 1."""
        return self._index + 1

    @property
    def depth(self) -> int:
        """How many guesses were open."""
        return self._facts[4]

    @property
    def on_path(self) -> bool:
        """False in a branch that failed."""
        return self._facts[5]

    @property
    def details(self) -> dict[str, Any]:
        """All that ``--format json`` gives: the pattern's cells and houses, its links, the position."""
        return self._story.details[self._index]

    @property
    def _facts(self) -> Facts:
        return self._story.facts[self._index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Step) and self.details == other.details

    def __reduce__(self) -> tuple[type[Step], tuple[_Story, int]]:
        return Step, (self._story, self._index)

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in ("rule", "text", "place", "remove", "rating"))
        return f"Step({', '.join(shown)})"

    def _repr_svg_(self) -> str | None:
        svg: str | None = self._story.native.svg(self._index)
        return svg


@dataclass(frozen=True)
class Solve:
    """The record of a solve."""

    puzzle: Puzzle
    outcome: str
    """``deduced``, ``guessed``, or ``inconsistent`` if there is no solution."""
    solutions: str
    """``none``, ``one`` or ``several``."""
    solution: str | None
    """The 81 digits that the steps reach."""
    _story: _Story = field(repr=False)

    @cached_property
    def steps(self) -> list[Step]:
        """Every step in order, failed branches included."""
        return self._story.steps()

    def html(self) -> str:
        """A self-contained page that draws one step after another."""
        return str(self._story.native.html())


class Hints(list[Step]):
    """The steps that ``hint`` found."""

    standing: str
    """``open``, ``mistaken``, or if there is no step, ``solved`` or ``stalled``."""
    shortfall: str | None
    """Why there are fewer steps than were asked for, in words."""


def solve(puzzle: object, rules: Names = "classic", *, without: Names = (), timeout: float | None = None) -> Solve:
    """Solves a puzzle or a position by the rules in order, guessing only when none applies."""
    story = _Story(text_of(puzzle), encoded(rules=rules, without=without, timeout=timeout))
    start, outcome, solutions, solution = story.native.ending()
    return Solve(str.__new__(Puzzle, start), outcome, solutions, solution, story)


def hint(position: object, rules: Iterable[str] | None = None, *, givens: object = None, **options: object) -> Hints:
    """The next inference, or with ``until_placed=True`` those up to a digit, or with ``all=True`` all that apply.

    With no ``rules`` it tries ``classic``, and then the techniques of the scale. With the ``givens``, a player's wrong
    digits and wrongly erased candidates come instead, with the rule ``mistake``.
    """
    position, givens = text_of(position), text_of(givens) or None
    if "-" in (position, givens):
        # To the job, that is standard input.
        raise InputError("`-` is no puzzle")
    advice = _Advice(position, encoded(position=position, givens=givens, rules=rules, **options))
    hints = Hints(advice.steps())
    hints.standing, hints.shortfall = json.loads(advice.native.ending())
    return hints
