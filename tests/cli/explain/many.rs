//! Many solves at once, as JSON lines.

use serde_json::Value;

use super::{items, json};
use crate::sandbox::{EASY, HARD, Ran, Sandbox, project_file};

fn objects(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn ids(ran: Ran) -> Vec<i64> {
    objects(&ran.success()).iter().map(|walk| walk["puzzle_id"].as_i64().unwrap()).collect()
}

#[test]
fn each_line_is_the_object_of_its_puzzle_alone() {
    let dir = Sandbox::new();
    let marks = json(&[HARD])["steps"][5]["candidates"].as_str().unwrap().to_owned();
    let letters = EASY.replace('1', "A").replace('2', "B").replace('3', "C").replace('4', "D");
    let letters = letters.replace('5', "E").replace('6', "F").replace('7', "G").replace('8', "H");
    let puzzles = [HARD, &letters.replace('9', "I"), &marks, &HARD.replacen('.', "1", 1), HARD];
    dir.write("a.txt", puzzles[..2].join("\n"));
    dir.write("b.txt", puzzles[2..].join("\n"));
    let ran =
        dir.run(&["explain", "a.txt", "b.txt", "--rules=se", "--format=jsonl", "--threads=1"]);
    assert_eq!(objects(&ran.success()), puzzles.map(|puzzle| json(&[puzzle, "--rules=se"])));
}

#[test]
fn lines_keep_their_order_on_any_number_of_threads() {
    let (dir, sample) = (Sandbox::new(), project_file("data/sample.txt"));
    let puzzles = std::fs::read_to_string(&sample).unwrap();
    let puzzles: Vec<_> = puzzles.lines().filter(|line| !line.starts_with('#')).take(120).collect();
    let on = |threads| {
        let args = ["explain", "-", "--format=jsonl", "--step=hardest", "--threads", threads];
        dir.run_with_input(&args, puzzles.join("\n")).success()
    };
    let (one, four) = (on("1"), on("4"));
    assert_eq!(one.stdout, four.stdout);
    assert_eq!(objects(&one).len(), puzzles.len());
    for (walk, puzzle) in objects(&one).iter().zip(puzzles) {
        assert_eq!(walk["puzzle"], puzzle[..81]);
        assert!(items(&walk["steps"]).len() == 1 && walk["steps"][0]["seq"] == walk["hardest"]);
    }
}

#[test]
fn a_fault_or_a_timeout_is_named_and_the_rest_is_explained() {
    let dir = Sandbox::new();
    dir.write("mixed.txt", [EASY, &HARD[1..], EASY].join("\n"));
    let ran = dir.run(&["explain", "mixed.txt", "--out", "solves.jsonl"]);
    ran.exits(1).prints("").says("mixed.txt:2: ").says("wrote 2 solves to solves.jsonl");
    assert_eq!(dir.read("solves.jsonl").lines().count(), 2);
    let ran = dir.run_with_input(&["explain", "-", "--format=jsonl", "--timeout=1e-9"], HARD);
    ran.exits(1).prints("").says("-:1: the solve did not finish within --timeout");
}

#[test]
fn a_selection_gives_stored_puzzles_with_their_ids() {
    let dir = Sandbox::new();
    dir.write("two.txt", format!("{EASY}\n{HARD}\n"));
    dir.run(&["import", "two.txt"]).success();
    dir.run(&["solve", "--rules", "se"]).success();
    let explain = |flags: &[&str]| dir.run(&[&["explain", "--format=jsonl"], flags].concat());
    assert_eq!(ids(explain(&[])), [1, 2]);
    assert_eq!(ids(explain(&["--id=1"])), [1]);
    assert_eq!(ids(explain(&["--tier=diabolical"])), [2]);
    let mut walk = objects(&explain(&["--run=se", "--uses=nishio"])).remove(0);
    walk.as_object_mut().unwrap().shift_remove("puzzle_id");
    assert_eq!(walk, json(&[HARD, "--rules=se"]));
    explain(&["--rating=9.."]).exits(1).says("no puzzle matches");
}

#[test]
fn a_line_has_the_key_that_an_export_gives_its_puzzle() {
    let dir = Sandbox::new();
    dir.write("one.txt", HARD);
    dir.run(&["import", "one.txt"]).success();
    let exported = dir.run(&["export", "--format=json"]).success().stdout;
    let exported = &serde_json::from_str::<Value>(&exported).unwrap()[0];
    assert_eq!(exported["key"].as_str().unwrap().len(), 12);
    let played = HARD.replacen('.', "+7", 1);
    for subject in ["--id=1", "one.txt", &played] {
        let walks = objects(&dir.run(&["explain", subject, "--format=jsonl"]).success());
        assert_eq!(walks[0]["key"], exported["key"], "{subject}");
    }
}

#[test]
fn a_wrong_call_names_its_cause() {
    let dir = Sandbox::new();
    dir.write("one.txt", EASY);
    dir.write("two.txt", format!("{EASY}\n{HARD}\n"));
    dir.run(&["explain", "one.txt"]).success().prints(&super::text(&[EASY]));
    dir.run(&["explain", "two.txt"]).exits(1).says("two.txt:2: ").says("--format jsonl");
    dir.run(&["explain", "three.txt"]).exits(1).says("three.txt: No such file");
    dir.run(&["explain"]).exits(2).says("name a puzzle");
    dir.run(&["explain", "--tier=easy"]).exits(2).says("--format jsonl");
    dir.run(&["explain", EASY, "--tier=easy"]).exits(2).says("takes no puzzle");
    dir.run(&["explain", EASY, "--scale=sukaku"]).exits(2).says("--rules sukaku");
    dir.run(&["explain", "--everything"]).exits(2).says("--everything");
    dir.run(&["explain", "one.txt", "--out=a.pdf"]).exits(2).says("cannot write .pdf");
    assert_ne!(dir.run(&["explain", "one.txt", "--out=one.txt"]).code, Some(0));
    assert_eq!(dir.read("one.txt"), EASY);
}
