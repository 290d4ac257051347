//! The cases for measures, scales, the advanced rules, banks and Python.

use anyhow::{Context, Result};

use crate::bench::Target::{AtLeast, AtMost};
use crate::bench::{Bench, figure, speedup};
use crate::cases::{MIN17, NO_DATABASE, NO_RESET, RANDOM, RATE, TOP1465};

/// Times a command and another of ours, and prints how many times as long the first takes.
fn at_most(bench: &Bench, label: &str, [ours, base]: [&str; 2], most: f64) -> Result<()> {
    let (ours, base) = bench.race(NO_RESET, ours, Some(base))?;
    let (ours, base) = (ours.seconds, base.context("both were timed")?.seconds);
    figure(&format!("{label}: {ours:.3} s against {base:.3} s"), ours / base, "x", AtMost(most))
}

pub fn measures(bench: &Bench, shc: Option<&str>) -> Result<()> {
    for (file, ours, theirs) in
        [("braids", "b", "B"), ("depths", "te-depth", "TE-depth"), ("bxb", "bxb", "BxB")]
    {
        bench.load(&bench.corpus(&format!("ratings/{file}.tsv"))?)?;
        bench.run("rm -f imported.db; ninefold import --db imported.db puzzles.txt")?;
        let rival =
            shc.map(|shc| format!("{shc} {theirs} -input puzzles.txt -output classified.txt"));
        let command = format!("ninefold measure --threads 1 {ours}");
        let (usage, rival) = bench.race("cp imported.db puzzles.db", &command, rival.as_deref())?;
        let rival = ("SHC", rival.map(|usage| usage.processor));
        speedup(&format!("measure {ours} on {file}.tsv"), usage.processor, rival, 20.0)?;
    }
    Ok(())
}

pub fn scales(bench: &Bench) -> Result<()> {
    bench.load(&bench.corpus(RANDOM)?)?;
    at_most(
        bench,
        "rate random.tsv on sukaku, and on se",
        [&format!("{RATE} --scale sukaku"), RATE],
        1.5,
    )
}

pub fn advanced(bench: &Bench, hodoku: Option<&str>) -> Result<()> {
    bench.load(&bench.corpus(TOP1465)?)?;
    bench.run("ninefold import --db imported.db puzzles.txt")?;
    let rival = hodoku.map(|hodoku| format!("{hodoku} /bs puzzles.txt /vp /o paths.txt"));
    let command = "ninefold solve --rules advanced";
    let (ours, theirs) = bench.race("cp imported.db puzzles.db", command, rival.as_deref())?;
    let theirs = ("HoDoKu", theirs.map(|usage| usage.processor));
    speedup("solve top1465 with advanced", ours.processor, theirs, 100.0)?;
    let extreme = bench.time("cp imported.db puzzles.db", "ninefold solve --rules extreme")?;
    figure("  extreme, against that", extreme.processor / ours.processor, "x", AtMost(3.0))
}

/// The median of five seeds, in processor time.
pub fn climb(bench: &Bench) -> Result<()> {
    for (rating, most) in [(9.5, 15.0), (10.5, 120.0)] {
        let time = |seed| {
            let command = format!("ninefold generate --count 10 --rating {rating}.. --seed {seed}");
            Ok(bench.run(&command)?.processor)
        };
        let mut times = (1..=5).map(time).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        figure(&format!("ten rated {rating} or more: {times:.1?}"), times[2], " s", AtMost(most))?;
    }
    Ok(())
}

pub fn banks(bench: &Bench) -> Result<()> {
    let generate =
        "ninefold generate --threads 1 --count 10000 --seed 1 --symmetry rotate180 --clues 26..30";
    let rate = 10_000.0 / bench.time(NO_RESET, generate)?.seconds;
    figure("symmetric puzzles with 26 to 30 clues", rate, "/s", AtLeast(5000.0))?;
    let plan = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/plans/app.toml");
    let app = format!("ninefold bank '{plan}' && ninefold export --collection app --out app.json");
    figure("an app's bank of 5,000", bench.time(NO_DATABASE, &app)?.seconds, " s", AtMost(10.0))?;
    let book = "ninefold export --where 'id <= 200' --paper 6x9in --out book.pdf";
    figure("a book of 200", bench.time(NO_RESET, book)?.seconds, " s", AtMost(1.0))
}

pub fn python(bench: &Bench, python: Option<&str>) -> Result<()> {
    let Some(python) = python else {
        println!("rate_many: --python not given");
        return Ok(());
    };
    bench.load(&bench.corpus(MIN17)?)?;
    let script = |call: &str| {
        format!("{python} -c 'import ninefold as n; puzzles = open(\"puzzles.txt\"); {call}'")
    };
    let [many, alone, each, analysis] = [
        "n.rate_many(puzzles)",
        "n.rate_many(puzzles, threads=1)",
        "[n.rate(puzzle) for puzzle in puzzles]",
        "n.Database(\"puzzles.db\").analyze([\"puzzles.txt\"])",
    ]
    .map(script);
    at_most(bench, "rate_many on min17, and rate", [&many, "ninefold rate puzzles.txt"], 1.2)?;
    at_most(bench, "rate for each, and rate_many", [&each, &alone], 1.3)?;
    let both = [&analysis, "ninefold analyze puzzles.txt"].map(|it| format!("{NO_DATABASE}; {it}"));
    at_most(bench, "Database.analyze, and analyze", [&both[0], &both[1]], 1.2)?;
    let check = script(
        "p = next(puzzles).strip(); s = n.solve(p).solution; \
         all(n.check(p, answer=s).verdict for _ in range(100000))",
    );
    figure("check of one answer", bench.time(NO_RESET, &check)?.seconds * 10.0, " µs", AtMost(20.0))
}
