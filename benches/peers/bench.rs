//! Timing shell commands in a scratch folder, and printing figures beside their targets.

use std::fs::{self, File};
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// A scratch folder in which commands are timed. They find the release binary as `ninefold`.
pub struct Bench {
    folder: tempfile::TempDir,
    shared: PathBuf,
    runs: u32,
}

/// What a command took.
#[derive(Clone, Copy)]
pub struct Usage {
    /// Wall-clock time.
    pub seconds: f64,
    /// Processor time, the system's included.
    pub processor: f64,
    /// Peak resident memory.
    pub mebibytes: f64,
}

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    /// This or more.
    AtLeast(f64),
    /// This or less.
    AtMost(f64),
}

impl Bench {
    /// A fresh folder.
    pub fn new(shared: &Path, runs: u32) -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, shared: shared.into(), runs })
    }

    /// A file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The lines of a shared file that start with a puzzle.
    pub fn corpus(&self, name: &str) -> Result<Vec<String>> {
        let path = self.shared.join(name);
        let text =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let is_puzzle = |line: &&str| {
            line.get(..81).is_some_and(|cells| {
                cells.bytes().all(|cell| cell == b'.' || cell.is_ascii_digit())
            })
        };
        Ok(text.lines().filter(is_puzzle).map(String::from).collect())
    }

    /// Writes the puzzles of these lines, bare, to `puzzles.txt`.
    pub fn load(&self, lines: &[String]) -> Result<()> {
        let bare: String = lines.iter().map(|line| line[..81].replace('0', ".") + "\n").collect();
        Ok(fs::write(self.path("puzzles.txt"), bare)?)
    }

    /// Writes so many new puzzles to `puzzles.txt`.
    pub fn generate(&self, count: u64) -> Result<()> {
        self.run(&format!("ninefold generate --count {count} --seed 1 > puzzles.txt")).map(drop)
    }

    /// Runs a command once, with `puzzles.txt` as its input if that exists.
    pub fn run(&self, command: &str) -> Result<Usage> {
        let binaries = Path::new(env!("CARGO_BIN_EXE_ninefold")).parent().map(PathBuf::from);
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).current_dir(self.folder.path());
        shell.env(
            "PATH",
            std::env::join_paths(binaries.into_iter().chain(std::env::split_paths(&inherited)))?,
        );
        shell.stdin(File::open(self.path("puzzles.txt")).map_or(Stdio::null(), Stdio::from));
        shell.stdout(Stdio::null()).stderr(File::create(self.path("errors.txt"))?);
        let started = Instant::now();
        let ended = shell.spawn()?.wait4()?;
        let seconds = started.elapsed().as_secs_f64();
        ensure!(
            ended.status.success(),
            "`{command}` failed: {}",
            fs::read_to_string(self.path("errors.txt"))?
        );
        let processor = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        Ok(Usage { seconds, processor, mebibytes: ended.rusage.maxrss as f64 / f64::from(1 << 20) })
    }

    /// The size of `puzzles.db` for each step that it holds.
    pub fn bytes_a_step(&self) -> Result<f64> {
        let (database, count) = (self.path("puzzles.db"), "SELECT count(*) FROM steps");
        let steps: f64 =
            rusqlite::Connection::open(&database)?.query_row(count, [], |row| row.get(0))?;
        Ok(database.metadata()?.len() as f64 / steps)
    }

    /// The best times and the most memory of a command. `reset` runs before it, untimed.
    pub fn time(&self, reset: &str, command: &str) -> Result<Usage> {
        Ok(self.race(reset, command, None)?.0)
    }

    /// As [`Bench::time`], with a rival command taking turns, so that both meet the same noise.
    pub fn race(
        &self,
        reset: &str,
        ours: &str,
        rival: Option<&str>,
    ) -> Result<(Usage, Option<Usage>)> {
        let mut best: [Option<Usage>; 2] = [None; 2];
        for _ in 0..self.runs {
            for (command, best) in [rival, Some(ours)].into_iter().zip(&mut best) {
                let Some(command) = command else { continue };
                self.run(reset)?;
                let usage = self.run(command)?;
                let earlier = best.unwrap_or(usage);
                *best = Some(Usage {
                    seconds: earlier.seconds.min(usage.seconds),
                    processor: earlier.processor.min(usage.processor),
                    mebibytes: earlier.mebibytes.max(usage.mebibytes),
                });
            }
        }
        Ok((best[1].context("there is at least one run")?, best[0]))
    }

    /// As [`Bench::race`], with the rival's time on the clock alone.
    pub fn race_clock(
        &self,
        reset: &str,
        ours: &str,
        rival: Option<&str>,
    ) -> Result<(Usage, Option<f64>)> {
        let (ours, rival) = self.race(reset, ours, rival)?;
        Ok((ours, rival.map(|usage| usage.seconds)))
    }
}

/// Prints a figure beside its target.
pub fn figure(label: &str, value: f64, unit: &str, target: Target) -> Result<()> {
    let (bound, is_met) = match target {
        Target::AtLeast(least) => (format!("at least {least}"), value >= least),
        Target::AtMost(most) => (format!("at most {most}"), value <= most),
    };
    let verdict = if is_met { "met" } else { "MISSED" };
    Ok(writeln!(stdout(), "{label:<72} {value:>9.2}{unit:<4} {verdict}: {bound}")?)
}

/// Prints how many times faster than a rival we are, or our time if there is no rival.
pub fn speedup(
    label: &str,
    ours: f64,
    (rival, theirs): (&str, Option<f64>),
    least: f64,
) -> Result<()> {
    match theirs {
        Some(theirs) => figure(
            &format!("{label}: {ours:.3} s, {rival} {theirs:.3} s"),
            theirs / ours,
            "x",
            Target::AtLeast(least),
        ),
        None => Ok(writeln!(stdout(), "{label}: {ours:.3} s, {rival} not given")?),
    }
}
