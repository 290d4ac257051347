"""The examples of docs/datasets.md, run as they are printed."""

import csv
import pathlib
import re
import runpy

from conftest import EASY, HARD, ROOT, SAMPLE

PAGE = (ROOT / "docs/datasets.md").read_text()


def block(language, part):
    return next(code for code in re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL) if part in code)


def run(part, files):
    for name, lines in files.items():
        pathlib.Path(name).write_text("\n".join(lines) + "\n")
    pathlib.Path("example.py").write_text(block("python", part))
    return runpy.run_path("example.py")


def test_a_disguised_copy_is_a_leak():
    names = run('"leaks"', {"train.csv": ["puzzle", EASY], "test.csv": ["puzzle", HARD, EASY[::-1]]})
    assert list(names["leaks"]) == [(3, 3, "equivalent", 2)]


def test_the_split_sets_a_tenth_aside():
    names = run("split.sql", {"all.csv": ["puzzle", *SAMPLE[:100:5]], "split.sql": [block("sql", "AS split")]})
    assert sorted(row[0] for row in names["split"]) == ["test"] * 2 + ["train"] * 18


def test_a_bank_is_written_back_without_its_copies():
    old, new = ["id,puzzle", f"A1,{HARD}"], ["id,puzzle", f"B1,{HARD[::-1]}", f"B2,{EASY}"]
    names = run("distinct", {"old.csv": old, "new.csv": new})
    clean = csv.DictReader(pathlib.Path("clean.csv").read_text().splitlines())
    assert [(row["input_id"], row["er"]) for row in clean] == [("A1", "7.6"), ("B2", "1.2")]
    assert [row[:4] for row in names["dropped"]] == [("new.csv", 2, "equivalent", 2)]
