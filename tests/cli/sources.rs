//! `ninefold sources`.

use crate::sandbox::{EASY, HARD, Sandbox};
use crate::solve::support::{sample, tamper};

/// `a.txt` has `HARD`, `EASY` and one more. `b.txt` has `EASY`, and `HARD` in disguise.
fn with_two_sources() -> Sandbox {
    let dir = Sandbox::new();
    let disguised: String = HARD.chars().rev().collect();
    dir.write("a.txt", format!("{HARD}\n{EASY}\n{}\n{}{HARD}\n", &EASY[..80], sample(999)));
    dir.write("b.txt", format!("{EASY}\n{disguised}\n"));
    dir.run(&["import", "a.txt", "b.txt"]).success();
    dir
}

#[test]
fn sources_are_listed_and_renamed() {
    let dir = with_two_sources();
    dir.run(&["sources", "--rename", "b.txt", "Sunday\x1b"]).success().says("from b.txt to Sunday");
    let listed = dir.run(&["sources"]).success().stdout;
    let without_time: Vec<_> = listed.lines().map(|line| &line[..line.len() - 22]).collect();
    assert_eq!(
        without_time,
        [
            r"path          id  entries  rejects  complete",
            r"a.txt          1        4        1       yes",
            r"Sunday\u{1b}   2        2        0       yes",
        ]
    );
    dir.run(&["import", "b.txt"]).success().says("already imported");
    dir.run(&["sources", "--rename", "2", ""]).exits(2).says("cannot be empty");
    dir.run(&["sources", "--rename", "2", "a.txt"]).success();
    dir.run(&["sources", "--delete", "a.txt"]).exits(1).says("fits the sources 1 and 2");
    dir.run(&["sources", "--delete", "c.txt"]).exits(1).says("there is no source `c.txt`");
}

#[test]
fn deleting_a_source_takes_only_the_puzzles_that_nothing_else_holds() {
    let dir = with_two_sources();
    for set in ["patterns", "se", "sukaku"] {
        dir.run(&["solve", "--rules", set]).success();
    }
    dir.run(&["measure"]).success();
    dir.run(&["measure", "--run", "patterns"]).success();
    tamper(
        &dir,
        "puzzles.db",
        "INSERT INTO collection_rows VALUES (1, 'book', 'then');
         INSERT INTO member_rows VALUES (1, 1, 3, 'key', NULL, '1')",
    );
    let kept = dir.sql("SELECT * FROM reasons WHERE puzzle_id > 1 ORDER BY 1, 2, 3");
    dir.run(&["sources", "--delete", "a.txt"]).success().says("and 1 puzzle,").says("holds 3");
    for view in ["solves", "steps", "rule_uses", "scale_ratings", "measures", "sufficient"] {
        let ids = dir.sql(&format!("SELECT DISTINCT puzzle_id FROM {view} ORDER BY 1"));
        assert_eq!(ids, "2\n3\n4", "{view}");
    }
    assert_eq!(dir.sql("SELECT * FROM reasons ORDER BY 1, 2, 3"), kept);
    assert_eq!(dir.sql("SELECT path, (SELECT count(*) FROM rejects) FROM sources"), "b.txt|0");
    dir.run(&["verify"]).success();
    dir.run(&["solve", "--rules", "se"]).success().says("nothing left to solve");
    dir.run(&["merge", "puzzles.db", "--db", "copy.db"]).success().says("3 puzzles and 9 solves");
    dir.run(&["import", "a.txt"]).success().says("imported 1 puzzle (1 equivalent");
    assert_eq!(dir.sql(&format!("SELECT id FROM puzzles WHERE grid = '{HARD}'")), "5");
    dir.run(&["solve", "--rules", "se"]).success().says("se: 1 puzzle in");
    dir.run(&["verify"]).success();
}
