"""Rate and solve Sudoku by human logic, and keep every step in a database that you can question.

>>> import ninefold
>>> ninefold.rate(".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.").er
7.6

Keyword arguments have the names of the command's flags. A long call releases the GIL, works on all cores unless given
``threads``, and stops on Ctrl-C. ``progress=True`` shows its progress, and a function gets ``(stage, done, total)``.
"""

from ._database import Database
from ._errors import (
    DatabaseError,
    InputError,
    NinefoldError,
    NotFoundError,
    QueryError,
    RequestError,
    UnmetError,
)
from ._native import VERSION as _VERSION
from ._native import Chart, Table
from ._puzzles import Puzzle, Ratings, generate, rate, rate_many
from ._steps import Candidate, Solve, Step, hint, solve

__version__ = _VERSION
__all__ = [
    "Candidate",
    "Chart",
    "Database",
    "DatabaseError",
    "InputError",
    "NinefoldError",
    "NotFoundError",
    "Puzzle",
    "QueryError",
    "Ratings",
    "RequestError",
    "Solve",
    "Step",
    "Table",
    "UnmetError",
    "generate",
    "hint",
    "rate",
    "rate_many",
    "solve",
]
