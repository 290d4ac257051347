//! `ninefold analyze`.

use crate::sandbox::{EASY, HARD, Sandbox};
use crate::solve::support::{assert_holds, content, listing};

fn with_two_puzzles() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("in.txt", [EASY, HARD].join("\n"));
    dir
}

#[test]
fn one_command_imports_solves_rates_and_reports() {
    let dir = with_two_puzzles();
    let ran = dir.run(&["analyze", "in.txt"]).success().prints("").says("1 diabolical");
    assert!(ran.stderr.ends_with("report: puzzles-report/index.html\n"), "{}", ran.stderr);
    assert_eq!(dir.sql("SELECT run, sum(recorded) FROM solves GROUP BY 1"), "classic|2\nse|2");
    assert_eq!(dir.sql("SELECT count(*) FROM ratings"), "2");
    assert!(dir.read("puzzles-report/index.html").contains("<svg"));
    assert_eq!(listing(&dir), ["in.txt", "puzzles-report", "puzzles.db"]);

    let before = content(&dir, "puzzles.db");
    dir.run(&["analyze", "in.txt"]).success().says("se: nothing left to solve");
    assert_holds(&dir, "puzzles.db", &before);
}

#[test]
fn the_flags_reach_both_runs_and_the_report() {
    let dir = with_two_puzzles();
    let args = ["analyze", "in.txt", "--db", "a.db", "--out", "site", "--record", "none"];
    dir.run(&[&args[..], &["--timeout", "0.000000001"]].concat()).success().says("2 timed out");
    assert_eq!(dir.sql_on("a.db", "SELECT DISTINCT outcome FROM solves"), "timeout");
    dir.run(&args).success();
    assert_eq!(dir.sql_on("a.db", "SELECT count(*), sum(recorded) FROM solves WHERE steps"), "4|0");
    assert!(dir.path("site/index.html").is_file());
}

#[test]
fn a_file_with_no_puzzle_fails_but_does_not_stop_the_others() {
    let dir = with_two_puzzles();
    dir.write("empty.txt", "");
    dir.run(&["analyze", "empty.txt"]).exits(1).says("empty.txt");
    assert!(!dir.path("puzzles-report").exists());
    dir.run(&["analyze", "empty.txt", "in.txt"]).exits(1).says("report: ");
}

#[test]
fn a_bad_report_folder_is_refused_before_the_work() {
    let dir = with_two_puzzles();
    dir.run(&["analyze", "in.txt", "--out", "in.txt/site"]).exits(1).says("not a folder");
    assert_eq!(listing(&dir), ["in.txt"]);
}

#[test]
fn a_folder_with_its_own_database_and_report_is_analysed_alike_twice() {
    let dir = with_two_puzzles();
    dir.run(&["analyze", "."]).success().says("imported 2 puzzles; puzzles.db holds 2");
    let before = content(&dir, "puzzles.db");
    dir.run(&["analyze", "."]).success().says("imported 0 puzzles; puzzles.db holds 2");
    assert_holds(&dir, "puzzles.db", &before);
    assert_eq!(dir.sql("SELECT count(*) FROM sources"), "1");
}

#[test]
fn another_scale_takes_the_place_of_se() {
    let dir = with_two_puzzles();
    dir.run(&["analyze", "in.txt", "--scale", "sukaku"]).success().says("1 diabolical");
    assert_eq!(dir.sql("SELECT name FROM runs ORDER BY 1"), "classic\nsukaku");
    assert_eq!(dir.sql("SELECT scale, count(*) FROM scale_ratings GROUP BY 1"), "sukaku|2");
}
