"""Solves and hints, step by step."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _native
from ._call import Watch, encoded, text_of
from ._puzzles import Puzzle


class Candidate(NamedTuple):
    """A digit in a cell. Rows and columns count from 1."""

    row: int
    col: int
    digit: int


@dataclass(frozen=True)
class Step:
    """One inference, which draws itself in a notebook."""

    rule: str
    """The rule's key, such as ``naked-pair``, or ``mistake``."""
    text: str
    """The argument, as a sentence that can be checked on the grid."""
    place: list[Candidate]
    """The digit that it places, if any."""
    remove: list[Candidate]
    """The candidates that it removes."""
    rating: float | None
    """Its rating, if the rules are a scale."""
    seq: int = field(repr=False)
    """Its place in the list, from 1."""
    depth: int = field(repr=False)
    """How many guesses were open."""
    on_path: bool = field(repr=False)
    """False in a branch that failed."""
    details: dict[str, Any] = field(repr=False)
    """All that ``--format json`` gives: the pattern's cells and houses, its links, the position."""
    _drawings: _native.Steps = field(repr=False, compare=False)

    def _repr_svg_(self) -> str | None:
        return self._drawings.svg(self.seq - 1)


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
    steps: list[Step] = field(repr=False)
    """Every step in order, failed branches included."""
    _drawings: _native.Steps = field(repr=False, compare=False)

    def html(self) -> str:
        """A self-contained page that draws one step after another."""
        return self._drawings.html() or ""


def solve(
    puzzle: object,
    rules: str | Iterable[str] = "classic",
    *,
    without: str | Iterable[str] = (),
    timeout: float | None = None,
) -> Solve:
    """Solves a puzzle or a position by the rules in order, guessing only when none applies."""
    options = encoded(puzzle=text_of(puzzle) or "", rules=rules, without=without, timeout=timeout)
    drawings = _native.solve(options, Watch())
    walk = json.loads(drawings.json())
    start = str.__new__(Puzzle, walk["puzzle"])
    return Solve(start, walk["outcome"], walk["solutions"], walk["solution"], _steps(walk["steps"], drawings), drawings)


def hint(
    position: object,
    rules: str | Iterable[str] = "classic",
    *,
    givens: object = None,
    without: str | Iterable[str] = (),
    all: bool = False,
    until_placed: bool = False,
) -> list[Step]:
    """The next inference, those ``until_placed`` a digit, or ``all`` that apply. Empty if there is none.

    With the ``givens``, a player's wrong digits and wrongly erased candidates come instead, with the rule ``mistake``.
    """
    position, givens = text_of(position) or "", text_of(givens)
    options = encoded(position=position, givens=givens, rules=rules, without=without, all=all, until_placed=until_placed)
    drawings = _native.hint(options, Watch())
    return _steps(json.loads(drawings.json()), drawings)


def _steps(objects: list[dict[str, Any]], drawings: _native.Steps) -> list[Step]:
    def step(seq: int, own: dict[str, Any]) -> Step:
        place, remove = ([Candidate(**mark) for mark in own[key]] for key in ("place", "remove"))
        depth, on_path = own.get("depth", 0), own.get("on_path", True)
        return Step(own["rule"], own["text"], place, remove, own["rating"], seq, depth, on_path, own, drawings)

    return [step(seq, own) for seq, own in enumerate(objects, 1)]
