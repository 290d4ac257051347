//! The speed and memory targets, measured on the release binary side by side with other programs.
//!
//! Peers are given as shell commands. `docs/performance.md` has the command and the current figures.

mod bench;
// The counter and the minlex form are not in the library's API, so their source is compiled in.
#[allow(unused, reason = "only two of its functions are timed")]
#[path = "../../src/engine"]
mod engine {
    pub mod board;
    mod hot;
    #[cfg(test)]
    pub mod testing;
}
mod cases;
mod datasets;
mod forms;
mod jobs;
mod release;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use self::bench::Bench;
use self::release::Duel;

/// Measure ninefold against its targets. A peer is a shell command that gets one bare puzzle a line,
/// on standard input and in `puzzles.txt` in its working folder. A case whose peer is not given prints
/// ninefold's time alone.
#[derive(Parser)]
struct Options {
    /// The cases to run [default: all but `size`]
    cases: Vec<Case>,
    /// The folder that holds corpora/ and ratings/
    #[arg(long, default_value = "../shared")]
    shared: PathBuf,
    /// How often to time each command. The programs take turns, and the best time counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The qqwing program
    #[arg(long)]
    qqwing: Option<String>,
    /// skfr, such as 'skfr --input=puzzles'
    #[arg(long)]
    skfr: Option<String>,
    /// sukaku-forge, such as 'sukaku-forge-rate --allow-uniqueness'
    #[arg(long)]
    forge: Option<String>,
    /// A program that counts each puzzle's solutions up to two with tdoku
    #[arg(long)]
    tdoku: Option<String>,
    /// SHC, such as 'java -jar /path/SHC.jar'
    #[arg(long)]
    shc: Option<String>,
    /// HoDoKu, such as 'java -jar /path/hodoku.jar'
    #[arg(long)]
    hodoku: Option<String>,
    /// The binary of the last release, by its whole path
    #[arg(long)]
    release: Option<String>,
    /// A Python that has the package ninefold
    #[arg(long)]
    python: Option<String>,
    /// How many puzzles the cases `size` and `tables` take
    #[arg(long, default_value_t = 1_000_000)]
    puzzles: u64,
    /// How many puzzles the cases `release-many` and `forms` take
    #[arg(long, default_value_t = 100_000)]
    many: u64,
    /// Passed by the case `forms`, to the process that it times
    #[arg(long, hide = true)]
    rust_form: Option<usize>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Case {
    /// Import and solve with every step stored, against qqwing
    Store,
    /// Rate three corpora, against skfr
    Rate,
    /// Rate ten of the hardest puzzles, against sukaku-forge
    Hardest,
    /// Rate on two threads, against one
    Threads,
    /// Solve with `patterns`, against `classic`
    Patterns,
    /// Generate, against qqwing
    Generate,
    /// The solution counter against tdoku, the minlex form and the effort score
    Kernels,
    /// Write the report
    Report,
    /// Rate, against the last release
    ReleaseRate,
    /// Every command on one puzzle, against the last release
    ReleaseOne,
    /// Every command on many puzzles, against the last release
    ReleaseMany,
    /// Every job as a command, from Python and from Rust, on one puzzle and on many
    Forms,
    /// Depths and braids, against SHC
    Measures,
    /// Rate on the scale `sukaku`, against `se`
    Scales,
    /// Solve with `advanced`, against HoDoKu, and with `extreme`
    Advanced,
    /// Generate puzzles rated 9.5 and 10.5 or more
    Climb,
    /// Import CSV, JSONL and Parquet, against a plain list, and find leaks
    Tables,
    /// Judge answers and moves
    Check,
    /// Symmetric puzzles, an app's bank and a book
    Banks,
    /// Python's calls, against the command and each other
    Python,
    /// Import and analyze many puzzles, against a tenth of them
    Size,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    if let Some(job) = options.rust_form {
        return forms::run_rust(job);
    }
    // `cargo test --all-targets` starts benchmarks too, without this flag.
    if !options.bench {
        return Ok(());
    }
    let is_wanted = |case: &&Case| {
        if options.cases.is_empty() { **case != Case::Size } else { options.cases.contains(case) }
    };
    for case in Case::value_variants().iter().filter(is_wanted) {
        let bench = Bench::new(&options.shared, options.runs)?;
        let duel = Duel { bench: &bench, release: options.release.as_deref() };
        match case {
            Case::Store => cases::store(&bench, options.qqwing.as_deref()),
            Case::Rate => cases::rate(&bench, options.skfr.as_deref()),
            Case::Hardest => cases::hardest(&bench, options.forge.as_deref()),
            Case::Threads => cases::threads(&bench),
            Case::Patterns => cases::patterns(&bench),
            Case::Generate => cases::generate(&bench, options.qqwing.as_deref()),
            Case::Kernels => cases::kernels(&bench, options.tdoku.as_deref()),
            Case::Report => cases::report(&bench),
            Case::ReleaseRate => duel.rate(),
            Case::ReleaseOne => duel.commands(1),
            Case::ReleaseMany => duel.commands(options.many),
            Case::Forms => [1, options.many].into_iter().try_for_each(|count| {
                let bench = Bench::new(&options.shared, options.runs)?;
                forms::compare(&bench, options.python.as_deref(), count)
            }),
            Case::Measures => jobs::measures(&bench, options.shc.as_deref()),
            Case::Scales => jobs::scales(&bench),
            Case::Advanced => jobs::advanced(&bench, options.hodoku.as_deref()),
            Case::Climb => jobs::climb(&bench),
            Case::Tables => datasets::tables(&bench, options.puzzles),
            Case::Check => datasets::check(&bench),
            Case::Banks => jobs::banks(&bench),
            Case::Python => jobs::python(&bench, options.python.as_deref()),
            Case::Size => cases::size(&bench, options.puzzles),
        }?;
    }
    Ok(())
}
