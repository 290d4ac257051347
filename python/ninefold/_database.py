"""A database, and the jobs that can be done with one."""

from __future__ import annotations

import json
import os
import pathlib
from collections.abc import Iterable, Mapping
from typing import Any, Union

from . import _native
from ._attach import as_files
from ._call import Names, Path, Progress, encoded, texts_of, watching
from ._errors import InputError, RequestError
from ._summaries import (
    AnalyzeSummary,
    BankSummary,
    CheckSummary,
    ExportSummary,
    GenerateSummary,
    ImportSummary,
    MeasureSummary,
    Own,
    SolveSummary,
    Summary,
)
from ._table import Table
from ._watch import Watch
from ._worker import call

Paths = Union[Path, Iterable[Path]]
Parameters = Mapping[str, object]


class Chart:
    """A chart, which draws itself in a notebook."""

    def __init__(self, content: bytes, database: pathlib.Path) -> None:
        self._content, self._database = content, database

    def save(self, path: Path) -> None:
        """Writes the chart as SVG, PNG or PDF, by the ending of the path."""
        ending = pathlib.Path(path).suffix.lower()[1:]
        if ending not in ("svg", "png", "pdf"):
            raise RequestError(f"cannot tell what {path} should be: end it in .pdf, .svg or .png")
        call("write_file", (self._database, os.fspath(path), _native.draw(self._content, ending, Watch())), Watch())

    def _repr_svg_(self) -> str:
        return str(_native.draw(self._content, "svg", Watch()), "utf-8")


class Database:
    """A database file. It holds nothing open: each call opens the file in a child process, and closes it when done.

    The methods are the commands, and their keywords the flags that ``ninefold COMMAND --help`` lists, with ``_`` for
    ``-``. Each also takes ``progress``. After Ctrl-C, what was finished is kept, and the same call goes on from there.
    Faulty lines are logged to the logger ``ninefold``.
    """

    def __init__(self, path: Path = "puzzles.db", *, threads: int | None = None, progress: Progress = False) -> None:
        """The first call that adds puzzles makes the file. ``threads`` and ``progress`` hold for every call."""
        self.path = pathlib.Path(path).absolute()
        self.threads = threads
        self.progress = progress

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"

    def import_files(self, paths: Paths, **options: Any) -> ImportSummary:
        """Stores the puzzles of files, folders and archives. Faulty lines go to the table ``rejects``.

        Raises ``InputError`` at the end if a file gave no puzzle or was cut short.
        """
        return self._run(ImportSummary, "import", paths=paths, **options)

    def import_puzzles(
        self, puzzles: Iterable[object], name: str = "python", *, progress: Progress = False
    ) -> ImportSummary:
        """Stores puzzles as one source with this name. Each one's ``ordinal`` is its place in the iterable, from 1."""
        return self._run(ImportSummary, "import_puzzles", puzzles=texts_of(puzzles), name=name, progress=progress)

    def analyze(self, paths: Paths, **options: Any) -> AnalyzeSummary:
        """Imports, solves with ``classic``, rates, and writes the report, whose path is the summary's ``page``."""
        return self._run(AnalyzeSummary, "analyze", paths=paths, **options)

    def check(self, paths: Paths, **options: Any) -> CheckSummary:
        """Imports and rates puzzles, and judges the column that ``answer`` or ``moves`` names, into ``attempts``."""
        return self._run(CheckSummary, "check", paths=paths, **options)

    def solve(self, rules: Names = "classic", **options: Any) -> SolveSummary:
        """Solves the puzzles that the run has left, and stores every step. ``rules="se"`` rates them."""
        return self._run(SolveSummary, "solve", rules=rules, **options)

    def measure(self, measures: Names = (), **options: Any) -> MeasureSummary:
        """Fills ``measures``, by default with the cheap ones; with a ``run``, what each puzzle needs of its rules."""
        return self._run(MeasureSummary, "measure", measures=measures, **options)

    def query(self, sql: str, params: Parameters | None = None, *, attach: object = None) -> Table:
        """The result of one read-only statement or named query.

        ``params`` has the value of each ``:name``. ``attach`` maps the names of further tables to files or data frames.
        """
        chunks: list[bytes] = []
        with watching(self.threads, False) as watch, as_files(attach) as files:
            arguments = self.path, encoded(sql=sql, attach=files), _pairs(params)
            watch.rows = chunks.append
            return Table(call("query", arguments, watch), chunks)

    def chart(
        self, sql: str, kind: str | None = None, params: Parameters | None = None, *, attach: object = None, **style: Any
    ) -> Chart:
        """Draws a result as a ``bar``, ``line``, ``scatter``, ``histogram`` or ``heatmap``.

        With no kind, a named query gets its chart from the report. ``title``, ``x_label``, ``y_label``, ``log``,
        ``series`` and ``size`` give the style.
        """
        with watching(self.threads, False) as watch, as_files(attach) as files:
            arguments = self.path, encoded(sql=sql, attach=files), _pairs(params), encoded(chart=kind, **style)
            return Chart(call("chart", arguments, watch), self.path)

    def report(self, out: Path | None = None, **options: Any) -> pathlib.Path:
        """Writes the page of charts into the folder ``out``, and gives its path. ``by="source"`` compares sources."""
        return pathlib.Path(self._run(Summary, "report", out=out, **options)["page"])

    def explain(self, out: Path, rules: Names | None = None, *, format: str | None = None, **options: Any) -> Summary:
        """Writes every step of the selected puzzles, with its position and its sentence.

        The format is JSON lines, unless ``out`` is named as a page or a picture.
        """
        if format is None and pathlib.Path(out).suffix.lower() not in (".html", ".svg", ".png"):
            format = "jsonl"
        return self._run(Summary, "explain", out=out, rules=rules, format=format, **options)

    def generate(self, count: int = 1, **wishes: Any) -> GenerateSummary:
        """Adds new puzzles. The keywords are those of ``ninefold.generate``."""
        return self._run(GenerateSummary, "generate", count=count, **wishes)

    def pick(self, count: int | None = None, **options: Any) -> ExportSummary:
        """Chooses a graded set, no two equivalent. Raises ``UnmetError`` if too few puzzles fit."""
        return self._run(ExportSummary, "pick", count=count, **options)

    def positions(self, rules: Names, count: int | None = None, **options: Any) -> list[dict[str, Any]]:
        """Positions where a rule is the next step, as ``pick --positions`` gives them."""
        each = rules.split(",") if isinstance(rules, str) else rules
        return [json.loads(line) for line in self.pick(count, positions=each, **options).text.splitlines()]

    def bank(self, plan: Path, **options: Any) -> BankSummary:
        """Fills a collection from a plan, generating what the database lacks."""
        return self._run(BankSummary, "bank", plan=plan, **options)

    def export(self, out: Path | None = None, **options: Any) -> ExportSummary:
        """Writes the selected puzzles, or a ``table`` as Parquet. With no ``out``, the summary's ``text`` has them."""
        return self._run(ExportSummary, "export", out=out, **options)

    def runs(self) -> list[Summary]:
        """Each run's ``name``, its solves by outcome, and how many puzzles it has ``left``."""
        return [Summary(each) for each in self._ask("runs")]

    def sources(self) -> list[Summary]:
        """Each source's ``id``, ``path``, ``entries`` and ``rejects``."""
        return [Summary(each) for each in self._ask("sources")]

    def collections(self) -> list[Summary]:
        """Each collection's ``name`` and size."""
        return [Summary(each) for each in self._ask("collections")]

    def verify(self, *, progress: Progress = False) -> Summary:
        """Checks everything that is stored, and proves each step. Logs the problems, and raises ``DatabaseError``."""
        return self._run(Summary, "verify", progress=progress)

    def merge(self, others: Paths, *, progress: Progress = False) -> Summary:
        """Adds the content of other databases."""
        paths = [others] if isinstance(others, (str, os.PathLike)) else others
        return self._run(Summary, "merge", others=paths, progress=progress)

    def upgrade(self, *, progress: Progress = False) -> Summary:
        """Brings an older file up to date."""
        return self._run(Summary, "upgrade", progress=progress)

    def load_collection(self, file: Path, name: str) -> Summary:
        """Makes or replaces a collection from a table with ``puzzle``, and perhaps ``level`` and ``label``."""
        return self._run(Summary, "load_collection", name=name, other=file)

    def delete_run(self, name: str) -> None:
        """Deletes a run and its solves."""
        self._ask("delete_run", name=name)

    def delete_source(self, name: Path | int) -> None:
        """Deletes a source, and the puzzles that no other source or collection holds."""
        self._ask("delete_source", name=str(name))

    def delete_collection(self, name: str) -> None:
        """Deletes a collection, and the puzzles that nothing else holds."""
        self._ask("delete_collection", name=name)

    def rename_source(self, old: Path | int, new: str) -> None:
        """Gives a source another name."""
        self._ask("rename_source", name=str(old), other=new)

    def rename_collection(self, old: str, new: str) -> None:
        """Gives a collection another name."""
        self._ask("rename_collection", name=old, other=new)

    def _run(self, kind: type[Own], job: str, /, **options: Any) -> Own:
        summary = kind.of(self._ask(job, **options))
        if failure := summary.pop("failure", None):
            error = InputError(failure)
            error.summary = summary
            raise error
        return summary

    def _ask(self, job: str, /, progress: Progress = False, **options: Any) -> Any:
        with watching(self.threads, progress or self.progress) as watch:
            return json.loads(call("run_job", (self.path, job, encoded(**options)), watch))


def _pairs(params: Parameters | None) -> list[tuple[str, object]]:
    """A list repeats its name, as ``source`` may be repeated. A child can unpickle only plain values."""

    def plain(value: Any) -> object:
        if isinstance(value, (str, os.PathLike)):
            return "".join(os.fsdecode(value))
        return value if value is None or type(value) is bytes else json.loads(encoded(value=value))["value"]

    if not isinstance(params or {}, Mapping):
        raise TypeError('give the parameters by name, as in {"er": 7} for :er')
    given = {name: plain(value) for name, value in (params or {}).items()}
    return [(name, item) for name, value in given.items() for item in (value if isinstance(value, list) else [value])]
