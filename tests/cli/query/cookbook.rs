//! The cookbook's recipes, run as they are printed.

use std::path::Path;
use std::process::Command;

use super::{rows, small_library};
use crate::sandbox::{Sandbox, project_file};

/// The cookbook's blocks of code in one language.
fn recipes(language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(project_file("docs/cookbook.md")).unwrap();
    let opening = format!("{language}\n");
    let blocks: Vec<_> = page
        .split("```")
        .filter_map(|block| block.strip_prefix(&opening))
        .map(str::to_owned)
        .collect();
    assert!(!blocks.is_empty(), "no {language} in the cookbook");
    blocks
}

/// What a program prints in the sandbox, with `ninefold` on its path.
fn output_of(dir: &Sandbox, program: &str, args: &[&str]) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_ninefold")).parent().unwrap().to_owned();
    let usual = std::env::var_os("PATH").unwrap();
    let path =
        std::env::join_paths([binaries].into_iter().chain(std::env::split_paths(&usual))).unwrap();
    let output = Command::new(program)
        .args(args)
        .env("PATH", path)
        .current_dir(dir.path("."))
        .output()
        .unwrap();
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_query_gives_rows() {
    let dir = small_library();
    for sql in recipes("sql") {
        assert_ne!(rows(&dir, &[&sql]), "", "{sql}");
    }
}

#[test]
#[ignore = "needs sqlite3"]
fn every_query_without_our_functions_runs_in_the_sqlite3_shell() {
    let dir = small_library();
    for sql in
        recipes("sql").iter().filter(|sql| !sql.contains("median(") && !sql.contains("corr("))
    {
        let theirs = output_of(&dir, "sqlite3", &["-bail", "puzzles.db", sql]);
        assert_eq!(theirs.lines().count(), rows(&dir, &[sql]).lines().count(), "{sql}");
    }
}

#[test]
#[ignore = "needs python3 with duckdb"]
fn python_and_duckdb_read_the_database() {
    let dir = small_library();
    for script in recipes("sh") {
        output_of(&dir, "sh", &["-ec", &script]);
    }
    let expected =
        dir.sql("SELECT tier || ' ' || count(*) FROM ratings GROUP BY tier ORDER BY min(er)");
    for script in recipes("python") {
        assert_eq!(output_of(&dir, "python3", &["-c", &script]).trim_end(), expected, "{script}");
    }
}
