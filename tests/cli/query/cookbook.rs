//! The cookbook's recipes, run as they are printed.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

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

/// The library, after the commands that the recipes ask for.
fn prepared_library() -> Sandbox {
    let dir = small_library();
    for command in ["solve --rules extended", "measure --run classic", "measure b"] {
        dir.run(&command.split(' ').collect::<Vec<_>>()).success();
    }
    dir
}

fn recipe(with: &str) -> String {
    recipes("sql").into_iter().find(|sql| sql.contains(with)).unwrap()
}

/// `cookbook.txt` has, for each recipe in order, its number of rows, the first two and the last.
#[test]
fn every_query_gives_its_known_rows() {
    let dir = prepared_library();
    let expected: Vec<_> = include_str!("cookbook.txt").trim_end().split("\n\n").collect();
    assert_eq!(expected.len(), recipes("sql").len());
    for (sql, expected) in recipes("sql").iter().zip(expected) {
        let rows = rows(&dir, &[sql]);
        let shown = rows.lines().take(2).chain(rows.lines().skip(2).last());
        let found =
            format!("{} rows\n{}", rows.lines().count(), shown.collect::<Vec<_>>().join("\n"));
        assert_eq!(found, expected, "{sql}");
    }
}

#[test]
fn houses_and_lengths_are_those_that_explain_draws() {
    let dir = prepared_library();
    let steps_of = |run: &str, rule: &str| -> Vec<Value> {
        let lines = dir.run(&["explain", "--run", run, "--format", "jsonl"]).success().stdout;
        let walks = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let steps = walks.flat_map(|walk| walk["steps"].as_array().unwrap().clone());
        steps.filter(|step| step["rule"] == rule).collect()
    };
    let check = |with: &str, keys: Vec<String>| {
        let counted =
            keys.iter().map(|key| format!("{key}|{}", keys.iter().filter(|&k| k == key).count()));
        let found: BTreeSet<_> = rows(&dir, &[&recipe(with)]).lines().map(str::to_owned).collect();
        assert!(found.len() > 1);
        assert_eq!(found, counted.collect());
    };
    let wings = steps_of("se", "x-wing");
    let houses = wings.iter().flat_map(|step| step["houses"].as_array().unwrap());
    let bases = houses.filter(|house| house["role"] == "base");
    check(
        "x_wings",
        bases.map(|it| format!("{}|{}", it["kind"].as_str().unwrap(), it["number"])).collect(),
    );
    let links = |step: &Value| step["links"].as_array().unwrap().len().to_string();
    check("AS chains", steps_of("extended", "xy-chain").iter().map(links).collect());
}

#[test]
fn the_split_keeps_equivalent_puzzles_together() {
    let dir = small_library();
    dir.run(&["export", "--disguise", "1", "--out", "disguised.txt"]).success();
    dir.run(&["import", "disguised.txt"]).success().says("80 equivalent");
    dir.run(&["solve"]).success();
    let data = recipe("AS split").replace(';', "");
    let sides = format!(
        "SELECT sides, count(*) FROM (SELECT group_concat(DISTINCT split) AS sides
         FROM ({data}) JOIN puzzles ON id = puzzle_id GROUP BY canonical) GROUP BY 1"
    );
    let sides = rows(&dir, &[&sides]);
    let names: Vec<_> = sides.lines().filter_map(|line| line.split('|').next()).collect();
    assert_eq!(names, ["test", "train"], "{sides}");
}

#[test]
#[ignore = "needs sqlite3"]
fn every_query_without_our_functions_runs_in_the_sqlite3_shell() {
    let dir = prepared_library();
    let is_plain =
        |sql: &&String| ["median(", "corr(", "hash("].iter().all(|ours| !sql.contains(ours));
    for sql in recipes("sql").iter().filter(is_plain) {
        let theirs = output_of(&dir, "sqlite3", &["-bail", "puzzles.db", sql]);
        let sorted = |rows: &str| rows.lines().map(str::to_owned).collect::<BTreeSet<_>>();
        assert_eq!(sorted(&theirs), sorted(&rows(&dir, &[sql])), "{sql}");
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
