"""Rate and solve Sudoku by human logic, and keep every step in a database that you can question.

>>> import ninefold
>>> ninefold.rate(".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6.").er
7.6

Keyword arguments have the names of the command's flags, with ``_`` for ``-``.
A long call releases the GIL, works on all cores unless given
``threads``, and stops on Ctrl-C. ``progress=True`` shows its progress, and a function gets ``(stage, done, total)``.
"""

from ._native import VERSION as _VERSION

# Importing all the modules takes as long as rating 10,000 puzzles, so each waits until a name of its own is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._database import Chart, Database
    from ._errors import (
        DatabaseError,
        InputError,
        NinefoldError,
        NotFoundError,
        QueryError,
        RequestError,
        UnmetError,
    )
    from ._puzzles import Puzzle, Ratings, check, generate, rate, rate_many
    from ._steps import Candidate, Hints, Solve, Step, hint, solve
    from ._summaries import (
        AnalyzeSummary,
        Attempt,
        BankSummary,
        CheckSummary,
        ExportSummary,
        GenerateSummary,
        ImportSummary,
        MeasureSummary,
        SolveSummary,
        Summary,
    )
    from ._table import Table
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # Cheapest first.
        homes = ("_errors", "_summaries", "_puzzles", "_database" if name in ("Chart", "Database") else "_steps")
        modules = (vars(__import__(home, globals(), level=1)) for home in homes)
        return globals().setdefault(name, next(names[name] for names in modules if name in names))

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__version__ = _VERSION
__all__ = [
    "AnalyzeSummary",
    "Attempt",
    "BankSummary",
    "Candidate",
    "Chart",
    "CheckSummary",
    "Database",
    "DatabaseError",
    "ExportSummary",
    "GenerateSummary",
    "Hints",
    "ImportSummary",
    "InputError",
    "MeasureSummary",
    "NinefoldError",
    "NotFoundError",
    "Puzzle",
    "QueryError",
    "Ratings",
    "RequestError",
    "Solve",
    "SolveSummary",
    "Step",
    "Summary",
    "Table",
    "UnmetError",
    "check",
    "generate",
    "hint",
    "rate",
    "rate_many",
    "solve",
]
