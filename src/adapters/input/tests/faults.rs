//! Faults cost only their own line, and nothing beside a puzzle is lost.

use std::io::Cursor;

use super::{A, A_SOLVED, B, B_SOLVED, apart, items_from, rows};
use crate::adapters::input::{Item, ReadOptions, read_position};
use crate::spelling::Spelling;

/// Writes `$A` and `$B` out as puzzles, `$a` and `$b` as their solutions, and `$-A` in nine rows.
fn expand(text: &str) -> String {
    let drawn = |grid: &str| (0..9).map(|at| &grid[9 * at..][..9]).collect::<Vec<_>>().join("\n");
    [("A", A), ("B", B), ("a", A_SOLVED), ("b", B_SOLVED)].iter().fold(
        text.into(),
        |text, (name, grid)| {
            text.replace(&format!("${name}"), grid).replace(&format!("$-{name}"), &drawn(grid))
        },
    )
}

/// Each item as its line, then its puzzle's name with fields and warning, or its fault.
fn read_with(column: Option<&str>, text: &str) -> String {
    let describe = |item: &Item| {
        let content = match &item.content {
            Ok(entry) => {
                let fields = entry.fields.clone().unwrap_or_default();
                format!("{}{fields}{}", entry.grid, entry.warning().map_or("", |_| " warning"))
            }
            Err(fault) => Spelling::Flags("".into()).spell(&fault.message),
        };
        format!("{}: {content}", item.place.line.unwrap_or(0))
    };
    let options = ReadOptions { column: column.map(str::to_owned), ..Default::default() };
    let items = items_from(Cursor::new(expand(text)), &options);
    let all = items.iter().map(describe).collect::<Vec<_>>().join(" | ");
    all.replace(A, "A").replace(B, "B").replace(A_SOLVED, "a").replace(B_SOLVED, "b")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(read_with(None, text), expected);
}

#[test]
fn text_among_puzzle_lines_is_a_fault_and_a_title_is_not() {
    check(
        "Title\n$A\nhello\n[Hard]\n$B",
        "2: A | 3: no puzzle on this line; start a comment with # | 5: B",
    );
    check("$A\n123\n4567\n$B", "1: A | 2: 3 cells, 81 needed | 3: 4 cells, 81 needed | 4: B");
    check("$A\n..65.....\n$B", "1: A | 2: 9 cells, 81 needed | 3: B");
    check(
        &format!("{}\n$A", "abcdefghijklmnopqrstuvwxyz.".repeat(3)),
        "1: no puzzle on this line; start a comment with # | 2: A",
    );
    check("123", "1: 3 cells, 81 needed");
    check("2\n$A\n$B", "2: A | 3: B");
    check("3\n$A", "2: A | 1: 1 cell, 81 needed; nor is it the count of the 1 puzzle below");
    assert_eq!(read_with(None, &("junk\n".repeat(30) + A)).matches("no puzzle").count(), 30);
}

#[test]
fn a_lost_or_extra_cell_is_never_made_up_for() {
    for (before, after) in
        [("", ""), (" ", ""), ("", " "), ("", " 5"), ("5 ", ""), ("", ",$a"), ("", " $a")]
    {
        check(&format!("{before}{}{after}", &A[1..]), "1: 80 cells, 81 needed");
    }
    check(&format!("{}5", B.replace('.', " ")), "1: 82 cells, 81 needed");
    check(&format!("name: {}", A.replacen('8', "B", 1)), "1: unexpected 'B' at character 10");
    check(&A.replacen('.', "?", 1), "1: unexpected '?' at character 1");
    check("$-A\n123......\n\n$-B", "1: 10 rows, 9 needed | 12: B");
    let slip = expand("$-A\n\n$-B").replacen("2.3", "2o3", 1);
    check(&slip, "2: unexpected 'o' at character 2 (grid starting on line 1) | 11: B");
}

#[test]
fn digits_from_0_to_8_are_not_taken_for_more_blanks() {
    let lower = |c: char| if c == '.' { c } else { char::from(c as u8 - 1) };
    let line: String = A.chars().map(lower).collect();
    let list = format!("[{}]", apart(&line, ",").replace('.', "-1"));
    let cells = rows(&line).into_iter().map(|row| apart(row, ",").replace('.', "") + "\n");
    for text in [line.clone(), rows(&line).join("\n"), list, cells.collect()] {
        let read = read_with(None, &text);
        assert!(read.starts_with("1: the digits seem to run from 0 to 8"), "{read}: {text}");
    }
    let mixed = line.replacen('.', "0", 5);
    check(&mixed, &format!("1: {}", line.replace('0', ".")));
    check(&A.replacen('.', "0", 1), "1: A");
}

#[test]
fn a_full_stop_may_follow_rows_whose_blanks_are_zeros() {
    check(&format!("{}.", rows(&A.replace('.', "0")).join("\n")), "1: A");
    check("$-B.", "9: 10 cells in the row, 9 needed (grid starting on line 1)");
}

#[test]
fn what_stands_beside_a_puzzle_becomes_its_fields() {
    check("No 1: $A # hard", r#"1: A{"name":"No 1","comment":"hard"}"#);
    check("$A ED=7.2/1.2/1.2", r#"1: A{"comment":"ED=7.2/1.2/1.2","rating":7.2}"#);
    check("$A;7,2;;x", r#"1: A{"column2":"7,2","column4":"x"}"#);
    check("a,a,,Puzzle\n1,2,3,$A,4", r#"2: A{"a":1,"column2":2,"column3":3,"column5":4}"#);
    check("#!sudoku -c1,Puzzle,ER\n$A,7.2", r#"2: A{"ER":7.2}"#);
    check("#LHard\nGrid 01\n$-A", r#"3: A{"level":"Hard","title":"Grid 01"}"#);
    check("$-A\nDifficulty: Easy\n$-B", r#"1: A{"Difficulty":"Easy"} | 11: B"#);
    check("Level: 1\n$-A\nLevel: 2\n$-B", r#"2: A{"Level":1} | 12: B{"Level":2}"#);
    check(
        r#"{"by": "me", "hard": [{"grid": "$A", "n": [1]}]}"#,
        r#"1: A{"n":[1],"by":"me","group":"hard"}"#,
    );
    check(
        "<opensudoku><level>hard</level><folder name='F'>\n<game data='$A' time='3'/></folder></opensudoku>",
        r#"2: A{"time":3,"folder":"F","level":"hard"}"#,
    );
}

#[test]
fn a_solution_below_its_puzzle_is_checked_and_a_lone_one_is_kept_for_refusal() {
    check("$A\n$a\n$B\n$b\n$B\n$a", "1: A | 3: B | 5: B warning");
    check("$A\n$a\n$B", "1: A | 2: a | 3: B");
    check("$-A\n\n$-a\n\n$-B\n\n$-a", "1: A | 21: B warning");
    check("$-A\n\n$-b", "1: A | 11: b");
    check("$-A\nSolution:\n$-b", "1: A warning");
    check("$A:1:$b", r#"1: A{"comment":"1:b"} warning"#);
    check(r#"{"solution": "$b", "puzzle": "$A"}"#, r#"1: A{"solution":"b"} warning"#);
}

#[test]
fn a_table_names_each_faulty_row_wherever_it_stands() {
    let missing = "no puzzle in the column puzzle";
    check("puzzle,solution\n,$a\n$B,", &format!("2: {missing} | 3: B"));
    check("id,puzzle\nx,none\n,$B", "2: no puzzle found | 3: B");
    check("id,puzzle\n,$B\nx,", &format!("2: B | 3: {missing}"));
    let number = "a spreadsheet turned the puzzle into a number; it cannot be recovered";
    check("id;puzzle\n1;4,0001E+80\n;$B", &format!("2: {number} | 3: B"));
    check("puzzle\n1.78E+79", &format!("2: {number}"));
}

#[test]
fn two_puzzles_in_a_row_need_a_column() {
    let both = "each hold a puzzle; choose one with --column";
    check(
        "x,y\n$A,$B\n$A,$B",
        &format!("2: ambiguous: 1 (x) and 2 (y) {both}; the rest is not read"),
    );
    check("n $A $B", &format!("1: ambiguous: 2 and 3 {both}"));
    check(r#"{"x": "$A", "y": "$B"}"#, &format!("1: ambiguous: 1 (x) and 2 (y) {both}"));
    check("$A # like $B", r#"1: A{"comment":"like B"}"#);
    for (column, text) in [("Y", "x,y\n$A,$B"), ("2", "\n$A,$B"), ("3", "\nn $A $B")] {
        assert!(read_with(Some(column), text).starts_with("2: B{"), "{text}");
    }
    assert_eq!(read_with(Some("y"), r#"{"x": "$A", "y": "$B"}"#), r#"1: B{"x":"A"}"#);
    let unknown = "2: --column z: no such column; there are x, y; the rest is not read";
    assert_eq!(read_with(Some("z"), "x,y\n$A,$B"), unknown);
}

#[test]
fn a_broken_line_of_jsonl_costs_only_itself() {
    let good = r#"{"puzzle": "$B"}"#;
    for bad in [
        r#"{"id": 2,"#,
        r#"{"puzzle": "12"#,
        r#"{"id": 2}"#,
        r#"{"a": ]}"#,
        r#"{"puzzle": null}"#,
        r#"{"puzzle": "", "solution": "$a"}"#,
        "oops",
    ] {
        let read = read_with(None, &format!("{good}\n{bad}\n{good}\n"));
        let parts: Vec<_> = read.split(" | ").collect();
        assert!(
            matches!(parts[..], ["1: B", fault, "3: B"] if fault.starts_with("2: no")),
            "{read}"
        );
        let read = read_with(None, &format!("{bad}\n{good}\n{good}"));
        assert!(read.ends_with("2: B | 3: B"), "{read}");
    }
}

#[test]
fn a_document_keeps_the_puzzles_before_its_fault() {
    check("[\"$A\",\n\"short\",\n\"$B\"]", "1: A | 2: no puzzle found in this JSON value | 3: B");
    for cut in ["[\n\"$A\",\n\"$B\",\n\"12", "<opensudoku>\n<game data='$A'/>\n<game data='$B'/>\n"]
    {
        let read = read_with(None, cut);
        assert!(read.starts_with("2: A | 3: B | 4: "), "{read}");
    }
    assert!(read_with(None, "[\n\"$A\",\n").starts_with("2: A | 2: not valid JSON"));
}

#[test]
fn an_element_among_puzzles_that_has_none_is_a_fault() {
    let games = "<all>\n<game data='$A'/>\n<game data=''/>\n<game data='$B'/>\n<game/>\n</all>";
    check(games, "2: A | 3: no puzzle in this element | 4: B | 5: no puzzle in this element");
}

#[test]
fn a_position_keeps_its_pencil_marks_and_its_symbols() {
    let position = |text| read_position(text).map(|position| (position.board, position.symbols));
    let line = include_str!("../../../../tests/formats/good/marks-729.txt").lines().next().unwrap();
    let boxed = include_str!("../../../../tests/formats/good/marks-boxed.txt");
    let expected = line.parse().unwrap();
    assert_eq!(position(boxed.split("\n\n").next().unwrap()).unwrap(), (expected, None));
    let letters = include_str!("../../../../tests/formats/good/symbols-letters.txt");
    let (board, symbols) = position(&letters[..81]).unwrap();
    assert_eq!((board.to_string(), symbols), (A.into(), Some(('A'..='I').collect())));
    assert_eq!(position(letters).unwrap_err().message, "3 puzzles, where one is needed");
}
