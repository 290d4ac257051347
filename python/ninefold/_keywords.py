"""The groups of keyword arguments that several calls take, for type checkers and editors."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import Optional, TypedDict, Union

Path = Union[str, "PathLike[str]"]
Names = Union[str, Iterable[str]]
Range = Union[str, float, tuple[Optional[float], Optional[float]]]
"""Text such as ``3..4.5``, one number, or a pair with both ends included and None for an open one."""


class Selection(TypedDict, total=False):
    """Which stored puzzles are wanted."""

    tier: Names
    rating: Range
    scale: str
    effort: Range
    clues: Range
    symmetry: Names
    source: Path | int | Iterable[Path | int]
    collection: str
    hardest: str
    uses: Names
    needs: Names
    where: str


class Output(Selection, total=False):
    """How the selected puzzles are written."""

    run: str
    format: str
    with_path: bool
    disguise: int
    title: str
    paper: str
    per_page: int
    solutions_per_page: int
    front: Path
    font: Path
    solutions: bool
    size: int


class Wishes(TypedDict, total=False):
    """What generated puzzles are to be like."""

    seed: int
    symmetry: str
    clues: Range
    mask: Path
    near: Path
    tier: str
    rating: Range
    scale: str
    effort: Range
    hardest: str
    needs: Names
    rules: str
    timeout: float
