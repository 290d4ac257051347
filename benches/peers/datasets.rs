//! The cases for data sets: reading tables, finding leaks and judging attempts.

use anyhow::Result;

use crate::bench::Target::{AtLeast, AtMost};
use crate::bench::{Bench, figure};
use crate::cases::NO_DATABASE;

/// Imports so many puzzles from each kind of table, and finds the leaks between their halves.
pub fn tables(bench: &Bench, count: u64) -> Result<()> {
    bench.generate(count)?;
    let plain = bench.time(NO_DATABASE, "ninefold import puzzles.txt")?.processor;
    let rows = "SELECT grid AS puzzle, id, clues, id / 7.0 AS seconds, 'set ' || (id % 9) AS label \
        FROM puzzles";
    let kinds = ["csv", "jsonl", "parquet"];
    for kind in kinds {
        bench.run(&format!("ninefold query \"{rows}\" --out rows.{kind}"))?;
    }
    for kind in kinds {
        let table = bench.time(NO_DATABASE, &format!("ninefold import rows.{kind}"))?.processor;
        let label = format!("import {count} as {kind}: {table:.2} s, as a list {plain:.2} s");
        figure(&label, table / plain, "x", AtMost(1.5))?;
    }
    bench.run("awk 'NR % 2' puzzles.txt > a.txt && awk 'NR % 2 == 0' puzzles.txt > b.txt")?;
    let leaks =
        "ninefold import a.txt b.txt && ninefold query leaks --param a=a.txt --param b=b.txt";
    let seconds = bench.time(NO_DATABASE, leaks)?.seconds;
    figure(&format!("import {count} and find their leaks"), seconds, " s", AtMost(60.0))
}

/// Judges the answers and the moves of our own solves, of puzzles that are rated already.
pub fn check(bench: &Bench) -> Result<()> {
    const COUNT: u32 = 20_000;
    bench.generate(COUNT.into())?;
    bench.run(
        "ninefold import puzzles.txt && ninefold solve --rules se && mv puzzles.db rated.db",
    )?;
    let moves = "SELECT group_concat(format('r%dc%d=%d', row, col, digit), ' ' ORDER BY seq) \
        FROM effects WHERE run = 'se' AND kind = 'place' AND puzzle_id = id";
    for (flag, column, least) in [("answer", "solution", 50_000.0), ("moves", moves, 5_000.0)] {
        let rows = format!("SELECT grid AS puzzle, ({column}) AS output FROM puzzles");
        bench.run(&format!("ninefold query --db rated.db \"{rows}\" --out {flag}.csv"))?;
        let command = format!("ninefold check --threads 1 {flag}.csv --{flag} output");
        let seconds = bench.time("cp rated.db puzzles.db", &command)?.processor;
        figure(&format!("check --{flag}"), f64::from(COUNT) / seconds, "/s", AtLeast(least))?;
    }
    Ok(())
}
