//! Readers and writers that meet at one file.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rusqlite::Connection;

use super::{count, signal};
use crate::sandbox::{EASY, HARD, Ran, Sandbox};
use crate::solve::support::{imported, tamper};

/// Starts a command, and waits until it says that it is waiting for `someone`.
fn waiting(dir: &Sandbox, args: &[&str], someone: &str) -> Child {
    let mut child = dir.command(args).spawn().unwrap();
    let mut notice = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut notice).unwrap();
    assert!(notice.starts_with(&format!("waiting for {someone}")), "{notice}");
    child
}

/// Takes away the right to write in the sandbox, and gives the binary as run by a user who is bound by that.
fn without_permission(dir: &Sandbox, tools: &Sandbox) -> Command {
    let mut copy = Command::new("cp");
    assert!(
        copy.arg(env!("CARGO_BIN_EXE_ninefold")).arg(tools.path("")).status().unwrap().success()
    );
    fs::set_permissions(tools.path(""), Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(dir.path(""), Permissions::from_mode(0o555)).unwrap();
    let mut command = Command::new(tools.path("ninefold"));
    if dir.path("").metadata().unwrap().uid() == 0 {
        command.uid(65534);
    }
    command.current_dir(tools.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn permit(dir: &Sandbox) {
    fs::set_permissions(dir.path(""), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_writer_behind_a_stalled_reader_says_so_and_holds_up_nobody() {
    let dir = imported(EASY);
    let stalled = Connection::open(dir.path("puzzles.db")).unwrap();
    stalled.execute_batch("BEGIN; SELECT count(*) FROM puzzles").unwrap();
    let cancelled = waiting(&dir, &["solve"], "a program that is reading");
    let writer = waiting(&dir, &["solve"], "another ninefold command");
    assert_eq!(count(&dir, "puzzles"), 1);
    signal(&cancelled, "INT");
    Ran::from(cancelled.wait_with_output().unwrap())
        .dies_of("INT")
        .says("interrupted. Nothing was changed");
    drop(stalled);
    Ran::from(writer.wait_with_output().unwrap()).success().says("1 puzzle in");
}

#[test]
fn a_reader_behind_another_programs_lock_says_so_and_can_be_stopped() {
    let dir = imported(EASY);
    let other = Connection::open(dir.path("puzzles.db")).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let reader = waiting(&dir, &["runs"], "a program that has locked");
    signal(&reader, "INT");
    Ran::from(reader.wait_with_output().unwrap()).dies_of("INT").says("interrupted");
}

#[test]
fn a_read_only_database_is_read_with_its_log_through_a_link() {
    let (live, dir, tools) = (imported(EASY), Sandbox::new(), Sandbox::new());
    let reader = Connection::open(live.path("puzzles.db")).unwrap();
    reader.execute_batch("PRAGMA journal_mode = WAL; BEGIN; SELECT * FROM puzzles").unwrap();
    live.write("hard.txt", HARD);
    let writer = waiting(&live, &["import", "hard.txt"], "a program that is reading");
    for name in ["puzzles.db", "puzzles.db-wal"] {
        fs::copy(live.path(name), dir.path(name)).unwrap();
    }
    drop(reader);
    Ran::from(writer.wait_with_output().unwrap()).success();
    symlink(dir.path("puzzles.db"), tools.path("puzzles.db")).unwrap();
    let query = ["query", "--format=csv", "SELECT count(*) AS n FROM puzzles"];
    let ran = Ran::from(without_permission(&dir, &tools).args(query).output().unwrap());
    let mut merge = without_permission(&dir, &tools);
    fs::set_permissions(tools.path(""), Permissions::from_mode(0o777)).unwrap();
    let merged = Ran::from(merge.args(["merge", "--db=all.db", "puzzles.db"]).output().unwrap());
    permit(&dir);
    merged.success().says("added 2 puzzles");
    ran.success().prints("n\n2\n");
}

#[test]
fn a_writer_that_succeeds_leaves_no_work_in_the_log_alone() {
    let dir = imported(EASY);
    let reader = Connection::open(dir.path("puzzles.db")).unwrap();
    reader.execute_batch("PRAGMA journal_mode = WAL; BEGIN; SELECT * FROM puzzles").unwrap();
    let writer = waiting(&dir, &["solve", "--rules", "se"], "a program that is reading");
    reader.execute_batch("COMMIT").unwrap();
    Ran::from(writer.wait_with_output().unwrap()).success();
    assert!(dir.path("puzzles.db-wal").exists());
    let mut copy = Command::new("cp");
    assert!(
        copy.args(["puzzles.db", "copy.db"]).current_dir(dir.path("")).status().unwrap().success()
    );
    assert_eq!(dir.sql_on("copy.db", "SELECT count(*) FROM ratings"), "1");
}

#[test]
fn a_writer_waits_for_a_reader_that_may_not_share_the_log() {
    let (dir, tools) = (imported(EASY), Sandbox::new());
    tamper(&dir, "puzzles.db", "PRAGMA journal_mode = WAL");
    let endless =
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
    let mut reader = without_permission(&dir, &tools);
    reader.args(["query", "--format=csv", endless, "--db"]).arg(dir.path("puzzles.db"));
    let mut reader = reader.spawn().unwrap();
    BufReader::new(reader.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    permit(&dir);
    let writer = waiting(&dir, &["solve"], "a program that is reading");
    reader.kill().and(reader.wait()).unwrap();
    Ran::from(writer.wait_with_output().unwrap()).success();
}
