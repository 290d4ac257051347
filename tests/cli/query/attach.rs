//! `query --attach`.

use super::{rows, two_puzzles};
use crate::sandbox::{EASY, HARD};

#[test]
fn a_table_in_any_format_joins_ours_with_numbers_as_numbers() {
    let (dir, zeros) = (two_puzzles(), HARD.replace('.', "0"));
    dir.write(
        "times.csv",
        format!("puzzle,seconds,share,code\n{EASY},999,7.20,007\n{zeros},5191,10.5,\n"),
    );
    let sql = "SELECT id, seconds, typeof(seconds), share, code, code IS NULL
        FROM puzzles JOIN times ON grid = replace(puzzle, '0', '.') ORDER BY share";
    let expected = "1|999|integer|7.2|007|0\n2|5191|integer|10.5||1";
    let before = std::fs::read(dir.path("puzzles.db")).unwrap();
    assert_eq!(rows(&dir, &[sql, "--attach", "times.csv"]), expected);
    for other in ["times.jsonl", "times.json", "times.parquet", "times.csv.gz"] {
        dir.run(&["query", "SELECT * FROM t", "--attach", "t=times.csv", "--out", other]).success();
        assert_eq!(rows(&dir, &[sql, "--attach", other]), expected, "{other}");
    }
    assert_eq!(std::fs::read(dir.path("puzzles.db")).unwrap(), before);
}

#[test]
fn names_are_text_and_a_late_key_is_a_column() {
    let dir = two_puzzles();
    dir.write("a=b.jsonl", "{\"x\\\"); DROP\": 1}\n{\"late\": \"NA\"}\n{\"late\": 2}\n");
    let ran = dir.run(&["query", "SELECT * FROM [a=b]", "--attach=a=b.jsonl", "--format=csv"]);
    ran.success().prints("\"x\"\"); DROP\",late\n1,\n,NA\n,2\n");
}

#[test]
fn a_database_is_a_schema_that_can_only_be_read() {
    let dir = two_puzzles();
    dir.run_with_input(&["import", "-", "--db", "old #1.db"], HARD).success();
    let shared = "SELECT ours.id FROM puzzles AS ours JOIN old.puzzles USING (canonical)";
    assert_eq!(rows(&dir, &[shared, "--attach", "old=old #1.db"]), "2");
    dir.write("t.csv", "a,b\n1,2\n");
    for sql in ["DELETE FROM old.entries", "DELETE FROM t", "ATTACH 'new.db' AS new"] {
        dir.run(&["query", sql, "--attach=old=old #1.db", "--attach=t.csv"])
            .exits(1)
            .says("read-only");
    }
}

#[test]
fn an_attached_file_hides_no_view_and_is_never_replaced() {
    let dir = two_puzzles();
    dir.write("Puzzles.csv", "a,b\n1,2\n");
    dir.run(&["query", "SELECT 1", "--attach=Puzzles.csv"]).exits(2).says("is taken");
    dir.run(&["query", "SELECT 1", "--attach=t=Puzzles.csv", "--attach=t=Puzzles.csv"]).exits(2);
    dir.run(&["query", "SELECT 1", "--attach=t=Puzzles.csv", "--out=Puzzles.csv"]).exits(1);
    dir.run(&["query", "SELECT 1", "--attach=none.csv"]).exits(1).says("none.csv");
    assert_eq!(dir.read("Puzzles.csv"), "a,b\n1,2\n");
}
