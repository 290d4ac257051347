"""A database, and the jobs that can be done with one."""

from __future__ import annotations

import json
import pathlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import Progress, encoded, texts_of, watching

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Names, Output, Path, Selection, Wishes

Summary = dict[str, Any]


class Database:
    """A database file. It holds nothing open: each call opens the file, and closes it when done.

    The methods are the commands, and their keywords the flags. Most give a summary of counts as a dict. After Ctrl-C,
    what was finished is kept, and the same call goes on from there. Faulty lines are logged to the logger ``ninefold``.
    """

    def __init__(self, path: Path = "puzzles.db", *, threads: int | None = None, progress: Progress = False) -> None:
        """The first call that adds puzzles makes the file. ``threads`` and ``progress`` hold for every call."""
        self.path = pathlib.Path(path).absolute()
        self.threads = threads
        self.progress = progress

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"

    def import_files(
        self,
        paths: Path | Iterable[Path],
        *,
        column: str | int | None = None,
        shard: str | None = None,
        strict: bool = False,
        progress: Progress = False,
    ) -> Summary:
        """Stores the puzzles of files, folders and archives. Faulty lines go to the table ``rejects``."""
        return self._run("import", progress, paths=paths, column=column, shard=shard, strict=strict)

    def import_puzzles(self, puzzles: Iterable[object], name: str = "python", *, progress: Progress = False) -> Summary:
        """Stores puzzles as one source with this name. Each one's ``ordinal`` is its place in the iterable, from 1."""
        with watching(self.threads, progress or self.progress) as watch:
            return dict(json.loads(_native.import_puzzles(self.path, name, texts_of(puzzles), watch)))

    def analyze(
        self,
        paths: Path | Iterable[Path],
        *,
        out: Path | None = None,
        scale: str = "se",
        record: str = "all",
        timeout: float | None = None,
        column: str | int | None = None,
        progress: Progress = False,
    ) -> Summary:
        """Imports, solves with ``classic``, rates, and writes the report, whose path is the summary's ``page``."""
        options = {"out": out, "scale": scale, "record": record, "timeout": timeout, "column": column}
        return self._run("analyze", progress, paths=paths, **options)

    def solve(
        self,
        rules: Names = "classic",
        *,
        without: Names = (),
        name: str | None = None,
        record: str = "all",
        timeout: float | None = None,
        redo: bool = False,
        progress: Progress = False,
        **selection: Unpack[Selection],
    ) -> Summary:
        """Solves the puzzles that the run has left, and stores every step. ``rules="se"`` rates them."""
        options = {"without": without, "name": name, "record": record, "timeout": timeout, "redo": redo}
        return self._run("solve", progress, rules=rules, **options, **selection)

    def measure(
        self,
        measures: Names = (),
        *,
        run: str | None = None,
        timeout: float | None = None,
        progress: Progress = False,
        **selection: Unpack[Selection],
    ) -> Summary:
        """Fills ``measures``, by default with the cheap ones; with a ``run``, what each puzzle needs of its rules."""
        return self._run("measure", progress, measures=measures, run=run, timeout=timeout, **selection)

    def query(self, sql: str, params: Mapping[str, object] | None = None) -> _native.Table:
        """The result of one read-only statement or named query. ``params`` has the value of each ``:name``."""
        with watching(self.threads, False) as watch:
            return _native.query(self.path, sql, dict(params or {}), watch)

    def chart(
        self,
        sql: str,
        kind: str | None = None,
        params: Mapping[str, object] | None = None,
        *,
        title: str | None = None,
        x_label: str | None = None,
        y_label: str | None = None,
        log: str | None = None,
        series: str | None = None,
        size: str | None = None,
    ) -> _native.Chart:
        """Draws a result as a ``bar``, ``line``, ``scatter``, ``histogram`` or ``heatmap``.

        With no kind, a named query gets its chart from the report.
        """
        options = encoded(kind=kind, title=title, x_label=x_label, y_label=y_label, log=log, series=series, size=size)
        with watching(self.threads, False) as watch:
            return _native.chart(self.path, sql, dict(params or {}), options, watch)

    def report(
        self,
        out: Path | None = None,
        *,
        run: Names = (),
        by: str | None = None,
        progress: Progress = False,
        **selection: Unpack[Selection],
    ) -> pathlib.Path:
        """Writes the page of charts into the folder ``out``, and gives its path. ``by="source"`` compares sources."""
        return pathlib.Path(self._run("report", progress, out=out, run=run, by=by, **selection)["page"])

    def explain(
        self,
        out: Path,
        rules: Names = "classic",
        *,
        run: str | None = None,
        timeout: float | None = None,
        progress: Progress = False,
        **selection: Unpack[Selection],
    ) -> Summary:
        """Writes every step of the selected puzzles, with its position and its sentence, as JSONL."""
        return self._run("explain", progress, out=out, rules=rules, run=run, timeout=timeout, **selection)

    def generate(self, count: int = 1, *, progress: Progress = False, **wishes: Unpack[Wishes]) -> Summary:
        """Adds new puzzles. The keywords are those of ``ninefold.generate``."""
        return self._run("generate", progress, count=count, **wishes)

    def pick(
        self,
        count: int | None = None,
        *,
        per_tier: int | None = None,
        seed: int = 0,
        exclude: Path | Iterable[Path] = (),
        unused: bool = False,
        save: str | None = None,
        out: Path | None = None,
        progress: Progress = False,
        **output: Unpack[Output],
    ) -> Summary:
        """Chooses a graded set, no two equivalent. With no ``out``, the summary's ``text`` has what was written."""
        draw = {"seed": seed, "exclude": exclude, "unused": unused}
        return self._run("pick", progress, count=count, per_tier=per_tier, save=save, out=out, **draw, **output)

    def positions(
        self,
        rules: Names,
        count: int | None = None,
        *,
        seed: int = 0,
        timeout: float | None = None,
        progress: Progress = False,
        **selection: Unpack[Selection],
    ) -> list[dict[str, Any]]:
        """Positions where a rule is the next step, as ``pick --positions`` gives them."""
        lines = self._run("positions", progress, rules=rules, count=count, seed=seed, timeout=timeout, **selection)
        return [json.loads(line) for line in lines["text"].splitlines()]

    def bank(
        self, plan: Path, *, dry_run: bool = False, timeout: float | None = None, progress: Progress = False
    ) -> Summary:
        """Fills a collection from a plan, generating what the database lacks."""
        return self._run("bank", progress, plan=plan, dry_run=dry_run, timeout=timeout)

    def export(
        self,
        out: Path | None = None,
        *,
        table: str | None = None,
        after: int | None = None,
        progress: Progress = False,
        **output: Unpack[Output],
    ) -> Summary:
        """Writes the selected puzzles, or a ``table`` as Parquet. With no ``out``, the summary's ``text`` has them."""
        return self._run("export", progress, out=out, table=table, after=after, **output)

    def verify(self, *, progress: Progress = False) -> Summary:
        """Checks everything that is stored, and proves each step. Logs the problems, and raises ``DatabaseError``."""
        return self._run("verify", progress)

    def merge(self, others: Path | Iterable[Path], *, progress: Progress = False) -> Summary:
        """Adds the content of other databases."""
        return self._run("merge", progress, others=others)

    def upgrade(self, *, progress: Progress = False) -> Summary:
        """Brings an older file up to date, and adds the reasons that its solves lack."""
        return self._run("upgrade", progress)

    def delete_run(self, name: str) -> None:
        """Deletes a run and its solves."""
        self._run("delete", False, kind="run", name=name)

    def delete_source(self, name: Path | int) -> None:
        """Deletes a source, and the puzzles that no other source or collection holds."""
        self._run("delete", False, kind="source", name=name)

    def delete_collection(self, name: str) -> None:
        """Deletes a collection, and leaves its puzzles."""
        self._run("delete", False, kind="collection", name=name)

    def rename_source(self, old: Path | int, new: str) -> None:
        """Gives a source another name."""
        self._run("rename", False, kind="source", old=old, new=new)

    def rename_collection(self, old: str, new: str) -> None:
        """Gives a collection another name."""
        self._run("rename", False, kind="collection", old=old, new=new)

    def _run(self, job: str, progress: Progress, /, **options: object) -> Summary:
        with watching(self.threads, progress or self.progress) as watch:
            return dict(json.loads(_native.run_job(self.path, job, encoded(**options), watch)))
