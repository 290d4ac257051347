//! Each job as a command, from Python and from Rust.
//!
//! Every form runs as a process of its own, and is timed on the clock: Python does a database's jobs in
//! a child, whose processor time is not reported.

use std::fs::read_to_string;
use std::io::{Write, sink, stdout};

use anyhow::{Context as _, Result};
use ninefold::{Context, Database, ProfileRequest, QueryRequest, from_keywords};
use serde_json::json;

use crate::bench::Bench;

/// The request with these keywords.
macro_rules! request {
    ($($keywords:tt)*) => {
        &from_keywords(serde_json::from_value(json!({ $($keywords)* }))?)?
    };
}

/// A Rust form, whose result is not looked at.
macro_rules! rust {
    (|$db:pat_param, $context:pat_param| $call:expr) => {
        |$db, $context| Ok($call.map(drop)?)
    };
}

/// What puts `puzzles.db` in place, the command's arguments, the Python form if there is one, and the Rust form.
type Job = (&'static str, &'static str, &'static str, fn(&Database, &Context) -> Result<()>);

const EMPTY: &str = "true";
const IMPORTED: &str = "cp imported.db puzzles.db";
const TENTH: &str = "cp tenth.db puzzles.db";
/// For jobs that only read.
const ANALYZED: &str = "ln analyzed.db puzzles.db";

const STEPS: &str = "SELECT * FROM steps WHERE run = 'classic'";
const PYTHON: &str = "import ninefold as n; db = n.Database(); puzzles = open('puzzles.txt')";

/// The first shows what each form takes to start.
#[rustfmt::skip]
const JOBS: &[Job] = &[
    (EMPTY, "--version", "pass", |_, _| Ok(())),
    (EMPTY, "rate puzzles.txt", "n.rate_many(puzzles)",
        rust!(|_, cx| ninefold::rate_files(request!("paths": "puzzles.txt"), sink(), cx))),
    (EMPTY, "rate puzzles.txt --threads 1", "[n.rate(puzzle) for puzzle in puzzles]",
        |_, _| each_puzzle(|puzzle| Ok(ninefold::rate(&puzzle.parse()?).map(drop)?))),
    (EMPTY, "hint $(head -n 1 puzzles.txt)", "n.hint(next(puzzles))",
        rust!(|_, cx| ninefold::hint(request!("position": read_to_string("one.txt")?), cx))),
    (EMPTY, "generate -n $(wc -l < tenth.txt) --seed 2", "n.generate(len(list(open('tenth.txt'))), seed=2)",
        rust!(|_, cx| ninefold::generate(request!("count": tenth()?, "seed": 2), sink(), cx))),
    (EMPTY, "rules", "", rust!(|_, _| ninefold::rules(request!()))),
    (EMPTY, "import puzzles.txt", "db.import_files('puzzles.txt')",
        rust!(|db, cx| db.import(request!("paths": "puzzles.txt"), cx))),
    (EMPTY, "analyze puzzles.txt", "db.analyze('puzzles.txt')",
        rust!(|db, cx| db.analyze(request!("paths": "puzzles.txt"), cx))),
    (EMPTY, "check answers.csv --answer output", "db.check('answers.csv', answer='output')",
        rust!(|db, cx| db.check(request!("paths": "answers.csv", "answer": "output"), sink(), cx))),
    (EMPTY, "bank plan.toml", "db.bank('plan.toml')",
        rust!(|db, cx| db.bank(request!("plan": "plan.toml"), cx))),
    (EMPTY, "merge analyzed.db", "db.merge('analyzed.db')",
        rust!(|db, cx| db.merge(&["analyzed.db".into()], cx))),
    (IMPORTED, "solve", "db.solve()", rust!(|db, cx| db.solve(request!(), cx))),
    (TENTH, "measure", "db.measure()", rust!(|db, cx| db.measure(request!(), cx))),
    (TENTH, "explain --run classic --out out.jsonl", "db.explain('out.jsonl', run='classic')",
        rust!(|db, cx| db.explain(request!("run": "classic", "out": "out.jsonl"), sink(), cx))),
    (TENTH, "query --file steps.sql --format csv", "db.query(open('steps.sql').read())",
        rust!(|db, cx| db.query_table(&QueryRequest::new(STEPS), cx))),
    (ANALYZED, "query rule-frequency", "db.query('rule-frequency')",
        rust!(|db, cx| db.query_table(&QueryRequest::new("rule-frequency"), cx))),
    (ANALYZED, "report", "db.report()", rust!(|db, cx| db.report(request!(), cx))),
    (ANALYZED, "export --out out.csv", "db.export('out.csv')",
        rust!(|db, cx| db.export(request!("out": "out.csv"), sink(), cx))),
    (ANALYZED, "export steps --out out.parquet", "db.export('out.parquet', table='steps')",
        rust!(|db, cx| db.export(request!("table": "steps", "out": "out.parquet"), sink(), cx))),
    (ANALYZED, "pick --out out.csv", "db.pick(out='out.csv')",
        rust!(|db, cx| db.pick(request!("out": "out.csv"), sink(), cx))),
    (ANALYZED, "verify", "db.verify()", rust!(|db, cx| db.verify(cx))),
    (ANALYZED, "upgrade", "db.upgrade()", rust!(|db, cx| db.upgrade(cx))),
    (ANALYZED, "runs", "db.runs()", rust!(|db, cx| db.runs(cx))),
    (ANALYZED, "sources", "db.sources()", rust!(|db, cx| db.sources(cx))),
    (ANALYZED, "collections", "db.collections()", rust!(|db, cx| db.collections(cx))),
    (ANALYZED, "schema", "", rust!(|db, cx| db.schema(request!(), cx))),
    (ANALYZED, "profile ratings er", "",
        rust!(|db, cx| db.profile(&ProfileRequest::new("ratings", "er"), cx))),
];

fn tenth() -> Result<usize> {
    Ok(read_to_string("tenth.txt")?.lines().count())
}

fn each_puzzle(visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    read_to_string("puzzles.txt")?.lines().try_for_each(visit)
}

/// Does the Rust form of a job, as the process that [`compare`] times.
pub fn run_rust(job: usize) -> Result<()> {
    let (.., rust) = JOBS.get(job).context("there is no such job")?;
    rust(&Database::at("puzzles.db"), &Context::default())
}

/// Prints the milliseconds of every form of every job, on so many new puzzles.
pub fn compare(bench: &Bench, python: Option<&str>, count: u64) -> Result<()> {
    bench.generate(count)?;
    let tenth = count.div_ceil(10);
    std::fs::write(bench.path("steps.sql"), STEPS)?;
    let plan = format!("name = 'bank'\n[[level]]\npreset = 'easy'\ncount = {tenth}");
    std::fs::write(bench.path("plan.toml"), plan)?;
    bench.run(&format!(
        "set -e; head -n 1 puzzles.txt > one.txt; head -n {tenth} puzzles.txt > tenth.txt
        ninefold import --db imported.db puzzles.txt
        ninefold analyze --db analyzed.db puzzles.txt
        ninefold analyze --db tenth.db tenth.txt
        ninefold query --db imported.db 'SELECT grid, solution AS output FROM puzzles' --out answers.csv"
    ))?;
    let (own, heading) = (std::env::current_exe()?, format!("ms on the clock, for {count}"));
    writeln!(stdout(), "{heading:<44}{:>10}{:>10}{:>10}", "command", "Python", "Rust")?;
    for (index, &(start, arguments, call, _)) in JOBS.iter().enumerate() {
        let reset = format!("rm -rf puzzles.db* puzzles-report out.*; {start}");
        let forms = [
            Some(format!("ninefold {arguments}")),
            python.filter(|_| !call.is_empty()).map(|it| format!("{it} -c \"{PYTHON}; {call}\"")),
            Some(format!("'{}' --rust-form {index}", own.display())),
        ];
        let mut line = format!("{arguments:<44}");
        for form in forms {
            let usage = form.map(|form| bench.time(&reset, &form)).transpose()?;
            let time = usage.map_or("-".into(), |it| format!("{:.1}", 1000.0 * it.seconds));
            line += &format!("{time:>10}");
        }
        writeln!(stdout(), "{line}")?;
    }
    Ok(())
}
