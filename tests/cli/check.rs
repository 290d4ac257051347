//! `ninefold check`.

mod moves;

use serde_json::{Value, json};

use crate::query::cookbook::{blocks, output_of};
use crate::sandbox::{EASY, HARD, Sandbox};

fn solution(puzzle: &str) -> String {
    ninefold::solve(&puzzle.parse().unwrap(), &"classic".parse().unwrap()).board.to_string()
}

/// A grid with another character in the cell at `index`.
fn with(grid: &str, index: usize, cell: char) -> String {
    format!("{}{cell}{}", &grid[..index], &grid[index + 1..])
}

fn jsonl(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

const VERDICTS: &str = "SELECT verdict, wrong_cells, blank_cells FROM attempts ORDER BY ordinal";

/// A file with an answer of each kind to `HARD`, whose first cell is a blank 7 and second a given 2.
fn answers() -> Sandbox {
    let right = solution(HARD);
    let rows: Vec<Vec<u8>> = right
        .as_bytes()
        .chunks(9)
        .map(|row| row.iter().map(|cell| cell - b'0').collect())
        .collect();
    let spaced = rows.iter().map(|row| format!("{row:?}").replace(['[', ']', ','], ""));
    let prose = format!(
        "The puzzle is {HARD}.\nAfter 3 tries I get:\n\n{}\n\nDone!",
        spaced.collect::<Vec<_>>().join("\n")
    );
    let predictions = [
        json!(right),
        json!(rows),
        json!(prose),
        json!(with(&with(&right, 0, '1'), 3, '.')),
        json!(with(&right, 0, '0')),
        json!(with(&with(&right, 1, '3'), 0, '1')),
        json!(right[1..]),
        json!("I give up."),
        json!(null),
    ];
    let records =
        predictions.into_iter().map(|it| json!({"model": "a", "puzzle": HARD, "prediction": it}));
    let others = [
        json!({"model": "b", "puzzle": EASY, "prediction": solution(EASY)}),
        json!({"model": "b", "puzzle": format!("{}{}", &HARD[..40], ".".repeat(41)), "prediction": right}),
        json!({"model": "b", "puzzle": &EASY[1..], "prediction": right}),
    ];
    let dir = Sandbox::new();
    dir.write("out.jsonl", jsonl(records.chain(others)));
    dir
}

#[test]
fn every_record_gets_the_first_verdict_that_holds() {
    let dir = answers();
    let ran = dir.run(&["check", "out.jsonl", "--answer", "prediction"]).success();
    let ran = ran.says("judged 10 records; 1 with several solutions, not scored; 1 faulty");
    ran.prints(
        "\
tier        attempts  right  accuracy     95% interval  wrong  incomplete  changed-given  unreadable
easy               1      1    100.0%  20.7% to 100.0%      0           0              0           0
diabolical         9      3     33.3%   12.1% to 64.6%      1           1              1           3
all               10      4     40.0%   16.8% to 68.7%      1           1              1           3
",
    );
    let expected = "right|0|0 right|0|0 right|0|0 wrong|1|1 incomplete|0|1 changed-given|2|0 \
                    unreadable|| unreadable|| unreadable|| right|0|0 unscored|| unscored||";
    assert_eq!(dir.sql(VERDICTS).replace('\n', " "), expected);
    let by_model = "SELECT fields ->> 'model', count(*), count(DISTINCT a.puzzle_id)
        FROM attempts AS a JOIN entries USING (source_id, ordinal) GROUP BY 1";
    assert_eq!(dir.sql(by_model), "a|9|1\nb|1|1");
    dir.run(&["verify"]).success();
}

#[test]
fn a_second_check_does_only_what_is_left_and_says_the_same() {
    let dir = answers();
    let check = || dir.run(&["check", "out.jsonl", "--answer", "prediction"]).success();
    let (table, verdicts) = (check().stdout, dir.sql(VERDICTS));
    check().says("judged 0 records").prints(&table);
    let database = rusqlite::Connection::open(dir.path("puzzles.db")).unwrap();
    database.execute("DELETE FROM attempt_rows WHERE ordinal > 3", []).unwrap();
    drop(database);
    check().says("judged 7 records").prints(&table);
    assert_eq!(dir.sql(VERDICTS), verdicts);
}

#[test]
fn a_column_named_in_another_case_is_the_same_column() {
    let dir = Sandbox::new();
    dir.write("a.csv", format!("puzzle,Said\n{EASY},{}\n", solution(EASY)));
    for name in ["said", "SAID", "Said"] {
        let rows = dir.run(&["check", "a.csv", "--answer", name, "--out", "-"]).success().stdout;
        assert!(rows.contains(",right,") && !rows.to_lowercase().contains("said"), "{rows}");
    }
    assert_eq!(dir.sql("SELECT source_id, verdict FROM attempts"), "1|right");
    dir.run(&["verify"]).success();
    dir.write("b.jsonl", format!(r#"{{"puzzle":"{EASY}","Said":"","said":"{}"}}"#, solution(EASY)));
    dir.run(&["check", "b.jsonl", "--answer", "said"]).exits(1).says("`Said` and `said` differ");
}

#[test]
fn a_file_that_is_imported_and_then_checked_counts_once() {
    let dir = Sandbox::new();
    let first = format!("puzzle,said\n{EASY},{}\n", solution(EASY));
    let current = || dir.sql("SELECT id FROM sources WHERE superseded_by IS NULL");
    dir.write("a.csv", &first);
    dir.run(&["import", "a.csv"]).success();
    for _ in 0..2 {
        dir.run(&["check", "a.csv", "--answer", "said"]).success();
        dir.run(&["import", "a.csv"]).success().says("already imported");
        assert_eq!(current(), "2");
    }
    for (content, source) in [(format!("{first}{HARD},no\n"), "3"), (first, "2")] {
        dir.write("a.csv", content);
        dir.run(&["import", "a.csv"]).success();
        assert_eq!(current(), source);
    }
    dir.run(&["verify"]).success();
    dir.run(&["sources", "--delete", "2"]).success();
    assert_eq!(current().lines().count(), 1);
}

#[test]
fn attempts_survive_a_merge_are_verified_and_go_with_their_source() {
    let dir = answers();
    dir.write("games.csv", format!("puzzle,moves\n{EASY},r3c5=1 r1c1=9\n{HARD},r1c1=7\n"));
    let rows = ["attempts", "moves"].map(|view| {
        format!(
            "SELECT path, it.* FROM {view} AS it JOIN sources ON id = source_id ORDER BY 1, 3, 4"
        )
    });
    for db in ["--db=whole.db", "--db=a.db", "--db=b.db"] {
        let shard = match db {
            "--db=a.db" => "--shard=1/2",
            "--db=b.db" => "--shard=2/2",
            _ => "--shard=1/1",
        };
        dir.run(&["check", "out.jsonl", "--answer=prediction", db, shard]).success();
        dir.run(&["check", "games.csv", "--moves=moves", db, shard]).success();
    }
    dir.run(&["merge", "a.db", "b.db"]).success();
    assert_eq!(
        rows.each_ref().map(|it| dir.sql(it)),
        rows.each_ref().map(|it| dir.sql_on("whole.db", it))
    );
    dir.run(&["verify"]).success();

    for (damage, record) in [
        (
            "UPDATE attempt_rows SET verdict = 'right' WHERE source_id = 1 AND ordinal = 4",
            "1, record 4",
        ),
        ("UPDATE attempt_rows SET verdict = 'right' WHERE ordinal = 11", "1, record 11"),
        ("UPDATE move_rows SET rule_id = NULL WHERE ordinal = 1", "2, record 1"),
        ("DELETE FROM move_rows WHERE ordinal = 2", "2, record 2"),
    ] {
        std::fs::copy(dir.path("puzzles.db"), dir.path("damaged.db")).unwrap();
        rusqlite::Connection::open(dir.path("damaged.db")).unwrap().execute(damage, []).unwrap();
        dir.run(&["verify", "--db=damaged.db"]).exits(1).says(&format!("source {record}: "));
    }

    dir.run(&["sources", "--delete=games.csv"]).success();
    assert_eq!(dir.sql("SELECT count(*), (SELECT count(*) FROM moves) FROM attempts"), "12|0");
    dir.run(&["verify"]).success();
}

#[test]
fn out_has_a_row_for_each_record_with_its_own_columns() {
    let dir = answers();
    dir.run(&["check", "out.jsonl", "--answer=prediction", "--out=judged.csv"]).success();
    let csv = dir.read("judged.csv");
    let lines: Vec<_> = csv.lines().collect();
    let header = "source,line,puzzle_id,puzzle,er,tier,verdict,wrong_cells,blank_cells,\
                  first_fault,guesses,needed,reason,model";
    assert_eq!((lines.len(), lines[0]), (13, header));
    assert_eq!(lines[4], format!("out.jsonl,4,1,{HARD},7.6,diabolical,wrong,1,1,,,,,a"));
    assert!(lines[11].ends_with(",unscored,,,,,,multiple-solutions,b"), "{}", lines[11]);
    dir.run(&["check", "out.jsonl", "--answer=prediction", "--out=-"]).success().prints(&csv);
    let before = dir.read("out.jsonl");
    assert_ne!(
        dir.run(&["check", "out.jsonl", "--answer=prediction", "-o=out.jsonl"]).code,
        Some(0)
    );
    assert_eq!(dir.read("out.jsonl"), before);
}

#[test]
fn an_answer_is_never_taken_for_the_puzzle_or_its_solution() {
    let (dir, right) = (Sandbox::new(), solution(HARD));
    let wrong = with(&right, 0, '1');
    let rows = format!("{HARD},{right},{HARD},{right}\n,{wrong},{HARD},{right}\n");
    dir.write("two.csv", format!("early,Solution,question,answer\n{rows}"));
    let ran = dir.run(&["check", "two.csv", "--answer=early"]).success();
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    assert_eq!(dir.sql("SELECT verdict FROM attempts ORDER BY ordinal"), "incomplete\nunreadable");
    let other = ["check", "two.csv", "--answer=solution", "--column=question"];
    dir.run(&other).success();
    let second = "SELECT verdict FROM attempts WHERE source_id = 2 ORDER BY ordinal";
    assert_eq!(dir.sql(second), "right\nwrong");
    assert_eq!(dir.sql("SELECT count(*) FROM sources WHERE superseded_by IS NULL"), "2");
}

#[test]
fn a_wrong_call_names_its_cause_and_stores_nothing() {
    let dir = answers();
    let check = |flags: &[&str]| dir.run(&[&["check", "out.jsonl"], flags].concat());
    check(&[]).exits(2).says("--answer or --moves");
    check(&["--answer=a", "--moves=b"]).exits(2).says("--answer or --moves");
    check(&["--answer=predicton"]).exits(1).says("out.jsonl: no record has `predicton`");
    check(&["--answer=prediction", "--out=a.png"]).exits(2).says(".png");
    assert!(!dir.path("puzzles.db").exists());
}

#[test]
fn an_answer_reads_the_same_however_a_model_writes_it() {
    let right = solution(HARD);
    let rows = |joint: &str, line: &dyn Fn(usize, String) -> String| {
        let cells =
            |row: usize| right[row * 9..][..9].chars().map(String::from).collect::<Vec<_>>();
        (0..9).map(|row| line(row + 1, cells(row).join(joint)) + "\n").collect::<String>()
    };
    let plain = rows(" ", &|_, row| row);
    let verdict = |text: &str| ninefold::check_answer(HARD, text).unwrap().verdict.name();
    let misread = [
        format!("The answer is {right}."),
        format!("**{right}**"),
        format!("<think>{HARD}</think><answer>{right}</answer>"),
        format!("\\boxed{{{right}}}"),
        format!("```\n{plain}```\nThat took 3 steps."),
        format!("{}\nNo, rather:\n\n{plain}", plain.replacen('7', "1", 1)),
        rows(" | ", &|_, row| format!("| {row} |")),
        rows(" ", &|number, row| format!("Row {number}: {row}")),
        format!(
            "\\begin{{array}}{{ccccccccc}}\n{}\\end{{array}}",
            rows(" & ", &|_, row| row + " \\\\")
        ),
    ];
    assert_eq!(misread.iter().filter(|it| verdict(it) != "right").collect::<Vec<_>>(), [""; 0]);
    assert_eq!(verdict(&format!("{plain}\nNo, rather:\n{}", &plain[..90])), "unreadable");
}

#[test]
fn one_answer_is_judged_with_no_database() {
    let judged = |puzzle: &str, answer: &str| {
        ninefold::check_answer(puzzle, answer).map(|it| serde_json::to_value(it).unwrap())
    };
    let expected = json!({
        "verdict": "wrong", "wrong_cells": 1, "blank_cells": 0, "first_fault": null,
        "guesses": null, "needed": null, "moves": [],
    });
    assert_eq!(judged(HARD, &with(&solution(HARD), 0, '1')).unwrap(), expected);
    assert_eq!(judged(HARD, &with(&solution(HARD), 1, '.')).unwrap()["verdict"], "changed-given");
    assert_eq!(judged(&".".repeat(81), &solution(HARD)).unwrap()["verdict"], "unscored");
    assert!(judged(&with(HARD, 0, '1'), "").unwrap_err().to_string().contains("no solution"));
}

#[test]
fn the_manual_s_examples_run_as_they_are_printed() {
    let example = |dir: &Sandbox, with: &str| {
        let script = blocks("docs/datasets.md", "sh").into_iter().find(|it| it.contains(with));
        output_of(dir, "sh", &["-ec", &script.unwrap()])
    };
    let dir = answers();
    std::fs::rename(dir.path("out.jsonl"), dir.path("outputs.jsonl")).unwrap();
    assert!(example(&dir, "--answer").contains("40.0%"));
    assert_eq!(dir.read("judged.csv").lines().count(), 13);
    assert!(dir.read("puzzles-report/accuracy-by-rating.csv").contains(",a,"));

    let dir = Sandbox::new();
    dir.write("games.csv", format!("player,puzzle,moves\nann,{EASY},r3c5=3\nbob,{EASY},r3c5=1\n"));
    let printed = example(&dir, "--moves");
    let rule = dir.sql("SELECT rule FROM moves WHERE ordinal = 2");
    assert!(
        printed.lines().any(|line| line.contains(&rule) && line.contains(" 50.0")),
        "{printed}"
    );
    assert_eq!(dir.sql("SELECT needed FROM attempts WHERE ordinal = 1"), rule);
}
