import pathlib

import pytest

import ninefold

ROOT = pathlib.Path(__file__).parents[2]
SAMPLE = [line[:81] for line in (ROOT / "data/sample.txt").read_text().splitlines() if not line.startswith("#")]
EASY = "....7.......258.46.9.6....27..9....1...4.172..3...64..3.....6.5..4.........1....."
HARD = ".29...6....87...2........5...59..3...4..12..6...4.7.....6..9..1.....84...5.....6."
# Rated above 10, so that rating it takes a while.
SLOW = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1"


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def db():
    database = ninefold.Database("puzzles.db")
    database.import_puzzles(SAMPLE[:200:5])
    database.solve("se")
    return database
