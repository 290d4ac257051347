//! The functions that `query` adds, and the values that it hands on.

use serde_json::Value;

use super::{rows, small_library, two_puzzles};
use crate::export::parquet_rows;
use crate::sandbox::HARD;

#[test]
fn a_steps_position_and_sentence_are_those_of_explain_in_any_order() {
    let dir = two_puzzles();
    dir.run(&["solve", "--rules", "se"]).success();
    for run in ["classic", "se"] {
        let json = dir.run(&["explain", HARD, "--rules", run, "--format", "json"]).success().stdout;
        let walk: Value = serde_json::from_str(&json).unwrap();
        let line = |step: &Value| {
            ["grid", "candidates", "text"].map(|key| step[key].as_str().unwrap()).join("|")
        };
        let mut expected: Vec<_> = walk["steps"].as_array().unwrap().iter().map(line).collect();
        assert_eq!(json.contains("\"backtrack\""), run == "classic");
        for order in ["ASC", "DESC"] {
            let sql = format!(
                "SELECT grid_before(run, puzzle_id, seq), marks_before(run, puzzle_id, seq),
                   step_text(run, puzzle_id, seq)
                 FROM (SELECT * FROM steps WHERE run = '{run}' AND puzzle_id = 2
                   ORDER BY seq {order} LIMIT 999)"
            );
            assert_eq!(rows(&dir, &[&sql]), expected.join("\n"));
            expected.reverse();
        }
    }
}

/// Backwards, each solve is read by itself.
#[test]
fn solves_that_are_made_ahead_are_those_that_are_made_when_asked_for() {
    let dir = small_library();
    for (run, puzzles) in
        [("classic", "1"), ("se", "1"), ("classic", "puzzle_id NOT IN (30, 31, 60)")]
    {
        let [forwards, backwards] = ["ASC", "DESC"].map(|order| {
            let sql = format!(
                "SELECT puzzle_id, seq, marks_before(run, puzzle_id, seq), step_text(run, puzzle_id, seq)
                 FROM (SELECT * FROM steps WHERE run = '{run}' AND {puzzles}
                   ORDER BY puzzle_id {order}, seq {order} LIMIT 99999)"
            );
            rows(&dir, &[&sql])
        });
        assert!(forwards.lines().count() > 4000 && forwards.lines().eq(backwards.lines().rev()));
    }

    let writer = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    let damage = "UPDATE step_rows SET candidates = 'x'
        WHERE id IN (SELECT step_base + 1 FROM solve_rows WHERE puzzle_id = 50)";
    writer.execute_batch(damage).unwrap();
    let up_to = |id: u32| {
        let sql = format!(
            "SELECT count(step_text(run, puzzle_id, 1)) FROM solves WHERE run = 'se' AND puzzle_id <= {id}"
        );
        dir.run(&["query", &sql])
    };
    assert!(up_to(49).success().stdout.ends_with(" 49\n"));
    up_to(50).exits(1).says("a step cannot be read");
}

#[test]
fn a_step_that_is_not_stored_gives_null_and_a_wrong_run_is_named() {
    let dir = two_puzzles();
    let absent = "SELECT step_text('classic', 1, 0), grid_before('classic', 1, 999),
        marks_before('classic', 3, 1), step_text(NULL, 1, 1)";
    assert_eq!(rows(&dir, &[absent]), "|||");
    dir.run(&["query", "SELECT grid_before('clasic', 1, 1)"]).exits(1).says("did you mean");
    dir.run(&["query", "SELECT step_text(1, 'classic', 1)"]).exits(1).says("takes a run's name");
}

#[test]
fn the_hash_is_the_start_of_a_sha_256() {
    // `printf 1:abc | sha256sum` starts with these sixteen digits.
    let expected = u64::from_str_radix("fac4d75282e3de35", 16).unwrap() >> 1;
    let sql = "SELECT hash('abc', 1), hash('abc', 1) = hash('abc', 2), hash(NULL, 1)";
    assert_eq!(rows(&two_puzzles(), &[sql]), format!("{expected}|0|"));
}

#[test]
fn minlex_is_the_stored_form_and_refuses_what_is_no_grid() {
    let dir = two_puzzles();
    dir.run(&["measure", "solution-class"]).success();
    let sql = "SELECT minlex(grid) = canonical, minlex(solution) = solution_class, minlex(NULL)
        FROM puzzles JOIN measures ON puzzle_id = id";
    assert_eq!(rows(&dir, &[sql]), "1|1|\n1|1|");
    for wrong in ["'abc'", "replace(solution, 1, 2)"] {
        dir.run(&["query", &format!("SELECT minlex({wrong}) FROM puzzles")])
            .exits(1)
            .says("81 cells");
    }
}

#[test]
fn mathematics_is_that_of_the_sqlite3_shell() {
    let sql = "SELECT floor(24) / 5, ceil(2.5), exp(1000), sqrt(-1), ln('x'), mod(7, 4), log(100)";
    assert_eq!(rows(&two_puzzles(), &[sql]), "4|3.0|inf|||3.0|2.0");
}

#[test]
#[ignore = "needs sqlite3"]
fn every_math_function_answers_as_in_the_sqlite3_shell() {
    let unary = "acos acosh asin asinh atan atanh ceil ceiling cos cosh degrees exp floor ln log \
        log10 log2 radians sin sinh sqrt tan tanh trunc";
    let calls = unary.split(' ').map(|name| format!("{name}(x)"));
    let calls = calls.chain(["atan2", "mod", "pow", "power"].map(|name| format!("{name}(x, y)")));
    // Before 3.41 the shell takes the logarithm of 0 or less to a base for a number.
    let calls = calls.chain(["log(x, iif(y + 0 > 0, y, NULL))".into(), "pi()".into()]);
    let shown = calls.map(|call| format!("typeof({call}) || printf('%.9g', {call} + 0.0)"));
    let sql = format!(
        "WITH v(x) AS (VALUES (24), (-2.5), (0), (0.5), (1), ('8'), (' 2.5 '), ('x'), (''), (NULL))
         SELECT replace({}, 'Inf', 'inf') FROM v, (SELECT x AS y FROM v) ORDER BY x, y",
        shown.collect::<Vec<_>>().join(" || ' ' || ")
    );
    let theirs = std::process::Command::new("sqlite3").args([":memory:", &sql]).output().unwrap();
    let theirs = String::from_utf8(theirs.stdout).unwrap();
    let ours = rows(&two_puzzles(), &[&sql]);
    assert_eq!(ours.lines().count(), 100);
    ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    assert_eq!(theirs.lines().count(), 100);
}

#[track_caller]
fn assert_near(found: &str, expected: &[f64]) {
    let found: Vec<f64> = found.split(['|', '\n']).map(|text| text.parse().unwrap()).collect();
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?}");
}

/// The values are those of `binomtest(k, n).proportion_ci(method="wilson")` in SciPy 1.17.
#[test]
fn wilsons_bounds_are_scipys() {
    let dir = two_puzzles();
    for (counts, bounds) in [
        ("0, 10", [0.0, 0.27753279986288926]),
        ("10, 10", [0.7224672001371109, 1.0]),
        ("3, 17", [0.061911266376209945, 0.4102945856883412]),
        ("987, 1465", [0.6492844645454987, 0.697247148477371]),
    ] {
        let sql = format!("SELECT wilson_low({counts}), wilson_high({counts})");
        assert_near(&rows(&dir, &[&sql]), &bounds);
    }
    assert_eq!(rows(&dir, &["SELECT wilson_low(0, 0), wilson_high(NULL, 3)"]), "|");
    dir.run(&["query", "SELECT wilson_low(5, 3)"]).exits(1).says("not 5 of 3");
}

/// The values are those of `spearmanr` in SciPy 1.17.
#[test]
fn spearmans_correlation_is_scipys_with_ties_and_over_windows() {
    let dir = two_puzzles();
    let data = "WITH v(i, x, y) AS (VALUES (1, 1, 2), (2, 2, 1), (3, 2, 4), (4, 3, 4), (5, 5, 9),
        (6, 8, 7), (7, 8, 7), (8, 8, 20), (9, 13, 11), (10, 0.5, 3), (11, NULL, 1))";
    let whole = format!("{data} SELECT spearman(x, y) FROM v");
    assert_near(&rows(&dir, &[&whole]), &[0.8452376966295818]);
    let moving = format!(
        "{data} SELECT spearman(x, y) OVER (ORDER BY i ROWS 3 PRECEDING) FROM v LIMIT 3 OFFSET 5"
    );
    assert_near(&rows(&dir, &[&moving]), &[0.7378647873726218, 1.0 / 3.0, -0.2721655269759087]);
    assert_eq!(rows(&dir, &["SELECT spearman(1, id) FROM puzzles"]), "");
}

#[test]
fn a_condition_on_puzzles_may_call_our_functions() {
    let dir = two_puzzles();
    let condition = "wilson_low(id, 2) > 0.3 AND hash(grid, 1) >= 0 AND cos(0) = 1
        AND (SELECT spearman(id, id) FROM puzzles) = 1";
    dir.run(&["export", "--where", condition]).success().prints(&format!("{HARD}\n"));
    dir.run(&["solve", "--name", "some", "--where", condition]).success();
    assert_eq!(dir.sql("SELECT puzzle_id FROM solves WHERE run = 'some'"), "2");
}

#[test]
fn a_named_querys_parameters_are_resolved_or_refused() {
    let dir = two_puzzles();
    let refused = |query: &str, parameter: &str, cause: &str| {
        dir.run(&["query", query, "--param", parameter]).exits(1).prints("").says(cause);
    };
    refused("run-differences", "b=typo", "--param b: there is no run `typo`");
    refused("run-differences", "a=classic", "--param b: there is no run `se`");
    refused("uses-without", "uses=x-wnig", "x-wing");
    refused("uses-without", "never=fish", "several rules");
    refused("solve-path", "puzzle=3", "no puzzle with the id 3");
    refused("publisher-difficulty", "field=level", "no field level");
    let using = |rule: &str| {
        rows(
            &dir,
            &["uses-without", "--param", &format!("uses={rule}"), "--param", "never=jellyfish"],
        )
    };
    assert_eq!(using("Naked Single").lines().count(), 2);
    assert_eq!(using("Naked Single"), using("naked-single"));

    dir.run(&["solve", "--name", "2024"]).success();
    assert_eq!(rows(&dir, &["solve-path", "--param", "run=2024"]), rows(&dir, &["solve-path"]));
}

#[test]
fn a_parquet_column_gets_the_type_that_fits_all_its_rows() {
    let dir = two_puzzles();
    let sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 131073)
        SELECT i, iif(i > 131072, 1.5, NULL) AS late, iif(i > 131072, 0.5, i) AS i,
          iif(i > 131072, x'ff', i) AS mixed FROM n";
    dir.run(&["query", sql, "--out", "n.parquet"]).success();
    let rows = parquet_rows(&dir, "n.parquet");
    assert_eq!(rows[0], r#"{i: 1, late: null, i:2: 1.0, mixed: "1"}"#);
    assert_eq!(rows[131_072..], [r#"{i: 131073, late: 1.5, i:2: 0.5, mixed: "ff"}"#]);
    dir.run(&["query", "SELECT 1 WHERE 0", "--format", "parquet", "--out", "none"]).success();
    assert_eq!(parquet_rows(&dir, "none"), [""; 0]);
}

#[test]
fn csv_is_quoted_as_the_csv_crate_does_it() {
    let dir = two_puzzles();
    let texts = ["", "a", "a,b", "\"", "a\"b", "a\nb", "a\r", "é,", "é", "#", " a ", ".1"];
    let numbers = ["0", "9", "10", "-1", "0.0", "7.2", "7.2", "-0.5", "1e21"];
    let quoted = texts.iter().map(|text| format!("('{text}')"));
    let values: Vec<_> = quoted.chain(numbers.map(|number| format!("({number})"))).collect();
    for width in [1, 2] {
        let mut plain = csv::Writer::from_writer(Vec::new());
        for cell in ["column1"].iter().chain(&texts).chain(&numbers) {
            plain.write_record(vec![cell; width]).unwrap();
        }
        let sql =
            format!("SELECT {} FROM (VALUES {})", vec!["*"; width].join(","), values.join(","));
        let plain = String::from_utf8(plain.into_inner().unwrap()).unwrap();
        dir.run(&["query", &sql, "--format", "csv"]).success().prints(&plain);
    }
}

#[test]
fn markdown_and_latex_show_any_text_as_it_is() {
    let dir = two_puzzles();
    let sql = r"SELECT '[a|b] *50%* _x' AS rule_key, 1.5 AS n UNION ALL SELECT '<\&>', NULL";
    dir.run(&["query", sql, "--out", "t.md"]).success();
    let markdown = r"| rule_key             |   n |
| -------------------- | --: |
| \[a\|b\] \*50%\* \_x | 1.5 |
| \<\\\&\>             |     |
";
    assert_eq!(dir.read("t.md"), markdown);
    let latex = r"\begin{tabular}{lr}
\hline
rule\_key                                   &   n \\
\hline
{[}a\textbar{}b] {*}50\%{*} \_x             & 1.5 \\
\textless{}\textbackslash{}\&\textgreater{} &     \\
\hline
\end{tabular}
";
    dir.run(&["query", sql, "--format", "latex"]).success().prints(latex);
}

#[test]
fn a_reader_that_stalls_holds_up_no_writer_and_loses_no_row() {
    use std::io::{BufRead, BufReader};
    let dir = two_puzzles();
    let sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000)
        SELECT i, grid FROM puzzles CROSS JOIN n";
    let mut query = dir.command(&["query", sql, "--format", "csv"]).spawn().unwrap();
    let mut lines = BufReader::new(query.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "i,grid");
    dir.run(&["solve", "--rules", "se"]).success();
    std::fs::copy(dir.path("puzzles.db"), dir.path("copy.db")).unwrap();
    assert_eq!(dir.sql_on("copy.db", "SELECT count(*) FROM ratings"), "2");
    let numbers = lines.map(|line| line.split(',').next().unwrap().parse::<u32>().unwrap());
    assert!(numbers.eq((1..=9000).chain(1..=9000)));
    assert!(query.wait().unwrap().success());
}

#[test]
fn the_ending_of_out_chooses_the_format_and_the_sql_file_is_safe() {
    let dir = two_puzzles();
    dir.write("q.txt", "SELECT 1 AS n");
    for (name, content) in [("a.csv", "n\n1\n"), ("a.jsonl", "{\"n\":1}\n"), ("a.txt", "n\n-\n1\n")]
    {
        dir.run(&["query", "q.txt", "--out", name]).success();
        assert_eq!(dir.read(name), content);
    }
    dir.run(&["query", "q.txt", "--out", "a.xlsx"]).exits(2).says("cannot write .xlsx");
    dir.run(&["query", "q.txt", "--out", "q.txt"]).exits(1);
    assert_eq!(dir.read("q.txt"), "SELECT 1 AS n");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script, for a terminal"]
fn no_escape_reaches_a_terminal_in_any_format() {
    let dir = two_puzzles();
    dir.write("q.sql", "SELECT 'a\u{1b}[2J\u{9b}\u{202e}' AS \"b\u{1b}[2J\u{9b}\u{202e}\"");
    for flags in ["--format csv", "--format jsonl", "--format table", "--show"] {
        let command = format!("'{}' query q.sql {flags}", env!("CARGO_BIN_EXE_ninefold"));
        let mut script = std::process::Command::new("script");
        let output = script.args(["-qec", &command, "/dev/null"]).current_dir(dir.path("."));
        let shown = String::from_utf8(output.output().unwrap().stdout).unwrap();
        assert_eq!(shown.matches("[2J").count(), 2, "{shown:?}");
        assert!(!shown.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{shown:?}");
    }
}
