//! Kinds of file that public repositories have, written with our own puzzles.

use serde_json::json;

use crate::sandbox::{EASY, HARD, Sandbox, project_file};

fn rows(puzzle: &str) -> impl Iterator<Item = &str> {
    (0..9).map(|row| &puzzle[9 * row..][..9])
}

/// A puzzle's rows with each cell written by `cell`, and these texts between cells and between rows.
fn drawn(puzzle: &str, cell: impl Fn(char) -> String, between: [&str; 2]) -> String {
    let row = |row: &str| row.chars().map(&cell).collect::<Vec<_>>().join(between[0]);
    rows(puzzle).map(row).collect::<Vec<_>>().join(between[1])
}

fn blank(written: &str) -> impl Fn(char) -> String {
    move |c| if c == '.' { written.into() } else { c.into() }
}

fn solved(puzzle: &str) -> String {
    let dir = Sandbox::new();
    dir.run_with_input(&["import", "-"], puzzle).success();
    dir.sql("SELECT solution FROM puzzles")
}

/// Checks that a text gives both puzzles, and no remark.
#[track_caller]
fn check(text: &str) {
    let ran = Sandbox::new().run_with_input(&["rate", "--format=%g"], text);
    assert_eq!((ran.stdout, &*ran.stderr), (format!("{EASY}\n{HARD}\n"), ""), "{text}");
}

/// Checks both puzzles, each drawn in place of the `@`.
#[track_caller]
fn check_drawn(template: &str, cell: impl Fn(char) -> String, between: [&str; 2]) {
    check(&[EASY, HARD].map(|it| template.replace('@', &drawn(it, &cell, between))).concat());
}

#[track_caller]
fn refused(text: &str, cause: &str) {
    let ran = Sandbox::new().run_with_input(&["rate"], text).exits(1).says(cause);
    assert_eq!(ran.stdout, "", "{text}");
}

#[test]
fn a_plus_or_a_hash_may_be_the_blank() {
    for written in ["+", "#"] {
        check_drawn("@\n\n", blank(written), [" ", "\n"]);
        check_drawn("@\n\n", blank(written), ["", "\n"]);
    }
    check_drawn("@\n", blank("+"), ["", ""]);
}

#[test]
fn a_language_may_have_its_own_word_for_a_blank() {
    check_drawn("@\n\n", blank("NA"), [",", "\n"]);
    check_drawn("m <- matrix(c(\n@), 9, 9)\n", blank("NA"), [", ", ",\n"]);
    check_drawn("INSERT INTO s VALUES\n(@);\n", blank("NULL"), [", ", "),\n("]);
    check_drawn("g = np.array([\n[@]])\n", blank("np.nan"), [", ", "],\n["]);
    check_drawn("g = [\n['@']]\n", blank(""), ["', '", "'],\n['"]);
    check_drawn("g = [\n[\"@\"]]\n", blank(" "), ["\", \"", "\"],\n[\""]);
    let option = |c| if c == '.' { "None".into() } else { format!("Some({c})") };
    check_drawn("let g = [\n[@]];\n", option, [", ", "],\n["]);
}

#[test]
fn a_language_may_put_anything_around_its_rows() {
    check_drawn("row = [@]\n\n", blank("0"), [", ", "]\nboard[1] = ["]);
    check_drawn("x = array2d(1..9,1..9,[\n@\n]);\n", blank("_"), [", ", ",\n"]);
    check_drawn("A = [@];\n", blank("0"), [" ", "; ...\n  "]);
    check_drawn("\\begin{sudoku}\n|@|.\n\\end{sudoku}\n", blank(" "), ["|", "|.\n|"]);
    check_drawn("Here is the puzzle: @\nSolve it.\n", blank("."), [" ", "\n"]);
}

#[test]
fn a_string_may_have_escapes_between_its_rows() {
    check_drawn("INSERT INTO `f` VALUES (1, '@');\n", blank("0"), ["", r"\r\n"]);
    check_drawn("char *p = \"@\\n\";\n", blank("."), [" ", r"\n"]);
}

#[test]
fn a_record_may_have_its_grids_as_quoted_lists() {
    let record = |puzzle: &str| {
        let lists = [puzzle, &solved(puzzle)].map(|it| drawn(it, blank("0"), [", ", "], ["]));
        format!("INSERT INTO games VALUES (1, '[[{}]]', 3);\n", lists.join("]]', '[["))
    };
    check(&[EASY, HARD].map(record).concat());
}

#[test]
fn a_notebook_is_read_as_its_lines() {
    let cell = |puzzle: &str| {
        let code = format!("grid = [\n[{}]]", drawn(puzzle, blank("0"), [", ", "],\n["]));
        json!({"cell_type": "code", "source": code.split_inclusive('\n').collect::<Vec<_>>()})
    };
    let prose = json!({"cell_type": "markdown", "source": ["# Two puzzles"]});
    check(&format!("{:#}", json!({"cells": [prose, cell(EASY), cell(HARD)], "nbformat": 4})));
}

#[test]
fn the_other_lines_of_a_program_are_no_faults() {
    let imports = "open Board\n".repeat(20);
    check(&format!("{imports}solve \"{EASY}\";\nsolve \"{HARD}\";\nexit 0\n"));
    check(&format!("#!/bin/sh\n{imports}./solve {EASY}\n./solve {HARD}\nexit\n"));
    let towns = "(918, 104, 'NY', 3),\n".repeat(8);
    let visits = "INSERT INTO v VALUES ('2019-05-26 17:17:37');\n".repeat(8);
    check(&format!("INSERT INTO p VALUES ('{EASY}'), ('{HARD}');\n{towns}{visits}"));
}

#[test]
fn an_indented_solution_has_no_blanks() {
    check(&[EASY, HARD].map(|puzzle| format!("  {puzzle}\n  {}\n", solved(puzzle))).concat());
}

#[test]
fn more_than_two_bare_puzzles_on_a_line_are_a_list() {
    let line = [EASY, HARD, EASY].join(" ");
    let ran = Sandbox::new().run_with_input(&["rate", "--format=%g"], &line).success();
    ran.prints(&(line.replace(' ', "\n") + "\n"));
    refused(&[EASY, HARD].join(" "), "ambiguous");
}

#[test]
fn a_sheet_may_have_a_row_in_one_cell_and_candidates_as_lists() {
    let commas = drawn(EASY, blank("0"), [",", "\n"]);
    check(&format!("Easy\n{commas}\n\nHard\n{}\n", drawn(HARD, blank("."), [" ", "\n"])));
    let marks = drawn(HARD, blank("\"[1, 2, 3, 4, 5, 6, 7, 8, 9]\""), [",", "\n"]);
    let dir = Sandbox::new();
    dir.write("in", format!("{commas}\n,,,,,,,,\n{marks}\n"));
    dir.run(&["import", "--strict", "in"]).success().says("kept the pencil marks of 1");
    assert_eq!(dir.sql(super::GRIDS), format!("{EASY}\n{HARD}"));
}

#[test]
fn a_row_of_totals_is_no_fault() {
    check(&format!("id,puzzle,clues\n1,{EASY},30\n2,{HARD},24\nTotal,,54\n,Average:,27\n"));
    refused("id,puzzle,clues\nTotal,1.78E+79,54\n", "turned the puzzle into a number");
}

#[test]
fn a_cell_that_may_be_edited_is_no_given() {
    let game = |puzzle: &str| {
        let cell = |(given, value)| json!({"value": value, "editable": given == '.'});
        puzzle.chars().zip(solved(puzzle).chars()).map(cell).collect::<Vec<_>>()
    };
    check(&json!([game(EASY), game(HARD)]).to_string());
}

#[test]
fn a_layout_that_is_not_read_is_named_and_not_misread() {
    let board = rows(&solved(EASY)).map(str::to_owned).collect::<Vec<_>>();
    for [no, yes] in [["false", "true"], ["0", "1"]] {
        let flag = |c| if c == '.' { no } else { yes }.to_owned();
        let shown = drawn(EASY, flag, [",", "],["]);
        let game = format!(r#"{{"board": {board:?}, "frozen": [[{shown}]]}}"#);
        refused(&game, "a solution with a list of the cells to show");
    }
    let givens = EASY.chars().enumerate().filter(|&(_, digit)| digit != '.').take(27);
    let triples: Vec<_> =
        givens.map(|(at, digit)| format!("({}, {}, {digit}),", at / 9 + 1, at % 9 + 1)).collect();
    for each in [3, 4] {
        let lines: Vec<_> = triples.chunks(each).map(|line| line.join(" ")).collect();
        refused(&format!("givens = [\n{}\n]\n", lines.join("\n")), "a list of triples");
    }
}

#[test]
fn a_sheet_may_have_space_between_its_boxes() {
    for written in ["", "0"] {
        let boxed = |puzzle: &str| {
            let thirds = |all: Vec<String>, within: &str, between: &str| {
                all.chunks(3).map(|third| third.join(within)).collect::<Vec<_>>().join(between)
            };
            let row = |row: &str| thirds(row.chars().map(blank(written)).collect(), ",", ",,");
            thirds(rows(puzzle).map(row).collect(), "\n", "\n,,,,,,,,,,\n")
        };
        check(&[EASY, HARD].map(boxed).join("\nNext,,,,,,,,,,\n"));
    }
}

#[test]
fn a_cells_record_may_spell_its_names_and_its_row_in_any_way() {
    let records = |(id, puzzle): (usize, &str)| {
        let givens = puzzle.chars().enumerate().filter(|&(_, digit)| digit != '.');
        let row = |at: usize| char::from(b'A' + at as u8 / 9);
        givens.map(|(at, it)| format!("{id},{},{},{it}\n", row(at), at % 9 + 1)).collect::<String>()
    };
    let body: String = [EASY, HARD].into_iter().enumerate().map(records).collect();
    check(&format!("Sudoku ID,Row,Column Number,Cell Value\n{body}"));
    let node = |c| if c == '.' { "{}".into() } else { format!(r#"{{"value":{c},"given":true}}"#) };
    check_drawn("{\"grid\": [[@]]}\n", node, [",", "],["]);
}

#[test]
fn any_list_may_count_from_one_for_a_blank() {
    let token = |c: char| (c.to_digit(10).unwrap_or(0) + 1).to_string();
    let record = |puzzle: &str| {
        let [inputs, labels] = [puzzle, &solved(puzzle)].map(|it| drawn(it, token, [",", ","]));
        format!("{{\"inputs\": [{inputs}], \"labels\": [{labels}]}}\n")
    };
    check(&[EASY, HARD].map(record).concat());
}

#[test]
fn a_full_stop_after_81_digits_is_no_cell() {
    check_drawn("{\"prompt\": \"Solve this puzzle: @. Be brief.\"}\n", blank("0"), ["", ""]);
    refused(&format!("{EASY}."), "82 cells");
}

#[test]
fn a_table_may_have_a_row_for_each_row() {
    let dir = Sandbox::new();
    let table = rusqlite::Connection::open(dir.path("in")).unwrap();
    table.execute_batch("CREATE TABLE r (puzzle_id, row_no, a, b, c, d, e, f, g, h, i)").unwrap();
    for (puzzle, id) in [EASY, HARD].into_iter().zip(1..) {
        for (row, number) in drawn(puzzle, blank("NULL"), [",", "\n"]).lines().zip(1..) {
            table.execute_batch(&format!("INSERT INTO r VALUES ({id}, {number}, {row})")).unwrap();
        }
    }
    dir.run(&["rate", "--format=%g", "in"]).success().prints(&format!("{EASY}\n{HARD}\n"));
}

#[test]
fn a_parquet_column_may_hold_its_puzzle_in_a_chat() {
    let dir = Sandbox::new();
    dir.run(&["import", "--strict", &project_file("tests/formats/typed/chat.parquet")]).success();
    assert_eq!(dir.sql(super::GRIDS), format!("{EASY}\n{HARD}"));
}

#[test]
fn a_grid_with_an_empty_first_row_comes_before_its_right_neighbour() {
    let open = ".........2.3..7.6..4..2..1..8....1.7....3.....247.......9.......6...48...7.2.....";
    let [left, right] = [open, EASY].map(|puzzle| drawn(puzzle, blank(""), [",", "\n"]));
    let band: String =
        left.lines().zip(right.lines()).map(|(a, b)| format!("{a},,{b}\n")).collect();
    let dir = Sandbox::new();
    // There are more rows than the reader looks ahead.
    dir.write("in", vec![band; 6].join(&format!("{}\n", ",".repeat(18))));
    dir.run(&["import", "in"]).success();
    assert_eq!(dir.sql("SELECT group_concat(ordinal) FROM entries"), "2,4,6,8,10,12");
}

#[test]
fn a_slip_in_a_grid_with_labels_is_named() {
    let slip = format!("{}{}", &HARD[1..2], &HARD[1..]);
    for (head, labels) in
        [("  1 2 3 4 5 6 7 8 9", "ABCDEFGHI"), ("- 1 2 3 4 5 6 7 8 9", "123456789")]
    {
        let grid = drawn(&slip, blank("."), [" ", "\n"]);
        let rows = grid.lines().zip(labels.chars()).map(|(row, label)| format!("{label} {row}\n"));
        refused(&format!("{head}\n{}", rows.collect::<String>()), "2 twice in row 1");
    }
}

#[test]
fn a_markdown_table_may_count_its_rows_and_columns() {
    let table = |puzzle| {
        let grid = drawn(puzzle, blank("."), [" | ", "\n"]);
        let rows = grid.lines().zip(1..).map(|(row, label)| format!("| {label} | {row} |\n"));
        let head = "|   | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 |";
        format!("{head}\n{}|\n{}\n", "|---".repeat(10), rows.collect::<String>())
    };
    check(&[EASY, HARD].map(table).concat());
}
