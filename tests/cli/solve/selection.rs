//! Solving some of the puzzles.

use super::support::{imported, sample};
use crate::sandbox::{EASY, Sandbox};

/// The columns `solved` and `left` of a run.
pub fn standing(dir: &Sandbox, database: &str, run: &str) -> String {
    let listed = dir.run(&["runs", "--db", database]).success().stdout;
    let line = listed.lines().find(|line| line.starts_with(&format!("{run} "))).unwrap();
    line.split_whitespace().skip(1).take(2).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_run_covers_its_selections_until_it_is_given_none() {
    let dir = imported(&sample(32));
    let solved = || dir.sql("SELECT group_concat(puzzle_id) FROM solves WHERE steps > 0");
    dir.run(&["solve", "--where", "id <= 3"]).success().says("3 puzzles in");
    assert_eq!(standing(&dir, "puzzles.db", "classic"), "3 0");
    dir.run(&["solve", "--where", "id IN (5, 6)", "--timeout", "0.000000001"]).success();
    assert_eq!(standing(&dir, "puzzles.db", "classic"), "3 2");
    dir.run(&["solve", "--where", "id IN (3, 4)"])
        .success()
        .says("1 puzzle in")
        .says("; in all 3 deduced, 1 guessed, 2 timed out");
    dir.run_with_input(&["import", "-"], EASY).success();
    assert_eq!(
        (solved(), standing(&dir, "puzzles.db", "classic")),
        ("1,2,3,4".into(), "4 2".into())
    );
    dir.run(&["merge", "puzzles.db", "--db", "copy.db"]).success();
    assert_eq!(standing(&dir, "copy.db", "classic"), "4 2");

    dir.run(&["solve", "--where", "id = 2", "--redo"]).success().says("1 puzzle in");
    dir.run(&["solve"]).success().says("7 puzzles in");
    dir.run_with_input(&["import", "-"], sample(1).lines().nth(1).unwrap()).success();
    dir.run(&["solve", "--where", "id = 1"]).success().says("nothing left to solve");
    assert_eq!(standing(&dir, "puzzles.db", "classic"), "11 1");
    dir.run(&["verify"]).success();
}

#[test]
fn a_selection_may_depend_on_another_run() {
    let dir = imported(&sample(32));
    dir.run(&["solve"]).success();
    dir.run(&["solve", "--rules", "patterns", "--run", "classic", "--hardest", "guess"]).success();
    assert_eq!(
        dir.sql("SELECT puzzle_id FROM solves WHERE run = 'patterns'"),
        dir.sql("SELECT puzzle_id FROM solves WHERE run = 'classic' AND outcome = 'guessed'")
    );
}

#[test]
fn a_wrong_selection_makes_no_run() {
    let dir = imported(EASY);
    dir.run(&["solve", "--source", "other.txt"]).exits(1).says("no source `other.txt`");
    dir.run(&["solve", "--clues", "70.."]).exits(1).says("no puzzle meets the selection");
    dir.run(&["solve", "--scale", "sukaku"]).exits(2).says("use --rules sukaku");
    assert_eq!(dir.sql("SELECT count(*) FROM runs"), "0");
}
