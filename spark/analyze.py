"""Analyse puzzles, one a line, on Apache Spark, and write ninefold's views as Parquet.

The lines are read first, so that each distinct puzzle gets the id that one machine would give it.
Then each task solves its puzzles a batch at a time, in a database that it throws away. A task leaves
nothing else behind, so Spark may run it again. Every machine needs `ninefold`, PyArrow and pandas.
"""

import argparse
import json
import subprocess
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

VIEWS = {
    "puzzles": "id grid solution clues canonical",
    "ratings": "puzzle_id grid clues er ep ed tier effort version",
    "solves": "run puzzle_id outcome steps guesses backtracks guess_depth hardest_rule rating micros recorded version",
    "steps": "run puzzle_id seq rule depth on_path rating",
    "effects": "run puzzle_id seq kind row col digit",
    "reasons": "run puzzle_id seq rule variant digits length",
}
TEXTS = "view grid solution canonical tier version run outcome hardest_rule rule kind variant digits"
REALS = "er ep ed effort rating"
TYPES = dict.fromkeys(TEXTS.split(), pa.string()) | dict.fromkeys(REALS.split(), pa.float64())
COLUMNS = dict.fromkeys(" ".join(["view", *VIEWS.values()]).split())
# A task gives rows of one shape, so they have the columns of every view, and say which they are from.
ALL_VIEWS = pa.schema([(name, TYPES.get(name, pa.int64())) for name in COLUMNS])

RECORDS = "line LONG, ordinal LONG, grid STRING, reason STRING, message STRING"
READ_RECORDS = """
    SELECT line, ordinal, grid, NULL, NULL FROM entries JOIN puzzles ON id = puzzle_id
    UNION ALL SELECT line, ordinal, NULL, reason, message FROM rejects"""
# It goes before each batch of lines, so that they are read as a list however the input was split.
FIRST_LINE = "....7.......258.46.9.6....27..9....1...4.172..3...64..3.....6.5..4.........1....."
LINES_AT_ONCE = 100_000
Record = tuple[str | int | None, ...]


def run(program: str, folder: str, *arguments: str) -> bytes:
    """Run one command on the database in a folder, and give its output."""
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"ninefold {arguments[0]} failed: {done.stderr.decode(errors='replace')}")
    return done.stdout


def load(program: str, folder: str, lines: Iterable[str]) -> None:
    """Import lines into the database in a folder."""
    Path(folder, "part.txt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8-sig")
    run(program, folder, "import", "part.txt", "--threads=1")


def read(program: str, part: Iterable[tuple[str, int]]) -> Iterator[Record]:
    """Give each puzzle or fault of some numbered lines, and a fault for any other line with text."""
    rest = (line for line in part if line[0].strip()[:1] not in ("", "#"))
    while lines := list(islice(rest, LINES_AT_ONCE)):
        with TemporaryDirectory() as folder:
            load(program, folder, [FIRST_LINE, *(text for text, _ in lines)])
            found = run(program, folder, "query", READ_RECORDS, "--format=jsonl")
        unread = {index for _, index in lines}
        for line, *record in (json.loads(row).values() for row in found.splitlines()):
            if line > 1:
                unread.discard(index := lines[line - 2][1])
                yield (index + 1, *record)
        yield from ((index + 1, 0, None, "format", "no puzzle was found") for index in sorted(unread))


def analyse(program: str, solves: list[list[str]], batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Give the rows of every view for some numbered puzzles."""
    for batch in batches:
        with TemporaryDirectory() as folder:
            load(program, folder, batch["grid"].to_pylist())
            for flags in solves:
                run(program, folder, "solve", "--threads=1", *flags)
            for view in VIEWS:
                run(program, folder, "export", view, "--threads=1", f"--out={view}.parquet")
                for rows in pq.ParquetFile(Path(folder, f"{view}.parquet")).iter_batches():
                    yield widened(view, rows, batch["puzzle_id"])


def widened(view: str, rows: pa.RecordBatch, ids: pa.Array) -> pa.RecordBatch:
    """A view's rows in the common shape, with `ids` in place of the database's own, which count from 1."""
    columns = {name: rows[name] for name in VIEWS[view].split()}
    key = "id" if view == "puzzles" else "puzzle_id"
    columns[key] = ids.take(pc.subtract(columns[key], 1))
    columns["view"] = pa.repeat(view, len(rows))
    return pa.record_batch([columns.get(it.name, pa.nulls(len(rows), it.type)) for it in ALL_VIEWS], schema=ALL_VIEWS)


def numbered(spark: SparkSession, entries: DataFrame, partitions: int) -> DataFrame:
    """Each distinct grid with its id, in the order in which they first come."""
    firsts = entries.rdd.map(lambda row: (row.grid, (row.line, row.ordinal))).reduceByKey(min)
    ranked = firsts.sortBy(itemgetter(1), numPartitions=partitions).keys().zipWithIndex()
    return spark.createDataFrame(ranked.map(lambda it: (it[1] + 1, it[0])), "puzzle_id LONG, grid STRING")


def main() -> None:
    """Run the job."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="text files, as a path or a pattern")
    parser.add_argument("output", help="a new folder, which gets a folder for each view")
    parser.add_argument("--ninefold", default="ninefold", help="the program on a worker: a name or an absolute path")
    parser.add_argument("--partitions", type=int, default=16, help="at least this many")
    parser.add_argument("--timeout", help="seconds for one puzzle")
    args = parser.parse_args()

    timeout = [f"--timeout={args.timeout}"] if args.timeout else []
    solves = [[f"--rules={rules}", *timeout] for rules in ("classic", "se")]
    spark = SparkSession.builder.appName("ninefold analyze").getOrCreate()
    lines = spark.sparkContext.textFile(args.input, args.partitions).zipWithIndex()
    # A compressed file cannot be split as it is read.
    if lines.getNumPartitions() < args.partitions:
        lines = lines.repartition(args.partitions)
    records = spark.createDataFrame(lines.mapPartitions(partial(read, args.ninefold)), RECORDS)
    entries = records.persist(StorageLevel.DISK_ONLY).where("grid IS NOT NULL")
    records.where("grid IS NULL").select("line", "reason", "message").write.parquet(f"{args.output}/rejects")
    puzzles = numbered(spark, entries, args.partitions).persist(StorageLevel.DISK_ONLY)
    entries.join(puzzles, "grid").select("line", "puzzle_id").write.parquet(f"{args.output}/entries")

    rows = puzzles.mapInArrow(partial(analyse, args.ninefold, solves), from_arrow_schema(ALL_VIEWS))
    rows.persist(StorageLevel.DISK_ONLY)
    for view, columns in VIEWS.items():
        rows.where(rows.view == view).select(columns.split()).write.parquet(f"{args.output}/{view}")
    spark.stop()


if __name__ == "__main__":
    main()
