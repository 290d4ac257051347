//! The invariant: of N puzzles in any layout, with one of them damaged, all N are accounted for.

use std::io::Cursor;

use fastrand::Rng;

use super::{apart, heard, rows};
use crate::adapters::input::ReadOptions;
use crate::engine::testing::sample_puzzles;

/// The text before the puzzles, a puzzle, what lies between two, and the text after them. In a puzzle,
/// `$P` is its cells, `$Z` the same with zeros, `$S` its solution and `$N` its number.
const LAYOUTS: [[&str; 4]; 34] = [
    ["", "$P", "\n", "\n"],
    ["My puzzles\n", "$Z", "\n", ""],
    ["", "#$N $P", "\n", "\n"],
    ["", "No. $N: $P # hard", "\n", "\n"],
    ["", "$P\n$S", "\n", "\n"],
    ["", "$P:1:$S", "\n", "\n"],
    ["", ":0000:x:$P:::", "\n", "\n"],
    ["", "https://example.com/?s=$Z", "\n", "\n"],
    ["", "$P\nSolved in 0.01 s", "\n", "\n"],
    ["id,puzzle,solution\n", "$N,$P,$S", "\n", "\n"],
    ["", "$Z,$S", "\n", "\n"],
    ["", "$P;7.2;x", "\n", "\n"],
    ["# Book\n\n| No | Grid |\n|---|---|\n", "| $N | `$P` |", "\n", "\n\nThe end\n"],
    ["[", "\"$P\"", ",", "]"],
    ["[\n", "{\"id\": $N, \"p\": \"$P\", \"s\": \"$S\"}", ",\n", "\n]"],
    ["", "{\"puzzle\": \"$Z\"}", "\n", "\n"],
    ["{", "\"day $N\": \"$P\"", ", ", "}"],
    ["<?xml version=\"1.0\"?>\n<all>\n", "<item cells=\"$P\"/>", "\n", "\n</all>\n<!-- end -->\n"],
    ["<puzzles>", "<p>$Z</p>", "", "</puzzles>"],
    ["<list>\n", "<puzzle>$P<level>2</level></puzzle>", "\n", "\n</list>\n"],
    ["book:\n", "  - id: $N\n    givens: \"$P\"\n    solution: $S", "\n", "\nversion: 2\n"],
    ["", "[[puzzle]]\ncells = '$P'\nlevel = 3", "\n\n", "\n"],
    ["BANK = [", "'$P'", ", ", "]\nprint(BANK)\n"],
    ["void f() {\n", "  add($N, \"a;b\", \"$Z\");", "\n", "\n}\n"],
    ["", "$rows", "\n\n", "\n"],
    ["", "Grid $N\n$rows", "\n", "\n"],
    ["", "$spaced", "\n\n", "\n"],
    ["", "$commas", "\n\n", "\n"],
    ["", "array([$lists])", "\n", "\n"],
    ["[", "[$lists]", ",\n", "]"],
    [
        "",
        "| 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 |\n|---|---|---|---|---|---|---|---|---|\n$bars",
        "\n\n",
        "\n",
    ],
    ["", "$groups", "\n", "\n"],
    ["id,r1,r2,r3,r4,r5,r6,r7,r8,r9\n", "$N,$groups", "\n", "\n"],
    ["", "$cells", "\n", "\n"],
];

/// A puzzle as `template` has it, from rows that may each have a cell too many or too few.
fn written(template: &str, number: usize, rows: &[String], solution: &str) -> String {
    let each = |write: &dyn Fn(&str) -> String, between| {
        rows.iter().map(|row| write(row)).collect::<Vec<_>>().join(between)
    };
    let numbers = |row: &str| apart(&row.replace('.', "0"), ",");
    let values = [
        ("$N", number.to_string()),
        ("$S", solution.to_owned()),
        ("$P", rows.concat()),
        ("$Z", rows.concat().replace('.', "0")),
        ("$rows", rows.join("\n")),
        ("$groups", rows.join(",")),
        ("$cells", numbers(&rows.concat())),
        ("$spaced", each(&|row| apart(row, " "), "\n")),
        ("$commas", each(&numbers, "\n")),
        ("$lists", each(&|row| format!("[{}]", numbers(row)), ",\n ")),
        ("$bars", each(&|row| format!("| {} |", apart(&row.replace('.', " "), " | ")), "\n")),
    ];
    values.iter().fold(template.to_owned(), |text, (name, value)| text.replace(name, value))
}

fn damage(rows: &mut Vec<String>, rng: &mut Rng) {
    let (row, at) = (rng.usize(..9), rng.usize(..9));
    let slip = rng.choice(["l", "O", "?", "…", "é", "=", "/", "~"]).unwrap();
    match rng.u8(..7) {
        0 => drop(rows[row].remove(at)),
        1 => rows[row].insert(at, rng.choice(['.', '5']).unwrap()),
        2 => rows[row].replace_range(at..=at, slip),
        3 => rows[row].insert_str(at, slip),
        4 => drop(rows.remove(row)),
        5 => rows.insert(row, rows[row].clone()),
        _ => rows[row].truncate(6),
    }
}

fn accounts_for_all(seeds: std::ops::Range<u64>) {
    let samples = sample_puzzles();
    let mut failures = Vec::new();
    for (seed, [head, template, between, foot]) in seeds.zip(LAYOUTS.into_iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let planted = &samples[rng.usize(..samples.len() - 6)..][..rng.usize(4..7)];
        let damaged = rng.usize(..planted.len());
        let texts = planted.iter().enumerate().map(|(at, puzzle)| {
            let mut rows: Vec<_> =
                rows(&puzzle.grid.to_string()).into_iter().map(str::to_owned).collect();
            if at == damaged {
                damage(&mut rows, &mut rng);
            }
            written(template, at + 1, &rows, &puzzle.solution.to_string())
        });
        let text = format!("{head}{}{foot}", texts.collect::<Vec<_>>().join(between));

        let heard = heard(Cursor::new(text.clone()), &ReadOptions::default());
        let sound = heard.items.iter().filter_map(|item| item.content.as_ref().ok()?.puzzle().ok());
        let read: Vec<_> = sound.map(|puzzle| puzzle.grid).collect();
        let reports = heard.items.len() - read.len() + heard.skips.len();
        let mut expected: Vec<_> = planted.iter().map(|puzzle| puzzle.grid).collect();
        // A slip at the edge of a puzzle may only set it apart from its neighbours.
        let is_harmless = read == expected;
        expected.remove(damaged);
        if !is_harmless && (read != expected || reports == 0) {
            failures
                .push(format!("seed {seed}: {} read, {reports} reported, in\n{text}", read.len()));
        }
    }
    assert!(failures.is_empty(), "{} failures\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn one_damaged_puzzle_is_reported_and_costs_no_other() {
    accounts_for_all(0..1020);
}

#[test]
#[ignore = "takes a minute"]
fn slow_one_damaged_puzzle_in_many_more_files() {
    accounts_for_all(1020..100_000);
}
