import multiprocessing
import pickle
import subprocess
import sys
import xml.etree.ElementTree as xml

import duckdb
import numpy
import pandas
import polars
import pyarrow
import pytest
from conftest import EASY, HARD, ROOT, SAMPLE, SLOW

import ninefold


def command(*arguments, text=""):
    return subprocess.run(
        [sys.executable, "-m", "ninefold", *arguments], input=text, text=True, capture_output=True, check=False
    )


def test_ratings_are_those_of_the_command():
    puzzles = SAMPLE[:240:3]
    for scale in ("se", "sukaku"):
        printed = command("rate", "--scale", scale, "--format", "%g %r %p %d %t", text="\n".join(puzzles)).stdout
        rows = ninefold.rate_many(iter(puzzles), scale)
        assert [" ".join(map(str, row[:5])) for row in rows] == printed.splitlines()
    assert ninefold.rate(HARD) == (7.6, 2.0, 2.0, "diabolical")
    assert str(ninefold.rate(HARD)) == "7.6/2.0/2.0"


def test_the_command_keeps_its_exit_codes():
    assert command("rate", text="123\n" + EASY[:80]).returncode == 1
    wrong = command("solv")
    assert wrong.returncode == 2 and "solve" in wrong.stderr
    assert command("--version").stdout == f"ninefold {ninefold.__version__}\n"


def test_every_input_gets_one_row():
    inputs = [HARD, None, float("nan"), pandas.NA, "", "nan", EASY[:80], "." * 81, 12, EASY + "\n" + HARD, EASY]
    table = ninefold.rate_many(inputs)
    assert table.columns == ["puzzle", "er", "ep", "ed", "tier", "error"]
    assert [row[1] is None for row in table] == [False] + [True] * 9 + [False]
    assert [row[-1] is None for row in table] == [True] + [False] * 9 + [True]
    assert table[7][-1] == "no givens, so more than one solution" and table[-1][0] == EASY


@pytest.mark.parametrize("inputs", [[], [None], [HARD, "x"]])
def test_er_is_numeric_whatever_the_input(inputs):
    table = ninefold.rate_many(inputs, effort=True, measures="te-depth")
    schema = pyarrow.table(table).schema
    assert [str(schema.field(name).type) for name in ("er", "effort", "te_depth")] == ["double", "double", "int64"]
    assert polars.DataFrame(table).height == len(pandas.DataFrame.from_arrow(table)) == len(inputs)
    assert duckdb.sql('SELECT count(*), max(er) FROM "table"').fetchall() == [(len(inputs), 7.6 if HARD in inputs else None)]


def test_puzzles_come_as_columns_arrays_and_lists():
    digits = numpy.array([int(cell) for cell in HARD.replace(".", "0")])
    for column in (
        pandas.Series([HARD, None]),
        polars.Series([HARD, None]),
        pyarrow.array([HARD, None]),
        numpy.array([HARD, ""]),
        numpy.stack([digits, 0 * digits]).reshape(2, 9, 9),
        [digits.tolist(), []],
        polars.Series([digits.tolist(), None]),
        polars.Series([digits.reshape(9, 9).tolist(), None]),
        pandas.Series([digits.reshape(9, 9), None]),
        pyarrow.array([digits.reshape(9, 9).tolist(), None]).to_pandas(),
        [(HARD,), (None,)],
        [HARD.encode(), "\ud800"],
    ):
        assert [row[1] for row in ninefold.rate_many(column)] == [7.6, None]
    for whole in (HARD, *(kind({"puzzle": [HARD]}) for kind in (pandas.DataFrame, polars.DataFrame, pyarrow.table, dict))):
        with pytest.raises(TypeError):
            ninefold.rate_many(whole)


def test_errors_are_specific():
    with pytest.raises(ninefold.InputError, match="more than one solution"):
        ninefold.rate("." * 81)
    with pytest.raises(ninefold.UnmetError):
        ninefold.rate(SLOW, timeout=1e-9)
    with pytest.raises(ninefold.RequestError, match="`scale`: expected se, sukaku or exchange"):
        ninefold.rate(EASY, scale="hodoku")
    with pytest.raises(ninefold.RequestError, match="x-wing"):
        ninefold.solve(EASY, "x-wnig")
    with pytest.raises(ValueError):
        ninefold.solve("-")


def test_the_steps_on_the_path_fill_the_grid():
    solve = ninefold.solve(HARD, rules="classic")
    assert solve.outcome == "guessed" and solve.puzzle == HARD
    cells = list(HARD)
    for row, col, digit in (mark for step in solve.steps if step.on_path for mark in step.place):
        cells[9 * (row - 1) + col - 1] = str(digit)
    assert "".join(cells) == solve.solution
    assert max(step.rating for step in ninefold.solve(HARD, "se").steps) == 7.6
    assert ninefold.solve("11" + "." * 79).outcome == "inconsistent"


def test_a_hint_is_the_first_step_or_the_mistake():
    first = ninefold.solve(EASY).steps[0]
    assert [step.text for step in ninefold.hint(EASY)] == [first.text]
    assert len(ninefold.hint(EASY, all=True)) > 1
    wrong = str(int(ninefold.solve(EASY).solution[0]) % 9 + 1) + EASY[1:]
    assert [step.rule for step in ninefold.hint(wrong, givens=EASY)] == ["mistake"]


def test_a_solved_position_is_told_from_a_stalled_one():
    solve = ninefold.solve(HARD)
    stuck = next(step for step in solve.steps if step.rule == "guess").details["candidates"]
    solved, stalled = ninefold.hint(solve.solution), ninefold.hint(stuck, "classic")
    assert (solved, solved.standing, stalled, stalled.standing) == ([], "solved", [], "stalled")
    assert ninefold.hint(stuck).standing == "open"


def test_pencil_marks_count_as_they_stand():
    lines = (ROOT / "tests/reference-marks-se.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if len(line) > 729]
    assert len(rows) > 5
    for marks, er, *_ in rows:
        assert ninefold.rate(marks).er == ninefold.rate(ninefold.Puzzle(marks)).er == float(er)
    marks = ninefold.solve(HARD, "se").steps[-30].details["candidates"]
    assert ninefold.rate(marks, marks="ignore") == ninefold.rate(marks, marks=False)
    assert len(ninefold.Puzzle(marks).cells) == 81


def test_equivalent_puzzles_have_one_canonical_form():
    form = ninefold.Puzzle(HARD).canonical
    assert form == ninefold.Puzzle(HARD[::-1]).canonical == ninefold.rate_many([HARD], measures="canonical")[0][-2]
    assert form != ninefold.Puzzle(EASY).canonical


def test_answers_and_moves_are_judged():
    solve = ninefold.solve(EASY)
    assert ninefold.check(EASY, answer=f"I think it is\n{solve.solution}").verdict == "right"
    assert ninefold.check(EASY, answer=EASY)["blank_cells"] == EASY.count(".")
    moves = [step.place[0] for step in solve.steps]
    assert {move.verdict for move in ninefold.check(EASY, moves=moves).moves} == {"deduced"}
    assert len(ninefold.check(EASY, moves=moves[:1]).moves) == 1
    assert ninefold.check(EASY, moves="r1c1=7").first_fault == 1


def test_results_pass_between_processes():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        there, hints = pool.apply(ninefold.solve, [HARD, "se"]), pool.apply(ninefold.hint, [EASY])
    here = ninefold.solve(HARD, "se")
    assert there == here and there.steps == here.steps and there.html() == here.html()
    assert pickle.loads(pickle.dumps(here.steps[3]))._repr_svg_() == here.steps[3]._repr_svg_()
    assert hints == ninefold.hint(EASY) and hints.standing == "open"
    for step in here.steps:
        own = step.details
        assert (step.rule, step.text, step.rating, step.seq) == (own["rule"], own["text"], own["rating"], own["seq"])
        assert [mark._asdict() for mark in step.place + step.remove] == own["place"] + own["remove"]


def test_generated_puzzles_follow_the_seed_and_the_wishes():
    puzzles = ninefold.generate(3, seed=1, symmetry="rotate180", clues=(28, 30))
    printed = command("generate", "--count", "3", "--seed", "1", "--symmetry", "rotate180", "--clues", "28..30")
    assert puzzles == printed.stdout.split()
    with pytest.raises(ninefold.RequestError, match="no option `colour`"):
        ninefold.generate(colour="red")


def test_puzzles_and_steps_draw_themselves():
    def digits(drawable):
        return "".join(xml.fromstring(drawable._repr_svg_()).itertext())

    puzzle = ninefold.Puzzle(HARD.replace(".", "0"))
    assert puzzle == HARD and digits(puzzle).count("6") >= HARD.count("6")
    steps = ninefold.solve(puzzle).steps
    assert digits(steps[0]) != digits(steps[-1])
    assert digits(ninefold.hint(EASY)[0])
