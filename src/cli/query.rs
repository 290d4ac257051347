//! `ninefold query`.

mod figure;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::builder::PossibleValue;

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::Context;
use crate::adapters::output::{Output, RowFormat};
use crate::engine::prose::{counted, printable};
use crate::error::{Error, Result};
use crate::jobs::query::{NamedQuery, Parameter, PlanStep, Query, RowOutput};
use crate::table::ValueRef;
use figure::FigureFlags;

/// Far above any query, and low enough that a wrong file is refused at once.
const LONGEST_SQL: u64 = 16 << 20;

/// Run read-only SQL or a named query, and print or chart the result
///
/// Beside SQLite's own functions there are median(x), percentile(x, p) with p from 0 to 100,
/// stddev(x), corr(x, y), spearman(x, y), wilson_low(k, n), wilson_high(k, n) and hash(text, seed),
/// and for a step, given as (run, puzzle_id, seq), grid_before, marks_before and step_text. `ninefold schema` describes the tables.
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
    /// How to write the rows [default: what the ending of --out names, or else table]
    #[arg(long, conflicts_with_all = ["chart", "plan", "show"])]
    format: Option<RowFormat>,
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
    /// Write to this file, whole or not at all. For a chart, it ends in .svg, .png or .pdf
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    figure: FigureFlags,
}

const EXAMPLES: &str = "\
Examples:
  ninefold query \"SELECT tier, count(*), median(effort) FROM ratings GROUP BY tier\"
  ninefold query --list
  ninefold query uses-without --param uses=x-wing --param never=guess --format csv
  ninefold query \"SELECT * FROM reasons WHERE rule = 'x-wing'\" --out x-wings.parquet
  ninefold query --file mine.sql --plan
  ninefold query coverage --param source=newspaper.txt --chart --out coverage.pdf
  ninefold query \"SELECT clues, avg(er) FROM ratings GROUP BY 1\" --chart line --out clues.png";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let (database, context) = (args.db.database(), &console.context);
    let to = RowOutput { out: args.out.clone(), format: args.format };
    if args.list {
        return Ok(list(&to, console)?);
    }
    let (query, started) = (args.query(context)?, Instant::now());
    if let Some((request, path)) = args.figure.request().zip(args.out.as_deref()) {
        database.write_figure(&query, &request, path, console.stdout(), context)?;
        args.tell_time("drawn", started);
        return Ok(());
    }
    if !args.show && !args.plan {
        let rows = database.write_query(&query, &to, console.stdout(), context)?;
        args.tell_time(&counted(rows, "row"), started);
        return Ok(());
    }
    let endings: &[_] = if args.show { &[("sql", ())] } else { &[("txt", ())] };
    crate::adapters::output::choose_format(None, args.out.as_deref(), endings)?;
    let inputs = database.inputs_of(&query);
    let mut out = Output::open(args.out.as_deref(), console.stdout(), &inputs, context)?;
    if args.show {
        writeln!(out, "{}", query.sql.trim_end())?;
    } else {
        let plan = database.plan(&query, context)?;
        writeln!(out, "QUERY PLAN")?;
        write_plan(&plan, "", &mut out)?;
        out.flush()?;
        args.tell_time("planned", started);
    }
    Ok(out.commit()?)
}

impl Args {
    /// The statement, wherever it is to be found.
    fn query(&self, context: &Context) -> Result<Query> {
        let no_query = || {
            let advice = "`ninefold query --list` lists the names.";
            Error::Request(format!("give some SQL or the name of a query. {advice}"))
        };
        let read = |path: &Path| {
            let (parameters, file) = (self.parameters.clone(), path.to_owned());
            let sql = context.wait_for(move || read_sql(&file))?;
            let failed =
                |cause| Error::io(format!("cannot read SQL from {}", path.display()), cause);
            Ok(Query { sql: sql.map_err(failed)?, parameters, file: Some(path.into()) })
        };
        let text = match (&self.file, &self.query) {
            (Some(path), _) => return read(path),
            (None, Some(text)) => text.as_str(),
            (None, None) if io::stdin().is_terminal() => return Err(no_query()),
            (None, None) => {
                let query = read(Path::new("-"))?;
                return if query.sql.trim().is_empty() { Err(no_query()) } else { Ok(query) };
            }
        };
        let is_word = !text.contains(char::is_whitespace);
        let is_file = text == "-" || Path::new(text).is_file() || is_word && text.ends_with(".sql");
        if is_file && NamedQuery::find(text).is_none() {
            read(Path::new(text))
        } else if is_word && text.starts_with('-') {
            let advice = "`ninefold query --help` lists them.";
            Err(Error::Request(format!("there is no flag {text}. {advice}")))
        } else {
            Query::new(text, self.parameters.clone())
        }
    }

    fn tell_time(&self, done: &str, started: Instant) {
        if self.timer {
            say(format_args!("{done} in {:.3} s", started.elapsed().as_secs_f64()));
        }
    }
}

impl clap::ValueEnum for RowFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Table, Self::Csv, Self::Json, Self::Jsonl, Self::Parquet]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Table => ("table", "Aligned columns, for reading"),
            Self::Csv => ("csv", "A header line, then a line for each row"),
            Self::Json => ("json", "An array with an object for each row"),
            Self::Jsonl => ("jsonl", "An object on each line"),
            Self::Parquet => ("parquet", "Typed columns, for data frames"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

fn read_sql(path: &Path) -> io::Result<String> {
    let file: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    // A byte order mark is dropped, and tells of UTF-16.
    let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    let mut sql = String::new();
    if decoded.take(LONGEST_SQL + 1).read_to_string(&mut sql)? as u64 > LONGEST_SQL {
        return Err(io::Error::other(format!("it is over {} MiB long", LONGEST_SQL >> 20)));
    }
    Ok(sql)
}

fn list(to: &RowOutput, console: &Console) -> Result<()> {
    let format = to.format()?;
    let mut out = Output::open(to.out.as_deref(), console.stdout(), &[], &console.context)?;
    let mut listing = format.begin(&["name", "purpose", "parameters"], &mut out)?;
    for query in NamedQuery::ALL {
        let defaults: Vec<_> =
            query.parameters().iter().map(|(name, default)| format!("{name}={default}")).collect();
        listing.row(&[query.name, query.purpose(), &defaults.join(" ")].map(ValueRef::from))?;
    }
    listing.finish()?;
    drop(listing);
    out.commit()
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
