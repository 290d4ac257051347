//! `ninefold query`.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, bail, ensure};

use super::console::Console;
use super::failure::Usage;
use super::options::Db;
use crate::adapters::output::{Output, write_whole};
use crate::adapters::store::workbench::{
    NamedQuery, Parameter, ParameterError, PlanStep, Statement, ValueRef, Workbench, as_text,
    did_you_mean,
};
use crate::cli::terminal::say;
use crate::engine::prose::{counted, printable};
use crate::jobs::report::{Format, Kind, Width};

/// Far above any query, and low enough that a wrong file is refused at once.
const LONGEST_SQL: u64 = 16 << 20;
/// A chart's result is held in memory.
const MOST_VALUES_CHARTED: usize = 3_000_000;

/// Run read-only SQL or a named query, and print or chart the result
///
/// Beside SQLite's own functions there are median(x), percentile(x, p) with p from 0 to 100,
/// stddev(x) and corr(x, y). `ninefold schema` describes the tables.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A statement, the name of a query, a file of SQL, or - for standard input
    #[arg(value_name = "SQL|NAME", allow_hyphen_values = true)]
    query: Option<String>,
    /// Read the statement from this file
    #[arg(long, value_name = "PATH", conflicts_with = "query")]
    file: Option<PathBuf>,
    #[command(flatten)]
    db: Db,
    /// How to print the rows
    #[arg(long, default_value = "table", conflicts_with_all = ["chart", "plan", "show"])]
    format: Format,
    /// Set the parameter :NAME; repeat it for several
    #[arg(long = "param", value_name = "NAME=VALUE")]
    parameters: Vec<Parameter>,
    /// List the named queries, with their parameters and defaults
    #[arg(long, conflicts_with_all = ["query", "file", "parameters", "show", "plan", "chart", "timer"])]
    list: bool,
    /// Print the SQL instead of running it
    #[arg(long, conflicts_with_all = ["parameters", "plan", "chart", "timer"])]
    show: bool,
    /// Print the query plan as a tree instead of running the query
    #[arg(long, conflicts_with = "chart")]
    plan: bool,
    /// Say how long it took, on standard error
    #[arg(long)]
    timer: bool,
    /// Draw the result: the first column across, each later column of numbers as a series
    #[arg(long, value_name = "KIND", requires = "out")]
    chart: Option<Kind>,
    /// Write to this file, whole or not at all. For a chart, it ends in .svg or .png
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The title of the chart
    #[arg(long, value_name = "TEXT", requires = "chart")]
    title: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold query \"SELECT tier, count(*), median(effort) FROM ratings GROUP BY tier\"
  ninefold query --list
  ninefold query uses-without --param uses=x-wing --param never=guess --format csv
  ninefold query --file mine.sql --plan
  ninefold query \"SELECT clues, avg(er) FROM ratings GROUP BY 1\" --chart line --out clues.png";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    if let Some((kind, path)) = args.chart.zip(args.out.as_deref()) {
        return draw(&args, kind, path);
    }
    // Read first, so that Ctrl-C still ends a wait for standard input.
    let sql = if args.list { String::new() } else { args.sql()? };
    // With a file half written, Ctrl-C has to unwind. Otherwise it simply ends the process.
    let mut out = Output::create(args.out.as_deref())?;
    if args.list {
        list(args.format, &mut out)?;
    } else if args.show {
        writeln!(out, "{}", sql.trim_end())?;
    } else {
        let printed = print(&args, &sql, &mut out, console);
        console.context.check()?;
        printed?;
    }
    out.finish()
}

fn print(args: &Args, sql: &str, out: &mut Output, console: &Console) -> anyhow::Result<()> {
    let mut workbench = Workbench::open(&args.db.path)?;
    let context = console.context.clone();
    workbench.stop_when(move || context.is_cancelled())?;
    let started = Instant::now();
    let mut statement = args.prepare(&workbench, sql)?;
    let done = if args.plan {
        let plan = workbench.plan(sql, &args.parameters)?;
        writeln!(out, "QUERY PLAN")?;
        write_plan(&plan, "", out)?;
        "planned".into()
    } else {
        counted(write_rows(args, &mut statement, out)?, "row")
    };
    out.flush()?;
    args.tell_time(&done, started);
    Ok(())
}

fn write_rows(args: &Args, statement: &mut Statement<'_>, out: &mut Output) -> anyhow::Result<u64> {
    // CSV has no escapes, so on a terminal it is made harmless rather than left exact.
    let is_exposed = args.format == Format::Csv && args.out.is_none() && io::stdout().is_terminal();
    let mut listing = args.format.begin(&statement.columns(), out)?;
    let rows = statement.for_each(|row| {
        if !is_exposed {
            return listing.row(row);
        }
        let texts: Vec<_> =
            row.iter().map(|&value| printable(&as_text(value)).into_owned()).collect();
        listing.row(&texts.iter().map(|text| text.as_str().into()).collect::<Vec<_>>())
    })?;
    listing.finish()?;
    Ok(rows)
}

fn draw(args: &Args, kind: Kind, path: &Path) -> anyhow::Result<()> {
    let ends_in = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    if !(ends_in("svg") || ends_in("png") || path == Path::new("-")) {
        bail!(Usage(format!(
            "cannot tell what {} should be: end it in .svg or .png",
            path.display()
        )));
    }
    let sql = args.sql()?;
    let workbench = Workbench::open(&args.db.path)?;
    let started = Instant::now();
    let table = args.prepare(&workbench, &sql)?.collect(MOST_VALUES_CHARTED)?;
    args.tell_time(&counted(table.rows().len() as u64, "row"), started);
    let chart = kind.chart(&table, args.title.as_deref())?;
    write_whole(path, if ends_in("png") { chart.png()? } else { chart.svg(Width::Wide)?.into() })
}

impl Args {
    /// The statement, wherever it is to be found.
    fn sql(&self) -> anyhow::Result<String> {
        let text = match (&self.file, &self.query) {
            (Some(path), _) => return read_sql(path),
            (None, Some(text)) => text.as_str(),
            (None, None) if !io::stdin().is_terminal() => {
                let sql = read_sql(Path::new("-"))?;
                ensure!(!sql.trim().is_empty(), no_query());
                return Ok(sql);
            }
            (None, None) => bail!(no_query()),
        };
        let is_word = !text.contains(char::is_whitespace);
        if let Some(query) = NamedQuery::find(text) {
            Ok(query.sql.into())
        } else if text == "-" || Path::new(text).is_file() || is_word && text.ends_with(".sql") {
            read_sql(Path::new(text))
        } else if is_word && text.starts_with('-') {
            bail!(Usage(format!("there is no flag {text}. `ninefold query --help` lists them.")))
        } else if NamedQuery::could_be_named(text) {
            let advice = did_you_mean(
                text,
                &NamedQuery::ALL.iter().map(|query| query.name).collect::<Vec<_>>(),
            );
            bail!("there is no query named {text}.{advice} `ninefold query --list` lists them.")
        } else {
            Ok(text.into())
        }
    }

    fn prepare<'a>(&self, workbench: &'a Workbench, sql: &str) -> anyhow::Result<Statement<'a>> {
        workbench.prepare(sql, &self.parameters).map_err(|error| {
            match error.downcast::<ParameterError>() {
                Ok(wrong) => Usage(wrong.to_string()).into(),
                Err(other) => other,
            }
        })
    }

    fn tell_time(&self, done: &str, started: Instant) {
        if self.timer {
            say(format_args!("{done} in {:.3} s", started.elapsed().as_secs_f64()));
        }
    }
}

fn no_query() -> Usage {
    Usage("give some SQL or the name of a query. `ninefold query --list` lists the names.".into())
}

fn read_sql(path: &Path) -> anyhow::Result<String> {
    let read = || {
        let file: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        // A byte order mark is dropped, and tells of UTF-16.
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        let mut sql = String::new();
        let length = decoded.take(LONGEST_SQL + 1).read_to_string(&mut sql)?;
        ensure!(length as u64 <= LONGEST_SQL, "it is over {} MiB long", LONGEST_SQL >> 20);
        Ok(sql)
    };
    read().with_context(|| format!("cannot read SQL from {}", path.display()))
}

fn list(format: Format, out: &mut Output) -> anyhow::Result<()> {
    let mut listing = format.begin(&["name", "purpose", "parameters"], out)?;
    for query in NamedQuery::ALL {
        let defaults: Vec<_> =
            query.parameters().iter().map(|(name, default)| format!("{name}={default}")).collect();
        listing.row(&[query.name, query.purpose(), &defaults.join(" ")].map(ValueRef::from))?;
    }
    listing.finish()
}

fn write_plan(steps: &[PlanStep], indent: &str, out: &mut Output) -> io::Result<()> {
    for (index, step) in steps.iter().enumerate() {
        let (branch, stem) =
            if index + 1 == steps.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        writeln!(out, "{indent}{branch}{}", printable(&step.detail))?;
        write_plan(&step.steps, &format!("{indent}{stem}"), out)?;
    }
    Ok(())
}
