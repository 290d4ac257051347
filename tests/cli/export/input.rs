//! Writing the input back, and never over it.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{EASY, HARD, Sandbox};

#[test]
fn no_output_replaces_a_file_that_was_imported() {
    let (dir, content) = (Sandbox::new(), format!("{EASY} mine\n{HARD} too\n"));
    fs::create_dir(dir.path("data")).unwrap();
    dir.write("data/mine.txt", &content);
    dir.run(&["import", "data/mine.txt"]).success();
    let refused = |folder: &str, args: &[&str], out: &str| {
        let mut command = dir.command(&[args, &["--out", out]].concat());
        let ran =
            crate::sandbox::Ran::from(command.current_dir(dir.path(folder)).output().unwrap());
        ran.exits(1).says("it was imported");
    };
    for args in [
        &["export"][..],
        &["export", "puzzles", "--format=parquet"],
        &["pick"],
        &["pick", "--positions=naked-single", "--format=jsonl"],
        &["explain", EASY],
        &["query", "SELECT 1"],
        &["query", "SELECT 1", "--show"],
        &["query", "--list"],
    ] {
        refused(".", args, "./data/../data/mine.txt");
    }
    refused("data", &["export", "--db=../puzzles.db"], "mine.txt");
    fs::rename(dir.path("data/mine.txt"), dir.path("moved.txt")).unwrap();
    refused(".", &["export"], "moved.txt");
    assert_eq!(dir.read("moved.txt"), content);
}

#[test]
fn a_copy_of_an_imported_file_is_replaced_like_any_export() {
    let dir = Sandbox::new();
    dir.write("mine.txt", format!("{EASY}\n"));
    dir.run(&["import", "mine.txt"]).success();
    for _ in 0..2 {
        dir.run(&["export", "--out=copy.txt"]).success();
        assert_eq!(dir.read("copy.txt"), dir.read("mine.txt"));
    }
}

/// Two files. The second starts with a disguised copy of `EASY`, and has both puzzles of the first.
fn inherited() -> (Sandbox, String) {
    let (dir, copy) = (Sandbox::new(), EASY.chars().rev().collect::<String>());
    dir.write("a.csv", format!("id,puzzle,label\n7,{EASY},=mild\n8,{HARD},\"wild, very\"\n"));
    dir.write("b.csv", format!("puzzle,id,by\n{HARD},1,Ana\n{copy},2,Bo\n{EASY},3,Cy\n"));
    dir.run(&["import", "a.csv", "b.csv"]).success();
    (dir, copy)
}

#[test]
fn distinct_keeps_the_first_of_equivalents_in_the_order_of_the_input() {
    let (dir, copy) = inherited();
    dir.run(&["export", "--distinct"]).success().prints(&format!("{EASY}\n{HARD}\n"));
    let of_second = dir.run(&["export", "--distinct", "--source=b.csv"]).success();
    of_second.prints(&format!("{HARD}\n{copy}\n"));
    let later = dir.run(&["export", "--distinct", "--where=id > 1"]).success();
    later.prints(&format!("{HARD}\n{copy}\n"));
}

#[test]
fn the_inputs_own_columns_come_back_as_columns() {
    let (dir, _) = inherited();
    let csv = dir.run(&["export", "--keep-fields", "--format=csv"]).success().stdout;
    let own: Vec<_> = csv.lines().map(|line| line.splitn(10, ',').last().unwrap()).collect();
    assert_eq!(own, ["input_id,label,by", "7,'=mild,", "8,\"wild, very\",", "2,,Bo"]);

    let args = ["export", "--keep-fields", "--distinct", "--source=b.csv", "--format=jsonl"];
    let lines = dir.run(&args).success().stdout;
    let own =
        |line: &str| line.parse::<Value>().map(|row| json!([row["by"], row["label"]])).unwrap();
    assert_eq!(lines.lines().map(own).collect::<Value>(), json!([["Ana", null], ["Bo", null]]));

    dir.run(&["export", "--keep-fields", "--out=a.parquet"]).success();
    let rows = super::parquet_rows(&dir, "a.parquet");
    assert!(rows[0].ends_with(r#"label: "=mild", by: null}"#), "{rows:?}");
}
