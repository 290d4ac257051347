//! The examples of `docs/datasets.md`, run as they are printed.

use std::collections::HashMap;

use super::cookbook::{blocks, output_of};
use super::{csv_rows, rows};
use crate::sandbox::{EASY, HARD, Sandbox};
use crate::solve::support::sample;

fn run_example(dir: &Sandbox, with: &str) {
    let script = blocks("docs/datasets.md", "sh").into_iter().find(|script| script.contains(with));
    assert!(script.as_ref().is_some_and(|script| script.lines().count() <= 2));
    output_of(dir, "sh", &["-ec", &script.unwrap()]);
}

/// An equivalent: the same after a half turn.
fn turned(grid: &str) -> String {
    grid.chars().rev().collect()
}

/// Each puzzle with its first blank filled in.
fn with_a_clue_more(grids: &str) -> String {
    let dir = Sandbox::new();
    dir.run_with_input(&["import", "-"], grids).success();
    dir.sql(
        "SELECT substr(grid, 1, at - 1) || substr(solution, at, 1) || substr(grid, at + 1)
         FROM (SELECT *, instr(grid, '.') AS at FROM puzzles) ORDER BY id",
    )
}

#[test]
fn each_kind_of_leak_is_found() {
    let (dir, others) = (Sandbox::new(), sample(100));
    let [shared, fresh] = [0, 1].map(|line| others.lines().nth(line).unwrap());
    dir.write("train.csv", format!("puzzle\n{shared}\n{EASY}\n{HARD}\n"));
    let (copy, easier) = (turned(EASY), turned(&with_a_clue_more(HARD)));
    dir.write("test.csv", format!("puzzle\n{fresh}\n{easier}\n{copy}\n{shared}\n"));
    run_example(&dir, "leaks");
    assert_eq!(
        csv_rows(&dir.read("leaks.csv")),
        "3|5|same-solution|4\n4|6|equivalent|3\n5|1|same|2"
    );
}

#[test]
fn the_split_has_no_leak_and_a_tenth_of_every_stretch_of_ratings() {
    let (dir, grids) = (Sandbox::new(), sample(16));
    let relatives: Vec<_> = with_a_clue_more(&grids).lines().map(turned).collect();
    dir.write("all.csv", format!("puzzle\n{grids}{}\n", relatives.join("\n")));
    dir.write("split.sql", &blocks("docs/datasets.md", "sql")[0]);
    run_example(&dir, "split.sql");
    let split = csv_rows(&dir.read("split.csv"));
    let cells = split.lines().map(|line| line.split('|').collect::<Vec<_>>());
    let by_grid: HashMap<_, _> =
        cells.map(|row| (row[1], (row[0], row[2].parse::<f64>().unwrap()))).collect();
    assert_eq!(by_grid.len(), 40);
    let mut families = Vec::new();
    for (grid, relative) in grids.lines().zip(&relatives) {
        let ((side, er), (other_side, other_er)) = (by_grid[grid], by_grid[relative.as_str()]);
        assert_eq!(side, other_side);
        families.push((er.max(other_er), side));
    }
    families.sort_by(|a, b| a.0.total_cmp(&b.0));
    let tested = families.iter().filter(|(_, side)| *side == "test").map(|&(er, _)| er);
    assert_eq!(tested.collect::<Vec<_>>(), [families[4].0, families[14].0]);
}

#[test]
fn every_record_of_a_bank_is_written_back_or_listed_as_dropped() {
    let (dir, copy, short) = (Sandbox::new(), turned(HARD), &EASY[..80]);
    dir.write(
        "old.csv",
        format!("id,puzzle,label\nA1,{HARD},evil\nA2,{short},cut\nA3,{HARD},again\n"),
    );
    dir.write("new.csv", format!("id,puzzle,by\nB1,{copy},Ana\nB2,{EASY},Bo\n"));
    run_example(&dir, "--distinct");
    let clean = |dir: &Sandbox| {
        let rows = csv_rows(&dir.read("clean.csv"));
        let own = |line: &str| [4, 9, 10, 11].map(|at| line.split('|').nth(at).unwrap()).join("|");
        rows.lines().map(own).collect::<Vec<_>>()
    };
    assert_eq!(clean(&dir), ["7.6|A1|evil|", "1.2|B2||Bo"]);
    let dropped = |dir: &Sandbox| {
        let start = |line: &str| line.split('|').take(4).collect::<Vec<_>>().join("|");
        rows(dir, &["dropped"]).lines().map(start).collect::<Vec<_>>()
    };
    assert_eq!(
        dropped(&dir),
        ["old.csv|3|format|", "old.csv|4|duplicate|2", "new.csv|2|equivalent|2"]
    );

    // Only the latest version of a file counts.
    dir.write("new.csv", format!("id,puzzle,by\nB2,{EASY},Cy\n"));
    run_example(&dir, "--distinct");
    assert_eq!(clean(&dir), ["7.6|A1|evil|", "1.2|B2||Cy"]);
    assert_eq!(dropped(&dir), ["old.csv|3|format|", "old.csv|4|duplicate|2"]);
}
