//! Corpora and comparisons for the tests of the commands that write.

use crate::query::files;
use crate::sandbox::{EASY, HARD, Sandbox, project_file};

/// Every public row of format 1, less what depends on the clock.
const RELEASED: &[&str] = &[
    "SELECT id, path, hash, complete FROM sources ORDER BY 1",
    "SELECT * FROM puzzles ORDER BY 1",
    "SELECT * FROM entries ORDER BY 1, 2",
    "SELECT * FROM rejects ORDER BY 1, 2",
    "SELECT name, rules FROM runs ORDER BY 1",
    "SELECT run, puzzle_id, outcome, steps, guesses, backtracks, guess_depth, hardest_rule, rating,
       recorded, version FROM solves ORDER BY 1, 2",
    "SELECT * FROM solve_paths ORDER BY 1, 2",
    "SELECT run, puzzle_id, group_concat(seq || rule || depth || on_path || ifnull(rating, ''))
     FROM steps GROUP BY 1, 2",
    "SELECT run, puzzle_id, group_concat(seq || kind || row || col || digit)
     FROM effects GROUP BY 1, 2",
    "SELECT * FROM rule_uses ORDER BY 1, 2, 3",
    "SELECT * FROM rule_phases ORDER BY 1, 2, 3",
    "SELECT run, rule, tries, hits FROM rule_costs ORDER BY 1, 2",
    "SELECT * FROM ratings ORDER BY 1",
];

/// The rows that format 2 adds.
const ADDED: &[&str] = &[
    "SELECT run, puzzle_id, count(*), sum(seq * digits), sum(seq * length(variant)), sum(length)
     FROM reasons GROUP BY 1, 2",
    "SELECT run, puzzle_id, sum(seq * (9 * row + col) * length(role)), sum(role = 'special')
     FROM reason_cells GROUP BY 1, 2",
    "SELECT run, puzzle_id, sum(seq * number * unicode(kind) * length(role))
     FROM reason_houses GROUP BY 1, 2",
    "SELECT * FROM bottlenecks ORDER BY 1, 2",
    "SELECT * FROM scale_ratings ORDER BY 1, 2",
    "SELECT * FROM measures ORDER BY 1",
    "SELECT * FROM needs ORDER BY 1, 2, 3",
    "SELECT * FROM family_needs ORDER BY 1, 2, 3",
    "SELECT * FROM sufficient ORDER BY 1, 2, 3",
    "SELECT name FROM collections ORDER BY 1",
    "SELECT * FROM members ORDER BY 1, 2",
];

/// Every `step`th puzzle of the sample, a line each, from the easiest ratings up. None is `EASY` or
/// `HARD`.
pub fn sample(step: usize) -> String {
    let text = std::fs::read_to_string(project_file("data/sample.txt")).unwrap();
    let puzzles = text.lines().filter(|line| !line.starts_with('#')).filter_map(|l| l.get(..81));
    puzzles
        .filter(|&puzzle| puzzle != EASY && puzzle != HARD)
        .step_by(step)
        .map(|puzzle| format!("{puzzle}\n"))
        .collect()
}

/// `count` distinct puzzles: the sample over and over, with its digits relabelled.
pub fn many(count: usize) -> String {
    relabelled(&sample(1), count)
}

/// `count` distinct puzzles: these over and over, with their digits relabelled.
pub fn relabelled(puzzles: &str, count: usize) -> String {
    let mut random = fastrand::Rng::with_seed(9);
    let mut seen = std::collections::HashSet::new();
    let relabel = |puzzle: &str| {
        let mut digits = *b"123456789";
        random.shuffle(&mut digits);
        let label = |c: char| c.to_digit(10).map_or(c, |d| digits[d as usize - 1].into());
        puzzle.chars().map(label).chain(['\n']).collect::<String>()
    };
    puzzles.lines().cycle().map(relabel).filter(|p| seen.insert(p.clone())).take(count).collect()
}

/// A sandbox whose `puzzles.db` holds these puzzles, read from `in.txt`.
pub fn imported(puzzles: &str) -> Sandbox {
    let dir = Sandbox::new();
    dir.write("in.txt", puzzles);
    dir.run(&["import", "in.txt"]).success();
    dir
}

/// What a database holds, for [`assert_holds`].
pub fn content(dir: &Sandbox, database: &str) -> Vec<String> {
    RELEASED.iter().chain(ADDED).map(|query| dir.sql_on(database, query)).collect()
}

/// Checks that a database holds exactly `expected`.
#[track_caller]
pub fn assert_holds(dir: &Sandbox, database: &str, expected: &[String]) {
    for (query, expected) in RELEASED.iter().chain(ADDED).zip(expected) {
        let found = dir.sql_on(database, query);
        let first_difference = found.lines().zip(expected.lines()).find(|(a, b)| a != b);
        assert!(found == *expected, "{query} differs: {first_difference:?}");
    }
}

/// Changes a database behind the product's back, and says how many rows that touched.
pub fn tamper(dir: &Sandbox, database: &str, statement: &str) -> u64 {
    let connection = rusqlite::Connection::open(dir.path(database)).unwrap();
    connection.execute_batch(&format!("PRAGMA foreign_keys = OFF; {statement}")).unwrap();
    connection.total_changes()
}

/// The names in the sandbox, in order.
pub fn listing(dir: &Sandbox) -> Vec<String> {
    files(dir, ".")
}
