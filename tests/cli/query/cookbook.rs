//! The cookbook's recipes, run as they are printed.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{rows, small_library};
use crate::sandbox::{Sandbox, project_file};

/// The cookbook's blocks of code in one language.
fn recipes(language: &str) -> Vec<String> {
    blocks("docs/cookbook.md", language)
}

/// A page's blocks of code in one language.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(project_file(page)).unwrap();
    let opening = format!("{language}\n");
    let blocks: Vec<_> = page
        .split("```")
        .filter_map(|block| block.strip_prefix(&opening))
        .map(str::to_owned)
        .collect();
    assert!(!blocks.is_empty(), "no {language} on the page");
    blocks
}

/// What a program prints in the sandbox, with `ninefold` on its path.
pub fn output_of(dir: &Sandbox, program: &str, args: &[&str]) -> String {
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

/// `cookbook.txt` has, for each recipe but the data set, its number of rows, the first two and the last.
#[test]
fn every_query_gives_its_known_rows() {
    let dir = prepared_library();
    let expected: Vec<_> = include_str!("cookbook.txt").trim_end().split("\n\n").collect();
    assert_eq!(expected.len(), recipes("sql").len() - 1);
    for (sql, expected) in recipes("sql").iter().zip(expected) {
        let rows = rows(&dir, &[sql]);
        let shown = rows.lines().take(2).chain(rows.lines().skip(2).last());
        let found =
            format!("{} rows\n{}", rows.lines().count(), shown.collect::<Vec<_>>().join("\n"));
        assert_eq!(found.trim_end(), expected, "{sql}");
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
fn the_patterns_of_the_hardest_puzzles_are_found() {
    let (dir, keys) = (Sandbox::new(), ["junior-exocet", "sk-loop", "tridagon"]);
    let examples = std::fs::read_to_string(project_file("data/examples.txt")).unwrap();
    let examples = examples.lines().filter(|line| keys.iter().any(|key| line.starts_with(key)));
    dir.run_with_input(&["import", "-"], examples.collect::<Vec<_>>().join("\n")).success();
    for key in keys {
        dir.run(&["solve", "--rules", &format!("classic,{key}")]).success();
    }
    let found = rows(&dir, &[&recipe("'sk-loop'")]);
    assert!(found.lines().filter_map(|line| line.split('|').next()).eq(keys), "{found}");
}

#[test]
fn the_data_set_has_every_step_of_every_puzzle_and_no_guess_and_no_leak() {
    let dir = small_library();
    dir.run(&["export", "--disguise", "1", "--where", "id <= 30", "--out", "copies.txt"]).success();
    dir.run(&["import", "copies.txt"]).success().says("30 equivalent");
    dir.run(&["solve", "--rules", "se"]).success();
    let sql = format!(
        "SELECT group_concat(DISTINCT split) AS sides, count(*) AS steps,
           sum(rule IN ('guess', 'backtrack') OR length(position) <> 729 OR sentence = '') AS bad
         FROM ({}) JOIN puzzles ON id = puzzle_id GROUP BY canonical",
        recipe("AS split").replace(';', "")
    );
    let sql = format!(
        "SELECT group_concat(DISTINCT sides ORDER BY sides), sum(steps), sum(bad) FROM ({sql})"
    );
    let steps = dir.sql("SELECT sum(steps) FROM solves WHERE run = 'se'");
    assert_eq!(rows(&dir, &[&sql]), format!("test,train|{steps}|0"));
}

/// The most steps of SQLite's machine that a recipe may take. One that goes through a solve again
/// for each of its steps takes many times more.
fn most_work(dir: &Sandbox) -> u64 {
    20 * dir.sql("SELECT count(*) FROM steps").parse::<u64>().unwrap()
}

#[test]
fn every_query_takes_work_in_proportion_to_the_steps() {
    let dir = prepared_library();
    let connection = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    // What our functions give does not change how often they are called.
    for ours in ["corr", "hash", "minlex", "marks_before", "step_text"] {
        connection.create_scalar_function(ours, -1, Default::default(), |_| Ok(1)).unwrap();
    }
    for sql in recipes("sql") {
        let mut statement = connection.prepare(&sql).unwrap();
        statement.query_map([], |_| Ok(())).unwrap().for_each(Result::unwrap);
        let work = statement.get_status(rusqlite::StatementStatus::VmStep) as u64;
        assert!(work <= most_work(&dir), "{work} for {sql}");
    }
}

#[test]
#[ignore = "needs sqlite3"]
fn every_query_without_our_functions_runs_in_the_sqlite3_shell_in_such_work() {
    let dir = prepared_library();
    let is_plain = |sql: &&String| ["corr(", "hash("].iter().all(|ours| !sql.contains(ours));
    for sql in recipes("sql").iter().filter(is_plain) {
        let printed = output_of(&dir, "sqlite3", &["-bail", "puzzles.db", ".stats vmstep", sql]);
        let (theirs, work) = printed.split_once("VM-steps: ").unwrap();
        assert!(work.trim().parse::<u64>().unwrap() <= most_work(&dir), "{work} for {sql}");
        let sorted = |rows: &str| rows.lines().map(str::to_owned).collect::<BTreeSet<_>>();
        assert_eq!(sorted(theirs), sorted(&rows(&dir, &[sql])), "{sql}");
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
