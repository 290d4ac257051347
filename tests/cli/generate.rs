//! `ninefold generate`.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};

use crate::sandbox::{Ran, Sandbox};

fn generate(dir: &Sandbox, flags: &str) -> Ran {
    dir.run(&[&["generate"], &flags.split_whitespace().collect::<Vec<_>>()[..]].concat())
}

/// Generates into the database, solves with a set, and gives the distinct values of an expression.
fn distinct_after_solving(flags: &str, set: &str, expression: &str) -> String {
    let dir = Sandbox::new();
    generate(&dir, &format!("--seed 1 --db puzzles.db {flags}")).success().prints("");
    dir.run(&["solve", "--rules", set]).success();
    dir.sql(&format!(
        "SELECT DISTINCT {expression} FROM solves LEFT JOIN ratings USING (puzzle_id)"
    ))
}

/// Checks through `import` that each puzzle has one solution, and several without any one clue.
fn assert_minimal(puzzles: &str) {
    let dir = Sandbox::new();
    let mut lines: Vec<_> = puzzles.lines().map(str::to_owned).collect();
    for puzzle in puzzles.lines() {
        let clues = puzzle.match_indices(|c| c != '.');
        lines.extend(clues.map(|(at, _)| format!("{}.{}", &puzzle[..at], &puzzle[at + 1..])));
    }
    dir.write("all.txt", lines.join("\n"));
    dir.run(&["import", "all.txt"]).success();
    assert_eq!(dir.sql("SELECT grid FROM puzzles ORDER BY id"), puzzles.trim_end());
    assert_eq!(dir.sql("SELECT DISTINCT reason FROM rejects"), "multiple-solutions");
}

#[test]
fn puzzles_are_minimal_with_one_solution() {
    let ran = generate(&Sandbox::new(), "--count 50 --seed 1").success();
    assert_eq!(ran.stdout.lines().count(), 50);
    assert_minimal(&ran.says("generated 50 puzzles with --seed 1").stdout);
}

#[test]
fn symmetric_puzzles_are_still_minimal() {
    type Image = fn(usize, usize) -> (usize, usize);
    let symmetries: [(&str, Image); 6] = [
        ("rotate180", |row, col| (8 - row, 8 - col)),
        ("rotate90", |row, col| (col, 8 - row)),
        ("mirror", |row, col| (row, 8 - col)),
        ("flip", |row, col| (8 - row, col)),
        ("diagonal", |row, col| (col, row)),
        ("antidiagonal", |row, col| (8 - col, 8 - row)),
    ];
    for (name, image) in symmetries {
        let ran = generate(&Sandbox::new(), &format!("-n 2 --seed 1 --symmetry {name}")).success();
        assert_minimal(&ran.stdout);
        for puzzle in ran.stdout.lines() {
            let is_blank = |(row, col): (usize, usize)| puzzle.as_bytes()[9 * row + col] == b'.';
            let keeps =
                |cell: usize| is_blank((cell / 9, cell % 9)) == is_blank(image(cell / 9, cell % 9));
            assert!((0..81).all(keeps), "{name}: {puzzle}");
        }
    }
}

#[test]
fn a_seed_gives_the_same_puzzles_on_any_number_of_threads() {
    let dir = Sandbox::new();
    for flags in ["--count 200", "--count 4 --tier easy"] {
        let one = generate(&dir, &format!("{flags} --seed 5 --threads 1")).success().stdout;
        generate(&dir, &format!("{flags} --seed 5 --threads 4")).success().prints(&one);
        let other = generate(&dir, &format!("{flags} --seed 6")).success().stdout;
        let all: HashSet<_> = one.lines().chain(other.lines()).collect();
        assert_eq!(all.len(), 2 * one.lines().count());
    }
}

#[test]
fn the_seed_that_was_drawn_is_named() {
    let dir = Sandbox::new();
    let first = generate(&dir, "").success();
    let seed = first.stderr.split_whitespace().last().unwrap();
    generate(&dir, &format!("--seed {seed}")).success().prints(&first.stdout);
}

#[test]
fn tiers_and_rating_ranges_are_met() {
    for tier in ["easy", "medium", "hard", "diabolical"] {
        assert_eq!(distinct_after_solving(&format!("-n 4 --tier {tier}"), "se", "tier"), tier);
    }
    assert_eq!(distinct_after_solving("-n 5 --rating 3..4", "se", "er BETWEEN 3 AND 4"), "1");
    assert_eq!(distinct_after_solving("-n 5 --rating 7.3..", "se", "er >= 7.3"), "1");
    assert_eq!(distinct_after_solving("-n 3 --rating 2.3..2.4", "se", "er"), "2.3");
}

#[test]
fn the_hardest_rule_is_met_in_the_first_set_that_has_it() {
    for (rule, set) in [
        ("x-wing", "classic"),
        ("naked-single", "classic"),
        ("guess", "classic"),
        ("xy-wing", "extended"),
        ("skyscraper", "patterns"),
        ("unique-loop", "se"),
    ] {
        let flags = format!("-n 2 --hardest {rule}");
        assert_eq!(distinct_after_solving(&flags, set, "hardest_rule"), rule);
    }
    let flags = "-n 2 --hardest Y-wing --rules singles,xy-wing";
    assert_eq!(distinct_after_solving(flags, "singles,xy-wing", "hardest_rule"), "xy-wing");
}

#[test]
fn a_plainly_impossible_request_is_refused_at_once() {
    let dir = Sandbox::new();
    for (flags, cause) in [
        ("--tier easy --rating 7..", "minimal puzzles of the tier easy rate 1.2"),
        ("--tier hard --rating 7..", "the tier hard rate from 2.5 to 4.9"),
        ("--tier hard --hardest nishio", "nishio rates at least 7.5"),
        ("--rating 12..", "no minimal puzzle has such a rating"),
        ("--rating 1.3..1.4", "no minimal puzzle has such a rating"),
        ("--rating 5..3", "5 is above 3"),
        ("--tier easy --hardest x-wing", "x-wing rates at least 3.2"),
        ("--tier diabolical --hardest pointing", "pointing rates at most 2.6"),
        ("--tier hard --hardest hidden-single", "hidden-single rates at most 2.3"),
        ("--hardest x-wing --rules singles", "`singles` does not have x-wing"),
        ("--hardest what-if", "--rules classic,what-if"),
        ("--hardest backtrack", "never the hardest rule"),
        ("--hardest x-wnig", "did you mean `x-wing`"),
    ] {
        generate(&dir, &format!("{flags} --db puzzles.db")).exits(2).says(cause);
    }
    assert!(!dir.path("puzzles.db").exists());
}

#[test]
fn a_fruitless_search_gives_up() {
    let ran = generate(&Sandbox::new(), "--rating 11.9 --timeout 0.2").exits(1);
    ran.prints("").says("found 0 of 1 puzzle, and no more in 0.2 s");
}

#[test]
fn the_database_gets_the_printed_puzzles_once() {
    let dir = Sandbox::new();
    let printed = generate(&dir, "-n 30 --seed 2").success().stdout;
    generate(&dir, "-n 30 --seed 2 --db puzzles.db").success().says("imported 30 puzzles");
    generate(&dir, "-n 30 --seed 2 --db puzzles.db").success().says("imported 0 puzzles");
    assert_eq!(dir.sql("SELECT grid FROM puzzles ORDER BY id"), printed.trim_end());
    assert_eq!(dir.sql("SELECT count(DISTINCT canonical) FROM puzzles"), "30");
    assert_eq!(dir.sql("SELECT path, complete FROM sources"), "generated-2|1");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let dir = Sandbox::new();
    let mut child = dir.command(&["generate", "--count", "1000000000"]).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first.len(), 81);
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).success().stderr, "");
}
