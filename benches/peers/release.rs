//! The cases that race this build against the last release, in processor time.

use anyhow::Result;

use crate::bench::{Bench, speedup};
use crate::cases::{ELEVEN, MIN17, NO_DATABASE, NO_RESET, RANDOM, TOP1465};

/// The two builds. Each works in a folder of its own, since their databases differ.
pub struct Duel<'a> {
    pub bench: &'a Bench,
    /// The release's binary.
    pub release: Option<&'a str>,
}

const IMPORTED: &str = "rm -f puzzles.db*; cp imported.db puzzles.db";
const SOME_ANALYZED: &str = "rm -f puzzles.db*; cp tenth.db puzzles.db";
const NO_OUTPUT: &str = "rm -rf out.* puzzles-report";

/// Every command: what is done before each run, its arguments, and how many times as fast as the release
/// it should be on many puzzles. `analyzed.db` has two runs, `five.db` five, and `tenth.db` two of a tenth.
const COMMANDS: &[(&str, &str, f64)] = &[
    (NO_RESET, "rate ../puzzles.txt", 1.0),
    (NO_RESET, "rate ../puzzles.txt --effort --format csv", 1.0),
    (NO_DATABASE, "import ../puzzles.txt", 1.0),
    (IMPORTED, "solve", 1.0),
    (IMPORTED, "solve --rules se", 1.0),
    (NO_DATABASE, "analyze ../puzzles.txt", 1.25),
    (SOME_ANALYZED, "measure", 20.0),
    (SOME_ANALYZED, "measure --run classic", 1.0),
    (NO_DATABASE, "merge five.db", 4.0),
    (NO_RESET, "verify --db analyzed.db", 2.0),
    (NO_OUTPUT, "report --db analyzed.db", 1.0),
    (NO_OUTPUT, "export --db analyzed.db steps --out out.parquet", 4.0),
    (NO_OUTPUT, "export --db analyzed.db effects --out out.parquet", 1.0),
    (NO_OUTPUT, "export --db analyzed.db --out out.csv", 1.0),
    (NO_OUTPUT, "export --db analyzed.db --with-path --run classic --out out.jsonl", 1.0),
    (NO_OUTPUT, "query --db analyzed.db \"$steps\" --out out.parquet", 2.0),
    (NO_OUTPUT, "query --db analyzed.db \"$steps\" --out out.csv", 2.0),
    (NO_OUTPUT, "query --db tenth.db \"$sentences\" --out out.parquet", 2.0),
    (NO_OUTPUT, "query --db tenth.db \"$sentences\" --out out.csv", 2.0),
    (NO_RESET, "query --db analyzed.db rule-frequency", 1.0),
    (NO_RESET, "explain --db tenth.db --run classic --where 'id > 0' --format jsonl", 1.0),
    (NO_RESET, "hint \"$(head -n 1 ../puzzles.txt)\"", 1.0),
    (NO_RESET, "pick --db analyzed.db --count $(wc -l < ../tenth.txt) --seed 1", 1.0),
    (NO_RESET, "generate --count $(wc -l < ../tenth.txt) --seed 2", 1.0),
    (NO_RESET, "profile --db analyzed.db ratings er", 1.0),
    (NO_RESET, "schema --db analyzed.db", 1.0),
    (NO_RESET, "runs --db analyzed.db", 1.0),
    (NO_RESET, "sources --db analyzed.db", 1.0),
    (NO_RESET, "collections --db analyzed.db", 1.0),
    (NO_RESET, "rules", 1.0),
];

/// `sentences` is the data set of the release's cookbook.
const QUERIES: &str = "steps=\"SELECT * FROM steps WHERE run = 'classic'\"; \
    sentences=\"SELECT iif(hash(canonical, 1) % 10 = 0, 'test', 'train') AS split, puzzle_id, rule, \
    marks_before(run, puzzle_id, seq) AS position, step_text(run, puzzle_id, seq) AS sentence \
    FROM steps JOIN puzzles ON puzzles.id = puzzle_id WHERE run = 'classic' AND on_path\"";

impl Duel<'_> {
    /// A script for each build's folder, in which `$ninefold` is the build.
    fn scripts(&self, script: &str) -> (String, Option<String>) {
        let within = |side: &str, binary: &str| {
            format!("(mkdir -p {side}; cd {side}; ninefold='{binary}'; {QUERIES}; {script})")
        };
        (within("ours", "ninefold"), self.release.map(|binary| within("theirs", binary)))
    }

    fn for_both(&self, script: &str) -> String {
        let (ours, theirs) = self.scripts(script);
        format!("{ours} && {}", theirs.as_deref().unwrap_or("true"))
    }

    fn compare(&self, label: &str, reset: &str, arguments: &str, least: f64) -> Result<()> {
        let (ours, theirs) = self.scripts(&format!("$ninefold {arguments}"));
        let (ours, theirs) = self.bench.race(&self.for_both(reset), &ours, theirs.as_deref())?;
        let theirs = ("the release", theirs.map(|usage| usage.processor));
        speedup(label, ours.processor, theirs, least)
    }

    pub fn rate(&self) -> Result<()> {
        for (corpus, least) in [(MIN17, 1.2), (RANDOM, 1.2), (TOP1465, 1.2), (ELEVEN, 2.5)] {
            self.bench.load(&self.bench.corpus(corpus)?)?;
            let arguments = "rate --threads 1 ../puzzles.txt";
            self.compare(&format!("rate {corpus}"), NO_RESET, arguments, least)?;
        }
        Ok(())
    }

    /// Every command, on so many new puzzles.
    pub fn commands(&self, count: u64) -> Result<()> {
        self.bench.generate(count)?;
        self.bench.run(&format!("head -n {} puzzles.txt > tenth.txt", count.div_ceil(10)))?;
        self.bench.run(&self.for_both(
            "set -e; $ninefold import --db imported.db ../puzzles.txt
            $ninefold analyze --db tenth.db ../tenth.txt
            $ninefold analyze --db analyzed.db ../puzzles.txt
            cp analyzed.db five.db
            for rules in singles extended patterns; do $ninefold solve --db five.db --rules $rules; done",
        ))?;
        for &(reset, arguments, least) in COMMANDS {
            let label = format!("{count}: {}", arguments.replace(" --db analyzed.db", ""));
            self.compare(&label, reset, arguments, if count > 1 { least } else { 1.0 })?;
        }
        Ok(())
    }
}
