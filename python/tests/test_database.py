import gzip
import json
import multiprocessing
import os
import pathlib
import pickle
import re
import signal
import sqlite3
import threading

import pandas
import polars
import pyarrow
import pytest
from conftest import EASY, HARD, ROOT, SAMPLE, SLOW

import ninefold


def test_a_query_gives_what_sqlite_does(db):
    sql = "SELECT puzzle_id, er, tier, NULL AS nothing_, x'00ff' AS bytes FROM ratings WHERE er > :er ORDER BY 1"
    table = db.query(sql, {"er": 2.5})
    expected = sqlite3.connect("puzzles.db").execute(sql, {"er": 2.5}).fetchall()
    assert len(expected) > 5 and list(table) == expected == polars.DataFrame(table).rows()
    assert table.columns == ["puzzle_id", "er", "tier", "nothing_", "bytes"]
    assert sum(row[1] for row in db.query("tiers")) == 40


def test_importing_counts_and_logs_faults(caplog):
    pathlib.Path("a.txt").write_text(f"{EASY}\n{HARD[:80]}\n")
    db = ninefold.Database("a.db")
    summary = db.import_files("a.txt")
    assert (summary["added"], summary["faults"]) == (1, 1)
    assert caplog.messages == ["a.txt:2: 80 cells, 81 needed"]
    summary = db.import_puzzles([HARD, None, EASY], name="mine")
    assert (summary["added"], summary["repeats"], summary["faults"]) == (1, 1, 1)
    assert list(db.query("SELECT ordinal FROM entries WHERE source_id = 2")) == [(1,), (3,)]


@pytest.mark.parametrize("compression", ["zstd", "gzip", "snappy"])
def test_a_data_frames_parquet_file_is_read(compression):
    polars.DataFrame({"id": [1, 2], "puzzle": [EASY, HARD]}).write_parquet("a.parquet", compression=compression)
    assert ninefold.Database().import_files("a.parquet")["added"] == 2


def test_each_failure_has_its_exception(db):
    for error, call in [
        (ninefold.DatabaseError, lambda: ninefold.Database("none.db").query("SELECT 1")),
        (ninefold.QueryError, lambda: db.query("SELECT nothing_ FROM puzzles")),
        (ninefold.QueryError, lambda: db.query("DELETE FROM entries")),
        (TypeError, lambda: db.query("SELECT ?", [1])),
        (ninefold.RequestError, lambda: db.query("SELECT 1 IN (:ids)", {"ids": [1, 2]})),
        (ninefold.NotFoundError, lambda: db.measure(run="typo")),
        (ninefold.RequestError, lambda: db.export("a.docx")),
        (ninefold.RequestError, lambda: db.solve(teir="easy")),
        (FileNotFoundError, lambda: db.import_files("none.txt")),
    ]:
        with pytest.raises(error):
            call()
    assert db.verify()["solves"] == 40


def test_every_job_is_there(db):
    assert db.solve(tier=["easy", "medium"], name="gentle")["attempted"]["deduced"] > 0
    assert db.measure(run="gentle")["needs"]["finished"] > 0
    assert db.measure("te-depth,b", rating=(None, 3))["measures"]["finished"] > 0
    assert db.generate(3, seed=1)["total"] == 43
    assert len(db.pick(5, save="five", tier="hard")["text"].split()) == 5
    assert db.export("five.pdf", collection="five")["pages"] > 0
    assert db.explain("steps.jsonl", collection="five")["explained"] == 5
    db.explain("one.html", id=1)
    assert pathlib.Path("one.html").read_text().lower().startswith("<!doctype html>")
    assert len(json.loads(pathlib.Path("steps.jsonl").read_text().splitlines()[0])["steps"]) > 40
    assert len(db.positions("pointing", 2)) == 2
    pathlib.Path("plan.toml").write_text('name = "two"\n[[level]]\nname = "Any"\ncount = 2\n')
    assert db.bank("plan.toml")["levels"][0]["name"] == "Any"
    db.rename_collection("five", "some")
    db.delete_collection("two")
    db.rename_source("python", "sample")
    db.delete_run("gentle")
    assert list(db.query("SELECT name FROM collections UNION ALL SELECT name FROM runs")) == [("some",), ("se",)]
    assert not db.upgrade()["migrated"]
    assert ninefold.Database("all.db").merge("puzzles.db")["puzzles"] == 43
    db.delete_source("sample")
    assert db.report("site").read_text().startswith("<!DOCTYPE html>")


def test_summaries_are_objects_and_dicts(db):
    solved = db.solve()
    assert isinstance(solved, ninefold.SolveSummary) and pickle.loads(pickle.dumps(solved)) == solved
    assert solved.total.deduced == solved["total"]["deduced"] == 40 - solved.total.guessed
    assert [run.name for run in db.runs()] == ["se", "classic"]
    assert [(source.path, source.entries) for source in db.sources()] == [("python", 40)]
    db.pick(3, save="three")
    assert [collection.name for collection in db.collections()] == ["three"]


def test_errors_speak_of_keywords(db):
    with pytest.raises(ninefold.RequestError, match="`per_page` needs `format`") as raised:
        db.export("a.csv", per_page=4)
    assert raised.value.field == "per_page"
    with pytest.raises(ninefold.NotFoundError, match=r'`solve\(rules="sukaku"\)` rates them'):
        db.export(scale="sukaku", tier="easy")


def test_work_that_falls_short_raises(db):
    with pytest.raises(ninefold.UnmetError):
        db.pick(200)
    packed = gzip.compress("\n".join(SAMPLE).encode())
    pathlib.Path("cut.txt.gz").write_bytes(packed[: len(packed) // 2])
    with pytest.raises(ninefold.InputError, match="cut.txt.gz") as raised:
        db.import_files("cut.txt.gz")
    assert 0 < raised.value.summary.added < len(SAMPLE)


def test_a_source_can_be_repeated(db):
    db.import_puzzles([HARD], name="hard")
    db.import_puzzles([SAMPLE[1]], name="other")
    db.solve("se")
    tiers = db.query("tiers", {"source": ["hard", "other"]}).to_pandas()
    assert dict(tiers.groupby("source")["puzzles"].sum()) == {"hard": 1, "other": 1}
    assert db.export(source=["hard", "other"]).written == 2


def test_a_table_slices_pickles_and_keeps_its_types(db):
    sql = "SELECT puzzle_id, seq, rule, rating FROM steps ORDER BY 1, 2"
    table, rows = db.query(sql), sqlite3.connect("puzzles.db").execute(sql).fetchall()
    assert len(rows) > 2000 and list(pickle.loads(pickle.dumps(table))) == rows
    assert list(table[200:900:3]) == rows[200:900:3] and list(table[::-1]) == rows[::-1] and table[-1] == rows[-1]
    assert list(table.to_pandas().itertuples(index=False, name=None)) == rows
    empty = polars.DataFrame(db.query("SELECT id, id, grid, er FROM puzzles JOIN (SELECT er FROM ratings) LIMIT 0"))
    assert empty.schema == {"id": polars.Int64, "id_2": polars.Int64, "grid": polars.String, "er": polars.Float64}


@pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_a_query_attaches_frames_and_files(db, frame):
    pathlib.Path("names.csv").write_text("id,name\n1,one\n2,two\n")
    attach = {"times": frame({"id": [2, 1], "seconds": [999.5, 5191.0]}), "names": pathlib.Path("names.csv")}
    sql = "SELECT name, max(seconds) FROM puzzles JOIN times USING (id) JOIN names USING (id)"
    assert list(db.query(sql, attach=attach)) == [("one", 5191)]


def test_a_files_answers_are_checked():
    right = ninefold.solve(EASY).solution
    pathlib.Path("out.jsonl").write_text("".join(json.dumps({"puzzle": EASY, "said": a}) + "\n" for a in (right, "no")))
    db = ninefold.Database()
    assert db.check("out.jsonl", answer="said").all.accuracy == 0.5
    assert list(db.query("SELECT verdict FROM attempts ORDER BY ordinal")) == [("right",), ("unreadable",)]


def test_sqlite3_in_the_same_thread_sees_every_solve(db):
    other = sqlite3.connect("puzzles.db")
    other.execute("PRAGMA journal_mode = WAL")
    for rules in ("singles", "classic", "extended"):
        db.solve(rules)
        assert other.execute("SELECT count(*) FROM solves WHERE run = ?", [rules]).fetchall() == [(40,)]
    cursor = other.execute("SELECT * FROM steps WHERE run = 'se'")
    first, ((steps,),) = cursor.fetchmany(10), db.query("SELECT count(*) FROM steps WHERE run = 'se'")
    db.solve("se", redo=True)
    assert len(first + cursor.fetchall()) == steps
    assert other.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_process_that_is_forked_during_a_write_can_write(db):
    child = multiprocessing.get_context("fork").Process(target=db.solve, args=["singles"], daemon=True)
    db.solve(progress=lambda *_: child.pid or child.start())
    child.join(60)
    assert child.exitcode == 0 and {run.name for run in db.runs()} == {"se", "classic", "singles"}


def test_a_chart_draws_itself_and_can_be_saved(db):
    chart = db.chart("SELECT er FROM ratings", "histogram", title="A <title>", size=(500, 300))
    assert "A &lt;title&gt;" in chart._repr_svg_() and 'width="500"' in chart._repr_svg_()
    chart.save(pathlib.Path("er.png"))
    assert pathlib.Path("er.png").read_bytes().startswith(b"\x89PNG")
    db.delete_run("se")
    pickle.loads(pickle.dumps(chart)).save("later.png")
    assert pathlib.Path("later.png").read_bytes() == pathlib.Path("er.png").read_bytes()
    db.solve("se")
    assert db.chart("rating-distribution")._repr_svg_().startswith("<svg")


def test_progress_is_shown_on_request(db, capsys):
    heard = []
    db.solve(progress=lambda *state: heard.append(state))
    assert heard[-1] == ("classic", 40, 40) and capsys.readouterr().err == ""
    ninefold.rate_many(SAMPLE[:7], progress=True)
    assert capsys.readouterr().err.endswith("rating: 7\n")


@pytest.mark.parametrize(
    "call",
    [
        lambda db: ninefold.rate_many([SLOW] * 9999),
        lambda db: db.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"),
        lambda db: db.generate(10**9),
    ],
)
def test_ctrl_c_stops_a_call_and_the_next_one_works(db, call):
    # The timer's thread needs the GIL.
    # Python leaves Ctrl-C alone where it starts out ignored, as in the background.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        call(db)
    assert ninefold.rate(HARD).er == 7.6 and db.verify()["solves"] == 40


def test_stopping_one_call_leaves_another():
    class Enough(Exception):
        pass

    stopped, rated = threading.Event(), []

    def wait_for_the_other(*_):
        stopped.wait(60)

    def stop(*_):
        raise Enough

    other = threading.Thread(target=lambda: rated.extend(ninefold.rate_many(SAMPLE, progress=wait_for_the_other)))
    other.start()
    with pytest.raises(Enough):
        ninefold.rate_many([SLOW] * 9999, progress=stop)
    stopped.set()
    other.join()
    assert len(rated) == len(SAMPLE) and all(row[1] for row in rated)


def test_the_manual_runs_and_prints_what_it_says(capsys):
    pathlib.Path("data").symlink_to(ROOT / "data")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    names = {}
    for block in blocks:
        exec(block, names)  # noqa: S102
        assert capsys.readouterr().out.splitlines() == re.findall(r"# prints (.*)", block)
    assert len(blocks) >= 4
