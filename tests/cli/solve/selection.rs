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

/// How many puzzles `export` selects.
fn selected(dir: &Sandbox, flags: &[&str]) -> String {
    dir.run(&[&["export"], flags].concat()).success().stdout.lines().count().to_string()
}

#[test]
fn uses_guess_finds_every_guessed_puzzle_and_solvable_the_deduced_ones() {
    let dir = imported(&sample(8));
    dir.run(&["solve", "--record", "none"]).success();
    let guessed = dir.sql("SELECT count(*) FROM solves WHERE outcome = 'guessed'");
    let on_path = "SELECT count(*) FROM rule_uses WHERE rule = 'guess' AND path_uses > 0";
    assert_ne!(guessed, dir.sql(on_path), "some guesses must all have failed");
    assert_eq!(selected(&dir, &["--uses", "guess"]), guessed);

    let by_classic = selected(&dir, &["--solvable", "singles"]);
    dir.run(&["solve", "--record", "none", "--rules", "singles"]).success();
    let deduced = "SELECT count(*) FROM solves WHERE run = 'singles' AND outcome = 'deduced'";
    assert_eq!(by_classic, dir.sql(deduced));
    dir.run(&["export", "--solvable", "patterns"]).exits(1).says("solve --rules patterns`");
}

#[test]
fn a_selection_takes_the_scale_that_has_ratings_and_advice_names_the_database() {
    let dir = imported(EASY);
    dir.run(&["solve", "--rules", "sukaku"]).success();
    let easy = dir.run(&["pick", "--rating", "..2.3", "--format", "jsonl"]).success();
    let er = dir.sql("SELECT er FROM scale_ratings");
    assert!(easy.says("ratings of `sukaku`").stdout.contains(&format!("\"er\":{er}")));
    std::fs::rename(dir.path("puzzles.db"), dir.path("my bank.db")).unwrap();
    dir.run(&["export", "--db", "my bank.db", "--scale", "exchange", "--tier", "easy"])
        .exits(1)
        .says("`ninefold solve --rules exchange --db 'my bank.db'` rates them");
}

#[test]
fn a_selection_leaves_out_what_only_an_earlier_version_of_a_file_held() {
    let dir = imported(&sample(32));
    dir.write("in.txt", sample(64) + "\n" + EASY);
    dir.run(&["import", "in.txt"]).success();
    assert_eq!(dir.sql("SELECT count(*) FROM puzzles"), "11");
    assert_eq!(selected(&dir, &[]), "6");
    assert_eq!(selected(&dir, &["--source", "1"]), "10");
}

#[test]
fn a_named_scale_is_kept_and_a_few_ratings_on_se_hide_no_others() {
    let dir = imported(&sample(32));
    dir.run(&["solve", "--rules", "sukaku"]).success();
    let rated = |flags: &[&str]| {
        let ran = dir.run(&[&["export", "--format", "jsonl"], flags].concat()).success();
        ran.stdout.lines().filter(|line| !line.contains("\"er\":null")).count()
    };
    let in_tiers = |flags: &[&str]| {
        let ran = dir.run(&[&["query", "tiers", "--format", "csv"], flags].concat()).success();
        let counts = ran.stdout.lines().skip(1).map(|line| line.split(',').nth(1).unwrap());
        counts.map(|count| count.parse::<usize>().unwrap()).sum::<usize>()
    };
    assert_eq!((rated(&[]), rated(&["--scale", "se"]), in_tiers(&[])), (10, 0, 10));
    dir.run(&["pick", "--scale", "se", "--tier", "hard"]).exits(1).says("no puzzle is rated");

    dir.write("plan.toml", "name = 'book'\n[[level]]\npreset = 'beginner'\ncount = 2\n");
    dir.run(&["bank", "plan.toml"]).success();
    assert_eq!((rated(&[]), rated(&["--scale", "se"])), (10, 2));
    assert_eq!(rated(&["--collection", "book"]), 2);
    assert_eq!((in_tiers(&[]), in_tiers(&["--param", "source=generated-book/beginner"])), (10, 2));
    dir.run(&["export"]).success().says("ratings of `sukaku`");
    dir.run(&["report", "--scale", "se"]).success();
    assert!(dir.read("puzzles-report/index.html").contains("--scale se"));

    dir.run(&["solve", "--rules", "se"]).success();
    assert_eq!((rated(&[]), rated(&["--scale", "sukaku"])), (12, 10));
}
