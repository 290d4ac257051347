"""Rate puzzles, one a line, on Apache Spark, and write the ratings as Parquet.

Each partition is piped through its own `ninefold rate`, which every worker must have.
"""

import argparse
import json
import subprocess
from collections.abc import Iterable, Iterator
from functools import partial

from pyspark.sql import SparkSession

SCHEMA = (
    "line LONG, text STRING, puzzle STRING, er DOUBLE, ep DOUBLE, ed DOUBLE, "
    "tier STRING, effort DOUBLE, error STRING"
)
RATED = ("puzzle", "er", "ep", "ed", "tier", "effort")
Row = tuple[str | float | None, ...]


def rate(command: list[str], partition: Iterable[tuple[str, int]]) -> Iterator[Row]:
    """Give a row for each line of the partition, rated or with its error."""
    lines = list(partition)
    if not lines:
        return
    # The byte-order mark settles the encoding, whatever the first line holds.
    texts = "".join(f"{text}\n" for text, _ in lines).encode("utf-8-sig")
    done = subprocess.run(command, input=texts, stdout=subprocess.PIPE, check=False)
    # 1 stands for faulty lines and timeouts, which have their rows.
    answers = [json.loads(answer) for answer in done.stdout.splitlines()]
    if done.returncode not in (0, 1) or len(answers) != len(lines):
        raise subprocess.CalledProcessError(done.returncode, command)
    for (text, index), answer in zip(lines, answers):
        if "error" in answer:
            answer = {"puzzle": answer.get("puzzle"), "error": answer["error"]}
        yield (index + 1, text, *map(answer.get, RATED), answer.get("error"))


def is_content(line: tuple[str, int]) -> bool:
    """Whether a line is neither empty nor a comment."""
    return line[0].strip()[:1] not in ("", "#")


def main() -> None:
    """Run the job."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="text files, as a path or a pattern")
    parser.add_argument("output", help="a new folder for the Parquet files")
    parser.add_argument("--ninefold", default="ninefold", help="the program on a worker")
    parser.add_argument("--partitions", type=int, default=16, help="at least this many")
    parser.add_argument("--timeout", help="seconds for one puzzle")
    args = parser.parse_args()

    command = [args.ninefold, "rate", "--each-line", "--threads=1", "--format=jsonl", "--effort"]
    if args.timeout:
        command.append(f"--timeout={args.timeout}")
    spark = SparkSession.builder.appName("ninefold rate").getOrCreate()
    lines = spark.sparkContext.textFile(args.input, args.partitions).zipWithIndex()
    # A compressed file cannot be split as it is read.
    if lines.getNumPartitions() < args.partitions:
        lines = lines.repartition(args.partitions)
    rows = lines.filter(is_content).mapPartitions(partial(rate, command))
    spark.createDataFrame(rows, SCHEMA).write.parquet(args.output)
    spark.stop()


if __name__ == "__main__":
    main()
