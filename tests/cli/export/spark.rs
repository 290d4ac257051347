//! The jobs for Apache Spark, on two local workers.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::duckdb;
use crate::sandbox::{HARD, Sandbox, project_file};
use crate::solve::support::sample;

/// Runs a job on `in.txt`, with a program that fails the first time that it is given `step`.
fn submit(dir: &Sandbox, job: &str, step: &str) {
    let (program, mark) = (dir.path("flaky"), dir.path("failed"));
    let script = format!(
        "#!/bin/sh\n[ \"$1 $2\" = '{step}' ] && mkdir '{}' 2> /dev/null && exit 3\nexec '{}' \"$@\"\n",
        mark.display(),
        env!("CARGO_BIN_EXE_ninefold")
    );
    dir.write("flaky", script);
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let settings = ["driver.host=127.0.0.1", "driver.bindAddress=127.0.0.1", "ui.enabled=false"];
    let ran = Command::new("spark-submit")
        .args(
            settings.into_iter().flat_map(|setting| ["--conf".into(), format!("spark.{setting}")]),
        )
        .args(["--master", "local[2,2]", &project_file(job), "in.txt", "out", "--partitions", "3"])
        .arg("--ninefold")
        .arg(program)
        .env("SPARK_LOCAL_IP", "127.0.0.1")
        .current_dir(dir.path(""))
        .output()
        .unwrap();
    // The job's own traceback goes to standard output.
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&[ran.stderr, ran.stdout].concat())
    );
    assert!(mark.exists(), "a task was run again");
}

fn sorted(rows: &str) -> Vec<&str> {
    let mut rows: Vec<_> = rows.lines().collect();
    rows.sort_unstable();
    rows
}

#[test]
#[ignore = "needs Java and the Python packages pyspark and duckdb"]
fn slow_the_spark_job_rates_as_one_command_does() {
    let dir = Sandbox::new();
    dir.write("in.txt", format!("12345\n{}\n# a comment\n\n{}\n", sample(4), &HARD[1..]));
    submit(&dir, "spark/rate.py", "rate --each-line");
    let single = dir.run(&["rate", "in.txt", "--format", "%g|%r|%p|%d|%t|%f"]).stdout;
    let all = "FROM 'out/*.parquet' WHERE error IS";
    let rated = duckdb(&dir, &format!("SELECT puzzle, er, ep, ed, tier, effort {all} NULL"));
    assert_eq!(sorted(&rated), sorted(&single));
    assert_eq!(duckdb(&dir, &format!("SELECT count(*) {all} NOT NULL")), "2");
}

#[test]
#[ignore = "needs Java and the Python packages pyspark, pyarrow, pandas and duckdb"]
fn slow_the_spark_job_analyses_as_one_machine_does() {
    let dir = Sandbox::new();
    // The second list repeats puzzles of the first, from another partition.
    dir.write("in.txt", format!("{}\n# a comment\n{}\n{}\n", sample(8), &HARD[1..], sample(5)));
    submit(&dir, "spark/analyze.py", "export effects");
    for command in [&["import", "in.txt"][..], &["solve"], &["solve", "--rules=se"]] {
        dir.run(command).success();
    }
    let untimed =
        "run, puzzle_id, outcome, steps, guesses, backtracks, guess_depth, hardest_rule, rating";
    let whole = ["puzzles", "ratings", "steps", "effects", "reasons"].map(|view| (view, "*"));
    let parts =
        [("solves", untimed), ("entries", "line, puzzle_id"), ("rejects", "line, reason, message")];
    for (view, columns) in whole.into_iter().chain(parts) {
        let theirs = duckdb(&dir, &format!("SELECT {columns} FROM 'out/{view}/*.parquet'"));
        let ours = dir.sql(&format!("SELECT {columns} FROM {view}"));
        assert!(!ours.is_empty() && sorted(&theirs) == sorted(&ours), "{view}");
    }
}
