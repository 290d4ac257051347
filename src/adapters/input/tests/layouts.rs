//! Every way of writing puzzles, crossed with every way of setting them apart.

use std::io::Cursor;

use super::{Trickle, apart, items, items_from, rows};
use crate::adapters::input::{Item, ReadOptions};
use crate::engine::board::{Cell, Grid, Puzzle};
use crate::engine::testing::sample_puzzles;

/// Puzzles with an empty first row, an empty last row, one within, and none.
fn awkward_puzzles() -> Vec<String> {
    let all: Vec<_> = sample_puzzles().iter().map(|puzzle| puzzle.grid.to_string()).collect();
    let with_empty = |row: usize| all.iter().filter(move |grid| rows(grid)[row] == ".........");
    let picks = [0, 8, 0, 4, 8, 8, 2, 3, 0, 8].into_iter().enumerate();
    let mut chosen: Vec<_> =
        picks.map(|(at, row)| with_empty(row).cycle().nth(at).unwrap().clone()).collect();
    chosen.splice(3..3, all[..5].iter().cloned());
    chosen
}

fn boxes(row: &str, within: &str, between: &str) -> String {
    [0, 3, 6].map(|at| apart(&row[at..at + 3], within)).join(between)
}

fn drawn(grid: &str, row: impl Fn(&str) -> String, between_bands: &str) -> String {
    let rows: Vec<_> = rows(grid).into_iter().map(row).collect();
    rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join(between_bands)
}

fn letters(grid: &str, alphabet: &str) -> String {
    let letter =
        |c: char| c.to_digit(10).map_or(c, |d| alphabet.chars().nth(d as usize - 1).unwrap());
    grid.chars().map(letter).collect()
}

#[track_caller]
fn assert_reads(found: Vec<Item>, expected: &[String], text: &str) {
    let found: Vec<_> =
        found.into_iter().map(|item| item.content.map(|entry| entry.grid)).collect();
    let expected: Vec<_> = expected.iter().map(|grid| Ok(grid.parse::<Grid>().unwrap())).collect();
    let wrong = (0..found.len().max(expected.len())).find(|&at| found.get(at) != expected.get(at));
    if let Some(at) = wrong {
        panic!("item {at}: {:?}, not {:?}, in\n{text:.700}", found.get(at), expected.get(at));
    }
}

#[track_caller]
fn check(head: &str, write: impl Fn(&str) -> String, between: &str, foot: &str) {
    let puzzles = awkward_puzzles();
    let body: Vec<_> = puzzles.iter().map(|grid| write(grid)).collect();
    let text = format!("{head}{}{foot}", body.join(between));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    for bytes in [text.as_bytes(), &[&[0xff, 0xfe], &utf16[..]].concat(), windows.as_bytes()] {
        assert_reads(items(bytes), &puzzles, &text);
    }
    let slow = Trickle(Cursor::new(windows.into_bytes()), fastrand::Rng::with_seed(1));
    assert_reads(items_from(slow, &ReadOptions::default()), &puzzles, &text);
}

#[test]
fn a_line_may_have_any_blank_and_any_text_around_it() {
    let around = [
        ("", ""),
        ("", " # 25 clues, by O'Neil; \"hard"),
        ("", "\t7.2"),
        ("", ";7.2;x"),
        ("", " ED=7.2/1.2/1.2"),
        ("No. 12: ", ""),
        ("Amber ", ""),
        ("", " 25"),
    ];
    for blank in [".", "0", "-", "_", "*", "x", "X", " "] {
        for (before, after) in around {
            check("", |grid| format!("{before}{}{after}", grid.replace('.', blank)), "\n", "\n");
        }
    }
    let more = [
        ("#3 ", ""),
        ("\"", "\","),
        ("“", "”"),
        ("| a | ", " | b |"),
        ("<td>", "</td>"),
        ("7 ", " 1"),
    ];
    for (before, after) in more {
        check("", |grid| format!("{before}{grid}{after}"), "\n", "");
    }
    check("", |grid| grid.replace('.', " ").trim_end().into(), "\n", "");
    check("", |grid| format!("Puzzle 7\n{grid}"), "\n\n", "");
}

#[test]
fn a_line_may_have_its_cells_in_groups() {
    for between in [" ", "|", "/", ","] {
        check("", |grid| rows(grid).join(between), "\n", "");
        check("", |grid| apart(&grid.replace('.', "0"), between), "\n", "");
    }
    check("", |grid| format!("[{}],", apart(&grid.replace('.', "0"), ", ")), "\n", "");
    for between in [",", ";", "\t", "|"] {
        check("", |grid| apart(grid, between).replace('.', ""), "\n", "\n");
    }
    let header: Vec<_> = (0..81).map(|cell| format!("c{cell}")).collect();
    let header = format!("id;{};level\n", header.join(";"));
    check(&header, |grid| format!("7;{};3", apart(grid, ";").replace('.', "")), "\n", "");
}

#[test]
fn a_column_for_each_cell_is_placed_by_its_name() {
    let names: Vec<_> =
        (0..81).rev().map(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)).collect();
    let header = format!("Title{}\n{}\n", ",".repeat(80), names.join(","));
    let backwards = |grid: &str| grid.replace('.', "0").chars().rev().collect::<String>();
    check(&header, |grid| apart(&backwards(grid), ".0,") + ".0", "\n", "");
}

#[test]
fn any_nine_symbols_will_do() {
    for alphabet in ["ABCDEFGHI", "abcdefghi", "１２３４５６７８９"] {
        check("", |grid| letters(grid, alphabet), "\n", "");
        check("id,puzzle\n", |grid| format!("1,{}", letters(grid, alphabet)), "\n", "");
        check("", |grid| rows(&letters(grid, "ABCDEFGHI")).join("\n"), "\n\n", "");
    }
    for alphabet in ["ADLOPRSWY", "rstuvwxyz", "!#$%&()+@", "αβγδεζηθι", "🌑🌒🌓🌔🌕🌖🌗🌘🌙"]
    {
        let has_all = |grid: &String| ('1'..='9').all(|digit| grid.contains(digit));
        for grid in awkward_puzzles().into_iter().filter(has_all) {
            let text = letters(&grid, alphabet);
            let fields = items(&text).remove(0).content.unwrap().fields;
            assert_eq!(fields, Some(format!(r#"{{"symbols":"{alphabet}"}}"#)));
            assert_reads(items(&text), &[grid], &text);
        }
    }
}

#[test]
fn a_table_may_have_any_delimiter_and_anything_above_its_header() {
    for delimiter in [",", ";", "\t", "|", ", "] {
        for head in
            ["", "No,PUZZLE,Note\n", "My book,,\n,,\nsep,arate\n#,Grille,Note\n", ",puzzle,\n"]
        {
            let head = head.replace(',', delimiter);
            check(&head, |grid| ["1", grid, "x"].join(delimiter), "\n", "\n");
        }
        let (head, between) = (format!("{delimiter}puzzle\n"), format!("\n{delimiter}\n"));
        check(&head, |grid| format!("{delimiter}{grid}"), &between, "");
        check("", |grid| format!("id{delimiter}puzzle\n1{delimiter}{grid}"), "\n", "");
    }
    check("name,puzzle\n", |grid| format!("\"two\n\n# lines\",{grid}"), "\n", "");
    check("name,puzzle\n", |grid| format!("\"stray,{grid}"), "\n", "");
    check("name,puzzle\n", |grid| format!("#N/A,{grid}"), "\n# 1,note\n", "");
    check("name,puzzle\n", |grid| format!("Smith, J.,{grid}"), "\n", "");
    check("id,puzzle\n", |grid| format!("1,\"{}\"", rows(grid).join("\n")), "\n", "");
    check("id,puzzle\n", |grid| format!("1,{}", grid.replace('.', " ")), "\n", "");
    check("puzzle\n", |grid| format!("=\"{}\"", grid.replace('.', "0")), "\n", "");
}

#[test]
fn a_grid_may_be_drawn_in_any_style() {
    for blank in [".", "0", "_", "*", "x", "-"] {
        for between in ["\n", "\n\n", "\n\n\n", "\n=====\n", "\nGrid 2\n", "\n\n12\n", "\n# next\n"]
        {
            let check = |row: &dyn Fn(&str) -> String, bands: &str| {
                check("", |grid| drawn(&grid.replace('.', blank), row, bands), between, "");
            };
            check(&|row| row.into(), "\n");
            check(&|row| apart(row, " "), "\n");
            check(&|row| boxes(row, "", " "), if between == "\n" { "\n" } else { "\n\n" });
            if between != "\n" {
                check(&|row| boxes(row, " ", " | "), "\n------+-------+------\n");
            }
            check(&|row| format!("[{}],", apart(row, ", ")), "\n");
        }
    }
    let rule = "+---+---+---+---+---+---+---+---+---+";
    let lattice = |row: &str| format!("| {} |\n{rule}", apart(row, " | "));
    check("", |grid| format!("{rule}\n{}", drawn(grid, lattice, "\n")), "\n\n", "");
    check("", |grid| rows(grid).join("\n\n"), "\n\n\n", "");
    let labelled = |row: &str| format!("A | {} |", boxes(row, " ", " | "));
    check(
        "",
        |grid| format!("    1 2 3   4 5 6   7 8 9\n{}", drawn(grid, labelled, "\n")),
        "\n\n",
        "",
    );
}

#[test]
fn an_empty_row_is_told_from_a_separator() {
    for between in ["\n\n", "\n\n\n", "\nNext\n", "\n-----\n"] {
        let check = |row: &dyn Fn(&str) -> String, bands: &str| {
            check("", |grid| drawn(&grid.replace('.', " "), row, bands), between, "\n");
        };
        check(&|row| row.into(), "\n");
        check(&|row| row.trim_end().into(), "\n");
        check(&|row| apart(row, " "), "\n");
        check(&|row| boxes(row, "", "|"), "\n---+---+---\n");
        check(&|row| format!("| {} |", boxes(row, " ", " | ")), "\n+-------+-------+-------+\n");
        for delimiter in [",", ";", "\t"] {
            check(&|row| apart(row, delimiter).replace(' ', ""), "\n");
        }
    }
    let cells = |row: &str| apart(row, ",").replace('.', "");
    check("A,B,C,D,E,F,G,H,I\n", |grid| drawn(grid, cells, "\n"), "\n,,,,,,,,\n", "\n");
}

#[test]
fn grids_with_empty_blanks_may_touch() {
    let all: Vec<_> = sample_puzzles().iter().map(|puzzle| puzzle.grid.to_string()).collect();
    // Such a row looks like a grid's number.
    let turned = |grid: &String| -> Option<String> {
        let mut rows = rows(grid);
        let at = rows.iter().position(|row| row.ends_with("........") && !row.starts_with('.'))?;
        rows.rotate_left(at / 3 * 3);
        rows.swap(0, at % 3);
        Some(rows.concat())
    };
    let lone: Vec<_> = all.iter().filter_map(turned).collect();
    assert!(lone.len() >= 5);
    for (at, awkward) in lone.iter().chain(&awkward_puzzles()).enumerate() {
        let puzzles = [awkward.clone(), all[at].clone(), awkward.clone(), all[at + 1].clone()];
        let row = |row: &str| apart(row, ",").replace('.', "") + "\n";
        let text: String = puzzles.iter().flat_map(|grid| rows(grid)).map(row).collect();
        assert_reads(items(&text), &puzzles, &text);
    }
}

#[test]
fn one_row_may_be_the_only_one_whose_empty_end_is_left_out() {
    let Puzzle { mut grid, solution } = sample_puzzles()[0];
    let ends: Vec<_> = Cell::all().filter(|cell| cell.column() == 9).collect();
    let open = ends.iter().position(|&cell| grid.get(cell).is_none()).unwrap();
    (0..9).filter(|&at| at != open).for_each(|at| grid.set(ends[at], solution.get(ends[at])));
    let puzzle = grid.to_string();
    let row = |row: &str| apart(row, ",").replace('.', "").trim_end_matches(',').to_owned();
    let text = drawn(&puzzle, row, "\n");
    assert_reads(items(&text), &[puzzle], &text);
}

#[test]
fn json_may_hold_puzzles_at_any_depth() {
    let numbers = |cells: &str| format!("[{}]", apart(&cells.replace('.', "0"), ","));
    let values: [&dyn Fn(&str) -> String; 5] = [
        &|grid| format!("{grid:?}"),
        &|grid| format!("{:?}", rows(grid)),
        &|grid| numbers(grid),
        &|grid| {
            format!("[{}]", rows(grid).into_iter().map(numbers).collect::<Vec<_>>().join(",\n"))
        },
        &|grid| format!("[{}]", apart(grid, ",").replace('.', "null")),
    ];
    for value in values {
        check("[", value, ",", "]");
        check("```json\n// note\n[\n", value, ",\n", ",\n]\n```\n");
        check("{\"v\": 1, \"easy\": {\"items\": [", value, ",", "]}, \"tags\": [\"a\"]}");
        check("[", |grid| format!("[7, {}, \"hard\"]", value(grid)), ",", "]");
        check("{", |grid| format!("\"p\": {}", value(grid)), ",\n", "}");
        let record = |grid: &str| format!("{{\"meta\": {{\"a\": [1]}}, \"q\": {}}}", value(grid));
        check("[", record, ",", "]");
        check("", |grid| record(grid).replace('\n', ""), "\n", "");
        check("", |grid| record(grid).replace(": ", ":\n"), "\n", "");
    }
}

#[test]
fn xml_may_hold_puzzles_in_attributes_or_text() {
    let head = "<?xml version=\"1.0\"?>\n<!-- a book --><opensudoku><name>A &amp; B</name>";
    check(head, |grid| format!("<game data='{grid}'></game>"), "\n", "</opensudoku>");
    check(head, |grid| format!("<item><puzzle>\n{grid}\n</puzzle></item>"), "", "</opensudoku>");
    let saved = |cell| if cell == '.' { "5|1,2,|1|".to_owned() } else { format!("{cell}|-|0|") };
    let game = |grid: &str| {
        format!("<game data=\"version: 1&#10;{}\"/>", grid.chars().map(saved).collect::<String>())
    };
    check(head, game, "", "</opensudoku>");
    let doubled =
        |grid: &str| game(grid).replace("version: 1", "version: 2").replace("1,2,|", "3||");
    check(head, doubled, "", "</opensudoku>");
}
