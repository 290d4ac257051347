//! Kills, interrupts, full disks, other processes and files that are not ours.
#![cfg(unix)]

mod sharing;
mod signals;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::time::Duration;

use crate::sandbox::{EASY, Ran, SLOW, Sandbox};
use crate::solve::support::{
    assert_holds, content, imported, listing, many, relabelled, sample, tamper,
};

const READERS: [&[&str]; 5] =
    [&["query", "SELECT count(*) FROM steps"], &["runs"], &["verify"], &["schema"], &["export"]];
const WRITERS: [&[&str]; 6] = [
    &["import", "in.txt"],
    &["analyze", "in.txt"],
    &["solve"],
    &["upgrade"],
    &["runs", "--delete", "classic"],
    &["sources", "--delete", "in.txt"],
];

/// It takes the puzzles in order, and leaves a core to the test.
const LONG_SOLVE: [&str; 5] = ["solve", "--rules", "se", "--threads", "1"];

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn count(dir: &Sandbox, name: &str) -> usize {
    let ran = dir.run(&["query", "--format=csv", &format!("SELECT count(*) FROM {name}")]);
    ran.success().stdout.lines().last().unwrap().parse().unwrap()
}

/// Starts a solve that would take many minutes, and waits for its first commit.
fn solving() -> (Sandbox, Child) {
    let dir = imported(&(many(200) + &relabelled(SLOW, 2800)));
    let mut child = dir.command(&LONG_SOLVE).spawn().unwrap();
    while count(&dir, "solves") == 0 {
        assert!(child.try_wait().unwrap().is_none());
    }
    (dir, child)
}

/// Signals a command later each time, until it gets to its end.
fn stop_until_done(dir: &Sandbox, name: &str, args: &[&str]) {
    let mut delay = Duration::from_millis(1);
    loop {
        let child = dir.command(args).spawn().unwrap();
        std::thread::sleep(delay);
        signal(&child, name);
        let ran = Ran::from(child.wait_with_output().unwrap());
        match ran.code {
            Some(_) => return drop(ran.success()),
            None if name == "KILL" || ran.stderr.is_empty() => {}
            None if ran.stderr.contains(" is deleted, and ") => return,
            None if ran.stderr.contains("error: ") => drop(ran.dies_of(name).says("interrupted. ")),
            // The signal came too late to stop anything.
            None => return,
        }
        delay = delay * 4 / 3;
    }
}

#[test]
fn after_kills_at_any_moment_the_rows_are_those_of_an_undisturbed_run() {
    let puzzles = many(700) + "12345\n" + &many(1500);
    let (calm, dir) = (imported(&puzzles), Sandbox::new());
    calm.run(&["solve"]).success();
    dir.write("in.txt", &puzzles);
    stop_until_done(&dir, "KILL", &["import", "in.txt"]);
    stop_until_done(&dir, "KILL", &["solve"]);
    assert_holds(&dir, "puzzles.db", &content(&calm, "puzzles.db"));
    assert_eq!(listing(&dir), ["in.txt", "puzzles.db"]);
}

#[test]
fn a_killed_run_can_be_read_at_once() {
    let (dir, mut child) = solving();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(count(&dir, "ratings") > 0);
    dir.run(&["verify"]).success();
}

#[test]
fn ctrl_c_keeps_what_is_finished_and_closes_the_file() {
    let (dir, child) = solving();
    signal(&child, "INT");
    Ran::from(child.wait_with_output().unwrap()).dies_of("INT").says("interrupted");
    assert_eq!(listing(&dir), ["in.txt", "puzzles.db"]);
    assert!((1..3000).contains(&count(&dir, "ratings")));
    assert_eq!(dir.sql("SELECT DISTINCT outcome FROM solves"), "deduced");
    dir.run(&["verify"]).success();
}

#[test]
fn readers_work_during_a_solve_and_a_second_writer_waits() {
    use std::io::{BufRead, BufReader};
    let (dir, first) = solving();
    dir.run(&["verify"]).success();
    dir.run(&["report"]).success();
    let mut second = dir.command(&["import", "in.txt"]).spawn().unwrap();
    let mut notice = String::new();
    BufReader::new(second.stderr.as_mut().unwrap()).read_line(&mut notice).unwrap();
    assert!(notice.contains("waiting for another ninefold command"), "{notice}");
    signal(&first, "TERM");
    Ran::from(first.wait_with_output().unwrap()).dies_of("TERM");
    Ran::from(second.wait_with_output().unwrap()).success().says("already imported");
}

#[test]
fn writers_that_start_together_store_nothing_twice() {
    let (calm, dir) = (imported(&sample(2)), Sandbox::new());
    calm.run(&["solve"]).success();
    dir.write("in.txt", sample(2));
    for args in [&["import", "in.txt"][..], &["solve"]] {
        for child in [(); 4].map(|()| dir.command(args).spawn().unwrap()) {
            Ran::from(child.wait_with_output().unwrap()).success();
        }
    }
    assert_holds(&dir, "puzzles.db", &content(&calm, "puzzles.db"));
}

/// A limit on the size of files fails a write just as a full disk does.
#[test]
fn a_full_disk_gives_a_clear_error_and_a_sound_database() {
    let dir = imported(&many(1500));
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -f 2400; exec \"$0\" solve"]);
    shell.arg(env!("CARGO_BIN_EXE_ninefold")).current_dir(dir.path(""));
    Ran::from(shell.output().unwrap()).exits(1).says("the disk may be full");
    dir.run(&["verify"]).success();
    dir.run(&["solve"]).success();
    dir.run(&["verify"]).success().says("1,500 solves");
}

#[test]
fn a_foreign_damaged_or_newer_database_is_refused_and_left_untouched() {
    let dir = imported(&sample(8));
    dir.run(&["solve"]).success();
    let sound = fs::read(dir.path("puzzles.db")).unwrap();
    dir.write("newer.db", &sound);
    tamper(&dir, "newer.db", "PRAGMA user_version = 1000");
    tamper(&dir, "other.db", "CREATE TABLE notes (text)");
    tamper(&dir, "logged.db", "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)");
    dir.write("byte.db", "x");
    dir.write("cut.db", &sound[..sound.len() / 2]);
    dir.write("smudged.db", [&sound[..sound.len() - 16384], &[0xab; 16384]].concat());
    let names = listing(&dir);
    for (database, cause) in [
        ("newer.db", "newer release"),
        ("other.db", "not a ninefold database"),
        ("logged.db", "not a ninefold database"),
        ("in.txt", "not a ninefold database"),
        ("byte.db", "not a ninefold database"),
        ("cut.db", "damaged"),
        ("smudged.db", "damaged"),
    ] {
        let before = fs::read(dir.path(database)).unwrap();
        for command in READERS.into_iter().chain(WRITERS).chain([&["merge", "puzzles.db"][..]]) {
            dir.run(&[command, &["--db", database]].concat()).exits(1).says(database).says(cause);
        }
        assert!(fs::read(dir.path(database)).unwrap() == before, "{database} was changed");
        assert_eq!(listing(&dir), names);
    }
}

#[test]
fn readers_create_and_change_nothing_and_need_no_permission_to_write() {
    let empty = Sandbox::new();
    let dir = imported(EASY);
    dir.run(&["solve"]).success();
    let before = fs::read(dir.path("puzzles.db")).unwrap();
    let permit = |name, mode| fs::set_permissions(dir.path(name), Permissions::from_mode(mode));
    permit("puzzles.db", 0o444).and(permit("", 0o555)).unwrap();
    for command in READERS {
        empty.run(command).exits(1).says("no database at puzzles.db");
        dir.run(command).success();
    }
    permit("", 0o755).unwrap();
    assert!(listing(&empty).is_empty());
    assert_eq!(listing(&dir), ["in.txt", "puzzles.db"]);
    assert!(fs::read(dir.path("puzzles.db")).unwrap() == before);
}
