"""What the jobs did. Each is a dict whose keys are also attributes; the classes give the types of the main ones."""

from __future__ import annotations

from typing import Any, ClassVar, TypeVar

Own = TypeVar("Own", bound="Summary")


class Summary(dict[str, Any]):
    """A dict whose keys are also attributes. The key ``import`` is the attribute ``import_``."""

    _parts: ClassVar[dict[str, type[Summary]]] = {}
    """The classes of the summaries inside it."""

    @classmethod
    def of(cls: type[Own], plain: dict[str, Any]) -> Own:  # noqa: PYI019
        """The summary with the content of a plain dict."""
        summary = cls(plain)
        for key, part in cls._parts.items():
            inner = plain.get(key)
            if inner:
                summary[key] = [part.of(item) for item in inner] if isinstance(inner, list) else part.of(inner)
        return summary

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name.removesuffix("_")]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no {name}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class ImportSummary(Summary):
    """``added`` of the puzzles were new, and the database now holds ``total``."""

    added: int
    equivalents: int
    repeats: int
    faults: int
    skipped: int
    total: int


class GenerateSummary(ImportSummary):
    """The same ``seed`` makes the same puzzles again."""

    seed: int


class Outcomes(Summary):
    """Solves by how they ended."""

    deduced: int
    guessed: int
    timeouts: int
    errors: int
    stored_steps: int


class SolveSummary(Summary):
    """What was ``attempted`` this time, and the run's ``total``."""

    run: str
    attempted: Outcomes
    total: Outcomes
    seconds: float
    _parts: ClassVar = {"attempted": Outcomes, "total": Outcomes}


class AnalyzeSummary(Summary):
    """The import, the two runs, the puzzles of each tier, and the report's page."""

    import_: ImportSummary
    runs: list[SolveSummary]
    tiers: dict[str, int]
    page: str
    _parts: ClassVar = {"import": ImportSummary, "runs": SolveSummary}


class Measuring(Summary):
    """How many puzzles were measured, and how many ran out of time."""

    finished: int
    timeouts: int


class MeasureSummary(Summary):
    """Each part is None unless it was asked for."""

    measures: Measuring | None
    needs: Measuring | None
    _parts: ClassVar = {"measures": Measuring, "needs": Measuring}


class ExportSummary(Summary):
    """``text`` has what was written, if no file was named."""

    written: int
    pages: int | None
    text: str


class BankSummary(Summary):
    """Each level has its ``name``, and how many members it ``held``, found ``stored`` and ``generated``."""

    collection: str
    levels: list[Summary]
    _parts: ClassVar = {"levels": Summary}


class Accuracy(Summary):
    """The share of the attempts that were right, with its 95% interval."""

    tier: str
    attempts: int
    right: int
    accuracy: float | None
    accuracy_low: float | None
    accuracy_high: float | None


class CheckSummary(Summary):
    """The accuracy in each tier, and in ``all``."""

    import_: ImportSummary
    judged: int
    tiers: list[Accuracy]
    all: Accuracy
    _parts: ClassVar = {"import": ImportSummary, "tiers": Accuracy, "all": Accuracy}


class Attempt(Summary):
    """One answer or one game, with the columns of ``attempts``. Its ``moves`` have those of ``moves``."""

    verdict: str
    wrong_cells: int | None
    blank_cells: int | None
    first_fault: int | None
    guesses: int | None
    moves: list[Summary]
    _parts: ClassVar = {"moves": Summary}
