//! `ninefold query`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Instant;

use super::console::Console;
use super::options::Db;
use super::terminal::say;
use crate::adapters::output::{Output, choose_format};
use crate::engine::prose::{counted, printable};
use crate::error::{Error, Result};
use crate::jobs::query::figure::ChartRequest;
use crate::jobs::query::{NamedQuery, PlanStep, QueryRequest, RowOutput, no_query};
use crate::table::ValueRef;

/// Run read-only SQL or a named query, and print or chart the result
///
/// Beside SQLite's own functions there are median(x), percentile(x, p) with p from 0 to 100,
/// stddev(x), corr(x, y), spearman(x, y), wilson_low(k, n), wilson_high(k, n), hash(text, seed) and
/// minlex(grid), and for a step, given as (run, puzzle_id, seq), grid_before, marks_before and
/// step_text. `ninefold schema` describes the tables.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("sql", |sql| sql.help(SQL)))]
#[command(mut_arg("format", |format| format.conflicts_with_all(["chart", "plan", "show"])))]
#[command(mut_arg("chart", |chart| chart.requires("out")))]
pub struct Args {
    #[command(flatten)]
    request: QueryRequest,
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    to: RowOutput,
    /// List the named queries, with their parameters and defaults
    #[arg(long, conflicts_with_all = ["sql", "file", "parameters", "attach", "show", "plan", "chart", "timer"])]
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
    #[command(flatten)]
    chart: ChartRequest,
}

const SQL: &str = "A statement, the name of a query, a file of SQL, or - for standard input";
const EXAMPLES: &str = "\
Examples:
  ninefold query \"SELECT tier, count(*), median(effort) FROM ratings GROUP BY tier\"
  ninefold query --list
  ninefold query uses-without --param uses=x-wing --param never=guess --format csv
  ninefold query \"SELECT * FROM reasons WHERE rule = 'x-wing'\" --out x-wings.parquet
  ninefold query \"SELECT spearman(er, seconds) FROM ratings JOIN times USING (grid)\" --attach times.csv
  ninefold query --file mine.sql --plan
  ninefold query coverage --param source=newspaper.txt --chart --out coverage.pdf
  ninefold query \"SELECT clues, avg(er) FROM ratings GROUP BY 1\" --chart line --out clues.png";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let (database, context) = (args.db.database(), &console.context);
    if args.list {
        return Ok(list(&args, console)?);
    }
    let (request, out, started) = (args.request()?, args.to.out.as_deref(), Instant::now());
    if let Some(path) = out.filter(|_| args.chart.kind.is_some()) {
        database.write_figure(&request, &args.chart, path, console.stdout(), context)?;
        args.tell_time("drawn", started);
    } else if args.show || args.plan {
        choose_format(None, out, &[(if args.show { "sql" } else { "txt" }, ())])?;
        let query = request.resolve(context)?;
        database.fill(&query, out, console.stdout(), context, |out| {
            if args.show {
                return Ok(writeln!(out, "{}", query.sql.trim_end())?);
            }
            let plan = database.plan_of(&query, context)?;
            writeln!(out, "QUERY PLAN")?;
            Ok(write_plan(&plan, "", out)?)
        })?;
        args.tell_time("planned", started);
    } else {
        let summary = database.write_query(&request, &args.to, console.stdout(), context)?;
        args.tell_time(&counted(summary.rows, "row"), started);
    }
    Ok(())
}

impl Args {
    /// The request, with its argument taken for a file if it names one, or with standard input.
    fn request(&self) -> Result<QueryRequest> {
        let reading = |path: &str| QueryRequest {
            sql: None,
            file: Some(path.into()),
            ..self.request.clone()
        };
        let text = match &self.request.sql {
            Some(text) => text,
            None if self.request.file.is_some() => return Ok(self.request.clone()),
            None if io::stdin().is_terminal() => return Err(no_query()),
            None => return Ok(reading("-")),
        };
        let is_word = !text.contains(char::is_whitespace);
        let is_file = text == "-" || Path::new(text).is_file() || is_word && text.ends_with(".sql");
        if is_file && NamedQuery::find(text).is_none() {
            Ok(reading(text))
        } else if is_word && text.starts_with('-') {
            let advice = "`ninefold query --help` lists them.";
            Err(Error::request(format!("there is no flag {text}. {advice}")))
        } else {
            Ok(self.request.clone())
        }
    }

    fn tell_time(&self, done: &str, started: Instant) {
        if self.timer {
            say(format_args!("{done} in {:.3} s", started.elapsed().as_secs_f64()));
        }
    }
}

fn list(Args { to, db, .. }: &Args, console: &Console) -> Result<()> {
    let format = to.format()?;
    db.database().spare_imported(to.out.as_deref(), &console.context)?;
    Output::fill(to.out.as_deref(), console.stdout(), &[], &console.context, |out| {
        let mut listing = format.begin(&["name", "purpose", "parameters"], out)?;
        for query in NamedQuery::ALL {
            let defaults: Vec<_> = query
                .parameters()
                .iter()
                .map(|(name, default)| format!("{name}={default}"))
                .collect();
            listing.row(&[query.name, query.purpose(), &defaults.join(" ")].map(ValueRef::from))?;
        }
        Ok(listing.finish()?)
    })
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
