//! The named queries of `reports/`.

use std::process::{Command, Stdio};

use super::{csv_rows, files, rows, small_library};
use crate::sandbox::{EASY, Sandbox, project_file};

/// The name and the path of each file.
fn named_queries(dir: &Sandbox) -> Vec<(String, String)> {
    let named = |file: String| (file.replace(".sql", ""), project_file(&format!("reports/{file}")));
    let mut queries: Vec<_> = files(dir, &project_file("reports")).into_iter().map(named).collect();
    queries.sort();
    queries
}

/// With a disguised copy, a second scale and measures, so that every named query has something to say.
fn library_with_a_copy() -> Sandbox {
    let dir = small_library();
    dir.write("copy.txt", EASY.chars().rev().collect::<String>());
    dir.run(&["import", "copy.txt"]).success();
    dir.run(&["solve", "--rules", "sukaku", "--where", "id <= 5"]).success();
    dir.run(&["measure"]).success();
    dir.run(&["measure", "--run", "classic"]).success();
    dir
}

#[test]
fn every_file_is_listed_with_its_purpose_and_gives_rows() {
    let dir = library_with_a_copy();
    let listed = rows(&Sandbox::new(), &["--list"]);
    let queries = named_queries(&dir);
    assert_eq!(listed.lines().count(), queries.len());
    for ((name, path), line) in queries.iter().zip(listed.lines()) {
        let sql = std::fs::read_to_string(path).unwrap();
        let purpose = sql.lines().next().unwrap().strip_prefix("-- ").unwrap();
        assert!(line.starts_with(&format!("{name}|{purpose}|")), "{line}");
        dir.run(&["query", name, "--show"]).success().prints(&sql);
        // These need attempts or timeouts, and the report's tests give them some.
        let is_later = sql.contains("FROM attempts") || name == "rating-bounds";
        assert_eq!(rows(&dir, &[name]).is_empty(), is_later, "{name}");
    }
    assert!(listed.contains("|run=classic uses=naked-pair never=guess"));
}

#[test]
#[ignore = "needs sqlite3"]
fn every_file_gives_the_same_rows_in_the_sqlite3_shell() {
    let dir = library_with_a_copy();
    // Times are the only values that differ from run to run. These have a mean of 57.55.
    let writer = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    writer.execute_batch("UPDATE solve_rows SET micros = 57 + (puzzle_id <= 44)").unwrap();
    drop(writer);
    assert!(rows(&dir, &["timing"]).starts_with("classic|80|57|57|58|58|58|58|58|57.6|"));
    // Versions of SQLite round a half differently, and print reals to different lengths.
    let agree = |ours: &str, theirs: &str| match (ours.parse::<f64>(), theirs.parse::<f64>()) {
        (Ok(a), Ok(b)) if ours.contains('.') => (a - b).abs() < 0.011,
        _ => ours == theirs,
    };
    for (name, path) in named_queries(&dir) {
        let mut shell = Command::new("sqlite3");
        shell.args(["-bail", "-csv", "-header", "-readonly"]).arg(dir.path("puzzles.db"));
        let output = shell.stdin(Stdio::from(std::fs::File::open(path).unwrap())).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{name}: {output:?}");
        let (ours, theirs) =
            (rows(&dir, &[&name]), csv_rows(&String::from_utf8(output.stdout).unwrap()));
        let [ours, theirs] =
            [&ours, &theirs].map(|rows| rows.split(['|', '\n']).collect::<Vec<_>>());
        assert_eq!(ours.len(), theirs.len(), "{name}");
        assert_eq!(ours.iter().zip(&theirs).find(|(a, b)| !agree(a, b)), None, "{name}");
    }
}

/// Each answer is worked out again the long way, from the steps where they hold it.
#[test]
fn the_answers_agree_with_plain_sql() {
    let dir = library_with_a_copy();
    let check = |name: &str, parameters: &[&str], select: &str, plain: &str| {
        let sql = dir.run(&["query", name, "--show"]).success().stdout;
        let outer =
            select.replace("answer", &format!("({})", sql.trim_end().trim_end_matches(';')));
        let expected = dir.sql(plain);
        assert_ne!(expected, "", "{plain}");
        assert_eq!(rows(&dir, &[&[outer.as_str()], parameters].concat()), expected, "{name}");
    };
    check(
        "rule-frequency",
        &[],
        "SELECT run, rule, steps, puzzles, all_steps FROM answer WHERE all_steps ORDER BY 1, 2",
        "SELECT run, rule, sum(on_path), count(DISTINCT iif(on_path, puzzle_id, NULL)), count(*)
         FROM steps GROUP BY 1, 2 ORDER BY 1, 2",
    );
    check(
        "guess-depth",
        &[],
        "SELECT run, guess_depth, puzzles, wasted_steps FROM answer",
        "SELECT run, deepest, count(*), sum(wasted) FROM
           (SELECT run, max(depth) AS deepest, sum(NOT on_path) AS wasted FROM steps GROUP BY run, puzzle_id)
         GROUP BY 1, 2 ORDER BY 1, 2",
    );
    check(
        "rules-together",
        &[],
        "SELECT run, rule, other_rule, puzzles FROM answer ORDER BY 1, 2, 3",
        "WITH used AS (SELECT DISTINCT run, puzzle_id, rule FROM steps WHERE on_path)
         SELECT run, a.rule, b.rule, count(*) FROM used AS a JOIN used AS b USING (run, puzzle_id)
         GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
    );
    check(
        "timing",
        &[],
        "SELECT 1.0 * median, p90, p99 FROM answer WHERE run = 'se'",
        "WITH t AS (SELECT micros, row_number() OVER (ORDER BY micros) AS n FROM solves WHERE run = 'se')
         SELECT (SELECT avg(micros) FROM t WHERE n IN (40, 41)), b.micros, c.micros
         FROM t b, t c WHERE b.n = 72 AND c.n = 80",
    );
    check(
        "uses-without",
        &["--param", "uses=pointing"],
        "SELECT puzzle_id FROM answer",
        "SELECT puzzle_id FROM steps WHERE run = 'classic' AND rule = 'pointing' AND on_path
         EXCEPT SELECT puzzle_id FROM solves WHERE outcome = 'guessed' ORDER BY 1",
    );
    check(
        "run-differences",
        &[],
        "SELECT puzzle_id FROM answer",
        "SELECT puzzle_id FROM solves WHERE guesses ORDER BY 1",
    );
    check(
        "hardest",
        &[],
        "SELECT rating FROM answer WHERE run = 'se'",
        "SELECT er FROM ratings ORDER BY er DESC LIMIT 10",
    );
    check(
        "publisher-difficulty",
        &[],
        "SELECT difficulty, puzzles FROM answer",
        "VALUES ('mild', 20), ('wild', 20)",
    );
    assert_eq!(rows(&dir, &["source-overlap"]), "1|a.txt|2|b.csv|10|10\n1|a.txt|3|copy.txt|1|0");
    assert_eq!(rows(&dir, &["source-overlap", "--param", "source=b.csv"]), "1|a.txt|2|b.csv|10|10");
    dir.run(&["query", "uses-without", "--param", "never=no-such-rule"]).exits(1).says("never");
    check(
        "pattern-houses",
        &["--param", "rule=pointing"],
        "SELECT run, sum(steps) FROM answer WHERE role = 'base' AND kind = 'box' GROUP BY 1",
        "SELECT run, count(*) FROM steps WHERE rule = 'pointing' GROUP BY 1",
    );
    check(
        "pattern-digits",
        &[],
        "SELECT run, sum(steps) FROM answer WHERE rule = 'naked-pair' GROUP BY 1",
        "SELECT run, 2 * count(*) FROM steps WHERE rule = 'naked-pair' GROUP BY 1",
    );
    check(
        "chain-lengths",
        &[],
        "SELECT rule, sum(steps * length) FROM answer GROUP BY 1",
        "SELECT rule, sum(length) FROM reasons WHERE length GROUP BY 1",
    );
    check(
        "bottleneck-rules",
        &[],
        "SELECT run, rule, puzzles FROM answer ORDER BY 1, 2",
        "SELECT run, hardest_rule, count(*) FROM solves GROUP BY 1, 2 ORDER BY 1, 2",
    );
    dir.run(&["solve", "--without", "hidden-single", "--name", "fewer"]).success();
    check(
        "rule-needs",
        &[],
        "SELECT needed FROM answer WHERE rule = 'hidden-single'",
        "SELECT count(*) FROM solves AS a JOIN solves AS b USING (puzzle_id)
         WHERE a.run = 'classic' AND b.run = 'fewer' AND a.guesses = 0 AND b.guesses > 0",
    );
    check(
        "family-needs",
        &[],
        "SELECT needed, measured FROM answer WHERE family = 'singles'",
        "SELECT count(*), count(*) FROM solves WHERE run = 'classic' AND outcome = 'deduced'",
    );
}

#[test]
fn a_source_narrows_a_query_to_what_a_database_of_that_source_alone_gives() {
    let (both, alone) = (small_library(), Sandbox::new());
    alone.write("b.csv", both.read("b.csv"));
    alone.run(&["import", "b.csv"]).success();
    alone.run(&["solve"]).success();
    alone.run(&["solve", "--rules", "se"]).success();
    let names = [
        "rule-frequency",
        "guess-depth",
        "tiers",
        "rules-together",
        "run-summary",
        "pattern-houses",
    ];
    for name in names {
        assert_eq!(
            rows(&both, &[name, "--param", "source=b.csv"]),
            rows(&alone, &[name]),
            "{name}"
        );
    }
    let counts = |rows: String| {
        rows.lines().map(|row| row.rsplitn(5, '|').last().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        counts(rows(&both, &["rule-cost", "--param", "source=2"])),
        counts(rows(&alone, &["rule-cost"]))
    );
    let each = ["tiers", "--param", "source=a.txt", "--param", "source=b.csv"];
    let of = |name: &str| {
        let own = rows(&both, &["tiers", "--param", &format!("source={name}")]);
        own.lines().map(|row| format!("{name}|{row}")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(rows(&both, &each), format!("{}\n{}", of("a.txt"), of("b.csv")));
    let only_se = rows(&both, &["rule-frequency", "--param", "run=se"]);
    assert!(rows(&both, &["rule-frequency"]).ends_with(&only_se) && only_se.starts_with("se|"));
    both.run(&["query", "tiers", "--param", "source=c.csv"]).exits(1).says("Did you mean b.csv?");
}

#[test]
fn coverage_is_what_a_run_of_only_those_rules_solves() {
    let dir = small_library();
    let coverage = rows(&dir, &["coverage"]);
    dir.run(&["solve", "--rules", "singles,pointing,claiming", "--name", "prefix"]).success();
    for (id, path) in [(1, "a.txt"), (2, "b.csv")] {
        let solved = dir.sql(&format!(
            "SELECT sum(outcome = 'deduced'), count(*) FROM solves JOIN entries USING (puzzle_id)
             WHERE run = 'prefix' AND source_id = {id}"
        ));
        let row =
            coverage.lines().find(|row| row.starts_with(&format!("classic|{id}|{path}|claiming|")));
        assert_eq!(row.unwrap().split('|').collect::<Vec<_>>()[5..7].join("|"), solved);
    }
}

#[test]
fn a_blank_parameter_is_none_and_the_quick_counts_are_those_of_the_plain_sql() {
    let dir = library_with_a_copy();
    for (name, path) in named_queries(&dir) {
        // As Datasette binds them.
        let mut sql = std::fs::read_to_string(path).unwrap();
        for parameter in
            ["run", "rule", "source", "scale", "field", "puzzle", "uses", "never", "a", "b"]
        {
            sql = sql
                .replace(&format!(":{parameter},"), "'',")
                .replace(&format!(":{parameter})"), "'')");
            sql = sql.replace(&format!(":{parameter}\n"), "''\n");
        }
        assert_eq!(dir.sql(&sql), rows(&dir, &[&name]), "{name}");
    }
    assert_eq!(rows(&dir, &["solve-path", "--param", "run="]), rows(&dir, &["solve-path"]));
}

#[test]
fn a_count_with_too_many_groups_to_hold_is_still_that_of_the_plain_sql() {
    let dir = small_library();
    let writer = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    let more = "PRAGMA foreign_keys = OFF;
        CREATE TEMP TABLE more AS SELECT solve_rows.* FROM solve_rows, counter WHERE n <= 130;
        UPDATE more SET puzzle_id = 100 + rowid, micros = rowid;
        INSERT INTO solve_rows SELECT * FROM more";
    writer.execute_batch(more).unwrap();
    let plain = dir.sql(&std::fs::read_to_string(project_file("reports/timing.sql")).unwrap());
    assert!(plain.starts_with("classic|10480|"), "{plain}");
    assert_eq!(rows(&dir, &["timing"]), plain);
}

#[test]
fn every_share_has_the_bounds_of_the_sql_functions() {
    let dir = small_library();
    dir.run(&["measure", "--run", "classic"]).success();
    for (name, part, whole) in [
        ("tiers", "puzzles", "80"),
        ("rating-distribution", "puzzles", "80"),
        ("guess-depth", "puzzles", "80"),
        ("bottleneck-rules", "puzzles", "80"),
        ("coverage", "solved", "puzzles"),
        ("rule-needs", "needed", "measured"),
        ("family-needs", "needed", "measured"),
    ] {
        let sql = dir.run(&["query", name, "--show"]).success().stdout;
        let wrong = format!(
            "SELECT count(*) > 0, sum(percent_low <> round(100 * wilson_low({part}, {whole}), 2)
               OR percent_high <> round(100 * wilson_high({part}, {whole}), 2)) FROM ({})",
            sql.trim_end().trim_end_matches(';')
        );
        assert_eq!(rows(&dir, &[&wrong]), "1|0", "{name}");
    }
}

/// The second file has a copy, a disguised copy, a puzzle with one more clue, and faults of its own.
pub fn leaky_split() -> Sandbox {
    let dir = Sandbox::new();
    let sample = std::fs::read_to_string(project_file("data/sample.txt")).unwrap();
    let grids: Vec<_> = sample.lines().take(5).map(|line| &line[..81]).collect();
    let turned = |grid: &str| grid.chars().rev().collect::<String>();
    dir.write("train.txt", [grids[0], grids[1], grids[2], grids[0]].join("\n"));
    dir.run(&["import", "train.txt"]).success();
    let (solution, blank) =
        (dir.sql("SELECT solution FROM puzzles WHERE id = 3"), grids[2].find('.').unwrap());
    let fuller =
        turned(&[&grids[2][..blank], &solution[blank..=blank], &grids[2][blank + 1..]].concat());
    let test = [
        grids[3],
        grids[0],
        &turned(grids[1]),
        &fuller,
        grids[4],
        &turned(grids[3]),
        &EASY[..80],
        grids[4],
    ];
    let lines: Vec<_> = test.iter().zip(1..).map(|(grid, n)| format!("{grid},p{n}\n")).collect();
    dir.write("test.csv", format!("puzzle,name\n{}", lines.concat()));
    dir.run(&["import", "test.csv"]).success();
    dir
}

#[test]
fn leaks_finds_every_relation_with_nothing_measured() {
    let dir = leaky_split();
    let expected = "3|1|same|1\n4|5|equivalent|2\n5|6|same-solution|3";
    assert_eq!(rows(&dir, &["leaks", "--param", "a=train.txt", "--param", "b=test.csv"]), expected);
    assert_eq!(rows(&dir, &["leak-counts"]), "1|train.txt|2|test.csv|1|1|1");
    let back = rows(&dir, &["leaks", "--param", "b=train.txt", "--param", "a=2"]);
    assert_eq!(back, "1|1|same|3\n2|2|equivalent|4\n3|3|same-solution|5\n4|1|same|3");
    assert_eq!(
        rows(&dir, &["leaks", "--param", "a=2", "--param", "b=2"]),
        "7|8|equivalent|2\n9|7|same|6"
    );
    dir.run(&["query", "leaks", "--param", "a=trian.txt"]).exits(1).says("Did you mean train.txt?");

    // Another tool cannot work the classes out, and says so.
    let sql = std::fs::read_to_string(project_file("reports/leaks.sql")).unwrap();
    let plain = sql.replace(":a,", "NULL,").replace(":b,", "NULL,");
    assert!(dir.sql(&plain).contains("4|5|equivalent|2\n5|6|unmeasured|"));
    dir.run(&["measure", "solution-class"]).success();
    assert_eq!((dir.sql(&plain).as_str(), rows(&dir, &["leaks"]).as_str()), (expected, expected));
}

#[test]
fn dropped_gives_each_record_its_reason_and_the_line_that_it_repeats() {
    let dir = leaky_split();
    let expected = [
        "train.txt|4|duplicate|1|{}|train.txt",
        r#"test.csv|3|duplicate|1|{"name":"p2"}|train.txt"#,
        r#"test.csv|4|equivalent|2|{"name":"p3"}|train.txt"#,
        r#"test.csv|7|equivalent|2|{"name":"p6"}|test.csv"#,
        r#"test.csv|9|duplicate|6|{"name":"p8"}|test.csv"#,
    ];
    let dropped = rows(&dir, &["dropped"]);
    let (faulty, copies): (Vec<_>, Vec<_>) =
        dropped.lines().partition(|row| row.contains("|format|"));
    assert_eq!(copies, expected);
    assert!(faulty.len() == 1 && faulty[0].starts_with("test.csv|8|format||{"), "{dropped}");
}

#[test]
fn a_publishers_duplicates_count_once() {
    let dir = Sandbox::new();
    dir.write("bank.csv", format!("puzzle,difficulty\n{EASY},mild\n{EASY},mild\n"));
    dir.run(&["import", "bank.csv"]).success();
    dir.run(&["solve", "--rules", "se"]).success();
    assert!(rows(&dir, &["publisher-difficulty"]).starts_with("bank.csv|mild|1|1.2|"));
}
