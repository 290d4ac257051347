//! The views in other tools: how much work their joins take, and that DuckDB reads the same rows.

use std::io::Write;
use std::process::{Command, Stdio};

use rusqlite::{Connection, StatementStatus};

use crate::sandbox::{Ran, Sandbox, project_file};
use crate::solve::support::{imported, sample};

const STEP_VIEWS: [&str; 6] =
    ["steps", "effects", "reasons", "reason_cells", "reason_houses", "bottlenecks"];

/// The steps of SQLite's virtual machine that a query may take for each stored step. A plan that
/// searches a whole solve or a whole table for each row takes thousands.
const WORK_PER_STEP: u64 = 400;

fn solved() -> Sandbox {
    let dir = imported(&sample(16));
    for rules in ["classic", "se"] {
        dir.run(&["solve", "--rules", rules]).success();
    }
    dir
}

/// Every pair of step views both ways round, joins with the other views, and the cookbook's recipes
/// that need only SQLite.
fn queries(dir: &Sandbox) -> Vec<String> {
    let mut queries = Vec::new();
    for (a, b) in STEP_VIEWS.into_iter().flat_map(|a| STEP_VIEWS.map(|b| (a, b))) {
        let join =
            format!("SELECT count(*) FROM {a} AS a JOIN {b} AS b USING (run, puzzle_id, seq)");
        for (name, view) in [("a", a), ("b", b)] {
            let condition = match view {
                "effects" => "kind = 'remove'",
                "reason_cells" | "reason_houses" => "role <> 'special'",
                _ => "rule = 'guess'",
            };
            queries.push(format!("{join} WHERE run = 'classic' AND {name}.{condition}"));
        }
        queries.push(join);
        queries.push(format!(
            "SELECT count(*) FROM {a} AS a JOIN {b} AS b
             ON b.run = a.run AND b.puzzle_id = a.puzzle_id AND b.seq = a.seq + 1"
        ));
    }
    for (other, on) in [
        ("rules", "ON key = rule"),
        ("rule_uses", "USING (run, puzzle_id, rule)"),
        ("solves", "USING (run, puzzle_id) WHERE rule = 'pointing'"),
        ("ratings", "USING (puzzle_id) WHERE er > 3"),
    ] {
        for (a, b) in ["steps", "reasons"].into_iter().flat_map(|it| [(it, other), (other, it)]) {
            queries.push(format!("SELECT count(*) FROM {a} JOIN {b} {on}"));
        }
    }
    for [a, b, c] in
        [["effects", "steps", "reasons"], ["steps"; 3], ["reasons", "effects", "steps"]]
    {
        let on = "USING (run, puzzle_id, seq)";
        queries
            .push(format!("SELECT count(*) FROM {a} AS a JOIN {b} AS b {on} JOIN {c} AS c {on}"));
    }
    let pairs = queries.len();
    let cookbook = std::fs::read_to_string(project_file("docs/cookbook.md")).unwrap();
    let recipes = cookbook.split("```sql\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let connection = Connection::open(dir.path("puzzles.db")).unwrap();
    let is_plain = |sql: &&str| connection.prepare(sql).is_ok_and(|it| it.parameter_count() == 0);
    queries.extend(recipes.filter(is_plain).map(|sql| sql.trim().trim_end_matches(';').to_owned()));
    assert!(queries.len() > pairs, "the cookbook gave no recipe");
    queries
}

#[track_caller]
fn assert_bounded(dir: &Sandbox, queries: &[String], work: &[u64]) {
    let steps: u64 = dir.sql("SELECT count(*) FROM steps").parse().unwrap();
    assert_eq!(work.len(), queries.len());
    for (query, work) in queries.iter().zip(work) {
        assert!(work / steps <= WORK_PER_STEP, "{} for each step: {query}", work / steps);
    }
}

#[test]
fn joins_take_bounded_work_in_our_sqlite() {
    let dir = solved();
    let connection = Connection::open(dir.path("puzzles.db")).unwrap();
    let work = |query: &String| {
        let mut statement = connection.prepare(query).unwrap();
        statement.query_map([], |_| Ok(())).unwrap().for_each(Result::unwrap);
        statement.get_status(StatementStatus::VmStep) as u64
    };
    let queries = queries(&dir);
    assert_bounded(&dir, &queries, &queries.iter().map(work).collect::<Vec<_>>());

    let [forth, back] = ["steps JOIN rules", "rules JOIN steps"]
        .map(|join| work(&format!("SELECT count(*) FROM {join} ON key = rule")));
    assert_eq!(forth, back);
}

#[test]
#[ignore = "needs sqlite3"]
fn joins_take_bounded_work_in_the_sqlite3_shell() {
    let dir = solved();
    let queries = queries(&dir);
    dir.write("all.sql", format!(".stats vmstep\n{};\n", queries.join(";\n")));
    let mut shell = Command::new("sqlite3");
    shell.args(["-bail", "puzzles.db", ".read all.sql"]).current_dir(dir.path(""));
    let printed = Ran::from(shell.output().unwrap()).success().stdout;
    let work = printed.lines().filter_map(|line| line.strip_prefix("VM-steps: ")?.parse().ok());
    assert_bounded(&dir, &queries, &work.collect::<Vec<_>>());
}

const COMPARE_WITH_DUCKDB: &str = r#"
import collections, pathlib, sqlite3
import duckdb, duckdb_extension_sqlite_scanner as extension

def read(database, name):
    rows = database.execute(f"SELECT * FROM {name}")
    return [column[0] for column in rows.description], collections.Counter(map(repr, rows.fetchall()))

plain, duck = sqlite3.connect("puzzles.db"), duckdb.connect(config={"autoinstall_known_extensions": False})
duck.load_extension(str(next(pathlib.Path(extension.__file__).parent.rglob("*.duckdb_extension"))))
duck.execute("ATTACH 'puzzles.db' AS db (TYPE sqlite, READ_ONLY); USE db")
for (name,) in duck.execute("SHOW TABLES").fetchall():
    if not name.startswith("sqlite_"):
        assert read(duck, name) == read(plain, name), name
        print(name)
"#;

#[test]
#[ignore = "needs DuckDB's SQLite extension"]
fn every_view_reads_the_same_in_duckdb() {
    let dir = crate::upgrade::fixture(3);
    dir.run(&["upgrade"]).success();
    let mut python = Command::new(std::env::var("DUCKDB_PYTHON").unwrap_or("python3".into()));
    python.current_dir(dir.path("")).stdin(Stdio::piped());
    let mut python = python.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    python.stdin.take().unwrap().write_all(COMPARE_WITH_DUCKDB.as_bytes()).unwrap();
    let names = "SELECT name FROM sqlite_schema
        WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name";
    Ran::from(python.wait_with_output().unwrap()).success().prints(&(dir.sql(names) + "\n"));
}
