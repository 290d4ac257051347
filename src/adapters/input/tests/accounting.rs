//! The invariant: of N puzzles in any layout, with one of them damaged, all N are accounted for.

use std::io::Cursor;
use std::ops::Range;

use fastrand::Rng;

use super::{Trickle, apart, heard, rows};
use crate::adapters::input::ReadOptions;
use crate::engine::board::Puzzle;
use crate::engine::testing::sample_puzzles;

/// The text before the puzzles, a puzzle, what lies between two, and the text after them. In a puzzle,
/// `$P` is its cells, `$Z` the same with zeros, `$S` its solution and `$N` its number.
const LAYOUTS: [[&str; 4]; 38] = [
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
    ["BANK = [", "'$Z'", ", ", "] # easy\n"],
    ["BANK = [\n", "  '$groups'", ",\n", "\n]\n"],
    ["[", "{\"id\": \"No #$N\", \"p\": \"$P\", \"s\": \"$S\"}", ", ", "]"],
    ["<html><body><ul>\n", "<li>$P</li>", "\n", "\n</ul></body></html>\n"],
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

/// What a finger or an editor puts among the cells.
const SLIPS: [&str; 24] = [
    "l", "O", "?", "…", "é", "=", "/", "~", ":", ";", ",", "#", "\"", "'", "|", "!", "(", "]", "<",
    "&", "\\", "+", "\t", "ab",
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
    let slip = rng.choice(SLIPS).unwrap();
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

fn accounts_for_all(seeds: Range<u64>) {
    let samples = sample_puzzles();
    let fails = |seed: u64| {
        let mut rng = Rng::with_seed(seed);
        let planted = &samples[rng.usize(..samples.len() - 6)..][..rng.usize(4..7)];
        let damaged = rng.usize(..planted.len());
        let layout = LAYOUTS[seed as usize % LAYOUTS.len()];
        let text = file(layout, planted, damaged, |rows| damage(rows, &mut rng));
        let pauses = rng.bool().then_some(rng);
        failure(&text, pauses, planted, damaged).map(|failure| format!("seed {seed}: {failure}"))
    };
    let failures: Vec<_> = seeds.filter_map(fails).collect();
    assert!(failures.is_empty(), "{} failures\n{}", failures.len(), failures.join("\n\n"));
}

/// The puzzles in a layout, with `damage` done to the rows of the one at `damaged`.
fn file(
    [head, template, between, foot]: [&str; 4],
    planted: &[Puzzle],
    damaged: usize,
    mut damage: impl FnMut(&mut Vec<String>),
) -> String {
    let texts = planted.iter().enumerate().map(|(at, puzzle)| {
        let mut rows: Vec<_> =
            rows(&puzzle.grid.to_string()).into_iter().map(str::to_owned).collect();
        if at == damaged {
            damage(&mut rows);
        }
        written(template, at + 1, &rows, &puzzle.solution.to_string())
    });
    format!("{head}{}{foot}", texts.collect::<Vec<_>>().join(between))
}

/// What is wrong with how a file is read, if anything. With `pauses` it comes as through a slow pipe.
fn failure(text: &str, pauses: Option<Rng>, planted: &[Puzzle], damaged: usize) -> Option<String> {
    let (bytes, options) = (Cursor::new(text.as_bytes().to_vec()), ReadOptions::default());
    let heard = match pauses {
        Some(rng) => heard(Trickle(bytes, rng), &options),
        None => heard(bytes, &options),
    };
    let sound = heard.items.iter().filter_map(|item| item.content.as_ref().ok()?.puzzle().ok());
    let read: Vec<_> = sound.map(|puzzle| puzzle.grid).collect();
    let reports = heard.items.len() - read.len() + heard.skips.len();
    let mut expected: Vec<_> = planted.iter().map(|puzzle| puzzle.grid).collect();
    // A slip at the edge of a puzzle may only set it apart from its neighbours.
    let is_harmless = read == expected;
    expected.remove(damaged);
    (!is_harmless && (read != expected || reports == 0))
        .then(|| format!("{} read, {reports} reported, in\n{text}", read.len()))
}

#[test]
fn each_slip_at_the_start_or_in_the_middle_of_a_puzzle_is_accounted_for() {
    let planted = &sample_puzzles()[..3];
    let mut failures = Vec::new();
    for (layout, slip) in LAYOUTS.into_iter().flat_map(|layout| SLIPS.map(|slip| (layout, slip))) {
        for (damaged, row, at) in [(0, 0, 0), (0, 4, 4), (1, 5, 4)] {
            let text = file(layout, planted, damaged, |rows| rows[row].insert_str(at, slip));
            failures.extend(failure(&text, Some(Rng::with_seed(1)), planted, damaged));
        }
    }
    assert!(failures.is_empty(), "{} failures\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn one_damaged_puzzle_is_reported_and_costs_no_other() {
    accounts_for_all(0..1020);
}

#[test]
fn rare_damage_to_a_markdown_grid_is_accounted_for() {
    for seed in [33_094, 102_634, 119_316, 295_484, 400_136, 621_068, 683_426] {
        accounts_for_all(seed..seed + 1);
    }
}

#[test]
fn a_stray_quote_in_one_line_of_json_costs_no_other_puzzle() {
    accounts_for_all(10_665..10_666);
    accounts_for_all(92_403..92_404);
}

#[test]
#[ignore = "takes minutes"]
fn slow_one_damaged_puzzle_in_many_more_files() {
    accounts_for_all(1020..100_000);
}
