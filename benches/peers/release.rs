//! The cases that race this build against the first release, in processor time.

use anyhow::Result;

use crate::bench::Target::{AtLeast, AtMost};
use crate::bench::{Bench, figure, speedup};
use crate::cases::{MIN17, NO_DATABASE, NO_RESET, RANDOM, TOP1465};

/// The two builds. Each works in a folder of its own, since their databases differ.
pub struct Duel<'a> {
    pub bench: &'a Bench,
    /// The release's binary.
    pub release: Option<&'a str>,
}

impl Duel<'_> {
    /// The processor time of ours and of the release's. In `command`, `$ninefold` is the build.
    fn times(&self, reset: &str, command: &str) -> Result<(f64, Option<f64>)> {
        let reset =
            format!("for side in ours theirs; do mkdir -p $side; (cd $side; {reset}); done");
        let ours = format!("cd ours; ninefold=ninefold; {command}");
        let theirs = self.release.map(|path| format!("cd theirs; ninefold='{path}'; {command}"));
        let (ours, theirs) = self.bench.race(&reset, &ours, theirs.as_deref())?;
        Ok((ours.processor, theirs.map(|usage| usage.processor)))
    }

    fn compare(&self, label: &str, reset: &str, command: &str, least: f64) -> Result<()> {
        let (ours, theirs) = self.times(reset, command)?;
        speedup(label, ours, ("the release", theirs), least)
    }

    /// Runs a command once in each folder.
    fn prepare(&self, command: &str) -> Result<()> {
        for (side, binary) in [("ours", Some("ninefold")), ("theirs", self.release)] {
            if let Some(binary) = binary {
                let enter = format!("mkdir -p {side}; cd {side}; ninefold='{binary}'");
                self.bench.run(&format!("{enter}; {command}"))?;
            }
        }
        Ok(())
    }

    pub fn rate(&self) -> Result<()> {
        for corpus in [MIN17, RANDOM, TOP1465] {
            self.bench.load(&self.bench.corpus(corpus)?)?;
            let command = "$ninefold rate --threads 1 ../puzzles.txt";
            self.compare(&format!("rate {corpus}"), NO_RESET, command, 1.5)?;
        }
        Ok(())
    }

    pub fn store(&self) -> Result<()> {
        self.bench.load(&self.bench.corpus(MIN17)?)?;
        let both = "$ninefold import ../puzzles.txt && $ninefold solve";
        self.compare("import and solve min17", NO_DATABASE, both, 1.25)?;
        self.prepare("$ninefold import --db imported.db ../puzzles.txt")?;
        let reset = "[ ! -e imported.db ] || cp imported.db puzzles.db";
        for rules in ["classic", "extended", "patterns"] {
            let command = format!("$ninefold solve --rules {rules}");
            self.compare(&format!("solve min17 with {rules}"), reset, &command, 1.0)?;
        }
        self.prepare("cp imported.db puzzles.db && $ninefold solve")?;
        for what in ["effects --format parquet", "--with-path --format jsonl"] {
            let command = format!("$ninefold export {what} --out exported");
            self.compare(&format!("export {what}"), "rm -f exported", &command, 4.0)?;
        }
        Ok(())
    }

    pub fn analyze(&self) -> Result<()> {
        self.bench.run("ninefold generate --count 100000 --seed 1 > puzzles.txt")?;
        self.compare("analyze 100,000", NO_DATABASE, "$ninefold analyze ../puzzles.txt", 1.5)?;
        let command = "$ninefold generate --count 20000 --seed 1";
        self.compare("generate 20,000", NO_RESET, command, 1.0)
    }

    /// What the stored reasons cost and give.
    pub fn reasons(&self) -> Result<()> {
        let bench = self.bench;
        bench.load(&bench.corpus(MIN17)?)?;
        bench.run("ninefold import puzzles.txt && ninefold solve")?;
        figure("bytes for each step of min17", bench.bytes_a_step()?, " B", AtMost(30.0))?;
        let count = |view| {
            format!("ninefold query \"SELECT count(*) FROM {view} WHERE rule = 'swordfish'\"")
        };
        let (ours, scan) = bench.race(NO_RESET, &count("reasons"), Some(&count("steps")))?;
        let scan = ("a scan of steps", scan.map(|usage| usage.processor));
        speedup("a rare rule's reasons", ours.processor, scan, 20.0)?;

        let arguments = "(run, puzzle_id, seq)";
        let ours = format!(
            "ninefold query --format csv \"SELECT marks_before{arguments}, rule, step_text{arguments} \
             FROM steps WHERE run = 'classic' AND puzzle_id <= 5000\""
        );
        let each = self.release.map(|release| {
            format!("head -n 5000 puzzles.txt | xargs -n 1 '{release}' explain --format json")
        });
        let (ours, theirs) = bench.race(NO_RESET, &ours, each.as_deref())?;
        let theirs = ("a process for each", theirs.map(|usage| usage.processor));
        speedup("positions and sentences of 5,000 solves, by query", ours.processor, theirs, 10.0)?;
        let jsonl = bench.time(NO_RESET, "ninefold explain --where 'id <= 5000' --format jsonl")?;
        match theirs.1 {
            Some(each) => figure("  by explain", each / jsonl.processor, "x", AtLeast(10.0)),
            None => speedup("  by explain", jsonl.processor, theirs, 10.0),
        }
    }
}
