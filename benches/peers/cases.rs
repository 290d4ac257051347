//! The cases for rating, storing and reporting, most of them against other programs.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};

use crate::bench::Target::{AtLeast, AtMost};
use crate::bench::{Bench, figure, speedup};
use crate::engine::board::{Grid, Puzzle, canonical, solutions};

pub const MIN17: &str = "corpora/min17.txt";
pub const RANDOM: &str = "ratings/random.tsv";
pub const TOP1465: &str = "corpora/top1465.txt";
pub const ELEVEN: &str = "corpora/eleven200.txt";
pub const NO_RESET: &str = "true";
pub const NO_DATABASE: &str = "rm -rf puzzles.db*";
pub const RATE: &str = "ninefold rate --threads 1 puzzles.txt";

pub fn store(bench: &Bench, qqwing: Option<&str>) -> Result<()> {
    bench.load(&bench.corpus(MIN17)?)?;
    let rival = qqwing.map(|qqwing| format!("{qqwing} --solve --stats --csv"));
    let (ours, theirs) = bench.race_clock(
        NO_DATABASE,
        "ninefold import puzzles.txt && ninefold solve",
        rival.as_deref(),
    )?;
    speedup("import and solve min17", ours.seconds, ("qqwing", theirs), 2.5)?;
    figure("  memory", ours.mebibytes, " MiB", AtMost(300.0))?;
    figure("  bytes for each step", bench.bytes_a_step()?, " B", AtMost(30.0))?;
    let count =
        |view| format!("ninefold query \"SELECT count(*) FROM {view} WHERE rule = 'swordfish'\"");
    let (ours, scan) = bench.race(NO_RESET, &count("reasons"), Some(&count("steps")))?;
    let scan = ("a scan of steps", scan.map(|usage| usage.processor));
    speedup("  a rare rule's reasons", ours.processor, scan, 20.0)
}

pub fn rate(bench: &Bench, skfr: Option<&str>) -> Result<()> {
    for (corpus, least) in [(MIN17, 5.0), (RANDOM, 5.0), (TOP1465, 3.0), (ELEVEN, 5.0)] {
        bench.load(&bench.corpus(corpus)?)?;
        let (ours, theirs) = bench.race_clock(NO_RESET, RATE, skfr)?;
        speedup(&format!("rate {corpus}"), ours.seconds, ("skfr", theirs), least)?;
    }
    Ok(())
}

pub fn hardest(bench: &Bench, forge: Option<&str>) -> Result<()> {
    let corpus = bench.corpus("corpora/hardest375.txt")?;
    let first_rated =
        |er: &str| corpus.iter().find(|line| line.split(',').nth(5) == Some(er)).cloned();
    let ratings = ["10.6", "10.8", "10.9", "11", "11.2", "11.4", "11.6", "11.7", "11.8", "11.9"];
    bench.load(
        &ratings
            .into_iter()
            .map(first_rated)
            .collect::<Option<Vec<_>>>()
            .context("a rating is missing")?,
    )?;
    let (ours, theirs) = bench.race_clock(NO_RESET, RATE, forge)?;
    speedup("rate ten of hardest375", ours.seconds, ("sukaku-forge", theirs), 2.0)
}

pub fn threads(bench: &Bench) -> Result<()> {
    for corpus in [MIN17, RANDOM, TOP1465] {
        bench.load(&bench.corpus(corpus)?)?;
        let (two, one) =
            bench.race_clock(NO_RESET, "ninefold rate --threads 2 puzzles.txt", Some(RATE))?;
        speedup(&format!("rate {corpus} on two threads"), two.seconds, ("on one", one), 1.8)?;
    }
    Ok(())
}

pub fn patterns(bench: &Bench) -> Result<()> {
    bench.load(&bench.corpus(MIN17)?)?;
    bench.run("ninefold import --db imported.db puzzles.txt")?;
    let solve = |rules: &str| format!("ninefold solve --record none --rules {rules}");
    let (ours, classic) = bench.race_clock(
        "cp imported.db puzzles.db",
        &solve("patterns"),
        Some(&solve("classic")),
    )?;
    let classic = classic.context("classic was timed")?;
    let label =
        format!("solve min17 with patterns: {:.3} s, with classic {classic:.3} s", ours.seconds);
    figure(&label, ours.seconds / classic, "x", AtMost(3.0))
}

pub fn generate(bench: &Bench, qqwing: Option<&str>) -> Result<()> {
    let rival = qqwing.map(|qqwing| format!("{qqwing} --generate 1000 --one-line"));
    let (ours, theirs) = bench.race_clock(
        NO_RESET,
        "ninefold generate --threads 1 --count 1000 --seed 1",
        rival.as_deref(),
    )?;
    speedup("generate 1,000", ours.seconds, ("qqwing", theirs), 20.0)
}

pub fn kernels(bench: &Bench, tdoku: Option<&str>) -> Result<()> {
    for corpus in [MIN17, RANDOM] {
        let lines = bench.corpus(corpus)?;
        bench.load(&lines)?;
        let grids =
            lines.iter().map(|line| line[..81].parse()).collect::<Result<Vec<Grid>, _>>()?;
        let count = grids.len() as f64;
        if corpus == MIN17 {
            let theirs = tdoku
                .map(|tdoku| bench.time(NO_RESET, tdoku))
                .transpose()?
                .map(|usage| usage.seconds);
            speedup(
                "count the solutions of min17",
                best_time(&grids, solutions),
                ("tdoku", theirs),
                0.33,
            )?;
        }
        figure(
            &format!("minlex forms of {corpus}"),
            count / best_time(&grids, canonical),
            "/s",
            AtLeast(50_000.0),
        )?;
        let solved = |grid| Puzzle::new(grid).map(|puzzle| puzzle.solution);
        let full = grids.iter().copied().map(solved).collect::<Result<Vec<_>, _>>()?;
        let micros = best_time(&full, canonical) / count * 1e6;
        figure("  of a solution", micros, " µs", AtMost(10.0))?;
        let (with, without) =
            bench.race_clock(NO_RESET, &format!("{RATE} --effort"), Some(RATE))?;
        let micros = (with.seconds - without.context("rate was timed")?) / count * 1e6;
        figure(&format!("effort of a puzzle of {corpus}"), micros, " µs", AtMost(150.0))?;
    }
    Ok(())
}

fn best_time<T>(grids: &[Grid], work: fn(&Grid) -> T) -> f64 {
    let once = |_| {
        let started = Instant::now();
        grids.iter().for_each(|grid| _ = black_box(work(grid)));
        started.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

pub fn report(bench: &Bench) -> Result<()> {
    bench.load(&bench.corpus(MIN17)?)?;
    let analysis = bench.run("ninefold analyze puzzles.txt")?;
    let label = format!("report on min17 (analyze took {:.2} s)", analysis.seconds);
    figure(&label, bench.time(NO_RESET, "ninefold report")?.seconds, " s", AtMost(2.0))?;
    bench.run("for n in $(seq 32); do ninefold solve --record none --name run-$n; done")?;
    figure("  with 34 runs", bench.time(NO_RESET, "ninefold report")?.seconds, " s", AtMost(2.0))
}

/// The time for each puzzle, and the memory, at `count` puzzles and at a tenth of that.
pub fn size(bench: &Bench, count: u64) -> Result<()> {
    let tenth = count / 10;
    bench.run(&format!(
        "ninefold generate --count {count} --seed 1 > all.txt && head -n {tenth} all.txt > tenth.txt"
    ))?;
    for command in ["import", "analyze --record none"] {
        bench.run(NO_DATABASE)?;
        let few = bench.run(&format!("ninefold {command} tenth.txt"))?.processor;
        bench.run(NO_DATABASE)?;
        let all = bench.run(&format!("ninefold {command} all.txt"))?;
        let label = format!("{command}: {count} in {:.1} s, a tenth in {few:.1} s", all.processor);
        figure(&label, all.processor / few / 10.0, "x", AtMost(1.3))?;
        figure("  memory", all.mebibytes, " MiB", AtMost(300.0))?;
    }
    for (label, command) in [
        ("resume a finished run", "ninefold solve --rules se --record none"),
        (
            "read one puzzle's counts",
            "ninefold query \"SELECT * FROM rule_uses WHERE run = 'se' AND puzzle_id = 7654\"",
        ),
        ("pick 500 of each tier", "ninefold pick --per-tier 500 --seed 1"),
        ("pick 50 that teach the X-wing", "ninefold pick --hardest x-wing --count 50 --seed 1"),
    ] {
        figure(&format!("  {label}"), bench.time(NO_RESET, command)?.seconds, " s", AtMost(1.0))?;
    }
    Ok(())
}
