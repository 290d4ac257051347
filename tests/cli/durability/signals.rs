//! Stopping when asked, and only then.

use std::io::Read;
use std::process::{Command, Stdio};

use super::{LONG_SOLVE, count, signal, solving, stop_until_done};
use crate::sandbox::Ran;
use crate::solve::support::{assert_holds, content, imported, listing, many, tamper};
use crate::upgrade::fixture;

#[test]
fn a_hangup_that_is_to_be_ignored_stops_nothing() {
    let dir = imported(&many(5));
    let other = std::fs::File::create(dir.path("puzzles.db-lock")).unwrap();
    other.lock().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' HUP; exec \"$0\" solve", env!("CARGO_BIN_EXE_ninefold")]);
    let mut child = shell.current_dir(dir.path("")).stderr(Stdio::piped()).spawn().unwrap();
    // It says that it waits for the lock, by when it has chosen the signals to catch.
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    signal(&child, "HUP");
    drop(other);
    Ran::from(child.wait_with_output().unwrap()).success();
    assert_eq!(count(&dir, "solves"), 5);
}

/// GNU `timeout` signals the command, and then its whole group.
#[test]
fn a_signal_that_comes_twice_at_once_is_one_request() {
    for name in ["TERM", "INT"] {
        let (dir, child) = solving();
        let kill = format!("kill -{name} {0}; kill -{name} {0}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        Ran::from(child.wait_with_output().unwrap())
            .dies_of(name)
            .says("What was finished is kept");
        assert_eq!(listing(&dir), ["in.txt", "puzzles.db"]);
    }
}

#[test]
fn the_first_ctrl_c_stops_the_sql_of_a_selection() {
    let dir = imported(&many(5));
    let endless = "id IN (WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
        SELECT max(i) FROM n)";
    let child = dir.command(&["solve", "--where", endless]).spawn().unwrap();
    while !dir.path("puzzles.db-wal").exists() {
        std::thread::yield_now();
    }
    signal(&child, "INT");
    Ran::from(child.wait_with_output().unwrap()).dies_of("INT").says("interrupted");
    assert_eq!(listing(&dir), ["in.txt", "puzzles.db"]);
}

#[test]
fn a_redo_that_is_stopped_loses_no_solve_and_goes_on_without_the_flag() {
    let dir = imported(&many(300));
    dir.run(&LONG_SOLVE).success();
    let before = content(&dir, "puzzles.db");
    tamper(&dir, "puzzles.db", "UPDATE solve_rows SET version = 'old'");
    let mut child = dir.command(&[&LONG_SOLVE[..], &["--redo"]].concat()).spawn().unwrap();
    while count(&dir, "solves WHERE version <> 'old'") == 0 {
        assert_eq!(count(&dir, "ratings"), 300);
    }
    child.kill().and(child.wait()).unwrap();
    assert_eq!(count(&dir, "solves WHERE recorded"), 300);
    dir.run(&LONG_SOLVE).success();
    assert_holds(&dir, "puzzles.db", &before);
    dir.run(&["verify"]).success();
}

#[test]
fn merging_and_deleting_go_on_after_ctrl_c_at_any_moment() {
    let dir = imported(&many(1200));
    let unsolved = content(&dir, "puzzles.db");
    dir.run(&["solve"]).success();
    // A new database starts as a copy, and one that is there is added to.
    dir.write("filled.db", "");
    for database in ["copy.db", "filled.db"] {
        stop_until_done(&dir, "INT", &["merge", "--db", database, "puzzles.db"]);
        assert_holds(&dir, database, &content(&dir, "puzzles.db"));
    }
    stop_until_done(&dir, "INT", &["runs", "--delete", "classic"]);
    assert_holds(&dir, "puzzles.db", &unsolved);
    stop_until_done(&dir, "INT", &["sources", "--db", "copy.db", "--delete", "in.txt"]);
    dir.run(&["verify", "--db", "copy.db"]).success().says("0 puzzles");
    assert_eq!(listing(&dir), ["copy.db", "filled.db", "in.txt", "puzzles.db"]);
}

#[test]
fn a_migration_and_an_upgrade_lose_nothing_to_a_signal_at_any_moment() {
    let calm = fixture(1);
    calm.run(&["upgrade"]).success();
    for name in ["KILL", "INT"] {
        let dir = fixture(1);
        stop_until_done(&dir, name, &["upgrade"]);
        assert_holds(&dir, "puzzles.db", &content(&calm, "puzzles.db"));
        dir.run(&["verify"]).success();
    }
}
