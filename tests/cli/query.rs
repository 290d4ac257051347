//! `ninefold query`.

mod attach;
mod charts;
pub mod cookbook;
mod datasets;
mod functions;
pub mod named;

use std::io::{BufRead, BufReader};

use crate::sandbox::{EASY, HARD, Sandbox, project_file};

/// Never ends.
const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

/// A database of two puzzles, solved by `classic`.
pub fn two_puzzles() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("two.txt", format!("{EASY}\n{HARD}\n"));
    dir.run(&["import", "two.txt"]).success();
    dir.run(&["solve"]).success();
    dir
}

/// A database of two sources that share ten puzzles, solved by `classic` and `se`. `a.txt` has 50
/// puzzles and a faulty line. `b.csv` has 40, each with a publisher's `Difficulty`.
pub fn small_library() -> Sandbox {
    let dir = Sandbox::new();
    let sample = std::fs::read_to_string(project_file("data/sample.txt")).unwrap();
    let grids: Vec<_> = sample.lines().step_by(2).take(80).map(|line| &line[..81]).collect();
    dir.write("a.txt", format!("{}\n{}\n", grids[..50].join("\n"), &EASY[..80]));
    let rows = (40..80).map(|n| format!("{},{}\n", grids[n], if n < 60 { "mild" } else { "wild" }));
    dir.write("b.csv", format!("puzzle,Difficulty\n{}", rows.collect::<String>()));
    dir.run(&["import", "a.txt", "b.csv"]).success();
    dir.run(&["solve"]).success();
    dir.run(&["solve", "--rules", "se"]).success();
    dir
}

/// The names in a folder, in order.
pub fn files(dir: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(dir.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The rows that `query` prints as CSV, in the form of [`Sandbox::sql`].
pub fn rows(dir: &Sandbox, args: &[&str]) -> String {
    csv_rows(&dir.run(&[&["query", "--format", "csv"], args].concat()).success().stdout)
}

/// The rows of a CSV text after its header, in the form of [`Sandbox::sql`].
pub fn csv_rows(text: &str) -> String {
    let records = csv::Reader::from_reader(text.as_bytes()).into_records();
    records
        .map(|record| record.unwrap().iter().collect::<Vec<_>>().join("|"))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn each_format_prints_every_kind_of_value() {
    let dir = two_puzzles();
    let sql = "SELECT 1 AS n, 7.2 AS er, 'a,\"b\"' AS text UNION ALL SELECT -20, NULL, x'00ff'";
    let printed = |format| dir.run(&["query", sql, "--format", format]).success();
    printed("table").prints("  n   er  text\n---  ---  -----\n  1  7.2  a,\"b\"\n-20       00ff\n");
    printed("csv").prints("n,er,text\n1,7.2,\"a,\"\"b\"\"\"\n-20,,00ff\n");
    let objects = [r#"{"n":1,"er":7.2,"text":"a,\"b\""}"#, r#"{"n":-20,"er":null,"text":"00ff"}"#];
    printed("jsonl").prints(&format!("{}\n", objects.join("\n")));
    printed("json").prints(&format!("[\n{}\n]\n", objects.join(",\n")));
}

#[test]
fn an_empty_result_is_still_well_formed() {
    let dir = two_puzzles();
    for (format, output) in
        [("table", "id\n--\n"), ("csv", "id\n"), ("json", "[]\n"), ("jsonl", "")]
    {
        dir.run(&["query", "SELECT id FROM puzzles WHERE 0", "--format", format])
            .success()
            .prints(output);
    }
}

#[test]
fn text_stays_text() {
    let dir = two_puzzles();
    let printed = |sql, format| dir.run(&["query", sql, "--format", format]).success();
    printed("SELECT '=1+1' AS \"@a\", -1 AS b", "csv").prints("'@a,b\n'=1+1,-1\n");
    printed("SELECT char(27, 10) AS a", "table").prints("a\n--------\n\\u{1b}\\n\n");
    printed("SELECT char(27, 155, 8238) AS a", "jsonl")
        .prints("{\"a\":\"\\u001b\\u009b\\u202e\"}\n");
    printed("SELECT '数独' AS a, 1 AS b", "table").prints("a     b\n----  -\n数独  1\n");
    printed("SELECT CAST(x'61ff' AS TEXT) AS a", "csv").prints("a\na\u{fffd}\n");
}

#[test]
fn json_keeps_both_columns_of_one_name() {
    let printed = two_puzzles().run(&["query", "SELECT 1 AS id, 2 AS id", "--format", "jsonl"]);
    printed.success().prints("{\"id\":1,\"id:2\":2}\n");
}

#[test]
fn sql_comes_from_an_argument_a_file_or_standard_input() {
    let dir = two_puzzles();
    let sql = "-- How many?\nSELECT count(*) AS n FROM puzzles; -- That is all.\n";
    dir.write("mine.sql", format!("\u{feff}{sql}"));
    for source in [&[sql][..], &["mine.sql"], &["--file", "mine.sql"], &["-"], &[]] {
        let args = [&["query", "--format", "csv"], source].concat();
        dir.run_with_input(&args, sql).success().prints("n\n2\n");
    }
    dir.run(&["query", "yours.sql"]).exits(1).says("cannot read SQL from yours.sql");
    dir.run(&["query", "/* nothing */ ;"]).exits(1).says("no SQL");
    dir.run(&["query", "SELECT 1; SELECT 2"]).exits(1).says("one statement at a time").prints("");
    dir.run(&["query"]).exits(2);
    dir.run(&["query", "--lsit"]).exits(2);
}

#[test]
fn nothing_can_be_written() {
    let dir = two_puzzles();
    let before = (files(&dir, "."), std::fs::read(dir.path("puzzles.db")).unwrap());
    for sql in [
        "DELETE FROM entries",
        "DELETE FROM puzzles",
        "UPDATE entries SET line = 0 RETURNING line",
        "WITH x AS (SELECT 1) INSERT INTO counter SELECT 9999 FROM x",
        "DROP VIEW steps",
        "CREATE TABLE mine (a)",
        "CREATE TEMP TABLE mine (a)",
        "ALTER TABLE entries ADD mine",
        "ATTACH 'other.db' AS other",
        "VACUUM",
        "VACUUM INTO 'copy.db'",
        "ANALYZE",
        "REINDEX",
        "BEGIN EXCLUSIVE",
        "PRAGMA user_version = 9",
        "PRAGMA journal_mode = WAL",
        "PRAGMA query_only = OFF",
        "PRAGMA writable_schema = ON",
        "PRAGMA wal_checkpoint",
        "PRAGMA optimize",
        "SELECT * FROM pragma_optimize",
        "SELECT load_extension('missing')",
        "SELECT 1; DELETE FROM entries",
    ] {
        dir.run(&["query", sql]).exits(1).says("read-only");
    }
    dir.run(&["query", "SELECT 1", "--out", "puzzles.db"]).exits(1).says("would be lost");
    dir.run(&["query", "SELECT 1", "--db", "missing.db"]).exits(1).says("no database");
    assert!(before == (files(&dir, "."), std::fs::read(dir.path("puzzles.db")).unwrap()));
    assert_eq!(rows(&dir, &["PRAGMA integrity_check"]), "ok");
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let dir = two_puzzles();
    for (sql, advice) in [
        ("SELECT * FROM slves", "Did you mean solves or moves?"),
        ("SELECT p.clus FROM puzzles AS p", "Did you mean clues?"),
        ("SELECT tier FROM solves", "There is a column tier in ratings, scale_ratings."),
        ("SELECT meddian(1)", "Did you mean median?"),
        ("covrage", "Did you mean coverage?"),
        ("SELECT * FROM coverage", "run `ninefold query coverage`"),
        ("SELECT 1,\n  2 FORM puzzles", "\n    2 FORM puzzles\n           ^"),
    ] {
        dir.run(&["query", sql]).exits(1).says(advice).prints("");
    }
}

#[test]
fn statistics_agree_with_their_definitions() {
    let dir = two_puzzles();
    let over = |select: &str| {
        format!(
            "WITH t(x, y) AS (VALUES (4, 2), (1, 1), (NULL, 9), (10, 4), ('5', 5)) SELECT {select} FROM t"
        )
    };
    for (select, expected) in [
        ("median(x), median(y)", "4.5|4.0"),
        ("percentile(x, 0), percentile(x, 25), percentile(x, 100)", "1.0|3.25|10.0"),
        // The squared deviations of x add up to 42, those of y to 10, and their products to 14.
        ("round(pow(stddev(x), 2), 9), round(stddev(x + 1e9) / sqrt(14), 6)", "14.0|1.0"),
        ("round(corr(x, y) * sqrt(42 * 10), 9), corr(x, 1)", "14.0|"),
        ("median(NULL), stddev(x) FILTER (WHERE y = 1), ln(0)", "||"),
        ("median(x) OVER (ROWS 1 PRECEDING)", "4.0\n2.5\n1.0\n10.0\n7.5"),
        ("round(2 * pow(stddev(y) OVER (ROWS 1 PRECEDING), 2))", "\n1.0\n64.0\n25.0\n1.0"),
    ] {
        assert_eq!(rows(&dir, &[&over(select)]), expected, "{select}");
    }
    dir.run(&["query", &over("percentile(x, 101)")]).exits(1).says("from 0 to 100");
    dir.run(&["query", &over("percentile(x, y)")]).exits(1).says("the same p");
    dir.run(&["query", "SELECT median(outcome) FROM solves"]).exits(1).says("takes numbers");
}

#[test]
fn parameters_are_bound_and_never_pasted() {
    let dir = two_puzzles();
    for (value, bound) in [
        ("3", "integer|3"),
        ("7.2", "real|7.2"),
        ("007", "text|007"),
        ("a=' OR 1", "text|a=' OR 1"),
    ] {
        assert_eq!(rows(&dir, &["SELECT typeof(:x), :x", "--param", &format!("x={value}")]), bound);
    }
    assert_eq!(rows(&dir, &["SELECT coalesce(:x, 5)"]), "5");
    dir.run(&["query", "SELECT :x"]).exits(2).says("--param x=VALUE");
    dir.run(&["query", "solve-path", "--param", "puzle=1"]).exits(2).says("Did you mean puzzle?");
    dir.run(&["query", "solve-path", "--param", "puzzle"]).exits(2).says("NAME=VALUE");
}

#[test]
fn plan_prints_a_tree_and_runs_nothing() {
    let sql = format!("{ENDLESS} SELECT count(*) FROM n");
    let ran =
        two_puzzles().run(&["query", &sql, "--plan", "--timer"]).success().says("planned in ");
    assert!(ran.stdout.starts_with("QUERY PLAN\n├─ "), "{}", ran.stdout);
    assert!(ran.stdout.contains("\n│  └─ RECURSIVE STEP\n") && ran.stdout.ends_with("└─ SCAN n\n"));
}

#[test]
fn timer_and_out_leave_standard_output_alone() {
    let dir = two_puzzles();
    let args =
        ["query", "SELECT id FROM puzzles ORDER BY id", "--format=csv", "--timer", "--out=ids.csv"];
    dir.run(&args).success().says("2 rows in ").prints("");
    assert_eq!(dir.read("ids.csv"), "id\n1\n2\n");
}

#[test]
fn a_parameter_with_several_values_is_refused_unless_it_narrows() {
    let dir = two_puzzles();
    dir.run(&["solve", "--rules", "se"]).success();
    let both = |query| dir.run(&["query", query, "--param", "run=se", "--param", "run=classic"]);
    for query in ["SELECT * FROM solves WHERE run IN (:run)", "uses-without"] {
        both(query).exits(2).says("the parameter run takes one value, not 2");
    }
    assert_eq!(both("run-summary").success().stdout.lines().count(), 4);
}

#[test]
fn an_endless_result_streams_until_its_reader_leaves() {
    let dir = two_puzzles();
    for format in ["table", "csv", "json", "jsonl"] {
        let sql = format!("{ENDLESS} SELECT i FROM n");
        let mut child = dir.command(&["query", &sql, "--format", format]).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.take(3000).any(|line| line.unwrap().contains("2000")));
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{format}: {ended:?}");
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_a_query_that_finds_no_row_and_leaves_no_file() {
    let dir = two_puzzles();
    let before = files(&dir, ".");
    let sql = format!("{ENDLESS} SELECT count(*) FROM n");
    let mut child = dir.command(&["query", &sql, "--out", "never.txt"]).spawn().unwrap();
    while files(&dir, ".") == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let signal = format!("kill -INT {}", child.id());
    std::process::Command::new("sh").args(["-c", &signal]).status().unwrap();
    let ran = crate::sandbox::Ran::from(child.wait_with_output().unwrap());
    assert_ne!(ran.says("interrupted").code, Some(0));
    assert_eq!(files(&dir, "."), before);
}
