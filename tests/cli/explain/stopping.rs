//! Ctrl-C.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};

use crate::sandbox::{EASY, Ran, SLOW, Sandbox};

/// Asks once, while standard input stays open.
fn interrupted(mut child: Child) -> Ran {
    let _open = child.stdin.take();
    let kill = format!("kill -TERM {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    child.wait_with_output().unwrap().into()
}

/// Starts a command, and sends it more than a pipe holds, so that it is known to be reading.
fn reading(dir: &Sandbox, args: &[&str], input: &str) -> Child {
    let mut child = dir.command(args).spawn().unwrap();
    let input = input.to_owned() + &"\n".repeat(300_000);
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    child
}

#[test]
fn a_wait_for_standard_input_or_a_slow_solve_ends_and_leaves_no_file() {
    let dir = Sandbox::new();
    interrupted(reading(&dir, &["hint", "-"], "")).dies_of("TERM").says("interrupted");
    for out in ["a.html", "a.jsonl"] {
        let args = ["explain", "-", "--rules=se", "--out", out];
        interrupted(reading(&dir, &args, ""))
            .dies_of("TERM")
            .says(&format!("{out} was not written"));
        let stopped = loop {
            let mut solving = reading(&dir, &args, &format!("{SLOW}\n"));
            solving.stdin = None;
            let ran = interrupted(solving);
            // On a busy machine the signal may come too late to stop anything.
            if ran.stderr.contains("error: ") {
                break ran;
            }
            std::fs::remove_file(dir.path(out)).unwrap();
        };
        stopped.dies_of("TERM").says("interrupted");
    }
    assert_eq!(dir.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn lines_that_were_written_are_whole_and_counted() {
    let dir = Sandbox::new();
    let mut child =
        reading(&dir, &["explain", "-", "--format=jsonl"], &format!("{EASY}\n{EASY}\n"));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.by_ref().take(2).all(|line| line.unwrap().ends_with("}}")));
    interrupted(child).dies_of("TERM").says("The output has 2 whole lines");
    assert!(lines.next().is_none());
}
