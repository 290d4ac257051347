//! `ninefold runs`.

use crate::sandbox::{EASY, HARD};
use crate::solve::support::{assert_holds, content, imported, many};

#[test]
fn runs_are_listed_with_their_progress() {
    let dir = imported(EASY);
    dir.run(&["runs"]).success().prints("").says("no runs yet");
    dir.run(&["solve", "--name", "old\x1b[31m"]).success();
    dir.run_with_input(&["import", "-"], HARD).success();
    dir.run(&["solve", "--record", "none"]).success();
    let listed = dir.run(&["runs"]).success().stdout;
    let without_time: Vec<_> = listed.lines().map(|line| &line[..line.len() - 22]).collect();
    assert_eq!(
        without_time,
        [
            r"run            solved  left  deduced  guessed  timeouts  errors  steps",
            r"old\u{1b}[31m       1     1        1        0         0       0     57",
            r"classic             2     0        1        1         0       0      0",
        ]
    );
}

#[test]
fn deleting_a_run_gives_its_space_back_and_spares_the_others() {
    let dir = imported(&many(600));
    let size = || dir.path("puzzles.db").metadata().unwrap().len();
    let before_either = size();
    dir.run(&["solve", "--rules", "singles"]).success();
    let first_run = size() - before_either;
    dir.run(&["solve"]).success();
    let (with_both, kept) =
        (size(), "SELECT count(*), sum(digit) FROM effects WHERE run = 'classic'");
    let effects = dir.sql(kept);
    dir.run(&["runs", "--delete", "singles"]).success().says("deleted the run `singles`");
    assert!(with_both - size() > first_run * 9 / 10, "{with_both} {first_run} {}", size());
    assert_eq!(dir.sql("SELECT name FROM runs"), "classic");
    assert_eq!(dir.sql(kept), effects);
    dir.run(&["verify"]).success();
}

#[test]
fn ratings_go_with_the_last_run_that_made_them() {
    let dir = imported(HARD);
    let before = content(&dir, "puzzles.db");
    for name in ["first", "second"] {
        dir.run(&["solve", "--rules", "se", "--name", name]).success();
    }
    dir.run(&["runs", "--delete", "first"]).success();
    assert_eq!(dir.sql("SELECT er FROM ratings"), "7.6");
    dir.run(&["runs", "--delete", "secnd"]).exits(1).says("did you mean \"second\"");
    dir.run(&["runs", "--delete", "second"]).success();
    assert_holds(&dir, "puzzles.db", &before);
}
