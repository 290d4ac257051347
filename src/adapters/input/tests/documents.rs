//! Puzzles in source code, documents and the output of tools: all are read, and nothing is reported.

use std::io::Cursor;

use super::{A, A_SOLVED, B, B_SOLVED, Heard, apart, heard, rows};
use crate::adapters::input::{Item, ReadOptions, entry, last_grid, read_position};

fn hear(text: &str) -> Heard {
    let text =
        text.replace("$A", A).replace("$B", B).replace("$a", A_SOLVED).replace("$b", B_SOLVED);
    heard(Cursor::new(text), &ReadOptions::default())
}

/// Checks that `text` gives A and B and nothing else, and returns the fields of B.
#[track_caller]
fn check(text: &str) -> String {
    let Heard { items, skips } = hear(text);
    let describe = |item: &Item| match &item.content {
        Ok(entry) => entry.warning().unwrap_or_else(|| entry.grid.to_string()),
        Err(fault) => fault.message.clone(),
    };
    assert_eq!(items.iter().map(describe).collect::<Vec<_>>(), [A, B], "in\n{text}");
    assert_eq!(skips, [], "in\n{text}");
    items[1].content.clone().unwrap().fields.unwrap_or_default()
}

/// Checks A and B, each with its rows written by `row` and joined by `between` in place of the `@`.
#[track_caller]
fn check_drawn(template: &str, between: &str, row: impl Fn(&str) -> String) {
    let drawn = |grid| rows(grid).into_iter().map(&row).collect::<Vec<_>>().join(between);
    check(&[A, B].map(|grid| template.replace('@', &drawn(grid))).concat());
}

#[test]
fn an_item_of_yaml_or_toml_keeps_its_members() {
    let yaml = "title: x\nall:\n- id: 1\n  grid: $A\n  by: me\n- id: 2\n  grid: '$B'\n  solution: $b\n  by: you\n";
    assert_eq!(check(yaml), r#"{"id":2,"by":"you"}"#);
    let toml =
        "[[p]]\nname = \"a\"\ncells = \"$A\"\n\n[[p]]\nname = \"b\"\ncells = \"$B\"\nlevel = 2\n";
    assert_eq!(check(toml), r#"{"name":"b","level":2}"#);
    assert_eq!(check("easy: $A\nhard: $B\n"), r#"{"name":"hard"}"#);
    check("- answer: $a\n  question: $A\n- answer: $b\n  question: $B\n");
    check("[one]\ncells=$A\nlevel=1\n[two]\ncells=$B\nlevel=2\n");
}

#[test]
fn source_code_may_hold_puzzles_as_strings() {
    check("import os\ndigits = \"123456789\"\nX = \"\"\"\n$A\n$B\n\"\"\"\nprint(X)\n");
    check("[{'p': '$A', 's': '$a', 'ok': True}, {'p': '$B', 's': '$b', 'ok': True}]");
    check("DATA = [\n    (\"$A\", \"$a\"),\n    (\"$B\", \"$b\"),\n]\nid = 12345678901234567\n");
    check(
        "CREATE TABLE p (id, g);\nINSERT INTO p VALUES (1, '$A');\nINSERT INTO p VALUES (2, '$B');\nCOMMIT;",
    );
    check("[\n  \"$A\", # first\n  '$B',\n]\n");
    check("BANK = ['$A', '$B'] # easy\n");
    check("BANK = [('No #1', '$A'), ('No #2', '$B')]\n");
    check("<html><script>for (i=0; i<n; i++) add(['$A','$B']);</script></html>");
    let Heard { items, skips } = hear("BANK = ['$A', '$A'] # not '$B'\n");
    assert_eq!((items.len(), skips.len()), (2, 1));
}

#[test]
fn source_code_may_hold_puzzles_as_arrays() {
    let numbers = |blank: &'static str, between: &'static str| {
        move |row: &str| apart(row, between).replace('.', blank)
    };
    check_drawn("int b[9][9] = {\n  {@}\n};\nint n = 0;\n", "},\n  {", numbers("0", ", "));
    check_drawn("board = [[@]]\nsolve(board)\n", "],\n  [", numbers("None", ", "));
    check_drawn("- grid:\n  - [@]\n", "]\n  - [", numbers("-1", ", "));
    check_drawn("A = [@];\n", ";\n", numbers("0", " "));
    check_drawn("String s = \"@\";\n", "\" +\n  \"", str::to_owned);
    check_drawn("- rows:\n  - @\n", "\n  - ", str::to_owned);
    check_drawn("@\n\n", "\n", numbers("-1", " "));
    check_drawn("@\n", " ", |row| apart(&row.replace('.', "0"), ".000000000000000000e+00 "));
    let flat = |grid: &str| {
        let lines = [0..22, 22..44, 44..66, 66..81].map(|cells| numbers("0", ", ")(&grid[cells]));
        format!("array([{}], dtype=int8)\n", lines.join(",\n       "))
    };
    check(&(flat(A) + &flat(B)));
}

#[test]
fn markdown_may_hold_puzzles_in_tables_lists_and_fences() {
    check(
        "Text, first.\n\n| No | Puzzle |\n|--:|:--|\n| 1 | `$A` |\n| 2 | `$B` |\n\nMore, after.\n",
    );
    check("One\n\n```\n$A\n```\nand another\n\n1. `$B`\n\nThanks\n");
    let cells = |row: &str| format!("|{}|", apart(&row.replace('.', " "), "|"));
    for header in ["|1|2|3|4|5|6|7|8|9|", "|A|B|C|D|E|F|G|H|I|", "| | | | | | | | | |"] {
        check_drawn(&format!("{header}\n{}|\n@\n\ntext\n\n", "|:-:".repeat(9)), "\n", cells);
    }
}

#[test]
fn a_data_frame_may_have_an_index() {
    let indexed = |grid: &str| {
        let lines = rows(grid)
            .into_iter()
            .enumerate()
            .map(|(at, row)| format!("{at},{}\n", apart(row, ",")));
        format!(",0,1,2,3,4,5,6,7,8\n{}", lines.collect::<String>().replace('.', ""))
    };
    check(&(indexed(A) + &indexed(B)));
    let header: Vec<_> = (0..81).map(|column| column.to_string()).collect();
    let [a, b] = [A, B].map(|grid| apart(&grid.replace('.', "0"), ","));
    check(&format!(",{}\n0,{a}\n1,{b}\n", header.join(",")));
    assert_eq!(check(&format!("{a},3\n{b},4\n")), r#"{"column82":4}"#);
}

#[test]
fn the_remarks_of_tools_are_no_faults() {
    check(
        "$A\nSolved in 0.003 s\n$B\n0.000123\n2 puzzles generated in 0.1 seconds.\nreal\t0m0.012s\n",
    );
    check_drawn("@\n12.345678 ms\n", "\n", str::to_owned);
}

#[test]
fn text_that_only_resembles_json_or_xml_is_read_to_its_end() {
    for start in ["<sudoku puzzles by me>", "{\"easy\" ones}", "[", "[\"a link\"](x)"] {
        check(&format!("{start}\n$A\n$B\n"));
    }
    check("[\n{\"puzzle\": \"$A\"},\n{\"puzzle\": \"$B\" \"x\": 1}\n]");
    check("<puzzles>\n<p g=\"$A\"/>\n<p g=$B/>\n</puzzles>");
}

#[test]
fn solutions_may_stand_apart_from_their_puzzles() {
    check(r#"{"puzzles": ["$A", "$B"], "solutions": ["$a", "$b"]}"#);
    check(r#"{"$A": "$a", "$B": "$b"}"#);
    let Heard { items, .. } = hear(&format!("$A,{}\n$B,$b", A_SOLVED.replacen('5', ".", 1)));
    assert!(items[0].content.as_ref().unwrap().warning().unwrap().ends_with("leaves r1c1 empty"));
}

#[test]
fn a_flat_line_of_jsonl_reads_as_it_does_in_a_list() {
    for members in [
        r#""id": 7, "p": "$A", "s": "$b", "r": 1.50, "ok": true, "no": null, "n": "12""#,
        r#""puzzle": "Solve $A now", "moves": "$B", "big": 123456789012345678901234"#,
        r#""p": "$A", "p": "$B", "note": "a note that is long enough to be searched""#,
    ] {
        let contents =
            |text: String| Vec::from_iter(hear(&text).items.into_iter().map(|it| it.content));
        assert_eq!(contents(format!("{{{members}}}")), contents(format!("[\n{{{members}}}]")));
    }
}

#[test]
fn html_may_hold_a_table_for_each_puzzle() {
    let cells = |row: &str| {
        format!("<tr><td>{}</td></tr>", apart(row, "</td>\n<td>").replace('.', "&nbsp;"))
    };
    check_drawn("<table>@</table>\n", "\n", cells);
    check(
        "<!DOCTYPE html><html><meta charset=utf-8><script>a<b</script><p>Hi<pre>\n$A\n$B\n</pre>",
    );
}

#[test]
fn a_grid_that_is_passed_over_is_named() {
    let lines = |text: &str| {
        hear(text).skips.iter().map(|(place, _)| place.line.unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(lines("$A\n# $B\n"), [2]);
    assert_eq!(lines("$A # like $B\n"), [1]);
    assert_eq!(lines("[\n\"$A\",\n// \"$B\",\n]"), [3]);
    assert_eq!(lines("<puzzles><p>$A</p>\n<!-- <p>$B</p> --></puzzles>"), [2]);
    assert_eq!(lines(&format!("$A\n// {}\n", rows(B).join("\n// "))), [2]);
    assert_eq!(lines("puzzle,before\n$A,\n$A,$B\n"), [3]);
    assert_eq!(lines(&format!("$A\n# solved: $a\n# {}\n", "-".repeat(81))), [0; 0]);
}

#[test]
fn a_players_digits_are_no_givens() {
    for mark in ["+5", "u5"] {
        let text = A.replacen('.', mark, 1);
        assert_eq!(entry(&text).unwrap().grid.to_string(), A);
        let position = read_position(&text).unwrap();
        assert_eq!(position.board.to_string(), A.replacen('.', "5", 1));
        assert_eq!(position.entered.to_string(), format!("5{}", ".".repeat(80)));
    }
    check(&[A, B].map(|grid| rows(grid).join("+")).join("\n"));
    check_drawn("@\n\n", "\n", |row| apart(row, " ").replace('7', "7*"));
}

#[test]
fn the_last_grid_of_an_answer_is_found_in_any_layout() {
    let each =
        |write: fn(&str) -> String| rows(A_SOLVED).into_iter().map(write).collect::<String>();
    let digits = |row: &str| row.bytes().map(|digit| digit - b'0').collect::<Vec<_>>();
    let numbers: Vec<_> = rows(A_SOLVED).into_iter().map(digits).collect();
    for answer in [
        format!("The answer is {A_SOLVED}."),
        format!("**{A_SOLVED}**"),
        format!("{:?}", rows(A_SOLVED)),
        each(|row| format!("{row}\n")),
        each(|row| format!("Row 1: {}\n", apart(row, " "))),
        each(|row| format!("{} \\\\\n\\hline\n", apart(row, " & "))),
        format!("{}.", rows(A_SOLVED).join("\n")),
        format!("So: {}.", rows(A_SOLVED).join(" ")),
        format!("So: {numbers:?}."),
        format!("{numbers:#?}"),
        format!("{:#?}", numbers.concat()),
        format!("<answer>{}</answer>", rows(A_SOLVED).join("\n")),
        each(|row| format!("1. {row}\n")),
    ] {
        let grid = last_grid(&format!("Given {A}\n{answer}\nDone")).map(|grid| grid.to_string());
        assert_eq!(grid.as_deref(), Some(A_SOLVED), "{answer}");
    }
    assert_eq!(last_grid(&format!("Given {A}\n{}", rows(A_SOLVED)[..8].join("\n"))), None);
}

#[test]
fn in_an_answer_a_last_dot_may_be_a_blank_and_only_tens_make_ones_blanks() {
    let read = |text: &str| last_grid(text).unwrap().to_string();
    let (unfinished, ones) = (format!("{}.", &A_SOLVED[..80]), A.replace(['.', '0'], "1"));
    assert_eq!(read(&format!("Row: {}", rows(&unfinished).join("\nRow: "))), unfinished);
    assert_eq!(read(&apart(&ones, ", ")), ones);
    let shifted: Vec<_> = A_SOLVED.bytes().map(|digit| digit - b'0' + 1).collect();
    assert_eq!(read(&format!("{shifted:?}")), A_SOLVED);
}

#[test]
fn a_grid_of_another_size_is_named() {
    for side in [4, 6, 8, 12, 16, 25] {
        let cell =
            |at: usize| if at.is_multiple_of(3) { (at % side + 1).to_string() } else { "0".into() };
        let rows = (0..side).map(|row| (row..row + side).map(cell).collect::<Vec<_>>());
        let rows: Vec<_> = rows.map(|row| row.join(" ")).collect();
        let json = format!("[[{}]]", rows.join("],[").replace(' ', ","));
        for text in [rows.join("\n"), rows.join("\n").replace(' ', ","), json] {
            let items = hear(&text).items;
            let faults: Vec<_> =
                items.into_iter().map(|item| item.content.unwrap_err().message).collect();
            assert_eq!(
                faults,
                [format!("{} cells, a {side}x{side} grid; only 9x9 is read", side * side)],
                "{text}"
            );
        }
    }
}

#[test]
fn each_line_gives_one_item_whatever_it_holds() {
    let options = ReadOptions { each_line: true, ..Default::default() };
    let text = format!("nan\n\n# {A}\n3\n{A}\n{A_SOLVED}\n[\nx,{B}\n{A} {B}\n");
    let items = heard(Cursor::new(text), &options).items;
    assert!(items.iter().map(|item| item.place.line.unwrap()).eq(1..=9));
    let sound = items.iter().filter(|item| item.content.is_ok()).map(|item| item.place.ordinal);
    assert_eq!(sound.collect::<Vec<_>>(), [5, 6, 8]);
}
