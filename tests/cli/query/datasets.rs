//! The examples of `docs/datasets.md`, run as they are printed.

use std::collections::HashMap;

use super::cookbook::{blocks, output_of};
use super::csv_rows;
use crate::sandbox::Sandbox;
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
